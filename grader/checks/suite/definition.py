"""A suite and its tests, as the assignment defines them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from grader.assignment.definition import Program
from grader.model import Case


@dataclass(frozen=True)
class TestCase(Case):
    framework: str = ""
    weight: Fraction = Fraction(1)
    command: str = ""
    """With which a student can run it alone, if there is one."""


@dataclass(frozen=True)
class Suite:
    target: str
    tests: tuple[TestCase, ...]
    programs: tuple[Program, ...]
    """The shown one first."""
    public_files: Mapping[str, bytes]
    has_main: bool
    """One of the instructor's files has it. A library's would give way to a student's."""
    main_returns: bool
    """It does not end by calling exit()."""
