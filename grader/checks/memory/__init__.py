"""`memory`: cases and tests run clean under the sanitizers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from grader.assignment.definition import Assignment
from grader.checks.memory import verdict
from grader.checks.memory.rule import (
    CODES,
    KEYS,
    MemoryRule,
    read_rule,
    refuse_unknown_programs,
    targets_of,
)
from grader.checks.suite import SuiteCheck
from grader.cpp import sanitizers
from grader.cpp.sanitizers import builds, kept
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion, with_share
from grader.grading.extra_credit import refuse_if_only_extra
from grader.model import Case
from grader.model.cases import as_counted
from grader.sandbox.limits import SANITIZER_BYTES

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation

_SLOWDOWN = 10


@dataclass(frozen=True)
class MemoryCheck(Check):
    rule: MemoryRule = field(default_factory=MemoryRule)
    lists_kept: bool = False
    """The criteria share their runs, so each lists what is kept if any of them counts that."""
    goes_on: bool = False
    """The runs go on past an overflow if no criterion charges for it, to see what comes later."""
    tests: tuple[Case, ...] = ()
    """These are the tests of every suite, once it is prepared."""

    kind = "memory"
    keys = KEYS
    headroom_bytes = SANITIZER_BYTES

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        criteria = [read_criterion(name, table, CODES, *KEYS) for name, table in tables.items()]
        rules = [read_rule(table) for table in tables.values()]
        goes_on = not any(each.cost("undefined-behaviour") for each in criteria)
        for criterion, rule in zip(criteria, rules, strict=True):
            yield cls((criterion,), rule, any(each.all_leaks for each in rules), goes_on)

    def prepare(self, preparation: Preparation) -> Check:
        given = preparation.assignment
        checks = (check for check in preparation.earlier if isinstance(check, SuiteCheck))
        tests = tuple(test for check in checks for suite in check.suites for test in suite.tests)
        table = given.table.table("criteria").table(self.criteria[0].id)
        refuse_unknown_programs(table, (*given.cases, *tests), given)
        prepared = replace(self, tests=tests)
        are_extra = [*map(given.is_extra_credit, prepared._cases(given))]
        refuse_if_only_extra(self.criteria[0], are_extra, given)
        return prepared

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        given = plan.assignment
        cases = as_counted(self._cases(given))
        # A harness with a hidden test is left out whole, with its shown tests.
        left = (c for c in cases if not (c.hidden or given.program_named(c.program).hidden))
        shown = [targets_of(case, given) for case in left]
        share = Fraction(len(shown), len(cases)) if self.rule.by_case else Fraction(bool(shown))
        values = with_share(table, share)
        if values and self.rule.programs:
            values["programs"] = [
                name for name in self.rule.programs if any(name in each for each in shown)
            ]
        return values

    def gather(self, trial: Trial) -> Iterator[Request]:
        for case, run in () if verdict.meddled(trial) else self._runs(trial):
            for request in sanitizers.sanitize(trial, case, run, _SLOWDOWN):
                request = builds.past_arithmetic(request) if self.goes_on else request
                yield kept.listing(request, trial) if self.lists_kept else request
            if self.rule.all_leaks:
                yield from kept.inquire(trial, case)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        if not (runs := self._runs(trial)):
            return
        grounds = (trial, self.criteria[0], self.rule, self._cases(trial.assignment), runs)
        if self.rule.by_case and not verdict.passes_nothing(trial, runs):
            yield from verdict.judge_each(*grounds)
        else:
            yield verdict.judge_together(*grounds)

    def _cases(self, given: Assignment) -> list[Case]:
        """List the cases and tests that count, with the shown ones first."""
        cases = sorted((*given.cases, *self.tests), key=lambda case: case.hidden)
        cases = [case for case in cases if self.rule.covered(case, given)]
        required = [case for case in cases if not given.is_extra_credit(case)]
        return cases if self.criteria[0].extra_credit else required or cases

    def _runs(self, trial: Trial) -> verdict.Runs:
        counted = {case.key for case in self._cases(trial.assignment)}
        return [(case, run) for case, run in trial.evidence.graded_runs if case.key in counted]
