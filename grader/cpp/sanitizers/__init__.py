"""Run a case again under the sanitizers, and put what they found in a beginner's words.

It is an instrument that the `memory` check and explanations share.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from posixpath import basename
from typing import TYPE_CHECKING

from grader.cpp.sanitizers import builds
from grader.cpp.sanitizers.report import (
    SanitizerReport,
    childrens_reports,
    line_ran_clean,
    ran_clean,
    read_report,
    reports_of_line,
)
from grader.cpp.tracing.frames import Lines, Stack, inspection, look_up
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request, Run
from grader.model import Case, Finding
from grader.sandbox.execution import Execution

if TYPE_CHECKING:
    from grader.cpp.sanitizers.scene import Scene

_GLANCE_SECONDS = 1.0
"""A program known not to end gets this long, enough to find a bad index that keeps it going."""
_NAME_AT = 'addr2line -Cfe "$2" "$1"'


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
    likely_signal: int = 0
    """If it dies of this signal, it does so there."""
    misled_by: str = ""
    """What they reported is set aside, since the program has its own function of this name."""
    printed: bytes = b""
    """The program had printed at least this much before its first error."""
    of_a_value: bool = False
    """That error is a pointer's or a number's wrong value, and nothing shows where it came from."""
    cut_short: bool = False
    """An error stopped the program, so nothing is known of what it would have done next."""
    names_the_slip: bool = False
    """That error is worded as the slip behind it, such as a missing `&`."""

    @property
    def error(self) -> Finding | None:
        """Return what went wrong at a known line, if it is more than a leak."""
        errors = (found for found in self.findings if found.file and found.code != "memory-leak")
        return next(errors, None)


def sanitize(trial: Trial, case: Case, graded: Execution, slowdown: int) -> Iterator[Request]:
    """Ask for whatever `outcome` lacks. Raises a `GraderFault` if the sanitizers fail."""
    for each in trial.each_program(case):
        if _name(each) not in trial.evidence:
            yield from _sanitize(trial, each, graded, slowdown)


def _sanitize(trial: Trial, case: Case, graded: Execution, slowdown: int) -> Iterator[Request]:
    yield from builds.build(trial, case.program)
    program = builds.sanitized_program(trial, case.program) or ""
    run = trial.run(_name(case), program, case)
    limits = run.limits.with_time(slowdown)
    if graded.out_of_time:
        glance = min(run.limits.cpu_seconds, _GLANCE_SECONDS)
        limits = replace(run.limits, cpu_seconds=glance, wall_seconds=glance)
    if case.criterion:  # a test may print freely
        run = replace(run, streams="log")
        if len(graded.stdout) >= limits.output_bytes:  # the library explains an abort at the end
            limits = replace(limits, output_bytes=limits.file_bytes)
    yield builds.under_sanitizers(trial, replace(run, limits=limits))
    done = trial.evidence[run.id]
    own, children = _reports(trial, case)
    if addresses := _addresses((*own, *children)):
        if (name := _lines(trial, case, addresses)) not in trial.evidence:
            libraries = trial.assignment.target_of(case.program).libraries
            yield look_up(name, program, addresses, libraries)
        if any(report.text.startswith("SEGV") for report in (*own, *children)):
            from grader.cpp.tracing.formats import check_formats  # only a crash needs it

            yield from check_formats(trial, case.program)
        if own and own[0].is_off_by_a_count and (made := own[0].allocation):
            address, module = made
            is_program = basename(module) == basename(
                trial.assignment.target_of(case.program).output
            )
            command = ("sh", "-c", _NAME_AT, "sh", address, *([] if is_program else [module]))
            if (name := _allocator(trial, case, own[0])) not in trial.evidence:
                yield inspection(name, program, *command)
    elif not (_is_clean(case, done) or _stopped_alike(graded, done)):
        yield from builds.smoke_test(trial)


def failing_run(trial: Trial, case: Case) -> Run | None:
    """Return the request for a case's sanitized run, if that found an error."""
    asked = trial.evidence.requests.get(_name(case))
    return asked if isinstance(asked, Run) and _outcome(trial, case).error else None


def outcome(trial: Trial, case: Case, targets: Collection[str] = ()) -> SanitizedRun:
    """Read what the sanitizers found in a case. Nothing is known of one that was not run.

    Of a shell line's programs, only the `targets` count, if any are named.
    """
    own, *others = (_outcome(trial, each) for each in trial.each_program(case, targets) or [case])
    for other in others:
        own = replace(
            own,
            clean=own.clean and other.clean,
            findings=(*own.findings, *other.findings),
            misled_by=own.misled_by or other.misled_by,
            cut_short=own.cut_short or other.cut_short,
        )
    return own


