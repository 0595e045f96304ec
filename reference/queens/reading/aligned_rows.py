"""Read rows by where the queen stands, for boards whose empty squares are blank or checkered."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .printed import Row, cells_of, rows_in

_WIDEST_SQUARE = 12
_MOST_CHARACTERS = 12
"""A row with borders and a label has no more distinct characters than this; prose has."""


@dataclass(frozen=True)
class Alignment:
    queen: str
    offsets: range
    """Each square stands at one of these offsets in its line."""
    background: frozenset[str]
    """Besides a queen, only these characters stand between the first square and the last."""
    blank: bool
    """Some squares are spaces, so a line may end before its last square."""


def likely_alignments(sample: Iterable[str], size: int) -> list[Alignment]:
    """Guess the queen: a character alone in its line, at `size` evenly spaced places."""
    alone: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for line in sample:
        counts = Counter(line)
        if len(counts) <= _MOST_CHARACTERS:
            for char, count in counts.items():
                if count == 1 and not char.isspace():
                    alone[char].setdefault(line.index(char), line)
    found = []
    for queen, lines in alone.items():
        spacings = (
            range(first, first + size * step, step)
            for first in sorted(lines)
            for step in range(1, _WIDEST_SQUARE + 1)
        )
        offsets = next((each for each in spacings if all(at in lines for at in each)), None)
        # One more place would make it a larger board, in which a solution is only chance.
        if offsets and offsets.stop not in lines:
            bodies = [lines[at][offsets[0] : offsets[-1] + 1] for at in offsets]
            background = frozenset("".join(bodies)) - {queen}
            blank = any(body[:: offsets.step].split() != [body[:: offsets.step]] for body in bodies)
            if len(background) <= 6:
                found.append(Alignment(queen, offsets, background, blank))
    # A bracket around the queen moves with it, so a letter or figure is the likelier queen.
    return sorted(found, key=lambda each: each.queen in "()[]{}<>")[:2]


def aligned_rows(lines: Sequence[str], alignment: Alignment) -> list[Row]:
    queen, offsets = alignment.queen, alignment.offsets
    allowed = alignment.background | {queen, " "}

    def read(line: str) -> list[Row]:
        body = line[offsets[0] : offsets[-1] + 1]
        # More than two is a ruled line that happens to be drawn with the queen's symbol.
        if not 1 <= body.count(queen) <= 2 or not allowed.issuperset(body):
            return []
        symbols = body[:: offsets.step]
        if symbols.count(queen) != body.count(queen):
            return []
        last = (len(symbols) - 1) * offsets.step
        separators = tuple(body[at + 1 : at + offsets.step] for at in range(0, last, offsets.step))
        if alignment.blank:
            symbols = symbols.ljust(len(offsets))
        return [Row(offsets[0], offsets[0] + last + 1, cells_of(tuple(symbols), separators, queen))]

    return rows_in(lines, read)
