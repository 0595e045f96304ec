"""A reference and its planted bugs, as the assignment defines them."""

from __future__ import annotations

from dataclasses import dataclass, field

from grader.assignment.definition import Files, Program
from grader.sandbox.limits import Limits

PROGRAM_SUFFIX = " for planted bugs"


@dataclass(frozen=True)
class Variant:
    """The reference, with a bug or without, in the form in which a student's tests get it."""

    files: Files = field(default_factory=dict)
    """The build of the tests gets these, so variants that agree in them share one build."""
    library: bytes = b""
    """This holds the reference's units, and is loaded as each test starts."""
    sanitized: bool = False
    """Whether the tests are built with our sanitizers."""


@dataclass(frozen=True)
class Bug:
    name: str
    hint: str
    file: str
    text: bytes
    """This is the whole of `file`, with the bug in it."""
    sanitize: bool
    variant: Variant = Variant()


@dataclass(frozen=True)
class Mutation:
    """One criterion's keys. Preparing it fills in the variants, and completes the program."""

    name: str
    program: Program
    """`build` builds this. Its messages can be shown, unless it is hidden."""
    limits: Limits
    replaced: tuple[str, ...]
    """Students know the reference by these names. Its other files are headers of its own."""
    reference: Files = field(default_factory=dict)
    paths: tuple[str, ...] = ()
    """The reference was read from these files of the assignment's folder."""
    bugs: tuple[Bug, ...] = ()
    enough: int = 0
    framework: str = ""
    list_arguments: tuple[str, ...] | None = None
    test_arguments: tuple[str, ...] = ()

    right: Variant = Variant()
    right_sanitized: Variant = Variant()
    link_flags: tuple[str, ...] = ()
    """These link a build of the tests to a variant's library."""
    shares_build: bool = False
    """Whether `program` is a build with `right`, and not one with the student's own code."""
