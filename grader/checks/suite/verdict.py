"""What one test earns, and why."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from grader.build.log import find_file
from grader.checks.run.endings import judge_run, memory_limit
from grader.checks.suite.definition import Suite, TestCase
from grader.checks.suite.listing import is_listing_of, listed
from grader.checks.suite.marks import CODE, MOVE_MAIN, by_luck, unclear
from grader.checks.suite.running import TestOutcome, outcome
from grader.checks.suite.selecting import MOST_FAILURES
from grader.checks.suite.wording import failed, goes_on_after
from grader.grading.contract.check import Trial
from grader.model import Finding
from grader.text.shown import clip


def judge_test(
    trial: Trial, suite: Suite, test: TestCase, own_main: str | None
) -> Iterator[Finding]:
    """Say why a test failed. `own_main` names the student's file whose `main` it ran, if any."""
    ended = outcome(trial, test)
    if own_main and (ended.passed or not ended.report):
        message = f"{own_main} has a main(), which runs in place of the tests' own"
        yield Finding(CODE, message, MOVE_MAIN, review=ended.passed)
    elif _ran_others(test, ended):
        cause = "the tests' own main() must leave the choice of tests to its arguments"
        yield unclear("the program ran other tests than the one that was asked for", cause)
    elif ended.passed:
        yield from by_luck(trial, test, lambda repeat: outcome(trial, test, repeat).passed)
    else:
        yield from _failures(trial, suite, test, ended)


def _ran_others(test: TestCase, ended: TestOutcome) -> bool:
    """Say whether the verdict is that of other tests. If they all pass, this one has too."""
    names = ended.report.names - {"."} if ended.report and ended.returned else ()
    is_own = [is_listing_of(test.listed_as, name) for name in names]
    return not all(is_own) and not (ended.passed and any(is_own))


def was_cut_short(trial: Trial, test: TestCase) -> bool:
    """Say whether a test may have been left before the lines that free what it made."""
    ended = outcome(trial, test)
    failures = ended.report.failures if ended.report else []
    whole = ended.returned and 0 < len(failures) < MOST_FAILURES
    return not (ended.passed or (whole and all(goes_on_after(trial, test, f) for f in failures)))


def unlisted(trial: Trial, suite: Suite) -> Iterator[Finding]:
    """Ask for review if a student's program has a test of the instructor's that is not known."""
    provided = trial.assignment.all_provided
    for program in suite.programs:
        for name, file in listed(trial.evidence, suite.release, program.name):
            is_known = any(is_listing_of(each, name) for each in suite.known)
            if not is_known and "DISABLED_" not in name and find_file(file, provided):
                hint = "add your solution under [[examples]], or name the tests with `tests`"
                message = "the program that was built has a test that is not counted"
                found = unclear(message, f"it is {clip(name)}, in {clip(file)}: {hint}")
                yield replace(found, hint="an instructor will look", hidden=program.hidden)
                return


def _failures(trial: Trial, suite: Suite, test: TestCase, ended: TestOutcome) -> Iterator[Finding]:
    """Yield why a test failed. What stopped the program comes first, as explanations expect."""
    report = ended.report
    run = replace(ended.run, stderr=ended.run.stdout, read_stdin=False)
    # Some of what it printed is the framework's.
    if stop := judge_run(trial, test, run, count_lines=False):
        yield stop
    elif report and any(each.thrown == "std::bad_alloc" for each in report.failures):
        yield memory_limit(trial.limits(test))  # which the framework has caught
    if report and report.failures:
        yield failed(trial, test, report.failures)
    elif stop:
        yield Finding(CODE, f"the test could not finish, because of the {stop.code}")
    elif not ended.returned and ended.agrees and suite.may_exit:
        cause = "the tests' own main() must return, or call exit() itself and not through a helper"
        yield unclear("the test passed, but the program did not end through main()", cause)
    elif not ended.returned:
        message = f"the program ended, with status {ended.run.status}, before the test had finished"
        yield Finding(CODE, message, "a call of exit() ends the tests too: return instead")
    elif not report:
        cause = "main() must give its arguments to the framework"
        yield unclear("the program wrote no report", cause)
    elif not report.ran:
        cause = "check its name under `tests`, any #if around it, and `framework`"
        yield unclear("the program that was built has no such test", cause)
    elif report.skipped:
        yield unclear("the test was skipped as it ran")
    elif report.passed < report.ran:
        yield Finding(CODE, "the framework failed the test, though none of its checks failed")
    else:
        yield unclear("the report says that the test passed, but the program ended as if not")
