"""What is found in a project: its programs, the runs that it describes, and what earns points."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from grader.assignment.definition import Assignment, Files
from grader.text.shown import some


@dataclass(frozen=True)
class Sample:
    """One run of a program. Its files are named from the top of the project."""

    name: str
    arguments: tuple[str, ...] = ()
    stdin_file: str = ""
    stdin: str = ""
    expected_file: str = ""
    written: str = ""
    """The program writes its answer to this file, and not to stdout."""
    expected: bytes | None = None
    """This is the right output, where no file of the project holds it."""
    comparison: str = "exact"
    read: str = ""
    """The program opens its `stdin_file` by this name, and does not get it on stdin."""
    stderr_file: str = ""
    stderr: bytes | None = None
    status_file: str = ""
    status: int | None = None
    suffix: str = ""
    """This follows the program's arguments in a shell line, as `2>&1` does."""
    command: str = ""
    """This shell line of the project's is run in place of the program."""
    varies: str = ""
    """Any text that this pattern matches is as good as what is expected."""

    @property
    def is_recorded(self) -> bool:
        return self.expected is not None and self.comparison != "contains"

    @property
    def files(self) -> tuple[str, ...]:
        """List the words of this run that may name a file of the project."""
        answers = (self.expected_file, self.stderr_file, self.status_file)
        return (self.stdin_file, *answers, *self.arguments)

    def line(self, program: str) -> str:
        """Return the shell line for this run, given the path of its program."""
        return self.command or f"{shlex.join([program, *self.arguments])} {self.suffix}".strip()

    def recorded(self, output: bytes) -> Sample:
        """Expect what the solution printed, but for blanks that no student could know of."""
        return replace(self, expected=output, comparison="trailing-whitespace")

    def containing(self, text: str) -> Sample:
        return replace(self, expected=text.encode(errors="replace"), comparison="contains")


@dataclass(frozen=True)
class Match:
    """A run that has an expected output, and the program that comes closest to it."""

    program: str
    sample: Sample
    likeness: float = 1.0
    """This is 1 if the solution passes."""


@dataclass(frozen=True)
class Program:
    """A program that reads a file of the students'."""

    target: str
    code: tuple[str, ...]
    """These are the project's sources and headers that go into it."""
    samples: tuple[Sample, ...] = ()
    """The build's recipes, or CTest, run it in these ways."""
    packages: tuple[str, ...] = ()
    is_unwanted: bool = False
    """Each `add_test` that runs it is disabled, or is meant to fail."""


@dataclass(frozen=True)
class Survey:
    """What a build has said of itself."""

    draft: Assignment
    """This assignment provides all of the project, and has each program's target inspected."""
    programs: tuple[Program, ...]
    build_files: tuple[str, ...]
    has_other_programs: bool = False
    added: Files = field(default_factory=dict)
    """These files of ours stand in for what the build would download."""
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    test_goals: tuple[str, ...] = ()
    """These goals of make's are named as tests."""


@dataclass(frozen=True)
class Part:
    """One criterion: a suite if it has a framework, and otherwise one or more cases."""

    name: str
    program: str
    framework: str = ""
    keys: Mapping[str, object] = field(default_factory=dict)
    samples: tuple[Sample, ...] = ()
    commands: tuple[str, ...] = ()
    """These are `.run` files, each with its answers beside it."""
    remark: str = ""
    """This is said of it, in the summary and in assignment.toml."""
    size: int = 0
    """It has this many tests that count. A driver, whose tests cannot be told apart, has 0."""

    @property
    def is_recorded(self) -> bool:
        """Say whether its right output is only what the solution printed."""
        return any(each.is_recorded for each in self.samples)


def path_of(program: str, draft: Assignment) -> str:
    """Return the path by which a shell line starts a target's program."""
    target = draft.target(program)
    return f"./{target.output if draft.makefile else target.linked}"


def some_tests(names: Iterable[str]) -> str:
    """List a few tests, in quotes, since their names may hold spaces and commas."""
    return some((f'"{name}"' for name in names), 5)
