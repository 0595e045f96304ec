"""Compiling what is the instructor's once, in a sandbox that holds nothing of any student's.

This lies below the cache of evidence: a step means the same with it or without it. Whether a
result fits a build is decided within that build, by prebuilt.sh.
"""

from __future__ import annotations

import contextlib
import hashlib
import marshal
import re
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from grader.assignment.definition import Assignment
from grader.build import provided
from grader.build.step import OWN_FOLDER, script
from grader.cpp.syntax import UNITS
from grader.errors import GraderFault
from grader.files.cache import Cache
from grader.sandbox.base import Notify, Sandbox, SessionLimits, digest
from grader.sandbox.execution import Execution
from grader.sandbox.limits import MIB
from grader.sandbox.runner import HEADER_CACHE
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import Execute

MAKING_SECONDS = 600
ALLOWANCE_SECONDS = 120
"""A build gets this much longer when it has to compile the instructor's slow units itself."""

_ALLOWANCE_BYTES = 1024 * MIB
_FRAMEWORK_FILE_BYTES = 64 * MIB
_SCRIPT_PROCESSES = 16
_MAKING_BYTES = 3072 * MIB
_MOST_HEADERS = 2  # of one build, as each may take 85 MB
_FOLDER = f"{OWN_FOLDER}-prebuilt"
_LAUNCHER, _FOUND, _MISSED = f"{_FOLDER}/prebuilt.sh", f"{_FOLDER}/found", f"{_FOLDER}/missed"


@dataclass(frozen=True)
class _Part:
    """An object or a precompiled header that can be made of one unit."""

    kind: str
    """This is `object`, or `header` for an include prefix, which is `cached` once it is made."""
    key: str
    unit: str

    @property
    def files(self) -> list[str]:
        """Name an object and the compiler's messages about it. A header is too large to send."""
        return [f"{_FOLDER}/{self.key}.{end}" for end in ("gz", "said") if self.kind == "object"]


