"""scores.csv: one row for each student, safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
from fractions import Fraction

from grader.model import ClassResults
from grader.reports.audience import for_audience
from grader.text.numbers import points
from grader.text.shown import visible

_OWN_COLUMNS = ("id", "name", "late", "status", "score", "max_score", "findings", "override")


def render(results: ClassResults) -> str:
    names = dict.fromkeys(
        criterion.id for result in results.submissions for criterion in result.criteria
    )
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(
        [
            *_OWN_COLUMNS[:-2],
            *(_inert(f"{name} (criterion)" if name in _OWN_COLUMNS else name) for name in names),
            *_OWN_COLUMNS[-2:],
        ]
    )
    for result in (for_audience(result, "staff") for result in results.submissions):
        scores = {criterion.id: criterion.score for criterion in result.criteria}
        table.writerow(
            [
                _inert(result.id),
                _inert(result.name or ""),
                str(result.late).lower(),
                result.status,
                *map(_cell, (result.score, result.max_score, *map(scores.get, names))),
                _inert(" ".join(result.codes)),
                _inert(result.override.reason if result.override else ""),
            ]
        )
    return text.getvalue()


def _cell(score: Fraction | None) -> str:
    return "" if score is None else points(score)


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, even after a semicolon."""
    cells = visible(text).split(";")
    return ";".join(
        "'" * cell.lstrip(' "').startswith(("=", "+", "-", "@")) + cell for cell in cells
    )
