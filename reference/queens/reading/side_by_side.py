"""Rewrite boards that were printed side by side one below another, so that they can be judged."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from .symbol_rows import SLACK, Style, row_reader

_CAPTIONS = (re.compile(r"[^\s|]+(?: [^\s|]+)*"), re.compile(r"[^\s|][^0-9]{0,40}[0-9]+[^\w\s|]*"))
"""Headers on one line are set apart by a gutter, or else each ends with its number."""


class Piece(NamedTuple):
    """A piece is a line of the rewritten text, with where it was printed, counted from 0."""

    text: str
    line: int
    column: int = 0


@dataclass(frozen=True)
class Unfolded:
    printed: str
    pieces: Sequence[Piece]
    second: Piece
    """This is the top row of the first board that stands beside another."""
    count: int
    """This many boards share their lines."""

    @property
    def text(self) -> str:
        return "\n".join(piece.text for piece in self.pieces)


def unfold(text: str, style: Style, cut_off: bool) -> Unfolded | None:
    """Take apart each band: a board's height of lines that all hold the same number of rows."""
    lines = text.split("\n")
    size = style.width
    distinct = list(set(lines))
    read = row_reader(distinct, style)
    rows = {line: found for line in distinct if len(found := read(line)) > 1}
    pieces: list[Piece] = []
    second = None
    count = finished = 0
    for across, group in groupby(range(len(lines)), lambda at: len(rows.get(lines[at], ()))):
        run = list(group)
        banded = len(run) - len(run) % size if across else 0
        for top in run[:banded:size]:
            captions = _take_captions(pieces, across) if len(pieces) > finished else []
            for place in range(across):
                pieces += captions[place : place + 1]
                for at in range(top, top + size):
                    start, end, _ = rows[lines[at]][place]
                    pieces.append(Piece(lines[at][start:end], at, start))
                if place and not second:
                    second = pieces[-size]
            count, finished = count + across, len(pieces)
        pieces += [Piece(lines[at], at) for at in run[banded:]]
    if cut_off and len(pieces) - finished <= size + SLACK:
        del pieces[finished:]
    return Unfolded(text, pieces, second, count) if second else None


def _take_captions(pieces: list[Piece], across: int) -> list[Piece]:
    """Remove the last line and return its parts, if it has one for each board below it."""
    above = pieces[-1]
    for caption in _CAPTIONS:
        parts = list(caption.finditer(above.text))
        if len(parts) == across:
            pieces.pop()
            return [Piece(part[0], above.line, part.start()) for part in parts]
    return []
