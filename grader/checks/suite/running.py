"""Running one test in a process of its own, and whether it passed.

A pass needs the framework's report, and also a seal that cpp/runtime/preload.cpp writes when `main`
returns 0. Code that prints or writes a report, or calls exit(0), does not come by that.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from grader.checks.run import graded_run
from grader.checks.suite.definition import Suite, TestCase
from grader.checks.suite.reports import Report, read_report
from grader.checks.suite.selecting import REPORT
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Run
from grader.model import digest_of
from grader.sandbox.execution import Execution

_RETURNED = "main-returned"


@dataclass(frozen=True)
class Outcome:
    run: Execution
    report: Report | None
    returned: bool
    """`main` did, as far as we can tell."""
    passed: bool


def test_run(trial: Trial, suite: Suite, test: TestCase) -> Run:
    """What it prints is not judged, so however much that is, it is cut rather than stopped."""
    run = replace(graded_run(trial, test, REPORT, _RETURNED), streams="log")
    is_static = "-static" in trial.assignment.flags
    if not (run.preload and suite.main_returns) or is_static:
        return run
    # The same each time, for the cache; yet no source can hold its own digest.
    seal = digest_of({**trial.files, "": test.key.encode()})
    return replace(run, environment={**run.environment, "MAIN_SEAL": seal})


def outcome(trial: Trial, test: TestCase, name: str, run: Execution | None = None) -> Outcome:
    """Of the run called `name`, or of a repeat of it."""
    run, asked = run or trial.evidence[name], trial.evidence.requests[name]
    assert isinstance(asked, Run)
    seal, left = asked.environment.get("MAIN_SEAL"), run.fetched.get(_RETURNED)
    report = read_report(test.framework, run.fetched.get(REPORT), run.stdout)
    agrees = bool(report and 0 < report.ran == report.passed and not report.skipped)
    passed = agrees and run.succeeded and (not seal or left == seal.encode())
    return Outcome(run, report, left is not None if seal else report is not None, passed)
