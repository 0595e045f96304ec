"""Build and run a program so that its steps are counted. cpp/runtime/counting.cpp does that."""

from __future__ import annotations

import struct
from dataclasses import dataclass, replace
from importlib import resources
from itertools import takewhile

from grader.build.step import OWN_FOLDER
from grader.checks.run import graded_run
from grader.errors import GraderFault
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Build, Run
from grader.model import Case
from grader.sandbox.execution import Execution
from grader.sandbox.limits import Limits

_LIBRARY, _HEADER, _RECORD = "counting.so", "counting.h", ".steps"
_HEAD, _SAMPLE, _STEP = struct.Struct("<7Q"), struct.Struct("<64I"), 16
_FLAGS = ("-fsanitize-coverage=trace-pc", "-fno-builtin", "-g", "-gdwarf-4", "-w")
_UNWANTED = ("-O*", "-static*", "--static", "-flto*", "-s", "-D_GLIBCXX_DEBUG*", "-D_FORTIFY*")
"""An optimiser would change the growth of what was written, as would the library's own checks."""
_STACK_GROWTH = 4
_STEPS_A_SECOND = 20_000_000
"""Machines count ten times as fast, so a run that is counting meets its budget before any clock."""


@dataclass(frozen=True)
class Sample:
    in_library: bool
    addresses: tuple[int, ...]


@dataclass(frozen=True)
class Count:
    size: int
    steps: int
    in_library: int
    """So many of the steps stand for bytes that the C library went through."""
    stopped: bool = False
    samples: tuple[Sample, ...] = ()


def build(trial: Trial, program: str) -> Build:
    toolchain, plain = trial.toolchain, trial.build(f"{program} with its steps counted", program)
    if _LIBRARY not in toolchain.libraries:
        hint = "use the Docker sandbox"
        raise GraderFault("steps cannot be counted here: our counter does not build", hint)
    linked = ("--push-state", "--no-as-needed", f"{OWN_FOLDER}/../.{_LIBRARY}", "--pop-state")
    flags = [*_FLAGS, "-include", f"{OWN_FOLDER}/{_HEADER}"]
    flags += (word for each in linked for word in ("-Xlinker", each))
    flags += [] if toolchain.is_gnu else ["-fno-sanitize-link-runtime"]
    limits = plain.limits.for_instrumented_build()
    header = resources.files(__package__).joinpath(_HEADER).read_bytes()
    files = {**plain.files, f"{OWN_FOLDER}/{_HEADER}": header}
    counted = replace(plain, files=files, limits=limits, libraries=(_LIBRARY,))
    return counted.instrumented(*flags, drop=_UNWANTED)


def plain_run(trial: Trial, case: Case) -> Run:
    """Request a run of the graded program, which no other check takes for one of its cases."""
    return replace(graded_run(trial, case), id=f"plain run {case.name}", graded=False)


def counted_run(trial: Trial, case: Case, made: Build, budget: int) -> Run:
    run = plain_run(trial, case)
    return replace(
        run,
        id=f"counted run {case.name}",
        build=made.id,
        limits=counted_limits(run.limits, budget),
        environment={**run.environment, "STEP_BUDGET": str(budget)},
        wanted_files=(_RECORD,),
        parting_signal=0,
    )


def counted_limits(limits: Limits, budget: int) -> Limits:
    more = budget / _STEPS_A_SECOND
    return replace(
        limits,
        cpu_seconds=limits.cpu_seconds + more,
        wall_seconds=limits.wall_seconds + more,
        stack_bytes=limits.stack_bytes * _STACK_GROWTH,
    )


def read_count(run: Execution, size: int) -> Count | None:
    """Read what a run counted, unless it left no record or none of its own code was counted."""
    record = run.fetched.get(_RECORD, b"")
    if len(record) < _HEAD.size or (len(record) - _HEAD.size) % _SAMPLE.size:
        return None
    work, in_library, stopped, taken, *_ = _HEAD.unpack_from(record)
    samples = [*_SAMPLE.iter_unpack(record[_HEAD.size :])][:taken]
    stacks = (Sample(bool(flag), (*takewhile(bool, calls),)) for flag, *calls in samples)
    count = Count(size, work // _STEP, in_library // _STEP, bool(stopped), (*stacks,))
    return count if count.steps > count.in_library else None
