"""Define a student, apart from any work or grade of theirs, and what a roster says of them."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from grader.model.attempts import Attempt


def with_id(name: str | None, key: str) -> str:
    """Write a student's name and id for a message, leaving out the name if the id holds it."""
    if key and name and name not in key:
        return f"{name} ({key})"
    return key or name or ""


@dataclass(frozen=True)
class Student:
    id: str
    name: str | None = None
    aliases: tuple[str, ...] = ()
    """A gradebook may know the student by these other keys, such as an email address."""
    section: str = ""
    """This is the student's section, if a roster gives one."""

    def is_named_by_lms(self, attempt: Attempt) -> bool:
        """Tell whether a download gave this student their id, and not the name of a folder."""
        return bool(self.name or attempt.order or attempt.is_from_moodle)

    def __str__(self) -> str:
        return with_id(self.name, self.id)


@dataclass(frozen=True)
class SlipDays:
    """These are a student's slip days before an assignment, worked out from those due earlier."""

    total: int
    left: int
    least_left: int
    """This is below `left` while the lateness of earlier work waits for a person."""


@dataclass(frozen=True)
class Enrolment:
    """An enrolment ties one piece of work to the roster. Every load works it out again."""

    as_given: Student
    """This is the student as the download names them."""
    member: Student | None = None
    """This is the student as the roster names them, if the work fits just one."""
    problem: str = ""
    """This tells staff why the work is not plainly one student's only work."""
    counts: bool = True
    """This is false if the roster names other work as this student's."""
    extra_days: Fraction = Fraction()
    slip_days: SlipDays | None = None
    days_unknown: bool = False
    """The work fits nobody, and its owner may have a standing extension or slip days."""
    has_namesakes: bool = False
    """Its name has fitted several students. That is remembered, as its own may leave the roster."""
