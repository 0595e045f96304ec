"""Keep one copy in memory of what a class's results have in common, which is most of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter
from typing import Any, TypeVar

from grader.model.findings import Finding
from grader.model.results import CriterionResult

T = TypeVar("T")


def shared(
    criteria: Iterable[CriterionResult], earlier: Iterable[CriterionResult] = ()
) -> tuple[CriterionResult, ...]:
    """Return the same criteria, made of objects that are in memory already where those are equal.

    `earlier` has the student's stored criteria, whose findings a regrade mostly repeats.
    """
    before = {criterion.id: criterion.findings for criterion in earlier}
    return tuple(
        replace(
            criterion,
            findings=_findings(criterion.findings, before.get(criterion.id, ())),
            # Two cases are equal whatever their times.
            cases=tuple(_first(case, case.milliseconds) for case in criterion.cases),
        )
        if criterion.findings or criterion.cases
        else criterion
        for criterion in criteria
    )


def _findings(new: tuple[Finding, ...], old: tuple[Finding, ...]) -> tuple[Finding, ...]:
    uncompared = attrgetter("headline", "headline_only")
    is_same = new == old and [*map(uncompared, new)] == [*map(uncompared, old)]
    return old if is_same else tuple(map(_finding, new))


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
