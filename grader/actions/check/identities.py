"""Give each student of a run the id that their stored result has, going by the roster too."""

from __future__ import annotations

import contextlib
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.lookup import Lookup
from grader.course.store.enrolling import as_known
from grader.course.store.results_file import Head
from grader.course.store.term import setting_of
from grader.errors import InputError
from grader.model import Result, Student, Submission

if TYPE_CHECKING:
    from grader.course.roster.members import Roster


def roster_for(out: Path, head: Head, given: Path | None) -> tuple[Roster | None, tuple[str, ...]]:
    """Return the roster of a run into `out`, and the paths by which its results remember that."""
    if given:
        if not given.is_file():
            raise InputError(f"there is no roster {given}", "check the spelling of the path")
        paths = [os.path.realpath(given)]
        with contextlib.suppress(ValueError):  # on another of Windows's drives
            paths.insert(0, Path(os.path.relpath(paths[0], os.path.realpath(out))).as_posix())
        head = replace(head, course="", roster=tuple(paths))
    setting = setting_of(out, head)
    if setting.lost:
        raise InputError(*setting.lost)
    if given and setting.course and not given.samefile(setting.course.roster):
        problem = f"{out} belongs to a course, whose roster is {setting.course.roster}"
        raise InputError(problem, "leave --roster out")
    return setting.roster, () if setting.course else head.roster


def known(roster: Roster | None, works: Sequence[Result | Submission]) -> list[Student]:
    """List the students of some works, with whatever else the roster calls them."""
    latest = list({work.id: (work.student, work.attempt) for work in works}.values())
    if not roster:
        return [student for student, _ in latest]
    from grader.course.roster.matching import owners  # a handout lacks what this imports

    pairs = zip(latest, owners(roster, latest), strict=True)
    return [as_known(student, owner) for (student, _), owner in pairs]


def id_meant(wanted: str, roster: Roster | None, stored: Sequence[Result]) -> str:
    """Return the id for work that --id gives to a student, who may be new to the results."""
    found = Lookup(known(roster, stored)).find(wanted)
    return found or (roster and Lookup(roster.students).find(wanted)) or wanted


def ids_by_roster(
    roster: Roster, stored: Sequence[Result], submissions: Sequence[Submission]
) -> dict[str, str]:
    """Map the id of a student's new work to that of their stored work, which had another name.

    Two ids from an LMS stay apart, since they are two people's even if the roster has one.
    """
    from grader.course.roster.matching import fitting  # as above

    ids, offered = {result.id for result in stored}, {new.id for new in submissions}
    works: list[Result | Submission] = [*stored, *(new for new in submissions if new.id not in ids)]
    by_member = defaultdict(list)
    found = fitting(roster, [(work.student, work.attempt) for work in works])
    for work, owner in zip(works, found, strict=True):
        if owner.member:
            by_member[owner.member].append(work)
    pairs = (own for own in by_member.values() if len(own) == 2)
    return {
        new.id: old.id
        for old, new in pairs
        if old.id in ids and old.id not in offered and new.id not in ids
        if not all(work.student.is_named_by_lms(work.attempt) for work in (old, new))
    }
