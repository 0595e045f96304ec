"""Building a submission through the assignment's makefile."""

from __future__ import annotations

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from posixpath import splitext

from grader.assignment.definition import Assignment
from grader.collect.precompiled import choose_header, only_about_sources
from grader.cpp import COMPILED, HEADERS, OBJECTS, UNITS
from grader.errors import GraderFault
from grader.evidence import Execution
from grader.sandbox.base import Session, Toolchain
from grader.sandbox.runner import KIT
from grader.sandbox.steps import step

_WERROR = re.compile(r"(?<![\w-])-Werror(=\S+)?(?![\w-])")
# Beside queens.cpp, make's built-in rules would prefer a queens.c, and skip the flags.
_MAKES_SUFFIXES = ("", ".o", ".c", ".cc", ".C", ".cpp", ".s", ".S", ".sh", ".l", ".y", ".w")
_COMPILER = re.compile(r"(?<![\w+.-])(?:[\w-]+-)?(?:gcc|(?:g|c|clang)\+\+)(?:-\d+)?(?!\S)")
_OPTIMISED = re.compile(rb"#\s*pragma\s+GCC\s+optimize|\boptimize(?:__)?\s*\(")
_INSTRUMENTS = "-finstrument-functions -fno-inline"
_PROVIDED = "/provided-by-the-instructor/"
_NOT_THE_STUDENTS = f"{_PROVIDED},/usr/include/,/include/c++/,/lib/gcc/"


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

    @property
    def misleads_patching(self) -> bool:
        """Patching sees only the calls that an optimiser left, and not whose functions they are."""
        flags = self.assignment.flags
        return (
            self._has_provided_code
            or any(flag.startswith("-O") and flag != "-O0" for flag in flags)
            or any(_OPTIMISED.search(data) for data in self.files.values())
        )

    @property
    def _has_provided_code(self) -> bool:
        return any(name.endswith(COMPILED + HEADERS + OBJECTS) for name in self.assignment.provided)

    def build_instrumented(self) -> Execution:
        """Replace the kept program with one in which the student's functions report their calls.

        g++ leaves out files by a part of their name, so provided code is given a name that no
        student's file has.
        """
        flags = [_INSTRUMENTS]
        if self._has_provided_code:
            flags.append(f"-fmacro-prefix-map={_PROVIDED}=")  # __FILE__ stays as it was
        if self._has_provided_code or self.toolchain.compiler.startswith("g++"):
            flags.append(f"-finstrument-functions-exclude-file-list={_NOT_THE_STUDENTS}")
        provided = {name: _renamed(name, data) for name, data in self.assignment.provided.items()}
        builder = replace(self, assignment=replace(self.assignment, provided=provided))
        return builder._make(_WERROR.sub("", self.assignment.makefile), {}, flags)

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
        if added := " ".join(flags):  # whether a recipe says $(CXX) or names the compiler itself
            makefile = _COMPILER.sub(lambda compiler: f"{compiler[0]} {added}", makefile)
            environment = {**environment, "CXX": f"g++ {added}", "CC": f"cc {added}"}
        command = ["make", "-f", "Makefile", "-o", "Makefile", assignment.program]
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
        return build


def _renamed(name: str, data: bytes) -> bytes:
    if not name.endswith(COMPILED + HEADERS):
        return data
    return f'#line 1 "{_PROVIDED}{name}"\n'.encode() + data.removeprefix(codecs.BOM_UTF8)
