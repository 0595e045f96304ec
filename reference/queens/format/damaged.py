"""Find the odd board with a damaged row, whose remains are no further fault."""

from __future__ import annotations

from collections.abc import Sequence

from ..reading.printed import Board, line_bounds
from ..rules import Rules


def damaged_boards(text: str, boards: Sequence[Board], rules: Rules) -> dict[int, tuple[int, int]]:
    """Map each damaged board's start to its extent, with what is left of the row.

    Most boards must be whole, or most rows of the only one.
    """
    damaged = [at for at, board in enumerate(boards) if _is_ragged(board)]
    odd = 2 * len(damaged) < len(boards) or (rules.just_one and _is_mostly_whole(boards[0]))
    if not odd:
        return {}
    extents = {}
    end = 0
    for at in damaged:
        floor = max(end, boards[at - 1].end if at else 0)
        ceiling = boards[at + 1].start if at + 1 < len(boards) else len(text) + 1
        start, end = boards[at].start, boards[at].end
        while start > floor + 1:
            above = text.rfind("\n", floor, start - 1) + 1
            if above <= floor or not _is_remnant(text[above:start], rules):
                break
            start = above
        while end < len(text):
            below = line_bounds(text, end + 1)[1]
            if below >= ceiling or not _is_remnant(text[end:below], rules):
                break
            end = below
        extents[boards[at].start] = (start, end)
    return extents


def _is_ragged(board: Board) -> bool:
    widths = {len(row.cells.symbols) for row in board.rows}
    return bool(widths) and (len(board.rows) < board.width or widths != {board.width})


def _is_mostly_whole(board: Board) -> bool:
    return sum(len(row.cells.symbols) == board.width for row in board.rows) >= board.width - 2


def _is_remnant(line: str, rules: Rules) -> bool:
    """Tell whether a line holds squares, with at most one other character among them."""
    squares = line.count(rules.queen) + line.count(rules.empty)
    return 0 < squares <= rules.size + 1 and len("".join(line.split())) <= squares + 1
