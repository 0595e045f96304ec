"""Cutting two outputs into lines or tokens, and pairing those that belong together."""

from __future__ import annotations

import decimal
import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from grader.checks.output.compare.numbers import Token, is_same_text, read_token, wrong_numbers

BLANKS = " \t\r"
_TOKEN = re.compile(r"\S+", re.ASCII)


class Piece(NamedTuple):
    """A token, or a line without the blanks round it."""

    row: int
    start: int
    text: str
    value: Token
    """What is compared."""


_Same = Callable[[Piece, Piece], bool]
Pair = tuple[Piece | None, Piece | None]


def line_pieces(lines: Sequence[str]) -> list[Piece]:
    return [
        Piece(row, len(line) - len(line.lstrip(BLANKS)), text, Token(text, (text,)))
        for row, line in enumerate(lines)
        if (text := line.strip(BLANKS))
    ]


def token_pieces(lines: Sequence[str]) -> list[Piece]:
    read = cache(read_token)
    return [
        Piece(row, match.start(), match[0], read(match[0]))
        for row, line in enumerate(lines)
        for match in _TOKEN.finditer(line)
    ]


def agree(mine: Piece, theirs: Piece, tolerance: decimal.Decimal) -> bool:
    if mine.text == theirs.text:
        return True
    got, want = mine.value, theirs.value
    return is_same_text(got, want) and not wrong_numbers(got, want, tolerance)


def align(
    got: Sequence[Piece], want: Sequence[Piece], same: _Same, cut_off: bool
) -> tuple[list[Pair], bool]:
    """Pair the pieces in linear time; the flag says that more is wrong than additions or gaps."""
    pairs: list[Pair] = []
    mine = theirs = 0
    while mine < len(got) or theirs < len(want):
        if mine < len(got) and theirs < len(want) and same(got[mine], want[theirs]):
            pairs.append((got[mine], want[theirs]))
            mine, theirs = mine + 1, theirs + 1
        elif len(got) - mine > len(want) - theirs:
            pairs.append((got[mine], None))
            mine += 1
        elif len(got) - mine < len(want) - theirs:
            pairs.append((None, want[theirs]))
            theirs += 1
        else:
            return _in_order(got, want, same, cut_off), True
    return pairs, False


def _in_order(
    got: Sequence[Piece], want: Sequence[Piece], same: _Same, cut_off: bool
) -> list[Pair]:
    """Pair from the top, except for an ending that both sides share."""
    shared = 0
    while not cut_off and shared < min(len(got), len(want)) - 1:
        if not same(got[-1 - shared], want[-1 - shared]):
            break
        shared += 1
    mine, theirs = len(got) - shared, len(want) - shared
    return [
        *zip_longest(got[:mine], want[:theirs]),
        *zip(got[mine:], want[theirs:], strict=True),
    ]
