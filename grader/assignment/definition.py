"""What an assignment gives and asks for. How it is graded is up to the checks."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from posixpath import basename, splitext

from grader.assignment.bundled import bundled_assignments
from grader.assignment.case_files import CaseTable
from grader.assignment.checker import Checker
from grader.assignment.executable import Executable
from grader.assignment.targets import CMAKE_FOLDER, Target, Unit
from grader.files.settings import Table
from grader.model import Case, LatePolicy, Wanted
from grader.model.cases import as_counted
from grader.sandbox.limits import Limits

Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Example:
    """A submission whose grade the author has declared."""

    path: Path
    score: Fraction
    codes: tuple[str, ...] | None
    review: bool


@dataclass(frozen=True)
class Program:
    """One way of building one target."""

    name: str
    """The target's name, unless that target is built in two ways."""
    target: str
    files: Files = field(default_factory=dict)
    """Files that replace the provided ones in this build alone, such as hidden tests."""
    hidden: bool = False
    """Whether only hidden cases and tests run it, so that even its build's messages are hidden."""
    drop: tuple[str, ...] = ()
    """Shell patterns of the flags to leave out of its build."""
    link_flags: tuple[str, ...] = ()
    without_shown: Files = field(default_factory=dict)
    """A hidden program's files of mixed tests, less the shown tests and what only those use."""
    serves_shown: bool = False
    """Whether shown tests run it although it is hidden, as nothing can be cut from a harness."""
    extra_credit: bool = False
    """Whether only the cases and tests of extra credit run it."""


