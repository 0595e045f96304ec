"""Notice solutions that are written in the source rather than found by a search.

The source is decoded in every way that a table could be meant, and what comes out is compared
with the real solutions. Honest numbers and strings all but never decode to several of them.
"""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from grader.api import Finding, excerpt

from ..reading.printed import line_bounds, line_number
from ..rules import Rules
from ..solver import Columns, solution_set, symmetry_classes

_Found = Iterator[tuple[Columns, int]]
"""A decoding yields solutions, each with its offset in the source."""

_NUMBER = re.compile(r"0[xX][0-9a-fA-F]+|0[bB][01]+|[0-9]+")
_SHIFT_OR_NUMBER = re.compile(rf"(?:1[uUlL]{{0,3}} ?<< ?)?({_NUMBER.pattern})")
_LITERAL = re.compile(
    r"""R"\w{0,16}\((?:[^)]|\)(?!\w{0,16}")){0,65536}|"(?:\\.|[^"\\\n])*"?|'\\?.'"""
)
_NAME = re.compile(r"\w+")


def find_stored(source: str, rules: Rules) -> Finding | None:
    size = rules.size
    # An example or two, as in the handout, is innocent. Half of the distinct ones is not.
    suspicious = min(rules.wanted, max(3, min(len(symmetry_classes(size)), 12) // 2))
    best: dict[Columns, int] = {}
    for decoding in _decodings(source, size, suspicious):
        found: dict[Columns, int] = {}
        for board, offset in decoding:
            found.setdefault(board, offset)
        best = max(best, found, key=len)
    if len(best) < suspicious:
        return None
    offset = min(best.values())
    start, end = line_bounds(source, offset)
    held = "a solution" if len(best) == 1 else f"{len(best):,} of the solutions"
    boards = "its board" if rules.just_one else "the boards"
    return Finding(
        "hard-coded",
        f"the source appears to hold {held}, ready made",
        f"the program has to find {boards} by searching. If this table only tests your "
        "search, tell your instructor, or take it out",
        line_number(source, offset),
        count=len(best),
        excerpt=excerpt(source[start:end], offset - start + 1),
        review=True,
    )


def _decodings(source: str, size: int, suspicious: int) -> Iterator[_Found]:
    offsets = _starts(_SHIFT_OR_NUMBER, source)
    values = list(map(_value, _SHIFT_OR_NUMBER.findall(source)))
    yield _columns(values, offsets, size)
    yield _packed(values, offsets, size)
    for step in (2, 3, 4):
        yield from (_pairs(values, offsets, step, side, size) for side in (1, -1))
    masks = [value.bit_length() - 1 if value.bit_count() == 1 else -1 for value in values]
    yield _columns(masks, offsets, size)
    squares = [value % size if value < size * size else -1 for value in values]
    yield _columns(squares, offsets, size)

    literals = (range(match.start() + 1, match.end()) for match in _LITERAL.finditer(source))
    quoted = array("l", chain.from_iterable(literals))
    for alphabet in ("0123456789a", "abcdefghijk", "ABCDEFGHIJK"):
        used = alphabet[: size + 1]
        places = array("l", (at for at in quoted if source[at] in used))
        yield _columns([used.index(source[at]) for at in places], places, size)
    yield from _drawings([source[at] for at in quoted], quoted, size, suspicious)
    yield from _drawings(_NAME.findall(source), _starts(_NAME, source), size, suspicious)


def _starts(pattern: re.Pattern[str], source: str) -> Sequence[int]:
    return array("l", (match.start() for match in pattern.finditer(source)))


def _value(literal: str) -> int:
    """Read an integer literal as C++ does, giving 0 for one that no integer type could hold."""
    if len(literal) > 130:
        return 0
    if literal.isdigit():
        return int(literal, 8 if literal[0] == "0" and max(literal) < "8" else 10)
    return int(literal, 0)


def _columns(values: Sequence[int], offsets: Sequence[int], size: int) -> _Found:
    """Find solutions written as a column for each row, counted from 0 or from 1."""
    known = solution_set(size)
    at = 0
    while at + size <= len(values):
        window = values[at : at + size]
        if len(set(window)) == size and (origin := min(window)) in (0, 1):
            board = tuple(value - origin for value in window)
            if board in known:
                yield board, offsets[at]
                at += size - 1
        at += 1


def _pairs(
    values: Sequence[int], offsets: Sequence[int], step: int, side: int, size: int
) -> _Found:
    """Find solutions with each column beside its row, in `step` numbers a queen: `b[2][7] = 1`."""
    orders = (list(range(size)), list(range(1, size + 1)))
    for at in range(side < 0, len(values) - step * (size - 1)):
        end = at + step * size
        if values[at + step] == values[at] + 1 and values[at:end:step] in orders:
            yield from _columns(values[at + side : end + side : step], [offsets[at]], size)


def _packed(values: Sequence[int], offsets: Sequence[int], size: int) -> _Found:
    """Find solutions packed in one number, as a digit for each row or a bit for each square."""
    for value, offset in zip(values, offsets, strict=True):
        if value < size ** (size - 2):
            continue
        readings = [
            [value // base**place % base for place in reversed(range(size))]
            for base in sorted({8, 10, 16, 256, size})
            if value < base**size
        ]
        if value.bit_count() == size and value.bit_length() > size * (size - 1):
            bits = [bit for bit in range(value.bit_length()) if value >> bit & 1]
            readings.append([bit - size * row for row, bit in enumerate(bits)])
        for columns in readings:
            yield from _columns(columns, [offset], size)


def _drawings(
    symbols: Sequence[str], offsets: Sequence[int], size: int, suspicious: int
) -> Iterator[_Found]:
    """Find drawn solutions, with any frequent symbol as the empty square and a rarer as queen."""
    # The few queens of one board are rarer than many an ordinary name.
    frequent = Counter(symbols).most_common(40 if suspicious == 1 else 10)
    common = [each for each in frequent if each[1] >= suspicious * size]
    for empty, empties in common[:4]:
        for queen, queens in common:
            if empties >= suspicious * size * (size - 1) and empties >= 2 * queens:
                yield _drawn(symbols, offsets, queen, empty, size, unbroken=suspicious == 1)


def _drawn(
    symbols: Sequence[str],
    offsets: Sequence[int],
    queen: str,
    empty: str,
    size: int,
    unbroken: bool,
) -> _Found:
    """Find solutions drawn in two symbols. Code can spell one by chance, but not `unbroken`."""
    squares = [at for at, symbol in enumerate(symbols) if symbol in (queen, empty)]
    queens = [square for square, at in enumerate(squares) if symbols[at] == queen]
    known = solution_set(size)
    first = 0
    while first + size <= len(queens):
        # Some queen stands in column 0, which shows where the board starts.
        shifted = [square - size * row for row, square in enumerate(queens[first : first + size])]
        start = min(shifted)
        board = tuple(square - start for square in shifted)
        span = slice(squares[queens[first]], squares[queens[first + size - 1]])
        if board in known and not (unbroken and _has_words(set(symbols[span]) - {queen, empty})):
            yield board, offsets[squares[max(start, 0)]]
            first += size - 1
        first += 1


def _has_words(symbols: set[str]) -> bool:
    """Tell whether any symbol is a word, other than the letters of \\n and \\t."""
    return any(map(_NAME.match, symbols - {"n", "t"}))
