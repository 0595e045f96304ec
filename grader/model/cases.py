"""These types describe one run of a program: what it is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Case:
    """A case is one run of the program, with its input and what it should produce."""

    name: str
    arguments: tuple[str, ...] = ()
    stdin: bytes = b""
    expected: bytes | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The settings are the assignment's `[settings]`, over the checker's `SETTINGS`."""
    program: str = ""
    """The case runs the program of this name, or the assignment's own if it is empty."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """These files lie beside the program in this case alone. A name ending in `/` is a folder."""
    expected_files: Mapping[str, bytes] = field(default_factory=dict)
    expected_stderr: bytes | None = None
    exit_status: int | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    cpu_seconds: float | None = None
    hint: str = ""
    hidden: bool = False
    stdin_file: str = ""
    """`stdin` came from this path in the assignment's folder."""
    criterion: str = ""
    """A unit test belongs to the suite of this criterion."""
    # These stay out of the repr, from which an assignment's digest is made.
    as_saved: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """Each expected file's unconverted bytes are right too. The key of stdout is empty."""
    not_unicode: str = field(default="", repr=False)
    """This names an instructor's text that the case uses and that is not Unicode, if any."""
    converted_input: str = field(default="", repr=False)
    """If the case expects binary data, this names an input that is not given as it was saved."""
    command: str = field(default="", repr=False)
    """Bash runs this line in place of the program, if there is one."""
    setup: str = field(default="", repr=False)
    """Bash runs this line before the command, and what it prints is thrown away."""
    programs: tuple[str, ...] = field(default=(), repr=False)
    """A prepared line needs these programs. `program` is one of them, and a student's."""
    group: str = field(default="", repr=False)
    """If one `[[cases]]` entry stands for this case and others, this is its name."""
    generated: bool = field(default=False, repr=False)
    all_or_nothing: bool = field(default=False, repr=False)
    """Its entry earns what the worst of its generated inputs does."""

    @property
    def owner(self) -> str:
        """Name the criterion that holds the points of this case's entry, if that has any."""
        return self.group or self.name

    @property
    def needs(self) -> tuple[str, ...]:
        """Name the programs without which it cannot be run."""
        return self.programs or (self.program,)

    @property
    def expects_more(self) -> bool:
        """Tell whether the case expects files, stderr or an exit status."""
        return bool(self.expected_files) or (self.expected_stderr, self.exit_status) != (None, None)

    @property
    def key(self) -> str:
        """Return a name that tells this case from a test of the same name in another program."""
        return f"{self.name} of {self.program}" if self.program and not self.command else self.name


def as_counted(cases: Iterable[Case]) -> list[Case]:
    """List cases as the criteria that they share count them: a generator's inputs are one."""
    return [*{case.group if case.generated else at: case for at, case in enumerate(cases)}.values()]


@dataclass(frozen=True)
class Output:
    """An output is what a program printed and wrote in one case, and how it ended."""

    data: bytes
    cut_off: bool = False
    """The program crashed or was stopped, so an unfinished ending is no further fault."""
    stderr: bytes = b""
    exit_status: int | None = 0
    """The status is None if the program did not end by itself."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """These are the expected files that the program left as ordinary files, within the limit."""
