"""Run a case again under the sanitizers, and put what they found in a beginner's words.

It is an instrument that the `memory` check and explanations share.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from grader.cpp.sanitizers import builds
from grader.cpp.sanitizers.report import SanitizerReport, childrens_reports, ran_clean, read_report
from grader.cpp.tracing.frames import Lines, Stack, look_up
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request
from grader.model import Case, Finding
from grader.sandbox.execution import Execution

if TYPE_CHECKING:
    from grader.cpp.sanitizers.scene import Scene

_GLANCE_SECONDS = 1.0
"""A program known not to end gets this long, enough to find a bad index that keeps it going."""


@dataclass(frozen=True)
class SanitizedRun:
    clean: bool = False
    """A clean run reached its end with no fault."""
    findings: tuple[Finding, ...] = ()
    """The findings are the first error of each process, and the leaks of one that had none."""
    stack: Stack = ()
    """The stack says where the program stopped."""
    signal: int = 0
    """Without the sanitizers the program dies of this signal there, if that is certain."""
    misled_by: str = ""
    """What they reported is set aside, since the program has its own function of this name."""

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
    if case.criterion:  # a test may print freely
        run = replace(run, streams="log")
        if len(graded.stdout) >= limits.output_bytes:  # the library explains an abort at the end
            limits = replace(limits, output_bytes=limits.file_bytes)
    yield builds.under_sanitizers(trial, replace(run, limits=limits))
    done = trial.evidence[run.id]
    own, children = _reports(trial, case)
    if addresses := [address for report in (*own, *children) for address in report.addresses]:
        libraries = trial.assignment.target_of(case.program).libraries
        yield look_up(_lines(case), program, addresses, libraries)
    elif not (ran_clean(done) or _stopped_alike(graded, done)):
        yield from builds.smoke_test(trial)


def outcome(trial: Trial, case: Case) -> SanitizedRun:
    """Read what the sanitizers found in a case. Nothing is known of one that was not run."""
    if _name(case) not in trial.evidence:
        return SanitizedRun()
    own, children = _reports(trial, case)
    clean = ran_clean(trial.evidence[_name(case)])
    if not (own or children):
        return SanitizedRun(clean)
    if function := builds.misleading_function(trial, case.program):
        return SanitizedRun(misled_by=function)
    # Imported here, since a right program needs none of the wording and a student is waiting.
    from grader.cpp.sanitizers.scene import Scene
    from grader.cpp.tracing.pointing import Sources

    lines = Lines.read(trial, _lines(case)) if _lines(case) in trial.evidence else Lines({})
    sources = Sources(trial, case.program)
    scenes = [Scene(report, lines, sources) for report in (*own, *children)]
    found = {(f.code, f.file, f.line): f for scene in scenes for f in _findings(scene)}
    if not own or own[0].of_leaks:
        return SanitizedRun(clean and not found, tuple(found.values()))
    return SanitizedRun(False, tuple(found.values()), scenes[0].stack, own[0].signal)


def _findings(scene: Scene) -> list[Finding]:
    from grader.cpp.sanitizers.addresses import bad_address
    from grader.cpp.sanitizers.leaks import leaks
    from grader.cpp.sanitizers.library import library_misuse
    from grader.cpp.sanitizers.operations import bad_operation

    if scene.report.of_leaks:
        return leaks(scene)
    if scene.report.position:
        return [bad_operation(scene)]
    found = library_misuse(scene) if scene.report.text.startswith("ABRT") else bad_address(scene)
    return [found] if found else []


def _stopped_alike(graded: Execution, done: Execution) -> bool:
    return (graded.out_of_time and done.out_of_time) or graded.ending == done.ending == "output"


def _reports(trial: Trial, case: Case) -> tuple[list[SanitizerReport], list[SanitizerReport]]:
    """List the program's report, if any, and its children's. A test may mean a child to die."""
    run, target = trial.evidence[_name(case)], trial.assignment.target_of(case.program)
    modules = (target.output, *target.libraries)
    own, children = read_report(run, modules), childrens_reports(run, modules)
    return [own] if own else [], [each for each in children if not (case.criterion and each.signal)]


def _name(case: Case) -> str:
    return f"sanitized run {case.key}"


def _lines(case: Case) -> str:
    return f"lines of the sanitized run {case.key}"
