"""`suite`: the instructor's unit tests, each in a process of its own. See docs/suites.md.

The rest of this folder is imported only for an assignment that has one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from grader.assignment.definition import Assignment, Program
from grader.checks.build import judge_program
from grader.checks.run import RunCheck, fills
from grader.checks.suite.definition import Suite
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion
from grader.model import Finding, Mark

_KEYS = ("framework", "program", "files", "weights", "hidden_tests")


@dataclass(frozen=True)
class SuiteCheck(Check):
    suite: Suite

    kind = "suite"

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        if not tables:
            return
        from grader.checks.suite.keys import read_suites

        criteria = assignment.table.table("criteria")
        if RunCheck.kind in criteria.values and not assignment.cases:
            hint = "remove it: a test that crashes or hangs already loses its own points"
            criteria.refuse(RunCheck.kind, "judges [[cases]], and there are none", hint)
        for table in tables.values():
            table.only(("points", "requires", "hidden", *_KEYS))
        for name, suite in read_suites(tables, assignment).items():
            yield cls((read_criterion(name, tables[name], (), *_KEYS),), suite)

    def programs(self) -> Iterable[Program]:
        return self.suite.programs

    def public_files(self) -> Mapping[str, bytes]:
        return self.suite.public_files

    def gather(self, trial: Trial) -> Iterator[Request]:
        from grader.checks.suite.running import outcome, test_run

        for test in sorted(self.suite.tests, key=lambda test: test.hidden):
            if trial.built(test.program):
                yield (run := test_run(trial, self.suite, test))
                if outcome(trial, test, run.id).passed:
                    yield from fills.try_fills(trial, run)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        from grader.checks.suite.verdict import judge_test, meddling, students_main

        programs = trial.assignment.programs.values()
        if not trial.built(next(p.name for p in programs if p.target == self.suite.target)):
            return  # `build` says why
        name, own_main = self.criteria[0].id, students_main(trial, self.suite)
        for test in self.suite.tests:
            if trial.built(test.program):
                mark = judge_test(trial, test, own_main)
            else:
                mark = _unbuilt(trial, test.program)
            yield Marked(name, mark, test.name, test.weight, test.hidden)
        if found := meddling(trial):
            yield Remark(found, name)


def _unbuilt(trial: Trial, program: str) -> Mark:
    """The program builds, but not with its hidden tests."""
    first = judge_program(trial, trial.assignment.program_named(program)).findings[:1]
    why = Finding("test-failed", "the hidden tests do not build with this submission")
    return Mark((*first, why), Fraction())
