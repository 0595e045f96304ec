"""Try the sanitizers on a program whose one leak is known, for `grader doctor`."""

from __future__ import annotations

from collections.abc import Iterator

from grader.assignment.definition import Assignment
from grader.cpp.sanitizers.builds import smoke_test
from grader.grading.collect import collect
from grader.grading.contract.check import Check, Plan, Trial
from grader.grading.contract.requests import Request
from grader.sandbox.base import Sandbox


class _KnownLeak(Check):
    def gather(self, trial: Trial) -> Iterator[Request]:
        return smoke_test(trial)


def try_sanitizers(assignment: Assignment, sandbox: Sandbox) -> None:
    """Raise a `GraderFault` that says why, unless the sanitizers work in a sandbox."""
    collect({}, Plan(assignment, (_KnownLeak(()),)), sandbox)
