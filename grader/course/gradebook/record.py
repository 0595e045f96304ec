"""Remember what exports wrote, which tells our own earlier values from a person's."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from grader.course.gradebook.book import Book, Column


@dataclass(frozen=True)
class Sent:
    """These are the values of ours that one row of the LMS may hold, the latest last.

    There can be several, since a file that was written need not have been uploaded.
    """

    grades: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()
    """Each comment is known by its digest."""
    downloaded: int = 0
    """The latest grade went into the gradebook that has this modification time, in nanoseconds."""


Record = Mapping[str, Mapping[str, Sent]]
"""A record maps a column's key, and then a row's id, to what was sent there."""


def column_key(book: Book, column: Column) -> str:
    return f"{book.lms} {column.id or column.title}".casefold()


def followed_by(values: tuple[str, ...], seen: str, new: str) -> tuple[str, ...]:
    """Add a `new` value. The LMS has `seen`, so only a person could bring an older one back."""
    since = values[values.index(seen) :] if seen in values else values
    return (*(value for value in since if value != new), new) if new else since
