"""A suite and its tests, as the assignment defines them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from grader.assignment.definition import Program
from grader.checks.run.leaving import Driver
from grader.model import Case

CUSTOM = "custom"
CATCH_1 = "catch2 1"
FRAMEWORKS = ("catch2", "doctest", "gtest", CUSTOM)


@dataclass(frozen=True)
class Harness(Driver):
    """A course's own harness. Preparing it fills in all but `arguments` and `has_names`."""

    arguments: tuple[str, ...] = ()
    has_names: bool = False
    """Without names, the whole program is one test."""
    unwritten: tuple[str, ...] = ()
    """The author names these tests, but the harness's text does not."""


@dataclass(frozen=True)
class TestCase(Case):
    framework: str = ""
    listed_as: str = ""
    """The framework knows the test by this label or name."""
    weight: Fraction = Fraction(1)
    run_alone: str = ""
    """A student can run the test alone with this command, if there is one."""
    harness: Harness = Harness()


@dataclass(frozen=True)
class Suite:
    """A suite is one criterion's tests. Preparing it fills in the fields that have defaults."""

    name: str
    framework: str
    target: str
    hidden: bool
    programs: tuple[Program, ...]
    """The shown program comes before the hidden one, and a suite may lack either."""
    harness: Harness = Harness()

    tests: tuple[TestCase, ...] = ()
    public_files: Mapping[str, bytes] = field(default_factory=dict)
    """Each provided file with hidden tests of any suite maps to its text without them."""
    release: str = ""
    """This is the framework, with its major version where that matters."""
    checks_list: bool = False
    """Each student's program must list the same tests, since the author has not named them."""
    known: tuple[str, ...] = ()
    """The framework may list the known tests, counted or not, by these names."""
    mains: tuple[str, ...] = ()
    """These provided units define `main`. If there is none, `main` comes from a library."""
    may_exit: bool = False
    """One of `mains` calls `exit`, so leaving early need not be the student's doing."""
