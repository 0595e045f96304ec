"""What an assignment is, once loaded."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal

from grader import cpp
from grader.assignment.checker import Checker
from grader.limits import Limits
from grader.model import Case, Wanted

Comparison = Literal["exact", "trailing-whitespace", "tokens"]

ENGINE_CODES = {
    "build": ("compile-warning",),
    "run": ("timeout", "crash", "memory-limit", "output-limit"),
    "recursion": ("no-recursion",),
}
"""The criteria that the engine judges itself, with the codes whose cost can be set."""


@dataclass(frozen=True)
class Criterion:
    id: str
    points: Fraction
    deduction: Fraction
    """The share of the points that each distinct finding code costs."""
    deductions: Mapping[str, Fraction]
    """Exceptions to that, by code."""


@dataclass(frozen=True)
class RecursionRule:
    min_depth: int
    min_calls: int
    search: bool
    """The recursion must also have the shape of a backtracking search."""


@dataclass(frozen=True)
class GradedCase:
    case: Case
    comparison: Comparison
    tolerance: float
    has_points: bool
    """It is a criterion of its own, named after it."""
    legacy_file: str = ""
    """The file that some of its text came from, if that is not UTF-8 and so may be misread."""
    expected_as_saved: bytes | None = None
    """The expected output in that file's own encoding, which is right as well."""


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
    criteria: tuple[Criterion, ...]
    recursion: RecursionRule | None
    cases: tuple[GradedCase, ...]
    checker: Checker | None
    examples: tuple[Example, ...]

    @property
    def max_score(self) -> Fraction:
        return sum((criterion.points for criterion in self.criteria), Fraction())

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
