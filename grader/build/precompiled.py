"""Precompiled headers: the runtime's <iostream>, and any opening that enough of a class shares.

This lies below the cache of evidence: a step means the same with it or without it.
"""

from __future__ import annotations

import contextlib
import functools
import re
import threading
from collections.abc import Collection, Mapping
from dataclasses import replace
from posixpath import basename

from grader.assignment.definition import Assignment
from grader.build.include_prefix import Opening, fullest, opening, worthwhile
from grader.build.make import added_flags
from grader.errors import GraderFault
from grader.sandbox.base import Sandbox, SessionLimits, digest
from grader.sandbox.execution import Execution
from grader.sandbox.limits import BUILD_LIMITS, MIB
from grader.sandbox.runner import HEADER_CACHE, RUNTIME
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import Execute, step

_IN_RUNTIME: Opening = ("iostream",)
_PLAIN, _SANITIZED = "", "sanitized-"  # how the names of the runtime's headers begin
_SHARES = {_PLAIN: 1, _SANITIZED: 1 / 3}
"""Of a class, about this much is built in each way."""
_MOST_FOR_A_CLASS = 6
_MOST_CACHED = 16  # at 20 to 110 MB each
_MAKING_LIMITS = replace(
    BUILD_LIMITS, cpu_seconds=60, wall_seconds=60, memory_bytes=2048 * MIB, file_bytes=512 * MIB
)
# Given `-include x.h`, g++ takes x.h.gch if that is there and suits the flags, and else x.h.
_MAKING = rf"""
header=$1 draft=$(mktemp {HEADER_CACHE}/draft.XXXXXXXX) && shift || exit
trap 'rm -f "$draft"' EXIT
[ -f "$header.gch" ] && exit
cat includes > "$draft" && chmod 644 "$draft" && mv -f "$draft" "$header" &&
    g++ "$@" -Werror -x c++-header "$header" -o "$draft" && mv -f "$draft" "$header.gch" || exit
ls -t {HEADER_CACHE}/opening-*.gch | sed 1,{_MOST_CACHED}d | xargs rm -f
"""


class Precompiled:
    """Shared by the threads that grade a class. Each header is made when it is first needed."""

    def __init__(
        self,
        assignment: Assignment,
        sandbox: Sandbox,
        programs: Collection[Mapping[str, bytes]] = (),
    ) -> None:
        self._assignment, self._sandbox, self._programs = assignment, sandbox, programs
        self._locks: dict[str, threading.Lock] = {}
        self._cached: dict[str, bool] = {}

    def widened(self, session_limits: SessionLimits) -> SessionLimits:
        return (
            replace(session_limits, header_cache="read")
            if any(self._wanted.values())
            else session_limits
        )

    def execute(self, asked: Step, execute: Execute) -> Execution:
        """Do any step. A build is done again if a header may have had a part in what it said."""
        if header := self._header(asked):
            option = " ".join((*self._sandbox.toolchain.hastening_flags, "-include", header))
            quick = asked.copy()
            quick["environment"] = {**asked["environment"], "CPPFLAGS": option}
            done = execute(quick)
            done = replace(done, stdout=done.stdout.replace(option.encode(), b""))
            if _is_as_plain(done, header, asked["files"]):
                return done
        return execute(asked)

    @functools.cached_property
    def _wanted(self) -> dict[str, list[Opening]]:
        given, standard = self._assignment, self._assignment.standard
        if not (standard and self._sandbox.has_header_cache and self._sandbox.toolchain.is_gnu):
            return {}
        all_ = [opening(given.makefile, {**files, **given.provided}) for files in self._programs]
        return {
            kind: worthwhile(all_, self._in_runtime(kind), share, _MOST_FOR_A_CLASS)
            for kind, share in _SHARES.items()
        }

    def _in_runtime(self, kind: str) -> list[Opening]:
        name = f"{kind}{self._assignment.standard}"
        return [_IN_RUNTIME] if name in self._sandbox.toolchain.precompiled else []

    def _header(self, asked: Step) -> str | None:
        if not (asked["keep"] and (standard := self._assignment.standard)):
            return None
        flags = added_flags(asked)
        kind = _SANITIZED if "-D_GLIBCXX_DEBUG" in flags else _PLAIN
        if kind == _PLAIN and flags != self._sandbox.toolchain.levelling_flags:
            return None
        whole = opening(self._assignment.makefile, asked["files"])
        if includes := fullest(self._wanted.get(kind, ()), whole):
            warnings = (f for f in self._assignment.flags if f.startswith(("-W", "-pedantic")))
            flags = (*flags, f"-std={standard}", *warnings)
            header = f"{HEADER_CACHE}/opening-{digest(includes, flags)}.h"
            with self._locks.setdefault(header, threading.Lock()):
                if header not in self._cached:
                    self._cached[header] = self._precompile(header, includes, flags)
            if self._cached[header]:
                return header
        return f"{RUNTIME}/{kind}{standard}.h" if fullest(self._in_runtime(kind), whole) else None

    def _precompile(self, header: str, includes: Opening, flags: tuple[str, ...]) -> bool:
        """In a sandbox that holds nothing of a student's. Failing costs only time."""
        sandbox, limits = self._sandbox, _MAKING_LIMITS
        command = ["sh", "-c", _MAKING, "sh", header, *flags, *sandbox.toolchain.hastening_flags]
        making = step(command, sandbox.toolchain, limits)
        making["files"] = {"includes": "".join(f"#include <{n}>\n" for n in includes).encode()}
        session_limits = SessionLimits(limits.memory_bytes, limits.processes, "write")
        with (
            contextlib.suppress(GraderFault),
            sandbox.others_kept_waiting(),
            sandbox.session(session_limits) as session,
        ):
            return session.execute(making).succeeded
        return False


def _is_as_plain(build: Execution, header: str, files: Mapping[str, bytes]) -> bool:
    """Whether a build's messages are surely the ones that the plain command prints.

    A trail of includes would name our header, and it could sway which of the library's names is
    suggested for a misspelt one.
    """
    if build.ending != "exited":
        return True
    if basename(header).encode() in build.stdout:
        return False
    if build.succeeded or b"\ncollect2: error: ld returned" in build.stdout:
        return True
    own = tuple(f"{name}:".encode() for name in files if name != "Makefile")
    harmless = (*own, b" ", b"fix-it:", b"cc1plus: all warnings being", b"make: *** [")
    messages = build.stdout.splitlines()[1:]  # after make's echo of the command
    suggested = set(re.findall(rb"did you mean '([^'\n]*)'", build.stdout))
    sources = (data for name, data in files.items() if name != "Makefile")
    written = {word for data in sources for word in re.findall(rb"\w+", data)}
    doubtful = (b"internal compiler error", b"fatal error")
    return (
        any(line.startswith(own) for line in messages)
        and suggested <= written
        and all(line.startswith(harmless) for line in messages)
        and not any(words in line for words in doubtful for line in messages)
    )
