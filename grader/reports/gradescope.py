"""Gradescope's results.json. Every format is "text", because its default renders HTML."""

from __future__ import annotations

from typing import Any

from grader.model import CriterionResult, Result
from grader.reports.audience import for_audience
from grader.reports.feedback import findings_text, notes_text, verdict_text, wrap
from grader.text.numbers import number

_PLAIN = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


def render(result: Result) -> dict[str, Any]:
    result = for_audience(result, "student")
    notes = notes_text(result.notes)
    return {
        **_PLAIN,
        "score": number(result.score),
        "output": f"{verdict_text(result)}\n\n{notes}".strip(),
        "tests": [_test(criterion) for criterion in result.criteria],
        "extra_data": {"status": result.status},
    }


def _test(criterion: CriterionResult) -> dict[str, Any]:
    summary = "there was no program to run" if criterion.status == "skipped" else criterion.summary
    return {
        "name": criterion.id + " (needs review)" * (criterion.status == "review"),
        "score": number(criterion.score),
        "max_score": number(criterion.max_score),
        "status": "passed" if criterion.status == "passed" else "failed",
        "output": f"{summary}\n\n{findings_text(criterion.findings)}".strip(),
    }


def render_fault(cause: str) -> dict[str, Any]:
    """With no score and no tests, Gradescope has no grade to record."""
    text = (
        f"The grader failed, through no fault of this submission: {cause}. This is not a zero. "
        "Submit again, and tell the course staff if it happens twice."
    )
    return {**_PLAIN, "output": "\n".join(wrap(text)), "extra_data": {"status": "ungraded"}}
