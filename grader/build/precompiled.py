"""Precompiled headers: the runtime's <iostream>, and include prefixes that a class shares.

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
from grader.build.include_prefix import Prefix, fullest, include_prefix, worthwhile
from grader.build.log import CALL
from grader.build.step import added_flags, with_added_flags
from grader.cpp import syntax
from grader.errors import GraderFault
from grader.sandbox.base import Sandbox, SessionLimits, digest
from grader.sandbox.execution import Execution
from grader.sandbox.limits import BUILD_LIMITS, MIB
from grader.sandbox.runner import HEADER_CACHE, RUNTIME
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import Execute, step

_IN_RUNTIME: Prefix = ("iostream",)
_PLAIN, _SANITIZED = "", "sanitized-"  # how the names of the runtime's headers begin
_SHARES = {_PLAIN: 1, _SANITIZED: 1 / 3}
"""About this share of a class is built in each way."""
_WARNING = re.compile(r"-W(?!l,)|-pedantic")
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
ls -t {HEADER_CACHE}/prefix-*.gch | sed 1,{_MOST_CACHED}d | xargs rm -f
"""


class Precompiled:
    """A shortcut that a class's threads share, which makes each header when it is first needed."""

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
            flags = (*self._sandbox.toolchain.hastening_flags, "-include", header)
            done = execute(with_added_flags(asked, *flags))
            if _is_as_plain(done, header, asked["files"]):
                return done
        return execute(asked)

    @functools.cached_property
    def _wanted(self) -> dict[str, list[Prefix]]:
        given, standard = self._assignment, self._assignment.standard
        if not (standard and self._sandbox.has_header_cache and self._sandbox.toolchain.is_gnu):
            return {}
        all_ = [self._prefix({**files, **given.provided}) for files in self._programs]
        return {
            kind: worthwhile(all_, self._in_runtime(kind), share, _MOST_FOR_A_CLASS)
            for kind, share in _SHARES.items()
        }

    def _prefix(self, files: Mapping[str, bytes]) -> Prefix:
        """Find what all units begin with: those of the inspection, and any that a student adds."""
        units = {unit.source for each in self._assignment.targets.values() for unit in each.units}
        units |= {
            n for n in files if n.endswith(syntax.COMPILED) and n not in self._assignment.provided
        }
        return include_prefix(sorted(units), files)

    def _in_runtime(self, kind: str) -> list[Prefix]:
        name = f"{kind}{self._assignment.standard}"
        return [_IN_RUNTIME] if name in self._sandbox.toolchain.precompiled else []

    def _header(self, asked: Step) -> str | None:
        if not (asked["keep"] and (standard := self._assignment.standard)):
            return None
        flags = added_flags(asked)
        kind = _SANITIZED if "-D_GLIBCXX_DEBUG" in flags else _PLAIN
        if kind == _PLAIN and flags != self._sandbox.toolchain.levelling_flags:
            return None
        whole = self._prefix(asked["files"])
        if includes := fullest(self._wanted.get(kind, ()), whole):
            warnings = dict.fromkeys(filter(_WARNING.match, self._assignment.flags))
            flags = (*flags, f"-std={standard}", *warnings)
            header = f"{HEADER_CACHE}/prefix-{digest(includes, flags)}.h"
            with self._locks.setdefault(header, threading.Lock()):
                if header not in self._cached:
                    self._cached[header] = self._precompile(header, includes, flags)
            if self._cached[header]:
                return header
        return f"{RUNTIME}/{kind}{standard}.h" if fullest(self._in_runtime(kind), whole) else None

    def _precompile(self, header: str, includes: Prefix, flags: tuple[str, ...]) -> bool:
        """Make a header, in a sandbox with nothing of a student's. Failing costs only time."""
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
    """Say whether a build's messages are surely the ones that the plain command prints.

    A trail of includes would name our header, and it could sway which of the library's names is
    suggested for a misspelt one.
    """
    if build.ending != "exited":
        return True
    if basename(header).encode() in build.stdout:
        return False
    if build.succeeded or b"\ncollect2: error: ld returned" in build.stdout:
        return True
    files = {name: data for name, data in files.items() if syntax.is_code(name)}
    own = tuple(f"{name}:".encode() for name in files)
    harmless = (*own, b" ", b"fix-it:", b"cc1plus: all warnings being", b"make: *** [")
    messages = [line for line in build.stdout.splitlines() if not line.startswith(CALL)]
    suggested = set(re.findall(rb"did you mean '([^'\n]*)'", build.stdout))
    written = {word for data in files.values() for word in re.findall(rb"\w+", data)}
    doubtful = (b"internal compiler error", b"fatal error")
    return (
        any(line.startswith(own) for line in messages)
        and suggested <= written
        and all(line.startswith(harmless) for line in messages)
        and not any(words in line for words in doubtful for line in messages)
    )
