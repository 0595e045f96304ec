"""The cases and criteria that students may check, each worth what it is in the whole assignment."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from grader.checks.build import BuildCheck
from grader.checks.output import OutputCheck
from grader.checks.recursion import RecursionCheck
from grader.checks.recursion.rule import KEYS as RECURSION_KEYS
from grader.checks.run import RunCheck
from grader.checks.suite import SuiteCheck
from grader.errors import InputError
from grader.files.settings import Table
from grader.grading.contract.check import Check, Plan

Values = dict[str, Any]


@dataclass(frozen=True)
class Rubric:
    criteria: Mapping[str, Values]
    cases: Sequence[Table]
    targets: set[str]
    """Those that are still built."""
    left_out: Collection[str]
    """Criteria that a checker may mark, and that are gone."""


def shown_rubric(plan: Plan) -> Rubric:
    given = plan.assignment
    tables = given.table.table("criteria")
    targets = _targets(plan)
    cases = [case for case in given.table.tables("cases") if not case.get("hidden", bool, False)]
    checks = {criterion.id: check for check in plan.checks for criterion in check.criteria}
    criteria = {}
    for name in tables.values:
        table = tables.table(name)
        if not table.get("hidden", bool, False) and (
            values := _shown(checks[name], table, plan, targets)
        ):
            criteria[name] = values
    if not (targets and (cases or any(not checks[name].implied for name in criteria))):
        hint = "show at least one case or test, by removing its `hidden`"
        raise InputError("no case or test is shown, so students would have nothing to check", hint)
    kept = {*criteria, *(case.get("name", str) for case in cases)}
    kept |= {BuildCheck.kind, *[RunCheck.kind] * bool(cases)}  # these need no table
    needs = {criterion.id: criterion.requires for criterion in plan.criteria}

    def required(names: Sequence[str]) -> list[str]:
        """One that is gone is replaced by those that it required."""
        groups = ([name] if name in kept else required(needs[name]) for name in names)
        return list(dict.fromkeys(name for group in groups for name in group))

    def mended(values: Mapping[str, Any]) -> Values:
        return {key: required(old) if key == "requires" else old for key, old in values.items()}

    return Rubric(
        {name: mended(values) for name, values in criteria.items()},
        [replace(case, values=mended(case.values)) for case in cases],
        targets,
        [n for n in tables.values if n not in kept and isinstance(checks[n], OutputCheck)],
    )


def _targets(plan: Plan) -> set[str]:
    given = plan.assignment
    suites = [check.suite for check in plan.checks if isinstance(check, SuiteCheck)]
    runs = [*given.cases, *(test for suite in suites for test in suite.tests if test.weight)]
    if not runs:
        return {given.program}
    return {given.program_named(run.program).target for run in runs if not run.hidden}


def _shown(check: Check, table: Table, plan: Plan, targets: Collection[str]) -> Values | None:
    """None if it cannot be judged without what is hidden."""
    cases = plan.assignment.cases
    of_cases = Fraction(sum(not case.hidden for case in cases), len(cases) or 1)
    values, share = dict(table.values), Fraction(1)
    if isinstance(check, BuildCheck):
        share = Fraction(len(targets), len({p.target for p in plan.assignment.programs.values()}))
    elif isinstance(check, RunCheck | OutputCheck):
        share = of_cases
    elif isinstance(check, SuiteCheck):
        shown = {test.name: test.weight for test in check.suite.tests if not test.hidden}
        share = Fraction(sum(shown.values()), sum(test.weight for test in check.suite.tests))
        values.pop("hidden_tests", None)
        values["weights"] = {name: float(weight) for name, weight in shown.items() if weight != 1}
    elif isinstance(check, RecursionCheck):
        # It is enough that some case reaches the author's sizes, and that may be a hidden one.
        own_sizes = any(key in values for key in RECURSION_KEYS)
        share = Fraction(of_cases == 1 if own_sizes else of_cases > 0)
    return {**values, "points": float(table.number("points") * share)} if share else None
