"""Proving the toolchain on a program known to be good, before any student is blamed."""

from __future__ import annotations

from dataclasses import replace

from grader.assignment.definition import Assignment, GradedCase
from grader.collect import collect
from grader.cpp import UNITS
from grader.errors import GraderFault
from grader.limits import RUN_LIMITS
from grader.model import Case
from grader.sandbox.base import Sandbox
from grader.text import clip

_UNITS = (*UNITS, ".c")
_HINT = "check the assignment's Makefile and limits, and run `grader doctor`"


def prove_toolchain(assignment: Assignment, sandbox: Sandbox) -> None:
    """Raise a `GraderFault` unless the makefile builds a trivial program that then runs."""
    if any(name.endswith(_UNITS) for name in assignment.provided):
        # Provided code calls functions that only a real submission has, so build beside it.
        assignment = replace(assignment, sources=("known_good.cpp",), program="known_good")
    trial = replace(
        assignment,
        cases=(GradedCase(Case("proof"), "exact", 0, False),),
        recursion=None,
        run_limits=replace(
            assignment.run_limits,
            cpu_seconds=RUN_LIMITS.cpu_seconds,
            wall_seconds=RUN_LIMITS.wall_seconds,
        ),
    )
    evidence = collect(_known_good(assignment.sources), trial, sandbox)
    if not evidence.strict.succeeded:
        lines = evidence.strict.stdout.splitlines()
        errors = [line for line in lines if b"error:" in line or b"undefined" in line]
        cause = clip((errors or lines or [evidence.strict.ending.encode()])[0], 200)
        raise GraderFault(f"a program known to be good does not build: {cause}", _HINT)
    run = evidence.runs[0]
    if not run.succeeded or run.stdout != b"ok\n":
        cause = clip(run.stderr.strip() or f"{run.ending} with status {run.status}", 200)
        raise GraderFault(f"a program known to be good does not run: {cause}", _HINT)


def _known_good(sources: tuple[str, ...]) -> dict[str, bytes]:
    """Its `main` calls into every other source, which proves that the makefile links them all."""
    first, *others = [name for name in sources if name.endswith(_UNITS)] or sources
    texts = dict.fromkeys(sources, "\n")
    parts = [f"part{number}" for number in range(len(others))]
    for name, part in zip(others, parts, strict=True):
        texts[name] = f"void {part}(void);\nvoid {part}(void) {{}}\n"
    header, printing = (
        ("stdio.h", 'puts("ok")') if first.endswith(".c") else ("iostream", 'std::cout << "ok\\n"')
    )
    declarations = "".join(f"void {part}(void);\n" for part in parts)
    calls = "".join(f"{part}(); " for part in parts)
    texts[first] = (
        f"#include <{header}>\n{declarations}int main() {{ {calls}{printing}; return 0; }}\n"
    )
    return {name: text.encode() for name, text in texts.items()}
