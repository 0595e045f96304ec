"""Read rows that have a line break in the middle, or after every square."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .printed import Cells, Row
from .symbol_rows import Style


def with_broken_rows(rows: list[Row], lines: Sequence[str], style: Style) -> list[Row]:
    """Add the broken rows to `rows`, in place of any of their pieces that passed for a row."""
    broken = list(_broken_rows(lines, style))
    if not broken:
        return rows
    kept: list[Row] = []
    for row in sorted([*rows, *broken], key=lambda row: (row.start, -row.end)):
        if not kept or kept[-1].end <= row.start:
            kept.append(row)
    return kept


def _broken_rows(lines: Sequence[str], style: Style) -> Iterator[Row]:
    """Find runs of short lines that hold only squares, and add up to exactly one row."""
    pieces = {
        line: squares
        for line in set(lines)
        if 0 < len(squares := line.split()) < style.width
        and {style.queen, style.empty}.issuperset(squares)
    }
    spellings: dict[tuple[str, ...], Cells] = {}
    symbols: tuple[str, ...] = ()
    start = offset = 0
    for line in lines if pieces else ():
        if line not in pieces or len(symbols) + len(pieces[line]) > style.width:
            symbols = ()
        if not symbols:
            start = offset + len(line) - len(line.lstrip())
        symbols += tuple(pieces.get(line, ()))
        if len(symbols) == style.width:
            if symbols.count(style.queen) == 1:
                cells = Cells(symbols, (" ",) * (style.width - 1), (symbols.index(style.queen),))
                yield Row(start, offset + len(line.rstrip()), spellings.setdefault(symbols, cells))
            symbols = ()
        offset += len(line) + 1
