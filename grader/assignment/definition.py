"""What an assignment gives and asks for. How it is marked is the checks' affair."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from grader.assignment.checker import Checker
from grader.assignment.makefile import globs, may_choose_compiler, reached
from grader.files.settings import Table
from grader.model import Case, LatePolicy, Wanted
from grader.sandbox.limits import Limits

_WERROR = re.compile(r"(?<![\w-])-Werror(=\S+)?(?![\w-])")


@dataclass(frozen=True)
class Example:
    """A submission whose grade the author has declared."""

    path: Path
    score: Fraction
    codes: tuple[str, ...] | None
    review: bool


@dataclass(frozen=True)
class Program:
    """One build of one make target."""

    name: str
    """The target, unless that is built in two ways."""
    target: str
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Over the provided ones, for this build alone: the only place for a hidden test's source."""
    hidden: bool = False
    """Only hidden cases and tests run it, so even the compiler's messages about it are hidden."""


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    folder: Path
    digest: str
    """Changes when anything that decides grades does."""
    sources: tuple[str, ...]
    program: str
    makefile: str
    provided: Mapping[str, bytes]
    compiler: str
    """The one it is graded with, such as "g++ 12"; empty if the author does not say."""
    build_limits: Limits
    run_limits: Limits
    cases: tuple[Case, ...]
    checker: Checker | None
    examples: tuple[Example, ...]
    table: Table
    """All of assignment.toml, in which each kind of check finds its own keys."""
    packages: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    """Globs of further files that students may add."""
    cmake_outline: str = ""
    """Empty unless the makefile is ours, and only calls CMake."""
    programs: Mapping[str, Program] = field(default_factory=dict)
    """By name, the shown ones first. A plan fills this in, and takes what is hidden out of
    `provided`."""
    late: LatePolicy | None = None

    def program_named(self, name: str) -> Program:
        """The assignment's own, for an empty name."""
        name = name or self.program
        return self.programs.get(name) or Program(name, name)

    @property
    def all_provided(self) -> dict[str, bytes]:
        """With what is hidden."""
        hidden = {
            name: data for each in self.programs.values() for name, data in each.files.items()
        }
        return {**self.provided, **hidden}

    @property
    def lenient_makefile(self) -> str:
        return _WERROR.sub("", self.makefile)

    @property
    def rules(self) -> str:
        """The makefile, or for CMake one to read in its place."""
        return self.cmake_outline or self.makefile

    @property
    def wanted(self) -> Wanted:
        files = [*self.sources, *self.all_provided]
        targets = dict.fromkeys(each.target for each in self.programs.values())
        programs = tuple(tuple(reached(self.rules, [target], files)) for target in targets)
        patterns = (*self.optional, *globs(self.rules))
        return Wanted(self.sources, self.all_provided, patterns, self.optional, programs)

    @property
    def flags(self) -> list[str]:
        """Every word of the makefile that looks like an option."""
        return re.findall(r"(?<![\w./-])-[\w-]\S*", re.sub(r"#.*", "", self.rules))

    @property
    def may_choose_compiler(self) -> bool:
        """Whether anything but the sandbox's g++ may compile it, as `cc` does a source in C."""
        if any(name.endswith(".c") for name in (*self.sources, *self.all_provided)):
            return True
        if self.cmake_outline:
            return bool(re.search(r"_COMPILER\b|TOOLCHAIN|ENV\{", self.cmake_outline))
        return may_choose_compiler(self.makefile)

    @property
    def standard(self) -> str | None:
        """The C++ standard, if nothing could make a precompiled header differ from the real one."""
        standards = {flag[5:] for flag in self.flags if flag.startswith("-std=")}
        harmless = r"-std=c\+\+\w\w|-W(?![pal],).*|-pedantic.*|-[cof]|-rf|-l\w+"
        plain = all(re.fullmatch(harmless, flag) for flag in self.flags)
        if len(standards) == 1 and plain and not (self.cmake_outline or self.may_choose_compiler):
            return standards.pop()
        return None
