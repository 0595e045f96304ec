"""List what a result still needs of a person: marks that were theirs to give, and reviews."""

from __future__ import annotations

from grader.model import Result


def to_mark(result: Result) -> list[str]:
    """List the manual criteria that a result's total waits for."""
    if result.status != "review" or result.override:
        return []
    return [criterion.id for criterion in result.criteria if criterion.is_unmarked]


def to_review(result: Result) -> list[str]:
    """List the criteria and codes of a result that are in doubt."""
    if result.status != "review":
        return []
    return ["stale override"] if result.override else result.without_unmarked.open_questions
