"""What is asked of a student, and what they handed in."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

from grader.model.findings import Finding

Stake = Literal["never", "if nothing runs", "if points are lost"]
STAKES: tuple[Stake, ...] = get_args(Stake)


@dataclass(frozen=True)
class Wanted:
    """What an assignment asks each student for."""

    sources: tuple[str, ...]
    provided: Mapping[str, bytes] = field(default_factory=dict)
    patterns: tuple[str, ...] = ()
    """Further files that the makefile builds if they are there, such as `*.cpp`."""
    optional: tuple[str, ...] = ()
    """Those of `patterns` that the assignment itself allows."""
    programs: tuple[tuple[str, ...], ...] = ()
    """The sources and provided files of each, as far as the makefile shows them."""


@dataclass(frozen=True)
class Doubt:
    """A note that asks for review, if what it names may have cost points."""

    note: Finding
    matters: Stake


def digest_of(files: Mapping[str, bytes]) -> str:
    """Changes exactly when the sources do."""
    listing = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in files.items())
    return hashlib.sha256(ascii(listing).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Submission:
    """One student's work, ready to build."""

    id: str
    files: Mapping[str, bytes]
    """Sources as `decoding.plain_source` gives them, under the names that the build expects."""
    name: str | None = None
    late: bool = False
    notes: tuple[Finding, ...] = ()
    problem: Finding | None = None
    """Why there is nothing to build. It scores 0 and goes to review; `files` is then empty."""
    origin: str = ""
    """Where the main source was found, as a person would look for it."""
    paths: Mapping[str, str] = field(default_factory=dict)
    """For each of `files` that lies on disk and not in an archive: its path as the user gave it."""
    attempt: str | None = None
    """Which attempt was used, when the download dates them."""
    aliases: tuple[str, ...] = ()
    """Other keys that a gradebook may know this student by, such as an email address."""
    order: str = ""
    """Sorts this student's attempts, the latest last. Empty if the download does not."""
    unbuilt: Doubt | None = None
    download_time: str = ""
    """When it was handed in, in ISO form, with an offset only if the download has one."""

    @cached_property
    def digest(self) -> str:
        return digest_of(self.files)


@dataclass(frozen=True)
class FileFate:
    """What became of one file in the input."""

    path: str
    fate: Literal["graded", "superseded", "ignored"]
    reason: str = ""
    submission: str | None = None
    """The id it belongs to, if any."""
