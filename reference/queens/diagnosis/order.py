"""Work out which way the search crossed the board, from the order of its boards."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..reading.printed import Queens


class Search(NamedTuple):
    boards: Sequence[Queens]
    """The boards are turned so that their lines, rows or columns, come in the order of filling."""
    unit: str
    first: str
    last: str


def search_order(boards: Sequence[Queens]) -> Search | None:
    """Find the search's order, if backtracking with up to one queen a line gives the boards."""
    if len(set(boards)) < len(boards):
        return None
    return next((search for search in _directions(boards) if _backtracks(search.boards)), None)


def turned(queens: Queens) -> Queens:
    lines = range(len(queens))
    return tuple(tuple(row for row in lines if column in queens[row]) for column in lines)


def _directions(boards: Sequence[Queens]) -> Iterator[Search]:
    for unit, near, far in (("row", "top", "bottom"), ("column", "first", "last")):
        view = boards if unit == "row" else [turned(queens) for queens in boards]
        if all(len(line) <= 1 for lines in view for line in lines):
            ends = f"the {near} {unit}", f"the {far} {unit}"
            yield Search(view, unit, *ends)
            yield Search([lines[::-1] for lines in view], unit, *reversed(ends))


def _backtracks(boards: Sequence[Queens]) -> bool:
    """Tell whether the boards never return to a prefix that they have left, as in backtracking."""
    for depth in range(1, len(boards[0])):
        prefixes = [prefix for prefix, _ in groupby(lines[:depth] for lines in boards)]
        if len(set(prefixes)) < len(prefixes):
            return False
    return True
