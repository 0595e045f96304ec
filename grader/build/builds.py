"""Doing a `Build`: the assignment's makefile, on the files that cannot mislead it."""

from __future__ import annotations

from dataclasses import replace
from posixpath import splitext

from grader.build.make import make_step
from grader.cpp.syntax import COMPILED, UNITS
from grader.errors import GraderFault
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Build
from grader.sandbox.execution import Execution
from grader.sandbox.steps import Execute

# Beside list.cpp, make's built-in rules would prefer a list.c, and skip the flags.
_MAKES_SUFFIXES = ("", ".o", ".c", ".cc", ".C", ".cpp", ".s", ".S", ".sh", ".l", ".y", ".w")


def do_build(build: Build, trial: Trial, execute: Execute) -> Execution:
    files = {name: data for name, data in build.files.items() if not _misleads(name, build, trial)}
    done = execute(make_step(replace(build, files=files), trial))
    if done.succeeded and done.program_head is None:
        problem = f"the makefile succeeded without making {build.target}"
        raise GraderFault(problem, "check `program` in assignment.toml, and the Makefile")
    return done


def _misleads(name: str, build: Build, trial: Trial) -> bool:
    """Whether make might take it for the program, or build it in place of a named source."""
    named = (*trial.assignment.sources, *trial.assignment.all_provided)
    stem, suffix = splitext(name)
    if name in named or suffix not in _MAKES_SUFFIXES:
        return False
    rival = any(splitext(known)[0] == stem for known in named if known.endswith(COMPILED))
    return rival or (stem == build.target and suffix not in UNITS)
