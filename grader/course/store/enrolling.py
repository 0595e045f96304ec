"""Apply a roster and a course's slip days to a class's results. This is pure, and can be undone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from grader.course.lateness.slip_days import Ledger
from grader.course.lookup import Lookup
from grader.model import ClassResults, Enrolment, Result, Student, digest_of

if TYPE_CHECKING:
    from grader.course.roster.matching import Owner
    from grader.course.roster.members import Roster
    from grader.course.settings import Course


@dataclass(frozen=True)
class Setting:
    """A setting is all that a folder's results depend on outside that folder."""

    roster: Roster | None = None
    course: Course | None = None
    ledger: Ledger = field(default_factory=Ledger)
    """This covers the assignments that are due earlier."""
    lost: tuple[str, str] | None = None
    """This says that the results had a course or a roster which is gone, and what to do."""

    @property
    def digest(self) -> str:
        facts = (self.roster and self.roster.digest, bool(self.course), self.ledger, self.lost)
        return digest_of({"setting": ascii(facts).encode()})

    def lookup(self, students: Sequence[Student]) -> Lookup:
        return Lookup(students, members=self.roster.students if self.roster else ())


def enrolled(results: ClassResults, setting: Setting, stored: ClassResults | None) -> ClassResults:
    """Tie each result to the roster, and list the students who have none.

    `stored` are the results as they were last tied to it.
    """
    if setting.lost:
        return replace(results, submissions=tuple(map(_in_doubt, results.submissions)))
    if not (roster := setting.roster):
        return results
    from grader.course.roster.matching import owners  # few runs need it

    plain = [unenrolled(result) for result in results.submissions]
    works = [(result.student, result.attempt) for result in plain]
    found = owners(roster, works, results.assignment, with_namesakes(stored))
    ledger = setting.ledger if results.late else Ledger()
    has_days = bool(ledger.total or any(member.extra_days for member in roster.members))
    present = {owner.member for owner in found}
    return replace(
        results,
        submissions=tuple(
            _enrolled(result, owner, ledger, has_days)
            for result, owner in zip(plain, found, strict=True)
        ),
        absent=tuple(
            student
            for member, student in zip(roster.members, roster.students, strict=True)
            if member not in present
        ),
        course=setting.course.title if setting.course else "",
    )


def unenrolled(result: Result) -> Result:
    if not result.enrolment:
        return result
    return replace(result, student=result.enrolment.as_given, enrolment=None)


def with_namesakes(results: ClassResults | None) -> set[str]:
    """Return the ids of stored work whose name has fitted several students."""
    stored = results.submissions if results else ()
    return {each.id for each in stored if each.enrolment and each.enrolment.has_namesakes}


def _enrolled(result: Result, owner: Owner, ledger: Ledger, has_days: bool) -> Result:
    member = owner.member
    enrolment = Enrolment(
        as_given=result.student,
        member=member.student if member else None,
        problem=owner.problem,
        counts=owner.counts,
        extra_days=member.extra_days if member else Fraction(),
        slip_days=ledger.of(member.student.id) if member and ledger.total else None,
        days_unknown=has_days and not member,
        has_namesakes=owner.has_namesakes,
    )
    return replace(result, student=owner.known(result.student), enrolment=enrolment)


def _in_doubt(result: Result) -> Result:
    """Keep what was last known of a student, except that their slip days may since have gone."""
    if not (result.enrolment and (days := result.enrolment.slip_days)):
        return result
    enrolment = replace(result.enrolment, slip_days=replace(days, least_left=0))
    return replace(result, enrolment=enrolment)
