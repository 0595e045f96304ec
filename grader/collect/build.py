"""Building a submission through the assignment's makefile."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from posixpath import splitext

from grader.assignment.definition import Assignment
from grader.collect.precompiled import choose_header, only_about_sources
from grader.collect.suffixes import COMPILED
from grader.cpp import UNITS
from grader.errors import GraderFault
from grader.evidence import Execution
from grader.sandbox.base import Session, Toolchain
from grader.sandbox.runner import KIT
from grader.sandbox.steps import step
from grader.text import clip

_WERROR = re.compile(r"(?<![\w-])-Werror(=\S+)?(?![\w-])")
# Beside queens.cpp, make's built-in rules would prefer a queens.c, and skip the flags.
_MAKES_SUFFIXES = ("", ".o", ".c", ".cc", ".C", ".cpp", ".s", ".S", ".sh", ".l", ".y", ".w")
# Anchored to the start of a line, where a student's own words never stand.
_OUR_FAULTS = re.compile(
    rb"^(?:make(?:\[\d+\])?: (?:\*\*\* (?:No rule to make|\[[^]\n]*\] Error 12[67])"
    rb"|[^\n]*Resource temporarily unavailable)|Makefile:\d+: \*\*\* "
    rb"|(?:g\+\+|collect2): fatal error: (?:cannot execute|cannot find|Killed|v?fork"
    rb"|ld terminated with signal 9))[^\n]*",
    re.MULTILINE,
)
_INSTRUMENTS = "-finstrument-functions -fno-inline"
_SKIP_LIBRARY = "-finstrument-functions-exclude-file-list=/include/"


@dataclass(frozen=True)
class Builder:
    session: Session
    toolchain: Toolchain
    assignment: Assignment
    files: Mapping[str, bytes]

    def build(self) -> tuple[Execution, Execution | None]:
        """The strict build and, if only -Werror may have stopped it, one without."""
        strict = self._build(self.assignment.makefile)
        cut_short = len(strict.stdout) >= self.assignment.build_limits.output_bytes
        warned = b"[-Werror" in strict.stdout or cut_short
        if strict.succeeded or strict.ending != "exited" or not warned:
            return strict, None
        return strict, self._build(_WERROR.sub("", self.assignment.makefile))

    def build_instrumented(self) -> Execution:
        """Replace the kept program with one that reports its calls."""
        flags = [_INSTRUMENTS, *[_SKIP_LIBRARY] * self.toolchain.compiler.startswith("g++")]
        return self._make(_WERROR.sub("", self.assignment.makefile), {}, flags)

    def _build(self, makefile: str) -> Execution:
        """A failure is repeated plainly, unless no shortcut can have had a part in its messages."""
        assignment = self.assignment
        files = self._folder()
        if header := choose_header(self.toolchain.precompiled, assignment, files):
            option = f"-include {KIT}/{header}.h"
            quick = self._make(makefile, {"CPPFLAGS": option}, [])
            quick = replace(quick, stdout=quick.stdout.replace(option.encode(), b""))
            if quick.succeeded or quick.ending != "exited" or only_about_sources(quick, self.files):
                return self._checked(quick)
        return self._checked(self._make(makefile, {}, []))

    def _make(self, makefile: str, environment: Mapping[str, str], flags: list[str]) -> Execution:
        assignment = self.assignment
        if not self.toolchain.machine.startswith(("x86_64", "i686")):
            flags = [*flags, "-fsigned-char"]  # as on x86, so that every machine agrees
        command = ["make", "-f", "Makefile", "-o", "Makefile", assignment.program]
        if flags:
            command.append(f"CXX=g++ {' '.join(flags)}")
        make = step(command, self.toolchain, assignment.build_limits, environment)
        make["files"] = {**self._folder(), "Makefile": makefile.encode(errors="surrogateescape")}
        make["keep"] = assignment.program
        make["streams"] = "log"
        return self.session.execute(make)

    def _folder(self) -> dict[str, bytes]:
        own = {name: data for name, data in self.files.items() if not self._would_mislead(name)}
        return {**own, **self.assignment.provided}

    def _would_mislead(self, name: str) -> bool:
        """Whether make might take it for the program, or build it in place of a named source."""
        assignment = self.assignment
        stem, suffix = splitext(name)
        if name in assignment.sources or suffix not in _MAKES_SUFFIXES:
            return False
        named = (*assignment.sources, *assignment.provided)
        rival = any(splitext(known)[0] == stem for known in named if known.endswith(COMPILED))
        return rival or (stem == assignment.program and suffix not in UNITS)

    def _checked(self, build: Execution) -> Execution:
        if build.succeeded and build.fetched is None:
            problem = f"the makefile succeeded without making {self.assignment.program}"
            raise GraderFault(problem, "check `program` in assignment.toml, and the Makefile")
        if not build.succeeded and (fault := _OUR_FAULTS.search(build.stdout)):
            raise GraderFault(f"the build could not run: {clip(fault[0], 200)}")
        return build
