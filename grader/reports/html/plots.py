"""Make the data for each growth criterion's plot of steps against size."""

from __future__ import annotations

from collections.abc import Sequence

from grader.model import CriterionResult, Result
from grader.reports.html.values import Json, prose


def growth_plots(results: Sequence[Result]) -> list[Json]:
    """List a plot for each criterion that has counts. A student is an index into `results`."""
    counted: dict[str, dict[int, CriterionResult]] = {}
    for student, result in enumerate(results):
        for criterion in (each for each in result.criteria if each.counts):
            counted.setdefault(criterion.id, {})[student] = criterion
    return [
        {
            "id": prose(name),
            "solution": sorted({c.size: c.solution for e in by.values() for c in e.counts}.items()),
            "lines": [_line(student, criterion) for student, criterion in by.items()],
        }
        for name, by in counted.items()
    ]


def _line(student: int, criterion: CriterionResult) -> Json:
    """Describe one student's counts, with a status from the findings, which no decision changes."""
    statuses = ("review" if finding.review else "failed" for finding in criterion.findings)
    return {
        "student": student,
        "status": next(statuses, "passed"),
        "points": [(count.size, count.steps) for count in criterion.counts],
        "stopped": criterion.counts[-1].stopped,
    }
