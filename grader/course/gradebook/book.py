"""Define a gradebook as the rest of the package sees it, whichever LMS wrote it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.files.sheet import Row
from grader.model import with_id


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
    """This says why the LMS may not take the column as it is."""
    upload_header: str = ""
    """This takes the place of a header that would make the LMS pass over the column."""
    refusal: str = ""
    """This says why points cannot go in the column."""
    beside: Mapping[str, int] = field(default_factory=dict)
    """This maps the titles of the columns that hold its comments to their indices."""


@dataclass(frozen=True, eq=False)
class Entry:
    """An entry is one student's row of the gradebook."""

    row: Row
    name: str
    keys: Mapping[str, str]
    """These are the identity cells that are not empty, by column, the most familiar first."""
    group: str = ""
    locked: bool = False
    draft: bool = False
    """The work was uploaded, so it is in the download, but was never submitted."""
    awaited: str = ""
    """This says that work has been handed in or may yet be, in the gradebook's own words."""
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
    entries: tuple[Entry, ...]
    key: str | None
    """This identity column names the submissions in the LMS's downloads. It is None if names do."""
    header: Row
    essential: frozenset[int]
    """These columns identify a student, or the LMS takes no upload without them."""
    maxima: Row | None = None
    key_is_serial: bool = False
    """The LMS counts its keys up itself, so they are plain numbers with no leading zeros."""
    skips_over_maximum: bool = False
    strips_comments: bool = False
    """A download has lost its comments' HTML, so uploading one unchanged would flatten it."""
    caveats: tuple[str, ...] = ()
