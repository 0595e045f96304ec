"""The part of assignment.toml that gives points."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from fractions import Fraction

from grader.assignment.checker import Checker
from grader.assignment.definition import ENGINE_CODES, Criterion, GradedCase, RecursionRule
from grader.settings_file import Table

_POINT_KEYS = ("points", "deduction", "deductions")
_RECURSION_KEYS = ("min_depth", "min_calls", "search")


def read_criteria(
    top: Table, cases: Sequence[GradedCase], checker: Checker | None
) -> tuple[Criterion, ...]:
    """In the order of reports: build, run, the checker's, the cases' own, recursion."""
    tables = top.table("criteria")
    declared = checker.codes if checker else {}
    if declared or not checker:
        tables.only([*ENGINE_CODES, *declared])
    # These two always exist, so that a failure to build or to finish has a place to be reported.
    criteria = {name: Criterion(name, Fraction(), Fraction(1), {}) for name in ("build", "run")}
    for name in tables.values:
        table = tables.table(name).only(_POINT_KEYS + (_RECURSION_KEYS * (name == "recursion")))
        criteria[name] = _criterion(name, table, ENGINE_CODES.get(name, declared.get(name)))
    for graded, table in zip(cases, top.tables("cases"), strict=False):
        name = graded.case.name
        if graded.has_points and (name in criteria or name in ENGINE_CODES):
            table.refuse("name", f'"{name}" is already a criterion', "rename the case")
        if graded.has_points:
            criteria[name] = _criterion(name, table, None if checker else _comparison_codes())
    if criteria.keys() <= ENGINE_CODES.keys():
        top.refuse("criteria", "nothing gives points for the output", "add `points` to a case")
    if not any(criterion.points for criterion in criteria.values()):
        top.refuse("criteria", "the points add up to 0")
    return tuple(sorted(criteria.values(), key=lambda criterion: criterion.id == "recursion"))


def _comparison_codes() -> Collection[str]:
    from grader.assignment.compare import CODES

    return CODES


def _criterion(name: str, table: Table, codes: Collection[str] | None) -> Criterion:
    deductions = table.table("deductions")
    if codes is not None:
        deductions.only(codes)
    return Criterion(
        name,
        table.number("points"),
        table.number("deduction", 1, most=1),
        {code: deductions.number(code, most=1) for code in deductions.values},
    )


def read_recursion_rule(top: Table) -> RecursionRule | None:
    if "recursion" not in top.table("criteria").values:
        return None
    table = top.table("criteria").table("recursion")
    return RecursionRule(
        table.get("min_depth", int, 2),
        table.get("min_calls", int, 2),
        table.get("search", bool, False),
    )
