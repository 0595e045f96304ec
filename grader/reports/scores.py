"""Write scores.csv, which has one row for each student and is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from fractions import Fraction

from grader.model import ClassResults, Result
from grader.text.numbers import points
from grader.text.shown import visible

_OWN_COLUMNS = ("id", "name", "late", "status", "score", "max_score", "findings", "override")
_OPTIONAL_COLUMNS = ("adjustment", "late_penalty")
"""These columns come last, and only if used, since a script may count columns from the right."""


def criteria_of(results: ClassResults) -> list[str]:
    return list(dict.fromkeys(part.id for each in results.submissions for part in each.criteria))


def render(results: ClassResults) -> str:
    names = criteria_of(results)
    return _table(names, [_row(result, names) for result in results.submissions])


def with_student(table: str, at: int, result: Result, criteria: Sequence[str]) -> str:
    """Replace the student at place `at` in a written table."""
    header, *rows, _ = table.split("\n")
    if header == csv_line(_titles(criteria)[:-2]):
        rows = [f"{row},," for row in rows]
    rows[at] = _row(result, criteria)
    return _table(criteria, rows)


def _table(criteria: Sequence[str], rows: list[str]) -> str:
    titles = _titles(criteria)
    if all(row.endswith(",,") for row in rows):
        titles, rows = titles[:-2], [row.removesuffix(",,") for row in rows]
    return "\n".join([csv_line(titles), *rows, ""])


def _titles(criteria: Sequence[str]) -> list[str]:
    named = [inert(f"{name} (criterion)" if name in _OWN_COLUMNS else name) for name in criteria]
    titles = [*_OWN_COLUMNS[:-2], *named, *_OWN_COLUMNS[-2:]]
    for title in _OPTIONAL_COLUMNS:
        while title in titles:  # the criterion has had that column for longer
            title += " (total)"
        titles.append(title)
    return titles


def _row(result: Result, criteria: Sequence[str]) -> str:
    scores = {each.id: each.score for each in result.criteria if not each.is_unmarked}
    return csv_line(
        [
            inert(result.id),
            inert(result.student.name or ""),
            str(result.is_late).lower(),
            result.status,
            *map(_cell, (result.score, result.max_score, *map(scores.get, criteria))),
            inert(" ".join(result.codes)),
            inert(result.override.reason if result.override else ""),
            _cell(result.sum_of("adjust") or None),
            _cell(result.late_penalty or None),
        ]
    )


def csv_line(cells: Iterable[str]) -> str:
    """Write one row on one line. No cell has a line break, since `inert` spells them out."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()[:-1]


def _cell(score: Fraction | None) -> str:
    return "" if score is None else points(score)


def inert(text: str) -> str:
    """Quote a cell that a spreadsheet would run as a formula, even after a semicolon."""
    cells = visible(text).split(";")
    return ";".join(
        f"'{cell}" if cell.lstrip(' "').startswith(("=", "+", "-", "@")) else cell for cell in cells
    )
