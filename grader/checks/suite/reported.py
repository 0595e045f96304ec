"""A framework that we know: a test passes if the framework's own report says so."""

from __future__ import annotations

from collections.abc import Iterator

from grader.checks.run import fills
from grader.checks.suite.definition import Suite, TestCase
from grader.checks.suite.entry import students_main
from grader.checks.suite.listing import list_run
from grader.checks.suite.marks import marked
from grader.checks.suite.preparing import prepare
from grader.checks.suite.running import outcome, test_run
from grader.checks.suite.verdict import judge_test, unlisted, was_cut_short
from grader.grading.contract.check import Marked, Remark, Trial
from grader.grading.contract.requests import Request

__all__ = ["cross_check", "judge", "prepare", "run_test", "was_cut_short"]


def run_test(trial: Trial, suite: Suite, test: TestCase) -> Iterator[Request]:
    yield (run := test_run(trial, test))
    if outcome(trial, test).passed:
        yield from fills.try_fills(trial, run)


def cross_check(trial: Trial, suite: Suite) -> Iterator[Request]:
    for program in (each.name for each in suite.programs if suite.checks_list):
        if trial.built(program):
            yield list_run(trial, suite.release, program)


def judge(trial: Trial, suite: Suite) -> Iterator[Marked | Remark]:
    built = filter(trial.built, {test.program for test in suite.tests})
    mains = {program: students_main(trial, suite, program) for program in built}
    for test in (test for test in suite.tests if test.program in mains):
        yield marked(test, judge_test(trial, suite, test, mains[test.program]))
    yield from (Remark(found, suite.name) for found in unlisted(trial, suite))
