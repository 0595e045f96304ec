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
from fnmatch import fnmatchcase
from posixpath import basename
from typing import NamedTuple

from grader.assignment.definition import Assignment
from grader.build.header_flags import Flags, standard_in, without_warnings
from grader.build.include_prefix import Prefix, fullest, include_prefix, worthwhile
from grader.build.log import CALL
from grader.build.step import (
    DEBUGGING,
    SANITIZERS,
    UNFIT_FOR_SANITIZERS,
    added_flags,
    with_added_flags,
)
from grader.cpp import syntax
from grader.errors import GraderFault
from grader.sandbox.base import Sandbox, SessionLimits, digest
from grader.sandbox.execution import Execution
from grader.sandbox.limits import BUILD_LIMITS, MIB
from grader.sandbox.runner import HEADER_CACHE, RUNTIME
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import Execute, step

_IN_RUNTIME: Prefix = ("iostream",)
_MOST_OF_A_KIND = 5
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


class _Kind(NamedTuple):
    """A kind of build, which needs headers of its own."""

    name: str
    """The names of the runtime's headers for it begin with this."""
    share: float
    """About this share of a class is built in this way."""
    drop: tuple[str, ...] = ()


_KINDS = _PLAIN, _SANITIZED, _DEBUG = (
    _Kind("", 1),
    _Kind("sanitized-", 1 / 2, (*SANITIZERS, *UNFIT_FOR_SANITIZERS)),
    _Kind("debug-", 1 / 4, SANITIZERS),
)


class Precompiled:
    """A shortcut that a class's threads share, which makes each header when it is first needed."""

    def __init__(
        self,
        assignment: Assignment,
        sandbox: Sandbox,
        programs: Collection[Mapping[str, bytes]] = (),
    ) -> None:
        self._assignment, self._sandbox, self._programs = assignment, sandbox, programs
        self._claims: dict[str, threading.Lock] = {}
        self._made: dict[str, bool] = {}

    def widened(self, session_limits: SessionLimits) -> SessionLimits:
        return (
            replace(session_limits, header_cache="read")
            if any(self._wanted.values())
            else session_limits
        )

    def execute(self, asked: Step, execute: Execute) -> Execution:
        """Do any step. A build is done again if a header may have had a part in what it said."""
        if header := self._header(asked):
            done = execute(with_added_flags(asked, "-include", header))
            if _is_as_plain(done, header, asked["files"]):
                return done
        return execute(asked)

    @functools.cached_property
    def _wanted(self) -> dict[_Kind, list[Prefix]]:
        given, sandbox = self._assignment, self._sandbox
        if given.header_flags is None or not (
            sandbox.has_header_cache and sandbox.toolchain.is_gnu
        ):
            return {}
        all_ = [self._prefix({**files, **given.provided}) for files in self._programs]
        return {
            kind: worthwhile(all_, self._in_runtime(kind), kind.share, _MOST_OF_A_KIND)
            for kind in _KINDS
        }

    def _prefix(self, files: Mapping[str, bytes]) -> Prefix:
        """Find what all units begin with: those of the inspection, and any that a student adds."""
        units = {unit.source for each in self._assignment.targets.values() for unit in each.units}
        units |= {
            n for n in files if n.endswith(syntax.COMPILED) and n not in self._assignment.provided
        }
        return include_prefix(sorted(units), files)

    def _own_flags(self, kind: _Kind) -> Flags:
        """List the build's own flags that a kind of build keeps."""
        flags = self._assignment.header_flags or ()
        return tuple(f for f in flags if not any(fnmatchcase(f, each) for each in kind.drop))

    def _in_runtime(self, kind: _Kind) -> dict[Prefix, str]:
        """Return the runtime's header for a kind of build, which suits only a bare `-std`."""
        flags = without_warnings(self._own_flags(kind))
        name = f"{kind.name}{standard_in(flags)}"
        suits = len(flags) == 1 and name in self._sandbox.toolchain.precompiled
        return {_IN_RUNTIME: f"{RUNTIME}/{name}.h"} if suits else {}

    def _kind(self, asked: Step) -> _Kind | None:
        flags, levelling = added_flags(asked), self._sandbox.toolchain.levelling_flags
        if "-D_GLIBCXX_DEBUG" in flags:
            return _SANITIZED
        return {levelling: _PLAIN, (*DEBUGGING, *levelling): _DEBUG}.get(flags)

    def _header(self, asked: Step) -> str | None:
        kind = self._kind(asked)
        if not (asked["keep"] and kind and self._assignment.header_flags is not None):
            return None
        whole, in_runtime = self._prefix(asked["files"]), self._in_runtime(kind)
        if includes := fullest(self._wanted.get(kind, ()), whole):
            flags = (*added_flags(asked), *self._own_flags(kind))
            header = f"{HEADER_CACHE}/prefix-{digest(includes, flags)}.h"
            # The lock is never released. Those that come meanwhile do without, and do not wait.
            if self._claims.setdefault(header, threading.Lock()).acquire(blocking=False):
                self._made[header] = self._precompile(header, includes, flags)
            if self._made.get(header):
                return header
        return in_runtime.get(fullest(in_runtime, whole))

    def _precompile(self, header: str, includes: Prefix, flags: Flags) -> bool:
        """Make a header, in a sandbox with nothing of a student's. Failing costs only time."""
        sandbox, limits = self._sandbox, _MAKING_LIMITS
        command = ["sh", "-c", _MAKING, "sh", header, *flags]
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
