"""What a check may ask the sandbox to do. Its evidence is found under the request's `id`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.sandbox.limits import Limits
from grader.sandbox.runner.protocol import Streams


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
    tools: tuple[str, ...] = ()
    """Files of the kit to put beside it."""
    wanted_file: str | None = None
    graded: bool = True


Request = Build | Run
