"""Read boards given as positions: a column for each row, coordinate pairs, or chess squares."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..rules import Rules
from .printed import Board, Queens, count_solved, solution_shown, with_offsets, without_overlaps

# A letter on its own, or in front of a number, is a file of the chessboard.
_VALUE = re.compile(r"[0-9]+|(?<![^\W\d])[a-kA-K](?![^\W\d])")
_AFTER_NUMBER = re.compile(r"[:.)]?\s*")
_MOST_IN_FRONT = 2
"""At most this many numbers come before the positions, as in "solution 5 of 92"."""


class _Listing(NamedTuple):
    start: int
    end: int
    form: str
    """The form is the text without its values. One `cout` statement always gives the same form."""
    values: tuple[str, ...]
    """A queen has one, two or three values, which end with its row and column."""


def listed_boards(text: str, lines: Sequence[str], rules: Rules) -> list[Board]:
    """Read listed boards. Any numbers could be positions, so only forms that list a solution do."""
    size = rules.size
    used = set(_VALUE.findall(text))
    if len(used) < size and all(len(value) != size for value in used):
        return []
    # This is the word that a program is likeliest to put before each board, asked for or not.
    title = rules.header or "solution"
    listings = [*_within_lines(lines, title, size), *_across_lines(lines, size)]
    best: list[Board] = []
    for origin in (0, 1):
        names = {str(at + origin): at for at in range(size)}
        names |= {letter: ord(letter) % 32 - 1 for letter in "abcdefghijkABCDEFGHIJK"}
        meanings = {
            values: (queens, solution_shown(queens, size))
            for values in {each.values for each in listings}
            if (queens := _queens(values, names, size))
        }
        found = [(each, *meanings[each.values]) for each in listings if each.values in meanings]
        forms = {each.form for each, _, solution in found if solution}
        boards = [
            Board(each.start, each.end, queens, size, solution)
            for each, queens, solution in found
            if each.form in forms
        ]
        best = max(best, boards, key=count_solved)
    # A trace of the search passes through the solutions too, among mostly unfinished boards.
    plausible = sum(len(set(board.queens)) == size for board in best)
    if 2 * plausible < len(best) and text.casefold().count(title.casefold()) < len(best):
        return []
    return without_overlaps(best)


def _queens(values: Sequence[str], names: dict[str, int], size: int) -> Queens | None:
    step = len(values) // size
    columns = [names.get(value, size) for value in values[step - 1 :: step]]
    if max(columns) >= size:
        return None
    if step == 1:
        return tuple(zip(columns))
    rows = [names.get(value, size) for value in values[step - 2 :: step]]
    for down, across in ((rows, columns), (columns, rows)):
        if sorted(down) == list(range(size)) and max(across) < size:
            return tuple((column,) for _, column in sorted(zip(down, across, strict=True)))
    return None


def _within_lines(lines: Sequence[str], title: str, size: int) -> Iterator[_Listing]:
    # A header starts a new listing even where the line break before it is missing.
    header = re.compile(f"(?={re.escape(title)})", re.IGNORECASE)
    for start, line in with_offsets(lines):
        if len(line) >= size:
            for part in header.split(line):
                yield from _listings(part, start, size)
                start += len(part)


def _listings(part: str, offset: int, size: int) -> Iterator[_Listing]:
    values = _VALUE.findall(part)
    if not values:
        return
    packed = len(values) <= _MOST_IN_FRONT + 1 and len(values[-1]) == size
    in_front = len(values) - 1 if packed else len(values) % size
    if not packed and len(values) > 3 * size + _MOST_IN_FRONT:
        matches = _VALUE.finditer(part)
        for board in zip(*[matches] * size, strict=False):
            start, end = offset + board[0].start(), offset + board[-1].end()
            yield _Listing(start, end, "unbroken", tuple(match[0] for match in board))
    elif packed or (len(values) >= size and in_front <= _MOST_IN_FRONT):
        start = 0
        for value in values[:in_front]:
            start = part.index(value, start) + len(value)
        if in_front and (mark := _AFTER_NUMBER.match(part, start)):
            start = mark.end()
        positions = tuple(values[-1] if packed else values[in_front:])
        yield _Listing(offset + start, offset + len(part), _form(part), positions)


def _across_lines(lines: Sequence[str], size: int) -> Iterator[_Listing]:
    """Find runs of like lines, each of which places one queen."""
    forms = {line: _form(line) for line in set(lines)}
    offset = 0
    for form, group in groupby(lines, forms.__getitem__):
        run = list(group)
        if len(run) % size or not 1 <= form.count("\n") <= 3:
            offset += sum(map(len, run)) + len(run)
            continue
        for at in range(0, len(run), size):
            part = "\n".join(run[at : at + size])
            values = tuple(_VALUE.findall(part))
            yield _Listing(offset, offset + len(part), f"{form} a line", values)
            offset += len(part) + 1


def _form(line: str) -> str:
    """Replace each value in a line by a newline, which is the one character that no line holds."""
    return _VALUE.sub("\n", line).replace(" ", "")
