"""Running a case again under the probe, which records the calls between the student's functions.

It is an instrument that checks share. cpp/runtime/probe.cpp is its other half.

On x86-64 it patches the graded program in memory, so nothing is compiled twice. It needs a second
build, with -finstrument-functions, on ARM, for provided or optimised code, for a function that it
cannot patch, and when a library calls back, as `qsort` does, and hides which calls are active.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from grader.cpp import syntax
from grader.cpp.probe.calls import TABLE, Flag, read_calls
from grader.cpp.probe.executable import fills_memory
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Build, Request, Run
from grader.model import Case
from grader.sandbox.execution import Execution
from grader.sandbox.limits import MIB

HEADROOM_BYTES = 128 * MIB
_SLOWDOWN = 3
"""A program that finished gets this many times its time limits under the probe."""

_LIBRARY = "probe.so"
_MISLEADING_FLAG = re.compile("-O(?!0$)|-fsanitize|-static$|-s$")
_OPTIMISED = re.compile(rb"#\s*pragma\s+GCC\s+optimize|\boptimize(?:__)?\s*\(")
_PROVIDED = "/provided-by-the-instructor/"
_NOT_THE_STUDENTS = f"{_PROVIDED},/usr/include/,/include/c++/,/lib/gcc/"


def watch(
    trial: Trial, case: Case, run: Execution, instrumented: bool = False, to_the_end: bool = False
) -> Iterator[Request]:
    """Ask for whatever `watched` lacks. The graded program is patched in memory, if it can be.

    The probe ends a program after a very long recursion, unless it is to watch `to_the_end`.
    """
    evidence, program, rebuilt = trial.evidence, trial.built(case.program), _rebuilt(case)
    if not (program and _LIBRARY in trial.toolchain.libraries) or cannot_start(trial, case):
        return
    if not (instrumented or rebuilt in evidence or _name(program, case) in evidence):
        yield _probed(trial, program, case, run, to_the_end)
    patched = evidence.get(_name(program, case))
    tables = (patched, *(its for _, its in patched.each_start())) if patched else ()
    has_failed = any(Flag.NEEDS_REBUILD in read_calls(each).flags for each in tables)
    if instrumented or not patched or has_failed:
        if rebuilt not in evidence:
            yield _instrumented(trial, case)
        if evidence[rebuilt].succeeded and _name(rebuilt, case) not in evidence:
            yield _probed(trial, rebuilt, case, run, to_the_end)


def watched(trial: Trial, case: Case) -> Execution | None:
    """Return a case's run under the probe, or the build that failed to make one possible."""
    evidence, rebuilt = trial.evidence, _rebuilt(case)
    if rebuilt in evidence and not evidence[rebuilt].succeeded:
        return evidence[rebuilt]
    patched = _name(trial.built(case.program), case)
    return evidence.get(_name(rebuilt, case)) or evidence.get(patched)


def misleads_patching(trial: Trial) -> bool:
    """Say whether patching would miss calls, or could not tell whose functions they are."""
    has_flag = any(map(_MISLEADING_FLAG.match, trial.assignment.flags))
    has_pragma = any(map(_OPTIMISED.search, trial.files.values()))
    return _has_provided_code(trial) or has_flag or has_pragma


def cannot_start(trial: Trial, case: Case) -> bool:
    return fills_memory(trial.evidence[trial.built(case.program) or ""], trial.limits(case))


def _rebuilt(case: Case) -> str:
    return f"instrumented build {case.program}".strip()


def _name(build: str | None, case: Case) -> str:
    return f"probe of {build}: {case.name}"


def _has_provided_code(trial: Trial) -> bool:
    provided = trial.assignment.all_provided
    return any(syntax.is_code(name) or name.endswith(syntax.OBJECTS) for name in provided)


def _instrumented(trial: Trial, case: Case) -> Build:
    """Describe an instrumented build. Provided code is renamed, for g++ to leave it out."""
    flags = ["-finstrument-functions", "-fno-inline"]
    if _has_provided_code(trial):
        flags.append(f"-fmacro-prefix-map={_PROVIDED}=")  # __FILE__ stays as it was
    if _has_provided_code(trial) or trial.toolchain.is_gnu:
        flags.append(f"-finstrument-functions-exclude-file-list={_NOT_THE_STUDENTS}")
    build = trial.build(_rebuilt(case), case.program)
    files = {
        name: f'#line 1 "{_PROVIDED}{name}"\n'.encode() + data
        if syntax.is_code(name) and name in trial.assignment.all_provided
        else data
        for name, data in build.files.items()
    }
    return replace(build, files=files).instrumented(*flags, drop=("-static", "-s"))


def _probed(trial: Trial, build: str, case: Case, run: Execution, to_the_end: bool) -> Run:
    limits = trial.limits(case)
    slowdown = 1 if run.out_of_time else _SLOWDOWN
    limits = replace(
        limits.with_time(slowdown),
        memory_bytes=limits.memory_bytes + HEADROOM_BYTES,
        file_bytes=2 * MIB + limits.output_bytes if run.ending == "output" else limits.file_bytes,
    )
    how = {"PROBE_INSTRUMENTED": "1"} if build == _rebuilt(case) else {}
    how |= {"PROBE_TO_THE_END": "1"} if to_the_end else {}
    return replace(
        trial.run(_name(build, case), build, case),
        limits=limits,
        streams="log" if case.criterion else "file",  # a test may print freely
        environment={**case.environment, **how},
        preload=_LIBRARY,
        wanted_files=(TABLE,),
        graded=False,
    )
