"""A gradebook as the rest of the package sees it, whichever LMS wrote it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.files.sheet import Row


@dataclass(frozen=True)
class Column:
    """A column that takes grades."""

    index: int
    header: str
    title: str
    """The header without the LMS's additions."""
    id: str = ""
    maximum: str = ""
    """As written. Empty if the file does not say."""
    percentage: bool = False
    caveat: str = ""
    """Why this may be the wrong column, or one that the LMS will not take as it is."""
    ignored_for: str = ""
    """Words in the header that make the LMS pass over the column on import."""
    refusal: str = ""
    """Why points cannot go in it."""
    beside: Mapping[str, int] = field(default_factory=dict)
    """The columns that hold its comments, by title."""


@dataclass(frozen=True, eq=False)
class Student:
    """One row of the roster."""

    row: Row
    name: str
    keys: Mapping[str, str]
    """The identity cells that are not empty, by the name of their column."""
    group: str = ""
    locked: bool = False
    draft: bool = False
    """The work was uploaded, so it is in the download, but was never submitted."""
    placeholder: bool = False
    """Not a person, so nobody misses its submission."""


@dataclass(frozen=True)
class Book:
    lms: str
    columns: tuple[Column, ...]
    students: tuple[Student, ...]
    key: str | None
    """The identity column that this LMS's downloads name submissions by. None: they use names."""
    header: Row
    essential: frozenset[int]
    """The columns that identify a student, or without which the LMS takes no upload."""
    maxima: Row | None = None
    key_is_serial: bool = False
    """The LMS counts its keys up itself, so they are plain numbers with no leading zeros."""
    skips_over_maximum: bool = False
    caveats: tuple[str, ...] = ()
