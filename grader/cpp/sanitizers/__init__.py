"""Run a case again under the sanitizers, and put what they found in a beginner's words.

It is an instrument that the `memory` check and explanations share.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.cpp.sanitizers import builds
from grader.cpp.sanitizers.report import SanitizerReport, ran_clean, read_report
from grader.cpp.tracing.frames import Lines, Stack, look_up
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request
from grader.model import Case, Finding
from grader.sandbox.execution import Execution

_GLANCE_SECONDS = 1.0
"""A program known not to end gets this long, enough to find a bad index that keeps it going."""
_FATAL = (
    ("^ABRT", 6),
    ("^division by zero", 8),
    ("^stack-overflow|^SEGV|^(load|store|member a).* null", 11),
)


@dataclass(frozen=True)
class SanitizedRun:
    clean: bool = False
    """A clean run reached its end with no fault."""
    findings: tuple[Finding, ...] = ()
    """The findings are the first error, or else the leaks."""
    stack: Stack = ()
    """The stack says where the program stopped."""
    signal: int = 0
    """Without the sanitizers the program dies of this signal there, if that is certain."""

    @property
    def error(self) -> Finding | None:
        """Return what went wrong at a known line, if it is more than a leak."""
        errors = (found for found in self.findings if found.file and found.code != "memory-leak")
        return next(errors, None)


def sanitize(trial: Trial, case: Case, graded: Execution, slowdown: int) -> Iterator[Request]:
    """Ask for whatever `outcome` lacks. Raises a `GraderFault` if the sanitizers fail."""
    if _name(case) in trial.evidence:
        return
    yield from builds.build(trial, case.program)
    program = builds.sanitized_program(trial, case.program) or ""
    run = trial.run(_name(case), program, case)
    cpu, wall = run.limits.cpu_seconds * slowdown, run.limits.wall_seconds * slowdown
    if graded.out_of_time:
        cpu = wall = min(run.limits.cpu_seconds, _GLANCE_SECONDS)
    limits = replace(run.limits, cpu_seconds=cpu, wall_seconds=wall)
    if graded.ending == "exited" and len(graded.stdout) >= limits.output_bytes:
        limits = replace(limits, output_bytes=limits.file_bytes)  # a test may print freely
    yield builds.under_sanitizers(trial, replace(run, limits=limits))
    done = trial.evidence[run.id]
    if (report := _report(trial, case)) and report.addresses:
        libraries = trial.assignment.target_of(case.program).libraries
        yield look_up(_lines(case), program, report.addresses, libraries)
    elif not (ran_clean(done) or _stopped_alike(graded, done)):
        yield from builds.smoke_test(trial)


def outcome(trial: Trial, case: Case) -> SanitizedRun:
    """Read what the sanitizers found in a case. Nothing is known of one that was not run."""
    if _name(case) not in trial.evidence:
        return SanitizedRun()
    if not (report := _report(trial, case)):
        return SanitizedRun(clean=ran_clean(trial.evidence[_name(case)]))
    # Imported here, since a right program needs none of the wording and a student is waiting.
    from grader.cpp.sanitizers.addresses import bad_address
    from grader.cpp.sanitizers.leaks import leaks
    from grader.cpp.sanitizers.library import library_misuse
    from grader.cpp.sanitizers.operations import bad_operation
    from grader.cpp.sanitizers.scene import Scene
    from grader.cpp.tracing.pointing import Sources

    lines = Lines.read(trial, _lines(case)) if report.addresses else Lines({})
    scene = Scene(report, lines, Sources(trial, case.program))
    if report.text.startswith("detected memory leaks"):
        return SanitizedRun(findings=tuple(leaks(scene)))
    if report.position:
        found: Finding | None = bad_operation(scene)
    else:
        found = library_misuse(scene) if report.text.startswith("ABRT") else bad_address(scene)
    first_line = report.text.partition("\n")[0]
    signal = next((number for said, number in _FATAL if re.search(said, first_line)), 0)
    return SanitizedRun(findings=(found,) if found else (), stack=scene.stack, signal=signal)


def _stopped_alike(graded: Execution, done: Execution) -> bool:
    return (graded.out_of_time and done.out_of_time) or graded.ending == done.ending == "output"


def _report(trial: Trial, case: Case) -> SanitizerReport | None:
    target = trial.assignment.target_of(case.program)
    return read_report(trial.evidence[_name(case)], (target.output, *target.libraries))


def _name(case: Case) -> str:
    return f"sanitized run {case.key}"


def _lines(case: Case) -> str:
    return f"lines of the sanitized run {case.key}"
