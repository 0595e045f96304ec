"""Find the format faults within a board: its symbols, its separators and its shape."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from grader.api import Finding, plural

from ..reading.parser import Reading
from ..reading.pointing import Place, blanks, quoted
from ..reading.printed import Board, Cells, Row
from ..rules import Rules
from .damaged import damaged_boards


def row_faults(reading: Reading, rules: Rules) -> Iterator[Finding]:
    rows = [row for board in reading.boards for row in board.rows]
    spellings = {row.cells for row in rows}
    if wrong := {cells for cells in spellings if _wrong_symbols(cells, rules)}:
        yield _symbol_fault(reading.text, [row for row in rows if row.cells in wrong], rules)
    # A square too many or too few upsets the spacing of its row, and is paid for already.
    if damaged_boards(reading.text, reading.boards, rules):
        spellings = {cells for cells in spellings if len(cells.symbols) == reading.boards[0].width}
    if wrong := {cells for cells in spellings if set(cells.separators) - {" "}}:
        yield _separator_fault(reading.text, [row for row in rows if row.cells in wrong], rules)
    if shape := _shape_fault(reading, rules):
        yield shape


@lru_cache(maxsize=1024)
def proper_row(cells: Cells, rules: Rules) -> str:
    """Spell a row as it should be, keeping its number of squares."""
    return replace(rules, size=len(cells.symbols)).row_line(*cells.queens)


def is_run_together(board: Board, text: str) -> bool:
    """Tell whether a board is anything but a drawing with a line for each row."""
    return not board.rows or bool(_second_on_its_line(board, text) or broken_row(board, text))


def broken_row(board: Board, text: str) -> Row | None:
    return next((row for row in board.rows if text.find("\n", row.start, row.end) >= 0), None)


def _second_on_its_line(board: Board, text: str) -> Row | None:
    for above, below in pairwise(board.rows):
        if text.find("\n", above.end, below.start) < 0:
            return below
    return None


def _wrong_symbols(cells: Cells, rules: Rules) -> list[int]:
    return [
        at
        for at, symbol in enumerate(cells.symbols)
        if symbol != (rules.queen if at in cells.queens else rules.empty)
    ]


def _offset(row: Row, square: int) -> int:
    before = row.cells.symbols[:square] + row.cells.separators[:square]
    return min(row.start + sum(map(len, before)), row.end)


def _symbol_fault(text: str, rows: Sequence[Row], rules: Rules) -> Finding:
    row, count = rows[0], len(rows)
    symbols, queens = row.cells.symbols, row.cells.queens
    wrong = _wrong_symbols(row.cells, rules)
    as_queen = [symbols[at] for at in wrong if at in queens]
    as_empty = list(dict.fromkeys(symbols[at] for at in wrong if at not in queens))
    uses = [f"{blanks(as_queen[0])} for a queen"] if as_queen else []
    if as_empty:
        uses.append(f"{' or '.join(map(blanks, as_empty[:2]))} for an empty square")
    hint = f"print {quoted(rules.queen)} for a queen and {quoted(rules.empty)} for an empty square"
    if (as_queen[:1], as_empty) == ([rules.empty], [rules.queen]):
        hint = f"the two symbols are the wrong way round: {hint}"
    elif as_queen[:1] == ["1"] and as_empty == ["0"]:
        hint = f"rather than the values in your array, {hint}"
    place = Place(
        text, _offset(row, wrong[0]), len(symbols[wrong[0]]), proper_row(row.cells, rules)
    )
    message = f"{plural(count, 'row uses', 'rows use')} {' and '.join(uses)}"
    return place.finding("cell-symbol", message, hint, count)


def _separator_fault(text: str, rows: Sequence[Row], rules: Rules) -> Finding:
    row, count = rows[0], len(rows)
    at, separator = next(each for each in enumerate(row.cells.separators) if each[1] != " ")
    offset = _offset(row, at) + len(row.cells.symbols[at])
    hint = "print exactly one space between squares, and none before the first or after the last"
    if any(char.isalnum() or not char.isprintable() for char in separator.strip()):
        hint = "find what prints this in the middle of a row: only one space belongs there"
    elif separator.strip():
        hint = "leave out borders and punctuation: print just one space between squares"
    message = f"{plural(count, 'row has', 'rows have')} {blanks(separator)} between squares"
    place = Place(text, offset, max(1, len(separator)), proper_row(row.cells, rules))
    return place.finding("cell-separator", message, hint, count)


def _shape_fault(reading: Reading, rules: Rules) -> Finding | None:
    """Report a wrong shape, unless it keeps the board from being a solution and so is paid for."""
    text, boards, size = reading.text, reading.boards, rules.size
    if not boards[0].rows:
        count = len(boards)
        return Place(text, boards[0].start).finding(
            "board-shape",
            f"{plural(count, 'board is a list', 'boards are lists')} of positions, not drawn",
            f"draw each board as {size} lines such as {quoted(rules.row_line(0))}, with "
            f"{quoted(rules.queen)} where the queen stands",
            count,
        )

    joined = [(board, row) for board in boards if (row := _second_on_its_line(board, text))]
    if joined:
        board, row = joined[0]
        above = board.rows[board.rows.index(row) - 1]
        return Place(text, row.start, row.end - row.start, proper_row(above.cells, rules)).finding(
            "board-shape",
            f"{plural(len(joined), 'board has', 'boards have')} more than one row on a line",
            f"end the line after the {size} squares of each row, with endl or '\\n'",
            len(joined),
        )

    broken = [row for board in boards if (row := broken_row(board, text))]
    # A lone carriage return breaks a row too, and is reported as what it is.
    if broken and len(broken) > reading.raw.count("\r") - reading.raw.count("\r\n"):
        row = broken[0]
        return Place(text, text.index("\n", row.start), 1, proper_row(row.cells, rules)).finding(
            "board-shape",
            f"{plural(len(broken), 'board has', 'boards have')} a line break inside a row",
            f"print endl or '\\n' after the loop over a row's {size} squares, not inside it",
            len(broken),
        )

    misshapen = [board for board in boards if board.solution and _is_misshapen(board, size)]
    return _size_fault(text, misshapen[0], len(misshapen), rules) if misshapen else None


def _is_misshapen(board: Board, size: int) -> bool:
    return len(board.rows) != size or any(len(row.cells.symbols) != size for row in board.rows)


def _size_fault(text: str, board: Board, count: int, rules: Rules) -> Finding:
    size = rules.size
    if row := next((row for row in board.rows if len(row.cells.symbols) != size), None):
        length = len(row.cells.symbols)
        problem, loop = f"a row of {plural(length, 'square')}", "the squares of a row"
        offset = _offset(row, size)
        fits = max(row.cells.queens, default=0) < size
        expected = rules.row_line(*row.cells.queens) if fits else None
        place = Place(text, offset, max(1, row.end - offset), expected)
    else:
        row = next(row for row in board.rows if not row.cells.queens)
        problem, loop = f"{len(board.rows)} rows", "the rows"
        place = Place(text, row.start, row.end - row.start)
    return place.finding(
        "board-shape",
        f"{plural(count, 'board has', 'boards have')} {problem} instead of {size}",
        f"the loop that prints {loop} should run {size} times, from 0 to {size - 1}",
        count,
    )
