"""These types hold what the parser finds. Positions are offsets into the parsed text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

from ..solver import Columns, solution_set

Queens = tuple[tuple[int, ...], ...]
"""Each row lists the columns that hold a queen: none, one or several."""

WORD = re.compile(r"[^\W_]+")
"""A word is letters and digits. Text without any is a border, a rule or a separator."""


@dataclass(frozen=True, eq=False)
class Cells:
    """Cells say how one row is spelled. Rows spelled alike share them, so they are judged once."""

    symbols: tuple[str, ...]
    separators: tuple[str, ...]
    queens: tuple[int, ...]


@lru_cache(maxsize=1024)
def cells_of(symbols: tuple[str, ...], separators: tuple[str, ...], queen: str) -> Cells:
    queens = tuple(at for at, symbol in enumerate(symbols) if symbol == queen)
    return Cells(symbols, separators, queens)


class Row(NamedTuple):
    """A row reaches from its first square to its last."""

    start: int
    end: int
    cells: Cells


class Board(NamedTuple):
    start: int
    end: int
    queens: Queens
    width: int
    solution: Columns | None
    """This is the solution that the board shows, if it shows one."""
    rows: Sequence[Row] = ()
    """A board has no rows when its queens are listed by position instead of drawn."""

    def measures(self, size: int) -> bool:
        return len(self.queens) == self.width == size


_Drawn = TypeVar("_Drawn", Row, Board)


def without_overlaps(found: Iterable[_Drawn]) -> list[_Drawn]:
    """Sort rows or boards by their start, and drop each that starts inside one that is kept."""
    kept: list[_Drawn] = []
    for each in sorted(found, key=lambda each: each.start):
        if not kept or kept[-1].end <= each.start:
            kept.append(each)
    return kept


def count_solved(boards: Sequence[Board]) -> int:
    """Count the distinct solutions that the boards show."""
    return len({board.solution for board in boards} - {None})


def drawn_spans(boards: Sequence[Board]) -> list[tuple[int, int]]:
    """List the start and end of each row, and of each board that has no rows."""
    return [(each.start, each.end) for board in boards for each in board.rows or (board,)]


def solution_shown(queens: Queens, size: int, margin: int = 0) -> Columns | None:
    """Return the solution shown, even inside an empty margin from a loop that overruns."""
    columns = [row[0] for row in queens if len(row) == 1]
    if len(columns) != size:
        return None
    if len(queens) > size:
        filled = [at for at, row in enumerate(queens) if row]
        if filled[-1] - filled[0] >= size:
            return None
    board = tuple([column - margin for column in columns] if margin else columns)
    return board if board in solution_set(size) else None


def rows_in(lines: Sequence[str], read: Callable[[str], Sequence[Row]]) -> list[Row]:
    """Apply `read`, which finds the rows within one line, once to each distinct line."""
    known = {line: rows for line in set(lines) if (rows := read(line))}
    return [
        Row(offset + start, offset + end, cells)
        for offset, line in with_offsets(lines if known else ())
        for start, end, cells in known.get(line, ())
    ]


def with_offsets(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Pair each line with the offset at which it starts."""
    offset = 0
    for line in lines:
        yield offset, line
        offset += len(line) + 1


def line_bounds(text: str, offset: int) -> tuple[int, int]:
    """Return where the line around `offset` starts and ends, without its newline."""
    end = text.find("\n", offset)
    return text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
