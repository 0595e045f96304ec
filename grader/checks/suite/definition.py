"""A suite and its tests, as the assignment defines them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from grader.assignment.definition import Program
from grader.model import Case

FRAMEWORKS = ("catch2", "doctest", "gtest")


@dataclass(frozen=True)
class TestCase(Case):
    framework: str = ""
    listed_as: str = ""
    """The label or the name by which the framework knows it."""
    weight: Fraction = Fraction(1)
    command: str = ""
    """The command with which a student can run it alone, if there is one."""


@dataclass(frozen=True)
class Suite:
    """One criterion's tests. Only the first fields are known until it has been prepared."""

    name: str
    framework: str
    target: str
    hidden: bool
    programs: tuple[Program, ...]
    """Its shown program and its hidden one, in that order, of which it may lack either."""

    tests: tuple[TestCase, ...] = ()
    public_files: Mapping[str, bytes] = field(default_factory=dict)
    """The provided files that hold hidden tests of any suite, without those tests."""
    lister: str = ""
    """The key of listing.py's options that make this release of the framework list its tests."""
    checks_list: bool = False
    """Whether each student's program must list the same tests, which the author has not named."""
    known: tuple[str, ...] = ()
    """The names by which the framework may list the tests that are known, counted or not."""
    mains: tuple[str, ...] = ()
    """The provided units that define `main`. If there is none, it comes from a library."""
    may_exit: bool = False
    """Whether one of those calls `exit`, so that leaving early need not be the student's doing."""
