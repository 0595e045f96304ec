"""Read rows drawn with one symbol for a queen and another for an empty square, whichever."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ..rules import Rules
from .printed import WORD, Row, cells_of, rows_in

SLACK = 2
"""A row may be out by this many squares, or a board by this many rows, and still be one."""

_WIDEST = 16
_LONGEST_SYMBOL = 8
# A symbol may be a character, anything between spaces, a word, or a character drawn twice.
_TOKENS = [re.compile(token) for token in (r"[^ \t]", r"\S+", r"-?\w+", r"(\S)\1")]


@dataclass(frozen=True)
class Style:
    queen: str
    empty: str
    width: int
    separator: str


def asked_style(sample: Mapping[str, int], rules: Rules) -> Style:
    """Return the assignment's own symbols, at the width and spacing that `sample` gives them."""
    measured = _measure(sample, rules.queen, rules.empty, rules.size)
    return measured[1] if measured else Style(rules.queen, rules.empty, rules.size, " ")


def likely_styles(sample: Mapping[str, int], rules: Rules) -> list[Style]:
    """List the few other pairs of symbols that make `sample` look most like rows, best first."""
    pairs = dict.fromkeys(_symbol_pairs(sample, rules))
    pairs.pop((rules.queen, rules.empty), None)
    measured = [found for pair in pairs if (found := _measure(sample, *pair, rules.size))]
    measured.sort(key=lambda found: found[0], reverse=True)
    return [style for _, style in measured[:2]]


def _symbol_pairs(sample: Mapping[str, int], rules: Rules) -> Iterator[tuple[str, str]]:
    """Guess pairs of symbols: an empty square repeats steadily, and a queen shares its lines."""
    for token in _TOKENS:
        lines = [
            [match[0] for match in token.finditer(line) if len(match[0]) <= _LONGEST_SYMBOL]
            for line in sample
        ]
        repeats = Counter(
            first
            for line in lines
            for pace in (1, 2, 3)
            for first, second, third in zip(line, line[pace:], line[2 * pace :], strict=False)
            if first == second == third
        )
        for empty, _ in repeats.most_common(4):
            beside = Counter(
                other for line in lines if line.count(empty) > 2 for other in line if other != empty
            )
            # In "| |Q| |" the bar is a border, and "|Q|" is no symbol.
            yield from ((queen, empty) for queen, _ in beside.most_common(5) if empty not in queen)
            if empty != rules.queen:
                yield rules.queen, empty


