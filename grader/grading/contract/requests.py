"""What a check may ask the sandbox to do. Its evidence is found under the request's `id`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from grader.assignment.targets import Target as Target
from grader.build.step import BUILD_FOLDER as BUILD_FOLDER
from grader.build.step import UNFIT_FOR_SANITIZERS as UNFIT_FOR_SANITIZERS
from grader.build.step import Build as Build
from grader.model import Case
from grader.sandbox.limits import Limits
from grader.sandbox.runner.protocol import Streams


@dataclass(frozen=True)
class Run:
    """A run of the program of the build called `build`, beside `files` and what that build made."""

    id: str
    build: str
    arguments: tuple[str, ...]
    stdin: bytes
    files: Mapping[str, bytes]
    limits: Limits
    streams: Streams = "pipe"
    environment: Mapping[str, str] = field(default_factory=dict)
    preload: str | None = None
    """The name of a library of the runtime to preload."""
    wanted_files: tuple[str, ...] = ()
    parting_signal: int = 0
    sanitized: bool = False
    """Whether it may trace itself, and is limited only by the memory that it touches."""
    through: tuple[str, ...] = ()
    """The program is given to this command, if there is one, instead of being run."""
    case: Case | None = None
    """This is the case or the test that is run."""
    graded: bool = True


@dataclass(frozen=True)
class Command:
    """A run of a tool that needs no build, beside `files`. Its stdout has its stderr merged in."""

    id: str
    words: tuple[str, ...]
    files: Mapping[str, bytes]
    limits: Limits
    """It is limited only by the memory that it touches, and output past the limit is cut."""
    environment: Mapping[str, str] = field(default_factory=dict)
    executable: tuple[str, ...] = ()
    wanted_files: tuple[str, ...] = ()
    graded: ClassVar[bool] = False
    """Its failure casts no doubt on the toolchain."""


Request = Build | Run | Command
