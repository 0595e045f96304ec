"""What an assignment gives and asks for. How it is marked is the checks' affair."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.assignment.checker import Checker
from grader.files.settings import Table
from grader.model import Case, Wanted
from grader.sandbox.limits import Limits
from grader.text import cpp

_WERROR = re.compile(r"(?<![\w-])-Werror(=\S+)?(?![\w-])")


@dataclass(frozen=True)
class LegacyText:
    """Some of a case's text came from a file that is not Unicode, and so may be misread."""

    file: str
    expected: tuple[bytes, ...]
    """The expected output in that file's own bytes, which is right as well; the plainest last."""


@dataclass(frozen=True)
class Example:
    """A submission whose grade the author has declared."""

    path: Path
    score: Fraction
    codes: tuple[str, ...] | None
    review: bool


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
    legacy: Mapping[str, LegacyText]
    """By case."""
    checker: Checker | None
    examples: tuple[Example, ...]
    table: Table
    """All of assignment.toml, in which each kind of check finds its own keys."""

    @property
    def lenient_makefile(self) -> str:
        return _WERROR.sub("", self.makefile)

    @property
    def wanted(self) -> Wanted:
        lines = re.sub(r"#.*", "", self.makefile).replace("\\\n", " ").split("\n")
        # Other recipes, such as one that zips the sources, build nothing.
        building = (line for line in lines if re.match(r"[^\t]|.*(CXX|CC|LINK|\+\+ |cc )", line))
        globs = re.findall(r"(?<![\w$-])[\w-]*\*[\w*]*\.\w+", " ".join(building))  # not $*.cpp
        patterns = tuple(glob for glob in globs if glob.endswith(cpp.COMPILED))
        return Wanted(self.sources, self.provided, patterns)

    @property
    def flags(self) -> list[str]:
        """Every word of the makefile that looks like an option."""
        return re.findall(r"(?<![\w./-])-[\w-]\S*", re.sub(r"#.*", "", self.makefile))

    @property
    def standard(self) -> str | None:
        """The C++ standard, if no flag could make a precompiled header differ from the real one."""
        standards = {flag[5:] for flag in self.flags if flag.startswith("-std=")}
        harmless = r"-std=c\+\+\w\w|-W(?![pal],).*|-pedantic.*|-[cof]|-rf|-l\w+"
        if len(standards) == 1 and all(re.fullmatch(harmless, flag) for flag in self.flags):
            return standards.pop()
        return None
