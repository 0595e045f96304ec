"""Doing a `Build`: the assignment's makefile, with a precompiled header where that is safe."""

from __future__ import annotations

from dataclasses import replace
from posixpath import splitext

from grader.errors import GraderFault
from grader.grading.make import make_step
from grader.grading.precompiled import choose_header, only_about_sources
from grader.plan.check import Trial
from grader.plan.requests import Build
from grader.sandbox.execution import Execution
from grader.sandbox.runner import KIT
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import Execute
from grader.text.cpp import COMPILED, UNITS

# Beside list.cpp, make's built-in rules would prefer a list.c, and skip the flags.
_MAKES_SUFFIXES = ("", ".o", ".c", ".cc", ".C", ".cpp", ".s", ".S", ".sh", ".l", ".y", ".w")


def do_build(build: Build, trial: Trial, execute: Execute) -> Execution:
    files = {name: data for name, data in build.files.items() if not _misleads(name, build, trial)}
    build = replace(build, files=files)
    done = _with_header(build, trial, execute) or execute(plain_step(build, trial))
    if done.succeeded and done.program_head is None:
        problem = f"the makefile succeeded without making {build.target}"
        raise GraderFault(problem, "check `program` in assignment.toml, and the Makefile")
    return done


def plain_step(build: Build, trial: Trial) -> Step:
    return make_step(build, trial, {})


def _with_header(build: Build, trial: Trial, execute: Execute) -> Execution | None:
    """None if no header fits, or if it may have had a part in the messages of a failure."""
    prefix = build.header_prefix
    suitable = (name for name in trial.toolchain.precompiled if name.startswith(prefix))
    available = [name.removeprefix(prefix) for name in suitable]
    header = choose_header(available, trial.assignment, build.files)
    if not header or (build.flags and not prefix):
        return None
    option = f"-include {KIT}/{prefix}{header}.h"
    done = execute(make_step(build, trial, {"CPPFLAGS": option}))
    done = replace(done, stdout=done.stdout.replace(option.encode(), b""))
    plain = done.succeeded or done.ending != "exited" or only_about_sources(done, trial.files)
    return done if plain else None


def _misleads(name: str, build: Build, trial: Trial) -> bool:
    """Whether make might take it for the program, or build it in place of a named source."""
    named = (*trial.assignment.sources, *trial.assignment.all_provided)
    stem, suffix = splitext(name)
    if name in named or suffix not in _MAKES_SUFFIXES:
        return False
    rival = any(splitext(known)[0] == stem for known in named if known.endswith(COMPILED))
    return rival or (stem == build.target and suffix not in UNITS)