def _patterns(queen: str, empty: str, longest: int) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Make patterns for one square, and for a run of squares parted by punctuation or blanks."""
    cell = "|".join(map(re.escape, sorted((queen, empty), key=len, reverse=True)))
    between = rf"(?:(?!{cell})[\W_]){{0,12}}"
    return re.compile(f"({cell})"), re.compile(
        f"(?:{cell})(?:{between}(?:{cell})){{2,{longest - 1}}}"
    )


def _measure(
    sample: Mapping[str, int], queen: str, empty: str, size: int
) -> tuple[tuple[int, ...], Style] | None:
    """Return a key that is higher the better two symbols fit, and the style that they imply."""
    cell, run = _patterns(queen, empty, 2 * _WIDEST**2)
    runs = [
        (cell.split(text), count) for line, count in sample.items() for text in run.findall(line)
    ]
    runs = [(parts, count) for parts, count in runs if queen in parts] or [
        (parts, count) for parts, count in runs if parts[2]
    ]
    lengths: Counter[int] = Counter()
    for parts, count in runs:
        lengths[len(parts) // 2] += count * (len(parts) // 2)
    if not lengths:
        return None
    length, squares = lengths.most_common(1)[0]
    width = length
    if length >= min(_WIDEST, 2 * size):
        side = math.isqrt(length)
        width = side if side * side == length and side <= _WIDEST else size
    if width < 4:
        return None
    typical = [parts for parts, _ in runs if len(parts) // 2 == length]
    separators = Counter(between for parts in typical for between in parts[2:-1:2])
    rows = [
        parts[1::2][at : at + width]
        for parts in typical
        for at in range(length % width, length, width)
    ]
    columns = {row.index(queen) for row in rows if row.count(queen) == 1}
    mostly_empty = sum(row.count(empty) - row.count(queen) for row in rows) > 0
    fit = (len(columns) == width == size, bool(columns), width == size, mostly_empty, squares)
    return fit, Style(queen, empty, width, separators.most_common(1)[0][0])


def symbol_rows(lines: Sequence[str], style: Style) -> list[Row]:
    """Find every row in this style, wherever in a line it stands."""
    return rows_in(lines, row_reader(lines, style))


def row_reader(lines: Sequence[str], style: Style) -> Callable[[str], list[Row]]:
    """Make a function that finds the rows within any one of `lines`."""
    width = style.width
    # Bounding a run keeps the regex's memory small; whole boards keep the next run in step.
    cell, run = _patterns(style.queen, style.empty, 2 * width * width)
    numeric = style.queen.isdigit() or style.empty.isdigit()
    label = _usual_label(lines, run)

    def in_front(before: str, parts: list[str]) -> int:
        """Count the digits of a label or header that have been taken for squares.

        Length alone does not tell, since a row may really be too long.
        """
        count, spare = divmod(len(parts) // 2, width)
        if not numeric:
            return 0
        if label and count < 2:
            return int("0" in label and "0" not in _label(before))
        set_apart = spare and (parts[2 * spare] != style.separator or _label(before))
        return spare if count in (1, width) and spare <= 3 and (set_apart or count > 1) else 0

    def cut(parts: list[str], start: int, first: int, step: int) -> Iterator[Row]:
        offsets = list(accumulate(map(len, parts), initial=start))
        for at in range(2 * first + 1, len(parts) - 2 * step + 1, 2 * step):
            end = at + 2 * step - 1
            cells = cells_of(tuple(parts[at:end:2]), tuple(parts[at + 1 : end : 2]), style.queen)
            yield Row(offsets[at], offsets[end], cells)

    def read(line: str) -> list[Row]:
        if line.count(style.queen) + line.count(style.empty) < width - SLACK:
            return _misprinted(line, style) if style.separator else []
        whole: list[Row] = []
        uneven: list[Row] = []
        for match in run.finditer(line):
            parts = cell.split(match[0])
            first = in_front(line[max(0, match.start() - _WIDEST) : match.start()], parts)
            squares = parts[2 * first :]
            if style.queen not in squares and _is_rule(squares, line, bool(label), style):
                continue
            length = len(parts) // 2 - first
            count, spare = divmod(length, width)
            if not spare or count >= width:
                whole += cut(parts, match.start(), first, width)
            elif abs(length - width) <= SLACK and not uneven:
                uneven += cut(parts, match.start(), first, length)
        if whole := whole or _interrupted(line, cell, style):
            return whole
        if uneven and not label and WORD.search(line[: uneven[0].start] + line[uneven[0].end :]):
            uneven = []
        return _misprinted(line, style) or uneven

    return read


def _label(before: str) -> str:
    """Classify the text that ends `before`, with "0" for each number and "w" for each word."""
    return "".join("0" if word[-1].isdigit() else "w" for word in WORD.findall(before[-_WIDEST:]))


def _usual_label(lines: Sequence[str], run: re.Pattern[str]) -> str:
    """Classify the text that stands in front of most rows."""
    labels: Counter[str] = Counter()
    for line, count in Counter(lines).items():
        if match := run.search(line):
            labels[_label(line[: match.start()])] += count
    return max(labels, key=labels.__getitem__, default="")


def _is_rule(parts: list[str], line: str, labelled: bool, style: Style) -> bool:
    """Tell whether a run without a queen is a ruled line, since dashes also stand for squares."""
    length = len(parts) // 2
    if parts[2] != style.separator:
        return True
    if style.separator:
        return length > style.width + SLACK and length != style.width**2
    return length != style.width or (not labelled and line.strip() != style.empty * length)


def _interrupted(line: str, cell: re.Pattern[str], style: Style) -> list[Row]:
    """Read a line that is a whole row, but for something stray between two of its squares."""
    parts = cell.split(line.strip())
    symbols, separators = tuple(parts[1::2]), tuple(parts[2:-1:2])
    if len(symbols) != style.width or parts[0] or parts[-1] or symbols.count(style.queen) != 1:
        return []
    if separators.count(style.separator) != style.width - 2:
        return []
    cells = cells_of(symbols, separators, style.queen)
    return [Row(len(line) - len(line.lstrip()), len(line.rstrip()), cells)]


def _misprinted(line: str, style: Style) -> list[Row]:
    """Read a line that is spaced like a row, in which an unknown symbol can only mean one thing."""
    text = line.strip()
    if len(text) != style.width + (style.width - 1) * len(style.separator):
        return []
    symbols = text.split(style.separator) if style.separator else list(text)
    if len(symbols) != style.width or len(set(symbols)) > 3 or "" in symbols:
        return []
    usual = max(symbols[:3], key=symbols.count)
    others = [symbol for symbol in symbols if symbol != usual]
    if usual != style.empty and (usual.isdigit() or not style.separator):
        return []
    if len(others) == 1:
        queen = others[0]
    elif len(others) == 2 and others.count(style.queen) == 1:
        queen = style.queen
    else:
        return []
    start = len(line) - len(line.lstrip())
    cells = cells_of(tuple(symbols), (style.separator,) * (style.width - 1), queen)
    return [Row(start, start + len(text), cells)]
