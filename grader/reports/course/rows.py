"""Define what the reports on a course show: a row for each student, with a grade a column."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.model import Result, SlipDays, Student
from grader.reports.waiting import to_mark, to_review
from grader.text.numbers import points


class Grade(NamedTuple):
    """A grade is one result in brief."""

    id: str
    score: str
    out_of: str
    waits: str = ""
    """This is "to mark", "to review" or "ungraded", and is empty once the score is final."""
    is_late: bool = False
    slip_days: int = 0
    penalty: str = ""


@dataclass(frozen=True)
class Heading:
    name: str
    title: str
    folder: str
    """This is the folder of the assignment's results, as seen from the course's."""
    out_of: str


@dataclass(frozen=True)
class Row:
    student: Student
    grades: Sequence[Grade | None]
    """A grade is None where the student has no work."""
    slip_days: SlipDays | None


@dataclass(frozen=True)
class Stray:
    """A stray is work that is not plainly one student's only work."""

    assignment: Heading
    id: str
    problem: str


@dataclass(frozen=True)
class Term:
    title: str
    headings: Sequence[Heading]
    rows: Sequence[Row]
    strays: Sequence[Stray]
    not_graded: Sequence[str]


def grade_of(result: Result) -> Grade:
    waits = "to review" if to_review(result) else "to mark" if to_mark(result) else ""
    penalty = None if result.override else result.late_penalty
    return Grade(
        result.id,
        "" if result.score is None else points(result.score),
        points(result.max_score),
        "ungraded" if result.score is None else waits,
        result.is_late,
        result.lateness.slip_days if result.lateness else 0,
        points(penalty) if penalty else "",
    )


def state_of(grade: Grade | None) -> str:
    """Say in a word or two what is to be known about a grade besides its score."""
    if grade is None:
        return "missing"
    return ", ".join(filter(None, (grade.waits, "late" if grade.is_late else "")))


def slip_days_text(days: SlipDays) -> str:
    """Write the days left, as a range while the lateness of some work waits for a person."""
    return str(days.left) if days.left == days.least_left else f"{days.least_left} to {days.left}"