class Prebuilt:
    """A shortcut that a class's threads share, which makes each part when it is first needed."""

    def __init__(
        self, assignment: Assignment, sandbox: Sandbox, cache: Cache, notify: Notify
    ) -> None:
        self._assignment, self._sandbox, self._cache = assignment, sandbox, cache
        self._notify = notify
        programs = assignment.programs.values()
        self._outputs = {target.output for target in assignment.targets.values()}
        self._locks: dict[str, threading.Lock] = {}
        self._surveys: dict[str, list[_Part]] = {}
        self._made: dict[str, Mapping[str, bytes] | GraderFault] = {}
        given = (assignment.provided, *(program.files for program in programs))
        self._has_units = any(name.endswith(UNITS) for files in given for name in files)
        public = sandbox.has_header_cache and not provided.hides_a_header(assignment)
        self._uses_header_cache = public and any(map(provided.prefixes, given))

    def widened(self, limits: SessionLimits) -> SessionLimits:
        if not self._has_units:
            return limits
        memory = limits.memory_bytes + _ALLOWANCE_BYTES
        processes = limits.processes + _SCRIPT_PROCESSES
        return SessionLimits(
            memory, processes, "read" if self._uses_header_cache else limits.header_cache
        )

    def execute(self, asked: Step, execute: Execute) -> Execution:
        given = self._given(asked)
        parts = self.prepare(asked)
        slow = provided.framework_units(given)
        if slow:
            asked = asked.copy()
            asked["file_bytes"] += _FRAMEWORK_FILE_BYTES
        if unshared := slow - {part.unit for part in parts if part.kind == "object"}:
            asked = _with_allowance(asked)
        if not parts:
            return execute(asked)
        quick = self._through_script(asked, "use", {part.unit: part.kind for part in parts})
        quick["fetch"] = [*asked["fetch"], _MISSED]
        for part in parts:
            quick["files"] |= self._files(part)
        done = execute(quick)
        if _MISSED in done.fetched and _hit_a_limit(done) and not unshared:
            done = execute(_with_allowance(quick))
        return replace(done, fetched={n: d for n, d in done.fetched.items() if n != _MISSED})

    def prepare(self, asked: Step) -> list[_Part]:
        """Make the parts that a step lacks, and list those that are ready for it."""
        given = self._given(asked)
        if not (given and asked["keep"]):
            return []
        alone = asked.copy()
        alone["files"] = provided.without_student(asked["files"], self._assignment)
        going_on = {"GRADER_MAKE_FLAGS": "-k -i", "GRADER_IGNORING": "", "GRADER_LINK_FLAGS": ""}
        alone["environment"] = {**asked["environment"], **going_on}
        alone["keep"] = None
        key = hashlib.sha256(marshal.dumps(dict(alone), 2)).hexdigest()
        with self._holding([key]):
            if key not in self._surveys:
                units = provided.promising_units(given, self._assignment, asked["keep"][0])
                self._surveys[key] = self._survey(alone, units)
        parts = self._surveys[key]
        with self._holding(part.key for part in parts):
            if missing := [part for part in parts if not self._recall(part)]:
                self._make(alone, missing, parts)
        return [part for part in parts if part.kind != "object" or self._files(part)]

    def _given(self, asked: Step) -> dict[str, bytes]:
        """Return a step's provided files, if it builds a program and any of them is a unit."""
        if not (asked["keep"] and asked["keep"][0] in self._outputs):
            return {}
        given = provided.instructors(asked["files"], self._assignment)
        return given if any(name.endswith(UNITS) for name in given) else {}

    def _survey(self, alone: Step, units: list[str]) -> list[_Part]:
        """List the parts that can be made, anew in each run since system headers may change."""
        if not units:
            return []
        survey = self._through_script(alone, "survey", dict.fromkeys(units, "any"))
        survey["fetch"] = [_FOUND]
        done = self._apart(_with_allowance(survey))
        lines = done.fetched.get(_FOUND, b"").decode(errors="surrogateescape").splitlines()
        parts = [_Part(*line.split(" ", 2)) for line in lines]
        headers = Counter(part.key for part in parts if part.kind != "object")
        commonest = dict(headers.most_common(_MOST_HEADERS))
        return [part for part in parts if part.kind == "object" or part.key in commonest]

    def _recall(self, part: _Part) -> bool:
        if part.kind == "cached":
            self._made.setdefault(part.key, {})
        elif part.key not in self._made and (stored := self._cache.read(self._key(part.key))):
            self._made[part.key] = marshal.loads(stored)
        return part.key in self._made

    def _make(self, alone: Step, parts: list[_Part], surveyed: list[_Part]) -> None:
        names = ", ".join(sorted({part.unit for part in parts}))
        self._notify(f"Preparing the provided {names}. This happens once for each set of flags.")
        kinds = {part.unit: "skipped" for part in surveyed} | {p.unit: p.kind for p in parts}
        making = self._through_script(alone, "make", kinds)
        making["fetch"] = [name for part in parts for name in part.files]
        making["cpu_seconds"] = making["wall_seconds"] = MAKING_SECONDS
        making["file_bytes"], making["output_bytes"] = 1024 * MIB, _FRAMEWORK_FILE_BYTES
        done = self._apart(making)
        for part in parts:
            files = {name: done.fetched[name] for name in part.files if name in done.fetched}
            if part.files and len(files) == len(part.files):
                self._made[part.key] = files
                self._cache.write(self._key(part.key), marshal.dumps(files))
            elif part.files and done.out_of_time:
                problem = f"the provided {part.unit} had not compiled after {MAKING_SECONDS} s"
                self._made[part.key] = GraderFault(problem, "check that it compiles by itself")
            else:
                self._made[part.key] = {}

    def _files(self, part: _Part) -> Mapping[str, bytes]:
        if isinstance(made := self._made[part.key], GraderFault):
            raise GraderFault(str(made), made.hint)
        return made

    def _apart(self, step: Step) -> Execution:
        step["memory_bytes"] = max(step["memory_bytes"], _MAKING_BYTES)
        limits = SessionLimits(
            step["memory_bytes"], step["processes"], "write" if self._uses_header_cache else None
        )
        with self._sandbox.others_kept_waiting(), self._sandbox.session(limits) as session:
            done = session.execute(step)
        if done.disturbed:
            hint = "run the same command again when it is quieter"
            raise GraderFault("this machine was too busy to compile the provided files", hint)
        return done

    def _through_script(self, asked: Step, job: str, kinds: Mapping[str, str]) -> Step:
        """Return a step that goes through prebuilt.sh. `kinds` names the units that it concerns."""
        given = provided.instructors(asked["files"], self._assignment)
        prefixes = provided.prefixes(given) if self._uses_header_cache else {}
        files, listing = dict(asked["files"]), ""
        for unit, kind in kinds.items():
            prefix = f"prefix-{digest(prefixes.get(unit))}"
            listing += f"{kind} {prefix} {unit}\n"
            if unit in prefixes:
                files[f"{_FOLDER}/{prefix}"] = prefixes[unit].encode()
        changed = asked.copy()
        changed["files"] = {**files, f"{_FOLDER}/units": listing.encode(errors="surrogateescape")}
        changed["files"][_LAUNCHER] = script("prebuilt.sh")
        changed["processes"] += _SCRIPT_PROCESSES
        changed["environment"] = {
            **asked["environment"],
            "GRADER_LAUNCHER": _LAUNCHER,
            "PREBUILT_JOB": job,
            "PREBUILT_HEADER_CACHE": HEADER_CACHE,
        }
        return changed

    def _key(self, name: str) -> str:
        return f"prebuilt-{digest(self._sandbox.name, self._sandbox.toolchain.identity)}-{name}"

    def _holding(self, keys: Iterable[str]) -> contextlib.ExitStack:
        """Lock some keys, always in one order, so that no thread waits for ever."""
        held = contextlib.ExitStack()
        for key in sorted(set(keys)):
            held.enter_context(self._locks.setdefault(key, threading.Lock()))
        return held


def _with_allowance(asked: Step) -> Step:
    longer = asked.copy()
    longer["cpu_seconds"] += ALLOWANCE_SECONDS
    longer["wall_seconds"] += ALLOWANCE_SECONDS
    longer["memory_bytes"] += _ALLOWANCE_BYTES
    return longer


def _hit_a_limit(build: Execution) -> bool:
    short = re.search(rb"out of memory|memory exhausted", build.stdout)
    return build.out_of_time or build.ending == "memory" or bool(short and not build.succeeded)
