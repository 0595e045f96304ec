"""Choose the gradebook's column to fill."""

from __future__ import annotations

import re
from collections.abc import Sequence

from grader.course.gradebook.book import Book, Column
from grader.course.names import squashed, words
from grader.errors import InputError
from grader.text.shown import clip, plural


def choose_column(
    book: Book, titles: Sequence[str], asked: str | None, how: str = "with --column"
) -> Column:
    """Return the column that was `asked` for, or else the one that has one of the `titles`.

    `how` tells a person how to ask.
    """
    if not book.columns:
        raise InputError(
            f"the {book.lms} gradebook has no column that takes grades",
            f"create the assignment in {book.lms}, then export the gradebook with its points",
        )
    if asked is None:
        wanted, found = titles[0], _titled(book.columns, titles)
        # A column with a caveat is more often the instructor's notes than an assignment.
        found = [column for column in found if not column.caveat] or found
        if book.lms == "Moodle":  # a worksheet is for one assignment, and never names it
            found = list(book.columns)
    else:
        wanted = asked
        exact = [c for c in book.columns if asked.strip() in filter(None, (c.header, c.id))]
        found = exact or _titled(book.columns, [asked])
        found = found or [c for c in book.columns if _is_part(asked, c.header)]
    if len(found) != 1:
        problem = f"{plural(len(found), 'column')} match" if found else "no column matches"
        choices = "".join(f"\n  {clip(column.header, 200)}" for column in found or book.columns)
        raise InputError(
            f'{problem} "{clip(wanted)}" in the {book.lms} gradebook',
            f"choose one {how}:{choices}",
        )
    if found[0].refusal:
        raise InputError(
            f'the column "{clip(found[0].title)}" {found[0].refusal}',
            f"change that in {book.lms} and export the gradebook again",
        )
    return found[0]


def _titled(columns: Sequence[Column], titles: Sequence[str]) -> list[Column]:
    """List the columns with one of the titles. A longer title may be another assignment's."""
    wanted = {_spaced(title) for title in titles if words(title)}
    return [column for column in columns if _spaced(column.title) in wanted]


def _spaced(text: str) -> str:
    """Put a space around each word and number, so that "lab01" and "Lab 1" are alike."""
    parts = (part for word in words(text) for part in re.findall(r"\d+|\D+", word))
    return f" {' '.join(part.lstrip('0') or '0' for part in parts)} "


def _is_part(asked: str, header: str) -> bool:
    """Tell whether `asked` is part of a header. Numbers match whole, so "Lab 1" is not "Lab 12"."""
    if any(char.isdigit() for char in asked):
        return _spaced(asked) in _spaced(header)
    return bool(squashed(asked)) and squashed(asked) in squashed(header)
