"""Gather a course's grades, by student and assignment."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from grader.course.lateness.slip_days import Ledger
from grader.course.settings import Course
from grader.course.store.term import Week, roster_in
from grader.reports.course.rows import Grade, Heading, Row, Stray, Term


def gather_term(course: Course, weeks: Sequence[Week]) -> Term:
    """Lay out `weeks`, which are by due date, in the order that the course lists them."""
    ledger = weeks[-1].ledger if weeks else Ledger(course.slip_days)
    listed = sorted(weeks, key=lambda week: list(course.results).index(week.entry))
    headings = [_heading(course, week) for week in listed]
    columns = list(map(_by_student, listed))
    rows = [
        Row(
            student,
            [column.get(student.id) for column in columns],
            ledger.of(student.id) if ledger.total else None,
        )
        for student in (member.student for member in roster_in(course.roster).members)
    ]
    strays = [
        Stray(heading, line.grade.id, line.problem)
        for heading, week in zip(headings, listed, strict=True)
        for line in week.summary.lines
        if line.problem and line.counts
    ]
    graded = {week.entry for week in weeks}
    not_graded = [entry for entry in course.results if entry not in graded]
    return Term(course.title, headings, rows, strays, not_graded)


def _heading(course: Course, week: Week) -> Heading:
    maxima = Counter(line.grade.out_of for line in week.summary.lines)
    usual = max(maxima, key=maxima.__getitem__, default="")
    return Heading(course.name_of(week.entry), week.summary.title, week.entry, usual)


def _by_student(week: Week) -> dict[str, Grade]:
    """Map each student to their grade. With two works they have none until a person chooses."""
    works = defaultdict(list)
    for line in week.summary.lines:
        if line.owner and line.counts:
            works[line.owner].append(line.grade)
    return {
        student: Grade(first.id, "", first.out_of, "to review") if others else first
        for student, (first, *others) in works.items()
    }
