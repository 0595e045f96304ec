"""Which compiler the assignment's makefile runs, where that may not be the sandbox's g++."""

from __future__ import annotations

import copy
import re
from dataclasses import replace

from grader.assignment.definition import Assignment
from grader.build.make import make_step
from grader.cpp.syntax import COMPILED, HEADERS
from grader.errors import GraderFault
from grader.grading.contract.check import Trial
from grader.grading.contract.evidence import Evidence
from grader.sandbox.base import Sandbox, SessionLimits
from grader.text.shown import decode

_UNKNOWN = "an unidentified compiler"

# Stands in for each unit. No option silences a missing header, and nothing has to be linked.
_ASKING = b"""
#define SPELT(words) #words
#define HEADER(words) SPELT(words)
#if defined __clang__
#include HEADER(built-by/clang/__clang_major__/__clang_minor__/__clang_patchlevel__)
#elif defined __cplusplus
#include HEADER(built-by/g++/__GNUC__/__GNUC_MINOR__/__GNUC_PATCHLEVEL__)
#else
#include HEADER(built-by/gcc/__GNUC__/__GNUC_MINOR__/__GNUC_PATCHLEVEL__)
#endif
"""
_ANSWER = re.compile(r"built-by/(clang|g\+\+|gcc)/(\d+)/(\d+)/(\d+)")
# A makefile may list headers that only a real submission has.
ANY_HEADER = "".join(f"\n%{suffix}:\n\t@mkdir -p $(@D) && touch $@\n" for suffix in HEADERS)


def fitted(sandbox: Sandbox, assignment: Assignment) -> Sandbox:
    """The same sandbox, whose toolchain is that of the compiler which builds this assignment."""
    if not assignment.may_choose_compiler:
        return sandbox
    changed = copy.copy(sandbox)
    changed.toolchain = sandbox.toolchain.with_compiler(_ask(sandbox, assignment))
    return changed


def satisfies(used: str, wanted: str) -> bool:
    """The assignment's "g++ 12" stands for every 12.x, and for the gcc that comes with it."""
    ours, its = (re.sub(r"^gcc\b", "g++", each) for each in (used, wanted))
    return not wanted or bool(re.match(re.escape(its) + r"(\D|$)", ours))


def _ask(sandbox: Sandbox, assignment: Assignment) -> str:
    """Anew in each run, since nothing tells us when such a compiler is upgraded."""
    files = dict.fromkeys(assignment.sources, b"") | assignment.all_provided
    files |= {name: _ASKING for name in files if name.endswith(COMPILED)}
    trial = Trial(assignment, {}, sandbox.toolchain, Evidence({}, {}))
    build = trial.build("asking", next(iter(assignment.programs), ""))
    build = replace(build, files=files, makefile=f"{build.makefile}\n{ANY_HEADER}")
    asked = make_step(build, trial)
    asked["environment"]["MAKEFLAGS"] = "k"
    with sandbox.session(
        SessionLimits(build.limits.memory_bytes, build.limits.processes)
    ) as session:
        done = session.execute(asked)
    if done.disturbed:
        hint = "run the same command again when it is quieter"
        raise GraderFault("this machine was too busy to say which compiler it has", hint)
    found = {(name, ".".join(version)) for name, *version in _ANSWER.findall(decode(done.stdout))}
    found -= {("gcc", version) for name, version in found if name == "g++"}
    return " and ".join(map(" ".join, sorted(found))) or _UNKNOWN
