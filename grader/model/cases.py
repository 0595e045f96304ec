"""One run of a program: what it is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Case:
    """One run of the program."""

    name: str
    arguments: tuple[str, ...] = ()
    stdin: bytes = b""
    expected: bytes | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The assignment's `[settings]`, over the checker's `SETTINGS`."""
    program: str = ""
    """The name of the program that it runs; empty for the assignment's own."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Put beside the program, in this case alone. A name that ends in `/` is an empty folder."""
    expected_files: Mapping[str, bytes] = field(default_factory=dict)
    expected_stderr: bytes | None = None
    exit_status: int | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    cpu_seconds: float | None = None
    hint: str = ""
    hidden: bool = False
    stdin_file: str = ""
    """Where in the assignment's folder `stdin` came from."""
    criterion: str = ""
    """That of its suite, if it is a unit test."""

    @property
    def expects_more(self) -> bool:
        """Than what goes to stdout."""
        return bool(self.expected_files) or (self.expected_stderr, self.exit_status) != (None, None)

    @property
    def key(self) -> str:
        """Tells it from a test of the same name."""
        return f"{self.name} of {self.program}" if self.program else self.name


@dataclass(frozen=True)
class Output:
    """What a program printed and wrote in one case, and how it ended."""

    data: bytes
    cut_off: bool = False
    """It crashed or was stopped, so an unfinished ending is no further fault."""
    stderr: bytes = b""
    exit_status: int | None = 0
    """None if it did not end by itself."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Those of the case's `expected_files` that it left as ordinary files, within the limit."""
