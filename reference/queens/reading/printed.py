"""What the parser finds in an output. Positions are offsets into the parsed text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..solver import Columns, solution_set

Queens = tuple[tuple[int, ...], ...]
"""For each row, the columns that hold a queen: none, one or several."""

WORD = re.compile(r"[^\W_]+")
"""Letters and digits. Text without any is decoration: a border, a rule or a separator."""


@dataclass(frozen=True, eq=False)
class Cells:
    """How one row is spelled. Rows spelled alike share one, so it is judged once."""

    symbols: tuple[str, ...]
    separators: tuple[str, ...]
    queens: tuple[int, ...]


class Row(NamedTuple):
    """From the first square of a row to its last."""

    start: int
    end: int
    cells: Cells


class Board(NamedTuple):
    start: int
    end: int
    queens: Queens
    width: int
    solution: Columns | None
    """The solution that it shows, if it shows one."""
    rows: Sequence[Row] = ()
    """Empty when the queens are listed by position instead of drawn."""

    def measures(self, size: int) -> bool:
        return len(self.queens) == self.width == size


def solution_shown(queens: Queens, size: int, margin: int = 0) -> Columns | None:
    """An empty margin, as a loop that runs once too often draws, does not hide a solution."""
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
    found = []
    offset = 0
    for line in lines if known else ():
        for start, end, cells in known.get(line, ()):
            found.append(Row(offset + start, offset + end, cells))
        offset += len(line) + 1
    return found


def line_bounds(text: str, offset: int) -> tuple[int, int]:
    """Where the line around `offset` starts and ends, without its newline."""
    end = text.find("\n", offset)
    return text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end
