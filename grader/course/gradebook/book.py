"""Define a gradebook as the rest of the package sees it, whichever LMS wrote it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.course.gradebook.names import with_id
from grader.files.sheet import Row


@dataclass(frozen=True)
class Column:
    """This is a column of the gradebook that takes grades."""

    index: int
    header: str
    title: str
    """The title is the header without the LMS's additions."""
    id: str = ""
    maximum: str = ""
    """The maximum is as it was written, and is empty if the file does not say."""
    percentage: bool = False
    caveat: str = ""
    """This says why it may be the wrong column, or one that the LMS will not take as it is."""
    ignored_for: str = ""
    """These words in the header make the LMS pass over the column on import."""
    refusal: str = ""
    """This says why points cannot go in the column."""
    beside: Mapping[str, int] = field(default_factory=dict)
    """This maps the titles of the columns that hold its comments to their indices."""


@dataclass(frozen=True, eq=False)
class Student:
    """A student is one row of the roster."""

    row: Row
    name: str
    keys: Mapping[str, str]
    """These are the identity cells that are not empty, by column, the most familiar first."""
    group: str = ""
    locked: bool = False
    draft: bool = False
    """The work was uploaded, so it is in the download, but was never submitted."""
    placeholder: bool = False
    """The row is not a person's, so nobody misses its submission."""

    @property
    def id(self) -> str:
        return next(iter(self.keys.values()), "")

    def __str__(self) -> str:
        return with_id(self.name, self.id)


@dataclass(frozen=True)
class Book:
    lms: str
    columns: tuple[Column, ...]
    students: tuple[Student, ...]
    key: str | None
    """This identity column names the submissions in the LMS's downloads. It is None if names do."""
    header: Row
    essential: frozenset[int]
    """These columns identify a student, or the LMS takes no upload without them."""
    maxima: Row | None = None
    key_is_serial: bool = False
    """The LMS counts its keys up itself, so they are plain numbers with no leading zeros."""
    skips_over_maximum: bool = False
    caveats: tuple[str, ...] = ()
