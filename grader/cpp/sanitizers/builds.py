"""Building and running under the sanitizers, and testing that they work here."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from grader.cpp.sanitizers import replacements
from grader.cpp.sanitizers.report import FRAME_FORMAT, REPORTS, STATUS, read_report
from grader.errors import GraderFault
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import UNFIT_FOR_SANITIZERS, Build, Request, Run, Target
from grader.sandbox.execution import Execution
from grader.sandbox.limits import BUILD_LIMITS, MIB, RUN_LIMITS, SANITIZER_BYTES
from grader.text.shown import clip

_LIBRARY = "leaks.so"
_STACK_GROWTH = 8  # their frames are larger, and a deep recursion that works must go on working
_SHARED = f"exitcode={STATUS}:symbolize=0:print_summary=0:stack_trace_format={FRAME_FORMAT}"
_ADDRESS_OPTIONS = (
    "verify_asan_link_order=0:leak_check_at_exit=0"  # our library comes first, and does that
    ":handle_abort=2:handle_segv=2:handle_sigill=2:detect_stack_use_after_return=1"
    ":malloc_fill_byte=0:max_malloc_fill_size=131072"  # as in the graded run
    ":quarantine_size_mb=64:malloc_context_size=24:allocator_may_return_null=1:print_legend=0"
)
_LEAK_OPTIONS = "use_registers=0:max_leaks=100"
_DEBUG, _ASSERTIONS = "_GLIBCXX_DEBUG", "_GLIBCXX_ASSERTIONS"
_HALT = "-fno-sanitize-recover=all"
_GO_ON = "-fsanitize-recover=signed-integer-overflow,shift,bool,enum,vla-bound"
_APART = "its own functions kept apart"
_DIAGNOSTIC = re.compile(rb"(?i)(?<!-W)error\b|cannot |failed|undefined r")

_SMOKE_TEST, _SMOKE_TEST_RUN = "sanitized smoke test", "run of the sanitized smoke test"
_LEAKY = b"int *lost;\nint main() { lost = new int; lost = 0; }\n"
_INSTALL = "install the compiler's libasan and libubsan, or use the Docker sandbox"
_PERMIT = "they need /proc, ptrace and no limit on address space; the Docker sandbox has those"


def sanitized_program(trial: Trial, program: str = "") -> str | None:
    names = (_name(trial, program, how) for how in (_APART, _DEBUG, _ASSERTIONS))
    return next((n for n in names if n in trial.evidence and trial.evidence[n].succeeded), None)


def misleading_function(trial: Trial, program: str) -> str:
    """Name a function of a sanitized program's that makes what is reported of it unsound."""
    builds = (trial.evidence.requests.get(_name(trial, program, c)) for c in (_DEBUG, _ASSERTIONS))
    return max(replacements.misleading(trial, each) for each in builds if isinstance(each, Build))


def attempts(trial: Trial, program: str = "") -> list[Build]:
    """List the sanitized builds to try, in turn.

    The library's fuller checks change its types, which code built without them cannot share.
    """
    given, target = trial.assignment, trial.assignment.target_of(program)
    libraries = (flag for flag in target.link_flags if flag not in ("-lm", "-lpthread"))
    prebuilt = target.objects or any(flag.startswith("-l") for flag in libraries)
    limits = given.build_limits.for_instrumented_build()
    flags = trial.toolchain.sanitizer_flags
    return [
        replace(trial.build(_name(trial, program, checks), program), limits=limits).instrumented(
            *flags, f"-D{checks}", "-w", drop=UNFIT_FOR_SANITIZERS
        )
        for checks in ((_ASSERTIONS,) if prebuilt else (_DEBUG, _ASSERTIONS))
    ]


def build(trial: Trial, program: str = "") -> Iterator[Request]:
    if sanitized_program(trial, program):
        return
    for attempt in attempts(trial, program):
        yield attempt
        if trial.evidence[attempt.id].succeeded:
            yield from replacements.list_symbols(trial, attempt)
            if again := replacements.kept_apart(trial, attempt, _name(trial, program, _APART)):
                yield (attempt := again)
            break
    if not (made := trial.evidence[attempt.id]).succeeded:
        yield from smoke_test(trial)
        problem = f"a program that builds does not build with the sanitizers: {_cause(made)}"
        raise GraderFault(problem, "look for a flag in the Makefile that they cannot work with")


def past_arithmetic(request: Request) -> Request:
    """Make a sanitized build report a wrong number and go on. Any other request stays as it is."""
    if isinstance(request, Build) and _HALT in request.flags:
        return replace(request, flags=(*request.flags, _GO_ON))
    return request


def under_sanitizers(trial: Trial, run: Run) -> Run:
    if _LIBRARY not in trial.toolchain.libraries:
        raise GraderFault("the sanitizers do not work here: our leak check does not build")
    limits = run.limits
    largest = f"max_allocation_size_mb={limits.memory_bytes // MIB}"
    return replace(
        run,
        limits=replace(
            limits,
            memory_bytes=limits.memory_bytes + SANITIZER_BYTES,
            stack_bytes=limits.stack_bytes * _STACK_GROWTH,
            output_bytes=limits.output_bytes + MIB // 2,
            processes=limits.processes + 1,  # the one that looks for leaks
        ),
        environment={
            **run.environment,
            "ASAN_OPTIONS": f"{_SHARED}:{_ADDRESS_OPTIONS}:{largest}",
            "UBSAN_OPTIONS": f"{_SHARED}:print_stacktrace=1",
            "LSAN_OPTIONS": _LEAK_OPTIONS,
        },
        preload=_LIBRARY,
        wanted_files=(REPORTS,),
        sanitized=True,
        graded=False,
    )


def smoke_test(trial: Trial) -> Iterator[Request]:
    """Raise a `GraderFault` unless the sanitizers find the leak in a program that has just one."""
    if _SMOKE_TEST in trial.evidence:
        return
    flags, files = trial.toolchain.sanitizer_flags, {"leaky.cpp": _LEAKY}
    yield Build(_SMOKE_TEST, Target("leaky", "leaky"), "", files, BUILD_LIMITS, flags, graded=False)
    if not (made := trial.evidence[_SMOKE_TEST]).succeeded:
        raise GraderFault(f"the sanitizers do not work here: {_cause(made)}", _INSTALL)
    yield under_sanitizers(trial, Run(_SMOKE_TEST_RUN, _SMOKE_TEST, (), b"", {}, RUN_LIMITS))
    report = read_report(ran := trial.evidence[_SMOKE_TEST_RUN], ["leaky"])
    if not (report and report.stack("Direct leak")):
        raise GraderFault(f"the sanitizers do not work here: {_cause(ran)}", _PERMIT)


def _name(trial: Trial, program: str, checks: str) -> str:
    return f"{program or trial.assignment.program} sanitized with {checks}"


def _cause(failed: Execution) -> str:
    lines = (failed.stdout + failed.stderr + failed.fetched.get(REPORTS, b"")).splitlines()
    silent = f"a known leak was not reported ({failed.ending})".encode()
    said = next(filter(_DIAGNOSTIC.search, lines), silent)
    return clip(re.sub(rb"==\d+==", b"", said), 200)
