"""Choose the gradebook's column to fill."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.course.gradebook.book import Book, Column
from grader.course.gradebook.names import squashed, words
from grader.errors import InputError
from grader.text.shown import clip, plural


def choose_column(book: Book, titles: Sequence[str], asked: str | None) -> Column:
    """Return the column that was `asked` for, or else the one that fits one of the `titles`."""
    if not book.columns:
        raise InputError(
            f"the {book.lms} gradebook has no column that takes grades",
            f"create the assignment in {book.lms}, then export the gradebook with its points",
        )
    if asked is None:
        wanted = titles[0]
        # A column with a caveat is more often the instructor's notes than an assignment.
        proper = [column for column in book.columns if not column.caveat] or book.columns
        found = _titled(proper, titles) or _titled(book.columns, titles)
        if not found and len(proper) == 1:
            found = [_for_want_of_another(book, proper[0])]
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
            f"choose one with --column:{choices}",
        )
    if found[0].refusal:
        raise InputError(
            f'the column "{clip(found[0].title)}" {found[0].refusal}',
            f"set it to points in {book.lms} and export the gradebook again",
        )
    return found[0]


def _for_want_of_another(book: Book, column: Column) -> Column:
    # A Moodle worksheet is for one assignment, and never names it.
    if column.caveat or book.lms == "Moodle":
        return column
    return replace(column, caveat="was the only choice; check that it is this assignment's")


def _titled(columns: Sequence[Column], titles: Sequence[str]) -> list[Column]:
    """List the columns with exactly one of the titles, or else those with one among their words."""
    titles = [title for title in titles if words(title)]
    exact = [c for c in columns if any(words(title) == words(c.title) for title in titles)]
    return exact or [c for c in columns if any(_spaced(t) in _spaced(c.title) for t in titles)]


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


def _is_part(asked: str, header: str) -> bool:
    """Tell whether `asked` is part of a header. Numbers match whole, so "Lab 1" is not "Lab 12"."""
    if any(char.isdigit() for char in asked):
        return _spaced(asked) in _spaced(header)
    return bool(squashed(asked)) and squashed(asked) in squashed(header)
