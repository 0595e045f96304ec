"""Show a course in the terminal, and write course.csv."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from grader.reports.course.rows import Grade, Heading, Term, slip_days_text, state_of
from grader.reports.layout import Paint, wrap
from grader.reports.scores import csv_line, inert
from grader.reports.table import padded, student_label, text_width
from grader.text.shown import clip, plural

_LEGEND = "- missing   * late   ? waits for a person   ! ungraded"


def term_table(term: Term, paint: Paint) -> str:
    has_slip_days = any(row.slip_days for row in term.rows)
    titles = ["student", *(f"{clip(each.name, 16)} " for each in term.headings)]
    table = [titles + ["slip days left"] * has_slip_days]
    for row in term.rows:
        cells = [student_label(row.student), *map(_cell, row.grades, term.headings)]
        table.append(cells + ([slip_days_text(row.slip_days)] if row.slip_days else []))
    first, *widths = (max(map(text_width, column)) for column in zip(*table, strict=True))
    header, *lines = (
        " ".join([padded(label, first + 1), *map(str.rjust, cells, widths)]).rstrip()
        for label, *cells in table
    )
    return "\n".join(
        [paint("strong", header), *lines, paint("faint", _LEGEND), "", *_summary(term)]
    )


def term_csv(term: Term) -> str:
    """Write a row a student, with a score and a status for each assignment."""
    has_slip_days = any(row.slip_days for row in term.rows)
    titles = [title for each in term.headings for title in (each.name, f"{each.name} status")]
    table = [["id", "name", "section", *titles] + ["slip_days_left"] * has_slip_days]
    for row in term.rows:
        cells = [row.student.id, row.student.name or "", row.student.section]
        for grade in row.grades:
            cells += [grade.score if grade else "", state_of(grade)]
        table.append(cells + ([slip_days_text(row.slip_days)] if row.slip_days else []))
    return "".join(f"{csv_line(map(inert, cells))}\n" for cells in table)


def counts(term: Term, at: int) -> str:
    """Count what is missing, late or waiting in the assignment at index `at`."""
    states = Counter(s for row in term.rows for s in state_of(row.grades[at]).split(", "))
    told = ("missing", "late", "to mark", "to review", "ungraded")
    return ", ".join(f"{states[state]:,} {state}" for state in told if states[state])


def _cell(grade: Grade | None, heading: Heading) -> str:
    if grade is None:
        return "- "
    out_of = f"/{grade.out_of}" if grade.score and grade.out_of != heading.out_of else ""
    waits = "!" if grade.waits == "ungraded" else "?" if grade.waits else ""
    return grade.score + out_of + (("*" if grade.is_late else "") + waits or " ")


def _summary(term: Term) -> Iterator[str]:
    yield from wrap(f"{term.title}: {plural(len(term.rows), 'student')}")
    for at, heading in enumerate(term.headings):
        said = counts(term, at) or "all in, and settled"
        yield from wrap(f"{heading.name}, out of {heading.out_of}: {said}", "  ", "    ")
    if term.not_graded:
        yield from wrap(f"not graded yet: {', '.join(term.not_graded)}", "  ", "    ")
