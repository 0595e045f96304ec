"""Apply a roster and a course's slip days to a class's results. This is pure, and can be undone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from grader.course.lateness.slip_days import Ledger
from grader.course.lookup import Lookup
from grader.errors import InputError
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

    def position(self, wanted: str, students: Sequence[Student]) -> int:
        """Return the index of the student meant, or say that they are enrolled but have no work."""
        lookup, members = Lookup(students), self.roster.students if self.roster else ()
        if not lookup.find(wanted) and (listed := Lookup(members).find(wanted)):
            problem = f"{listed} is on the roster, but has no work in these results"
            raise InputError(problem, "check their work first; an extension counts if given later")
        return lookup.position(wanted)


def enrolled(results: ClassResults, setting: Setting) -> ClassResults:
    """Tie each result to the roster, and list the students who have none."""
    if setting.lost:
        return replace(results, submissions=tuple(map(_in_doubt, results.submissions)))
    if not (roster := setting.roster):
        return results
    from grader.course.roster.matching import owners  # a handout lacks what this imports

    plain = [unenrolled(result) for result in results.submissions]
    found = owners(roster, [(result.student, result.attempt) for result in plain])
    ledger = setting.ledger if results.late else Ledger()
    has_days = bool(ledger.total or any(member.extra_days for member in roster.members))
    present = {owner.member for owner in found}
    return replace(
        results,
        submissions=tuple(
            _enrolled(result, owner, ledger, has_days)
            for result, owner in zip(plain, found, strict=True)
        ),
        absent=tuple(member.student for member in roster.members if member not in present),
        course=setting.course.title if setting.course else "",
    )


def unenrolled(result: Result) -> Result:
    if not result.enrolment:
        return result
    return replace(result, student=result.enrolment.as_given, enrolment=None)


def as_known(student: Student, owner: Owner) -> Student:
    """Add to a download's student what the roster knows of them. Their id stays."""
    if not (owner.member and owner.counts):
        return student
    listed = owner.member.student
    name = student.name or listed.name
    keys = dict.fromkeys((*student.aliases, *owner.member.known_as))
    aliases = tuple(key for key in keys if key not in (student.id, name))
    return Student(student.id, name, aliases, listed.section)


def _enrolled(result: Result, owner: Owner, ledger: Ledger, has_days: bool) -> Result:
    enrolment = Enrolment(result.student, problem=owner.problem, days_unknown=has_days)
    if member := owner.member:
        slip_days = ledger.of(member.student.id) if ledger.total else None
        enrolment = Enrolment(
            result.student,
            member.student,
            owner.problem,
            owner.counts,
            member.extra_days,
            slip_days,
        )
    return replace(result, student=as_known(result.student, owner), enrolment=enrolment)


def _in_doubt(result: Result) -> Result:
    """Keep what was last known of a student, except that their slip days may since have gone."""
    if not (result.enrolment and (days := result.enrolment.slip_days)):
        return result
    enrolment = replace(result.enrolment, slip_days=replace(days, least_left=0))
    return replace(result, enrolment=enrolment)
