"""Proving the toolchain on a program known to be good, before any student is blamed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from grader.assignment.definition import Assignment
from grader.build.compiler import ANY_HEADER
from grader.cpp.sanitizers.builds import prove
from grader.cpp.syntax import COMPILED, HEADERS, OBJECTS, without_comments
from grader.errors import GraderFault
from grader.grading.collect import collect
from grader.grading.contract.check import Check, Plan, Trial
from grader.grading.contract.requests import Request
from grader.model import Case
from grader.sandbox.base import Sandbox
from grader.sandbox.limits import RUN_LIMITS
from grader.sandbox.packages import lacking
from grader.text.shown import clip, decode

_HINT = "check the assignment's Makefile and limits, and run `grader doctor`"
_PACKAGE_HINT = (
    "install it where this compiler looks, and name its Debian package in build.packages"
)
_CAUSE = re.compile(rb"CMake Error.*(\n  .*)*|^.*(error:|undefined|cannot find|not found).*", re.M)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(?:(if)|(endif)|include[ \t]*<([\w./+-]+)>)", re.M)


class UnprovenFault(GraderFault):
    """The sandbox answers, but the known-good program does not build or run in it."""


class _KnownGood(Check):
    def gather(self, trial: Trial) -> Iterator[Request]:
        yield trial.build("made")
        if trial.program:
            yield trial.run("ran", trial.program, Case("proof"))


class _KnownLeaky(Check):
    def gather(self, trial: Trial) -> Iterator[Request]:
        yield from prove(trial)


def prove_sanitizers(assignment: Assignment, sandbox: Sandbox) -> None:
    """Raise a `GraderFault` that says why, unless they work."""
    collect({}, Plan(assignment, (_KnownLeaky(()),)), sandbox)


def prove_toolchain(assignment: Assignment, sandbox: Sandbox) -> list[str]:
    """Raise a `GraderFault` unless the makefile builds each target of trivial sources, to run.

    Provided code needs a real submission, so it is stood in for too. Returns the student's
    sources that the makefile left out of every program.
    """
    targets = {each.target for each in assignment.programs.values()} or {assignment.program}
    plain = replace(assignment, provided=assignment.all_provided, programs={})
    linked: set[str] = set()
    for target in sorted(targets):
        try:
            linked.update(_prove(replace(plain, program=target), sandbox))
        except UnprovenFault as fault:
            problem, hint = f"{target}: {fault}" if len(targets) > 1 else str(fault), fault.hint
            if lack := lacking_in(sandbox, assignment):
                problem, hint = f"{lack[0]}; {problem}", lack[1]
            raise UnprovenFault(problem, hint) from None
    return [name for name in assignment.sources if name.endswith(COMPILED) and name not in linked]


def lacking_in(sandbox: Sandbox, assignment: Assignment) -> tuple[str, str] | None:
    """The packages that it may lack, in words, and a hint."""
    return None if sandbox.name == "docker" else lacking(assignment.packages)


def _prove(assignment: Assignment, sandbox: Sandbox) -> list[str]:
    """Returns the sources that are in the program, as far as that can be known."""
    unknown = []
    if any(name.endswith(OBJECTS) for name in assignment.provided):
        # Nothing can stand in for compiled code, so build beside it.
        unknown = list(assignment.sources)
        assignment = replace(assignment, sources=("known_good.cpp",), program="known_good")
    code = {
        name: _stand_in(name) + (_demands(data, assignment) if name.endswith(COMPILED) else b"")
        for name, data in assignment.provided.items()
        if name.endswith(COMPILED + HEADERS)
    }
    stood_in = replace(
        assignment,
        makefile=f"{assignment.makefile}\n{ANY_HEADER}",
        provided={**assignment.provided, **code},
        run_limits=replace(
            assignment.run_limits,
            cpu_seconds=RUN_LIMITS.cpu_seconds,
            wall_seconds=RUN_LIMITS.wall_seconds,
        ),
    )
    files = {name: _stand_in(name) for name in assignment.sources}
    evidence = collect(files, Plan(stood_in, (_KnownGood(()),)), sandbox)
    if not (build := evidence["made"]).succeeded:
        last_line = build.stdout.strip().rpartition(b"\n")[2] or build.ending.encode()
        said = found[0] if (found := _CAUSE.search(build.stdout)) else last_line
        cause = clip(b" ".join(said.split()), 200)
        hint = _PACKAGE_HINT if re.search("not installed|cannot find -l|Could", cause) else _HINT
        raise UnprovenFault(f"a program known to be good does not build: {cause}", hint)
    run = evidence["ran"]
    *linked, last = run.stdout.decode(errors="replace").splitlines() or [""]
    if not run.succeeded or last != "ok":
        cause = clip(run.stderr.strip() or f"{run.ending} with status {run.status}", 200)
        raise UnprovenFault(f"a program known to be good does not run: {cause}", _HINT)
    return linked + unknown


def _demands(source: bytes, assignment: Assignment) -> bytes:
    """Lines that stop a build unless each library header that `source` always includes exists."""
    demands, depth = [], 0
    for opens, closes, header in _DIRECTIVE.findall(without_comments(decode(source))):
        depth += bool(opens) - bool(closes)
        own = "/" not in header and any(fnmatchcase(header, glob) for glob in assignment.optional)
        if header and not (depth or own):
            demands.append(
                f"#if !__has_include(<{header}>)\n#error {header} is not installed\n#endif\n"
            )
    return "".join(demands).encode()


def _stand_in(name: str) -> bytes:
    """Any set of these links into a program, which prints the name of each and then "ok".

    It ends before `main`, which may be a test framework's, and fail for want of tests.
    """
    if not name.endswith(COMPILED):
        return b"\n"
    header, printing = "iostream", 'std::ios_base::Init streams; std::cout << "ok" << std::endl'
    if name.endswith(".c"):
        header, printing = "stdio.h", 'puts("ok")'
    return (
        f"#include <{header}>\n#include <stdio.h>\n#include <stdlib.h>\n"
        f'__attribute__((constructor(101))) static void linked(void) {{ puts("{name}"); }}\n'
        f"__attribute__((constructor(102))) static void ran(void) {{ {printing}; exit(0); }}\n"
        "__attribute__((weak)) int main(void) { return 1; }\n"
    ).encode()