def _outcome(trial: Trial, case: Case) -> SanitizedRun:
    if _name(case) not in trial.evidence:
        return SanitizedRun()
    own, children = _reports(trial, case)
    clean = _is_clean(case, trial.evidence[_name(case)])
    if not (own or children):
        return SanitizedRun(clean)
    if function := builds.misleading_function(trial, case.program):
        return SanitizedRun(misled_by=function)
    # Imported here, since a right program needs none of the wording and a student is waiting.
    from grader.cpp.sanitizers.scene import Scene
    from grader.cpp.tracing.pointing import Sources

    name = _lines(trial, case, _addresses((*own, *children)))
    lines = Lines.read(trial, name) if name in trial.evidence else Lines({})
    sources = Sources(trial, case.program)
    scenes = [Scene(report, lines, sources, _allocator_name(trial, case, own[0])) for report in own]
    scenes += [Scene(report, lines, sources) for report in children]
    worded = [_worded(scene) for scene in scenes]
    found = tuple({(f.code, f.file, f.line): f for each, _ in worded for f in each}.values())
    if not own or own[0].of_leaks:
        return SanitizedRun(clean and not found, found)
    is_slip = worded[0][1]
    return SanitizedRun(
        findings=found,
        stack=scenes[0].stack,
        signal=own[0].signal,
        likely_signal=own[0].likely_signal,
        printed=b"" if case.command else trial.evidence[_name(case)].stdout,
        of_a_value=own[0].of_a_value and not is_slip,
        cut_short=not clean,
        names_the_slip=is_slip,
    )


def _worded(scene: Scene) -> tuple[list[Finding], bool]:
    """Return a report's findings, and whether they name the slip behind it."""
    from grader.cpp.sanitizers.addresses import bad_address
    from grader.cpp.sanitizers.leaks import leaks
    from grader.cpp.sanitizers.library import library_misuse
    from grader.cpp.sanitizers.operations import bad_operation
    from grader.cpp.sanitizers.slips import beside_warnings, named_slip

    if scene.report.of_leaks:
        return leaks(scene), False
    describe = library_misuse if scene.report.text.startswith("ABRT") else bad_address
    if not (found := bad_operation(scene) if scene.report.position else describe(scene)):
        return [], False
    slip = named_slip(scene, found)
    return [slip or beside_warnings(scene, found)], bool(slip)


def _allocator_name(trial: Trial, case: Case, report: SanitizerReport) -> str:
    asked = report.is_off_by_a_count and trial.evidence.get(_allocator(trial, case, report))
    found = asked and re.match(rb"operator (new(?:\[\])?)\(", asked.stdout)
    return found[1].decode() if found else ""


def _stopped_alike(graded: Execution, done: Execution) -> bool:
    return (graded.out_of_time and done.out_of_time) or graded.ending == done.ending == "output"


def _reports(trial: Trial, case: Case) -> tuple[list[SanitizerReport], list[SanitizerReport]]:
    """List the program's report, if any, and its children's. A test may mean a child to die."""
    run, target = trial.evidence[_name(case)], trial.assignment.target_of(case.program)
    modules = (target.output, *target.libraries)
    if case.command:
        return reports_of_line(run, modules)
    own, children = read_report(run, modules), childrens_reports(run, modules)
    return [own] if own else [], [each for each in children if not (case.criterion and each.signal)]


def _is_clean(case: Case, run: Execution) -> bool:
    return line_ran_clean(run) if case.command else ran_clean(run)


def _name(case: Case) -> str:
    """Name a case's run. A shell line has one for each of its programs."""
    return f"sanitized run {case.key}" + (f" of {case.program}" if case.command else "")


def _allocator(trial: Trial, case: Case, report: SanitizerReport) -> str:
    return f"allocator at {report.allocation} in {builds.sanitized_program(trial, case.program)}"


def _addresses(reports: Iterable[SanitizerReport]) -> list[int]:
    return sorted({address for report in reports for address in report.addresses})


def _lines(trial: Trial, case: Case, addresses: list[int]) -> str:
    """Name a look-up by what it asks, since one bug usually stops many cases at one place."""
    return f"lines at {addresses} in {builds.sanitized_program(trial, case.program)}"
