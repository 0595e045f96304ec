"""What a check may ask the sandbox to do. Its evidence is found under the request's `id`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.model import Case
from grader.sandbox.limits import Limits
from grader.sandbox.runner.protocol import Streams

BUILD_FOLDER = "/proc/self/cwd"
"""What a compiler's debugging information calls the folder of a build, wherever that is."""


@dataclass(frozen=True)
class Build:
    """`make TARGET`, in a folder that holds `files` and the makefile."""

    id: str
    target: str
    makefile: str
    files: Mapping[str, bytes]
    limits: Limits
    flags: tuple[str, ...] = ()
    """Added to every call of the compiler."""
    graded: bool = True
    """Its failure costs points, so the toolchain is proved first. False for an instrument."""
    program: str = ""
    """The name of the program that it is a build of, if that is not `target`."""


@dataclass(frozen=True)
class Run:
    """The program of the build called `build`, in a fresh folder that holds `files`."""

    id: str
    build: str
    arguments: tuple[str, ...]
    stdin: bytes
    files: Mapping[str, bytes]
    limits: Limits
    streams: Streams = "pipe"
    environment: Mapping[str, str] = field(default_factory=dict)
    preload: str | None = None
    """A library of the runtime."""
    wanted_files: tuple[str, ...] = ()
    parting_signal: int = 0
    sanitized: bool = False
    """It may trace itself, and is limited by the memory that it touches, not by what it maps."""
    through: tuple[str, ...] = ()
    """A command to give the program to, instead of running it."""
    case: Case | None = None
    """The case, or the test, that it is a run of."""
    graded: bool = True


Request = Build | Run
