"""Keep one copy in memory of what a class's results have in common, which is most of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from grader.model.findings import Finding
from grader.model.results import CriterionResult

T = TypeVar("T")


def shared(criteria: Iterable[CriterionResult]) -> tuple[CriterionResult, ...]:
    """Return the same criteria, made of the very objects that other students' are, where equal."""
    return tuple(
        replace(
            criterion,
            findings=tuple(map(_finding, criterion.findings)),
            # Two cases are equal whatever their times.
            cases=tuple(_first(case, case.milliseconds) for case in criterion.cases),
        )
        if criterion.findings or criterion.cases
        else criterion
        for criterion in criteria
    )


def _finding(finding: Finding) -> Finding:
    names = ("code", "message", "hint", "case", "headline", "rerun")
    try:
        return replace(finding, **{name: _first(getattr(finding, name)) for name in names})
    except TypeError:  # a checker need not have kept to the types, and a list has no hash
        return finding


@lru_cache(maxsize=1 << 14, typed=True)
def _first(value: T, *distinctions: Any) -> T:
    """Return the first value that was equal to this one, and came with the same `distinctions`."""
    return value
