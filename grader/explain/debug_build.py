"""Build a case's program again with debugging information, which leaves its addresses alone."""

from __future__ import annotations

from collections.abc import Generator

from grader.build.step import DEBUGGING
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request
from grader.model import Case


def debug_build(trial: Trial, case: Case) -> str:
    return f"{case.program or trial.assignment.program} with -g"


def built(trial: Trial, case: Case) -> Generator[Request, None, bool]:
    """Ask for the build unless it has been made, and return whether it succeeded."""
    if (name := debug_build(trial, case)) not in trial.evidence:
        yield trial.build(name, case.program).instrumented(*DEBUGGING)
    return trial.evidence[name].succeeded
