"""Go through a course's assignments by due date, and so find each folder's setting."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.lateness.policy import class_deadline
from grader.course.lateness.slip_days import Ledger
from grader.course.settings import NAME, Course, course_of, courses_above
from grader.course.store.enrolling import Setting
from grader.course.store.records import Records
from grader.course.store.results_file import Head
from grader.course.store.summary import Summary, summary_of
from grader.model import LatePolicy

if TYPE_CHECKING:
    from grader.course.roster.members import Roster

_Place = tuple[datetime, int]


@dataclass(frozen=True)
class Week:
    """A week is one graded assignment of a course."""

    entry: str
    """This is its folder as course.toml lists it."""
    out: Path
    summary: Summary
    ledger: Ledger
    """This covers the assignment itself, and those due earlier."""


def setting_of(out: Path, head: Head) -> Setting:
    """Find the course or the roster of the results in `out`, which begin with `head`."""
    if course := course_of(out):
        ledger = Ledger(course.slip_days)
        if course.slip_days and head.late:
            for week in weeks(course, out, _place(head.late, course.position(out) or 0)):
                ledger = week.ledger
        return Setting(roster_in(course.roster), course, ledger)
    if head.course:
        problem = f"{out} was in the course {head.course}, but no {NAME} above it lists it now"
        hint = "put it back; or, to grade it apart with no slip days, check it with --roster FILE"
        return Setting(lost=(problem, hint))
    for place in (Path(os.path.realpath(out), each) for each in head.roster):
        if place.is_file():
            return Setting(roster_in(Path(os.path.normpath(place))))
    if head.roster:
        problem = f"{out} was graded with the roster {head.roster[-1]}, which is gone"
        return Setting(lost=(problem, "put it back, or check again with --roster FILE"))
    return Setting()


def out_of_course(out: Path, head: Head) -> Iterator[tuple[str, str]]:
    """Warn of results that have lost their course or roster, or seem left out of a course."""
    if course_of(out):
        return
    if lost := setting_of(out, head).lost:
        yield lost
    elif course := next(courses_above(out), None):
        problem = f"{course.folder / NAME} does not list {out}, so it has no slip days or roster"
        if not head.roster:
            yield problem, "if it is one of the course's assignments, add it to `results`"


def weeks(course: Course, own: Path | None = None, before: _Place | None = None) -> Iterator[Week]:
    """Yield the graded assignments by due date: all, or those `before` the folder `own`."""
    roster, skipped = roster_in(course.roster), own and course.position(own)
    graded = (
        (_place(Records(out).head().late, at), entry, out)
        for at, (entry, out) in enumerate(course.results.items())
        if at != skipped and Records(out).were_graded()
    )
    ledger, students = Ledger(course.slip_days), [each.student.id for each in roster.members]
    for place, entry, out in sorted(graded):
        if before and place > before:
            break
        summary = summary_of(out, Setting(roster, course, _for(ledger, place)))
        if ledger.total:
            counted = (each for each in summary.lines if each.counts)
            works = ((each.owner, (each.least_days, each.most_days)) for each in counted)
            ledger = ledger.after(works, students)
        yield Week(entry, out, summary, ledger)


def roster_in(path: Path) -> Roster:
    from grader.course.roster.reading import read_roster  # few runs need it

    return read_roster(path)


_NEVER = datetime.max.replace(tzinfo=timezone.utc)


def _place(policy: LatePolicy | None, position: int) -> _Place:
    """Order assignments by due date, and then as they are listed. Those with none come last."""
    return class_deadline(policy).due.astimezone(timezone.utc) if policy else _NEVER, position


def _for(ledger: Ledger, place: _Place) -> Ledger:
    return ledger if place[0] != _NEVER else Ledger(ledger.total)
