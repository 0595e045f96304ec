"""Give each student of a run the id that their stored result has, going by the roster too."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.lookup import Lookup
from grader.course.store.remembered import from_results
from grader.course.store.results_file import Head
from grader.course.store.term import setting_of
from grader.errors import InputError
from grader.model import Result, Student, Submission

if TYPE_CHECKING:
    from grader.course.roster.matching import Owner
    from grader.course.roster.members import Roster


def roster_for(out: Path, head: Head, given: Path | None) -> tuple[Roster | None, tuple[str, ...]]:
    """Return the roster of a run into `out`, and the paths by which its results remember that."""
    if given:
        if not given.is_file():
            raise InputError(f"there is no roster {given}", "check the spelling of the path")
        real = os.path.realpath(given)
        head = replace(head, course="", roster=tuple(filter(None, (from_results(real, out), real))))
    setting = setting_of(out, head)
    if setting.lost:
        raise InputError(*setting.lost)
    if given and setting.course and not given.samefile(setting.course.roster):
        problem = f"{out} belongs to a course, whose roster is {setting.course.roster}"
        raise InputError(problem, "leave --roster out")
    return setting.roster, () if setting.course else head.roster


@dataclass(frozen=True)
class Identities:
    """This tells who is who among one run's work and the stored results."""

    roster: Roster | None
    stored: Sequence[Result]
    assignment: str
    had_namesakes: Collection[str]

    @property
    def members(self) -> Sequence[Student]:
        return self.roster.students if self.roster else ()

    def known(self, submissions: Sequence[Submission] = ()) -> list[Student]:
        """List the stored students and these new ones, with whatever the roster calls them."""
        works = self._works(submissions)
        if not self.roster:
            return [work.student for work in works]
        return [owner.known(work.student) for work, owner in self._owned(self.roster, works)]

    def id_meant(self, wanted: str) -> str:
        """Return the id for work that --id gives to a student, who may be new to the results."""
        if found := Lookup(self.known(), members=self.members).find(wanted):
            return found
        listed, taken = Lookup(self.members).find(wanted), {result.id for result in self.stored}
        return listed if listed and listed not in taken else wanted

    def stored_ids(self, submissions: Sequence[Submission], insists: bool) -> dict[str, str]:
        """Map the id of a student's new work to that of their stored work, under another name.

        Two ids from an LMS stay apart, since they are two people's even if the roster has one.
        """
        if not self.roster:
            return {}
        ids, offered = {result.id for result in self.stored}, {new.id for new in submissions}
        by_member, renamed = defaultdict(list), {}
        for work, owner in self._owned(self.roster, self._works(submissions)):
            if owner.member:
                by_member[owner.member].append((work, owner.prefix))
        for (old, was), (new, now) in (own for own in by_member.values() if len(own) == 2):
            if old.id not in ids or old.id in offered or new.id in ids:
                continue
            if was and now and was != now and not insists:
                raise InputError(
                    f"{new.id} looks like another assignment's, as these results have {old.id}",
                    "give each assignment its own folder with --out; or add --replace-attempts",
                )
            if not all(work.student.is_named_by_lms(work.attempt) for work in (old, new)):
                renamed[new.id] = old.id
        return renamed

    def _works(self, submissions: Sequence[Submission]) -> list[Result | Submission]:
        works: dict[str, Result | Submission] = {result.id: result for result in self.stored}
        return list((works | {new.id: new for new in submissions if new.id not in works}).values())

    def _owned(
        self, roster: Roster, works: Sequence[Result | Submission]
    ) -> Iterator[tuple[Result | Submission, Owner]]:
        from grader.course.roster.matching import fitting  # few runs need it

        named = [(work.student, work.attempt) for work in works]
        return zip(works, fitting(roster, named, self.assignment, self.had_namesakes), strict=True)
