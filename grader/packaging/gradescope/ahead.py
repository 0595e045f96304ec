"""Compile the instructor's units into Gradescope's image, before there is any submission."""

from __future__ import annotations

from grader.assignment.definition import Assignment
from grader.build.prebuilt import Prebuilt
from grader.build.step import build_step
from grader.cpp.sanitizers.builds import attempts
from grader.files.cache import Cache
from grader.grading.contract.check import Trial
from grader.grading.contract.evidence import Evidence
from grader.sandbox.base import Notify, Sandbox


def build_ahead(assignment: Assignment, sandbox: Sandbox, cache: Cache, notify: Notify) -> None:
    """Prepare each program as it is graded, and as it is first tried under the sanitizers."""
    prebuilt = Prebuilt(assignment, sandbox, cache, notify)
    trial = Trial(assignment, {}, sandbox.toolchain, Evidence({}, {}))
    for program in assignment.programs:
        for build in (trial.build("ahead", program), attempts(trial, program)[0]):
            prebuilt.prepare(build_step(build, sandbox.toolchain))
