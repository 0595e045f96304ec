"""`suite`: the instructor's unit tests, each in a process of its own. See docs/suites.md.

The rest of this folder is imported only for an assignment that has one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from grader.assignment.definition import Assignment, Program
from grader.checks.build import judge_program
from grader.checks.run import RunCheck, fills
from grader.checks.suite.definition import Suite
from grader.checks.suite.keys import KEYS, read_suites
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion, with_share
from grader.model import Finding, Mark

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
        from grader.checks.suite.preparing import prepare_suites

        return replace(self, suites=prepare_suites(self.suites, preparation))

    def programs(self) -> Iterable[Program]:
        return (program for suite in self.suites for program in suite.programs)

    def public_files(self) -> Mapping[str, bytes]:
        return self.suites[0].public_files

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        tests = next(suite.tests for suite in self.suites if suite.name == name)
        shown = {test.name: test.weight for test in tests if not test.hidden}
        values = with_share(table, Fraction(sum(shown.values()), sum(t.weight for t in tests)))
        if not values:
            return None
        kept = {key: old for key, old in values.items() if key not in ("hidden_tests", "files")}
        weights = {test: float(weight) for test, weight in shown.items() if weight != 1}
        return {**kept, "tests": list(shown), "weights": weights}

    def gather(self, trial: Trial) -> Iterator[Request]:
        from grader.checks.suite.listing import list_run
        from grader.checks.suite.running import outcome, test_run

        tests = (test for suite in self.suites for test in suite.tests)
        for suite in (suite for suite in self.suites if suite.checks_list):
            for program in (each.name for each in suite.programs if trial.built(each.name)):
                yield list_run(trial, suite.lister, program)
        for test in sorted(tests, key=lambda test: test.hidden):
            if trial.built(test.program):
                yield (run := test_run(trial, test))
                if outcome(trial, test).passed:
                    yield from fills.try_fills(trial, run)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        from grader.checks.suite.entry import students_main
        from grader.checks.suite.verdict import judge_test, unlisted

        programs = trial.assignment.programs.values()
        for suite in self.suites:
            if not trial.built(next(p.name for p in programs if p.target == suite.target)):
                continue  # `build` says why
            built = filter(trial.built, {test.program for test in suite.tests})
            mains = {program: students_main(trial, suite, program) for program in built}
            for test in suite.tests:
                if test.program in mains:
                    mark = judge_test(trial, suite, test, mains[test.program])
                else:
                    mark = _unbuilt(trial, test.program)
                yield Marked(suite.name, mark, test.name, test.weight, test.hidden)
            yield from (Remark(found, suite.name) for found in unlisted(trial, suite))


def _unbuilt(trial: Trial, program: str) -> Mark:
    """Mark a hidden test whose program builds only without the hidden tests."""
    first = judge_program(trial, trial.assignment.program_named(program)).findings[:1]
    why = Finding("test-failed", "the hidden tests do not build with this submission")
    return Mark((*first, why), Fraction())
