"""Decide which rows belong to the same board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .printed import WORD, Board, Row, solution_shown
from .symbol_rows import SLACK


def stack(text: str, rows: Sequence[Row], width: int, size: int) -> list[Board]:
    """Stack rows that are `width` squares wide into boards. A few rows on their own are not one."""
    margin = _margin(rows, size)
    boards = list(_boards(text, rows, width, size, margin))
    filled = [row for row in rows if row.cells.queens]
    if len(filled) < len(rows) and any(board.solution is None for board in boards):
        # Lines of dashes between rows or boards can look exactly like empty rows.
        others = list(_boards(text, filled, width, size, margin))
        if _solved(others) > _solved(boards) and _solved(others) == len(others):
            return others
    return boards


def _margin(rows: Sequence[Row], size: int) -> int:
    """Count the columns on the left that the output as a whole leaves unused.

    Board by board, a search that tries a column too many would show each solution twice.
    """
    used = Counter(column for row in rows for column in row.cells.queens)
    return min((at for at, count in used.items() if 4 * size * count >= len(rows)), default=0)


def _solved(boards: Sequence[Board]) -> int:
    return sum(board.solution is not None for board in boards)


def _boards(text: str, rows: Sequence[Row], width: int, size: int, margin: int) -> Iterator[Board]:
    def board(part: Sequence[Row]) -> Board:
        queens = tuple([row.cells.queens for row in part])
        solution = solution_shown(queens, size, margin)
        return Board(part[0].start, part[-1].end, queens, width, solution, part)

    def split(block: Sequence[Row], height: int) -> list[Board]:
        parts = (block[at : at + height] for at in range(0, len(block), height))
        return [board(part) for part in parts if len(part) >= max(3, min(width, size) - SLACK)]

    for block in _blocks(text, rows, width, size, margin):
        if width < len(block) <= width + SLACK:
            readings = [board(block), board(block[:size]), board(block[-size:])]
            yield next((each for each in readings if each.solution), readings[0])
            continue
        # With nothing between them, boards whose rows are too long need not be square.
        boards = split(block, width)
        if width > size and len(block) > width:
            others = split(block, size)
            # Any eight rows of a larger puzzle can show a solution by chance.
            if _solved(others) > _solved(boards) and not _is_larger_puzzle(boards):
                boards = others
        yield from boards


def _is_larger_puzzle(boards: Sequence[Board]) -> bool:
    return 2 * sum(len(set(board.queens)) == board.width for board in boards) > len(boards)


def _blocks(
    text: str, rows: Sequence[Row], width: int, size: int, margin: int
) -> Iterator[Sequence[Row]]:
    """Group rows into blocks. Most gaps lie inside a board, so a gap of another shape ends one.

    Pieces are joined again when a stray line has evidently split a board.
    """
    gaps = [text[above.end : below.start] for above, below in pairwise(rows)]
    # Squares left over at the end of a long row say nothing of where a board ends.
    squares = " " + "".join(rows[0].cells.symbols) if rows else ""
    shape_of = {gap: WORD.sub("w", gap.lstrip(squares)).replace(" ", "") for gap in set(gaps)}
    shapes = [shape_of[gap] for gap in gaps]
    usual = Counter(shapes).most_common(1)[0][0] if shapes else ""
    ends = [at for at, shape in enumerate(shapes, 1) if shape != usual] + [len(rows)]
    wordy = [at < len(rows) and "w" in shapes[at - 1] for at in ends]

    start = piece = 0
    while piece < len(ends):
        split = ends[piece] - (ends[piece] - start) % width
        last = piece
        while (ends[last] - split) % width and last + 1 < min(len(ends), piece + width):
            last += 1
        if last > piece:
            queens = tuple([row.cells.queens for row in rows[split : split + width]])
            adds_up = ends[last] - split == width or ends[last] - ends[last - 1] > width + SLACK
            innocent = not any(wordy[piece:last]) or solution_shown(queens, size, margin)
            has_margin = width < ends[piece] - start <= width + SLACK
            if (ends[last] - split) % width or has_margin or not (adds_up and innocent):
                last = piece
        yield rows[start : ends[last]]
        start, piece = ends[last], last + 1
