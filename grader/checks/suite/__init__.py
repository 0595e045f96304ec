"""`suite`: the instructor's unit tests, each in a process of its own.

See docs/reference/unit-tests.md.

The rest of this folder is imported only for an assignment that has one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from grader.assignment.definition import Assignment, Program
from grader.checks.run import RunCheck
from grader.checks.suite.definition import CUSTOM, Suite
from grader.checks.suite.driver import driver_of
from grader.checks.suite.keys import KEYS, read_suites
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion, with_share

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation


@dataclass(frozen=True)
class SuiteCheck(Check):
    """One check has every suite, since their programs may share a file of tests."""

    suites: tuple[Suite, ...]

    kind = "suite"
    keys = KEYS

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        if not tables:
            return
        criteria = assignment.table.table("criteria")
        if RunCheck.kind in criteria.values and not assignment.cases:
            hint = "remove it: a test that crashes or hangs already loses its own points"
            criteria.refuse(RunCheck.kind, "judges [[cases]], and there are none", hint)
        suites = read_suites(tables, assignment)
        yield cls(tuple(read_criterion(name, tables[name], (), *KEYS) for name in tables), suites)

    def prepare(self, preparation: Preparation) -> Check:
        prepared: dict[str, Suite] = {}
        for driver in dict.fromkeys(driver_of(suite.framework) for suite in self.suites):
            its = [suite for suite in self.suites if driver_of(suite.framework) is driver]
            prepared |= {suite.name: suite for suite in driver.prepare(its, preparation)}
        return replace(self, suites=tuple(prepared[suite.name] for suite in self.suites))

    def programs(self) -> Iterable[Program]:
        extra = {each.id for each in self.criteria if each.extra_credit}
        for suite in self.suites:
            yield from (replace(each, extra_credit=suite.name in extra) for each in suite.programs)

    def public_files(self) -> Mapping[str, bytes]:
        return {name: data for suite in self.suites for name, data in suite.public_files.items()}

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        suite = next(suite for suite in self.suites if suite.name == name)
        programs = {program.name for program in suite.programs if not program.hidden}
        shown = {test.name: test.weight for test in suite.tests if test.program in programs}
        values = with_share(
            table, Fraction(sum(shown.values()), sum(t.weight for t in suite.tests))
        )
        if not values or (suite.framework == CUSTOM and not suite.harness.has_names):
            return values
        settled = ("hidden_tests", "files", "list_arguments")
        kept = {key: old for key, old in values.items() if key not in settled}
        weights = {test: float(weight) for test, weight in shown.items() if weight != 1}
        return {**kept, "tests": list(shown), "weights": weights}

    def gather(self, trial: Trial) -> Iterator[Request]:
        from grader.checks.suite.unbuilt import build_without_hidden

        tests = ((suite, test) for suite in self.suites for test in suite.tests)
        for suite, test in sorted(tests, key=lambda each: each[1].hidden):
            if trial.built(test.program):
                yield from driver_of(suite.framework).run_test(trial, suite, test)
        for suite in self.suites:
            yield from driver_of(suite.framework).cross_check(trial, suite)
            yield from build_without_hidden(trial, suite)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        from grader.checks.suite.unbuilt import judge_unbuilt

        for suite in self.suites:
            driver, order = driver_of(suite.framework), [test.name for test in suite.tests]
            said = [*driver.judge(trial, suite), *judge_unbuilt(trial, suite)]
            marks = (each for each in said if isinstance(each, Marked))
            yield from sorted(marks, key=lambda each: order.index(each.case or ""))
            yield from (each for each in said if isinstance(each, Remark))
