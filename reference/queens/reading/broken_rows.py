"""Read rows that have a line break in the middle, or after every square."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .printed import Row, cells_of, with_offsets, without_overlaps
from .symbol_rows import Style


def with_broken_rows(rows: list[Row], lines: Sequence[str], style: Style) -> list[Row]:
    """Add the broken rows to `rows`, in place of any of their pieces that passed for a row."""
    return without_overlaps([*_broken_rows(lines, style), *rows])


def _broken_rows(lines: Sequence[str], style: Style) -> Iterator[Row]:
    """Find runs of short lines that hold only squares, and add up to exactly one row."""
    pieces = {
        line: squares
        for line in set(lines)
        if 0 < len(squares := line.split()) < style.width
        and {style.queen, style.empty}.issuperset(squares)
    }
    symbols: tuple[str, ...] = ()
    start = 0
    for offset, line in with_offsets(lines if pieces else ()):
        if line not in pieces or len(symbols) + len(pieces[line]) > style.width:
            symbols = ()
        if not symbols:
            start = offset + len(line) - len(line.lstrip())
        symbols += tuple(pieces.get(line, ()))
        if len(symbols) == style.width:
            if symbols.count(style.queen) == 1:
                cells = cells_of(symbols, (" ",) * (style.width - 1), style.queen)
                yield Row(start, offset + len(line.rstrip()), cells)
            symbols = ()