@dataclass(frozen=True)
class Assignment:
    """An assignment as it was loaded. grading/preparation.py fills in the last fields."""

    name: str
    title: str
    folder: Path
    digest: str
    """A checksum that changes when anything that decides grades does."""
    sources: tuple[str, ...]
    program: str
    makefile: str | None
    """The top makefile, or None for a CMake project."""
    provided: Files
    """The instructor's files. Once it is prepared, only what is shown of them."""
    compiler: str
    """The compiler that it is graded with, such as "g++ 12", if the author names one."""
    build_limits: Limits
    run_limits: Limits
    cases: tuple[Case, ...]
    checker: Checker | None
    examples: tuple[Example, ...]
    table: Table
    """All of assignment.toml, in which each kind of check finds its own keys."""
    case_tables: Mapping[str, CaseTable] = field(default_factory=dict, repr=False)
    """Each case's name maps to its own keys, even where one entry stands for many cases."""
    packages: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    """Globs of further files that students may add."""
    ignore: tuple[str, ...] = ()
    """Globs of students' files that are neither built nor remarked on."""
    documents: tuple[str, ...] = ()
    """Globs of the written answers, which are kept for markers and never built."""
    folders: tuple[str, ...] = ()
    """The provided folders, each ending in `/`. A build has them even if they are empty."""
    executable: Executable = field(default_factory=dict)
    build_arguments: tuple[str, ...] = ()
    late: LatePolicy | None = None
    programs: Mapping[str, Program] = field(default_factory=dict)
    """The programs that its cases and checks run, by name and with the shown ones first."""
    extra_credit: frozenset[str] = frozenset()
    """The criteria that give extra credit."""
    secret: tuple[str, ...] = ()
    """Checks read these files of its folder, which are never provided or handed out."""
    is_handout: bool = False
    """Whether it is the students' copy, from which everything hidden has been left out."""
    recording: bool = False
    """Whether it was read for `record`, and so with new inputs and no expected outputs."""

    targets: Mapping[str, Target] = field(default_factory=dict)
    solution: Files = field(default_factory=dict)
    """The files of an example that earns every automatic point, if there is one."""
    hidden: Files = field(default_factory=dict)
    """The provided files that are hidden in whole or in part, as they were written."""
    hidden_data: Files = field(default_factory=dict)
    """The hidden files that lie beside hidden runs, wherever the build would copy them too."""
    watched: tuple[str, ...] = ()
    """Shown runs get these even if they are hidden, and a run that opens any counts as hidden."""
    undecided: tuple[str, ...] = ()
    """Shown and hidden code are as likely to open these files, and only a solution could tell."""
    protected_names: tuple[str, ...] = ()
    """The names that no macro of a student's may change in provided code."""
    header_flags: tuple[str, ...] | None = None
    """The flags with which to precompile headers, unless one could differ from the real one."""

    def program_named(self, name: str) -> Program:
        """Find a program. An empty name means the assignment's own."""
        name = name or self.program
        return self.programs.get(name) or Program(name, name)

    def table_of(self, case: Case) -> CaseTable:
        return self.case_tables.get(case.name) or CaseTable(self.table.path, {"name": case.name})

    def is_extra_credit(self, case: Case) -> bool:
        """Say whether a case or a test is optional, and so may cost none of the required points."""
        return (case.criterion or case.owner) in self.extra_credit

    def executable_in(self, case: Case | None = None) -> tuple[str, ...]:
        """Name the files that have the execute bit in a case's run, or else in a build."""
        own = self.executable.get(case.name, ()) if case else ()
        return (*self.executable.get("", ()), *own)

    def target(self, name: str) -> Target:
        return self.targets.get(name) or Target(name, name)

    def target_of(self, program: str) -> Target:
        return self.target(self.program_named(program).target)

    def command_of(self, program: str) -> str:
        """Return a program's path from the folder in which a student builds it."""
        return self.target_of(program).output.removeprefix(CMAKE_FOLDER)

    def is_students(self, unit: Unit) -> bool:
        """Say whether a unit reads any file that a student writes."""
        return bool(unit.absent) or not all(map(self.all_provided.__contains__, unit.files))

    def may_add(self, name: str) -> bool:
        """Say whether a student may hand in a file of this name, beyond their sources."""
        return "/" not in name and any(fnmatchcase(name, basename(glob)) for glob in self.optional)

    def sources_of(self, target: Target) -> list[str]:
        """List the students' sources that a target reads, and those with the same stems."""
        stems = {splitext(basename(file))[0] for file in target.files}
        return [source for source in self.sources if splitext(basename(source))[0] in stems]

    @property
    def all_provided(self) -> dict[str, bytes]:
        """Return the provided files with everything that is hidden."""
        return {**self.provided, **self.hidden}

    @cached_property
    def is_bundled(self) -> bool:
        return self.folder in bundled_assignments().values()

    @property
    def hidden_programs(self) -> list[Program]:
        """List the programs that hidden cases or tests run, though shown ones may run them too."""
        names = {name or self.program for case in self.cases if case.hidden for name in case.needs}
        return [each for each in self.programs.values() if each.hidden or each.name in names]

    @property
    def shown_share(self) -> Fraction:
        """Return the share of its cases that are shown, of those that shared criteria count."""
        cases = as_counted([c for c in self.cases if not self.is_extra_credit(c)] or self.cases)
        return Fraction(sum(not case.hidden for case in cases), len(cases) or 1)

    @property
    def flags(self) -> list[str]:
        """List every flag that the build gives to a compiler, for any target."""
        return [flag for target in self.targets.values() for flag in target.flags]

    @property
    def wanted(self) -> Wanted:
        targets = self.targets.values()
        programs = tuple((*self.sources_of(target), *target.files) for target in targets)
        wildcards = dict.fromkeys(glob for target in targets for glob in target.wildcards)
        patterns = (*self.optional, *wildcards)
        # Until the build has been inspected, any file may turn out to be hidden.
        shown, hidden = (self.provided, self.hidden) if self.targets else ({}, self.all_provided)
        return Wanted(
            self.sources,
            shown,
            patterns,
            self.optional,
            programs,
            hidden,
            self.ignore,
            self.documents,
        )
