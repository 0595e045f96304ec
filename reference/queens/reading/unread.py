"""Notice boards in an output that the parser could not read, so that a person reads them.

No layout is assumed. A board needs about `size` lines of a few symbols, or `size` values that
change from one board to the next. A count, a prompt and a trace of the search have neither.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from ..rules import Rules
from ..solver import solutions
from .parser import TERMINAL_CODE, Reading
from .printed import WORD, Board, count_solved, drawn_spans, line_number

_Numbered = tuple[int, str]
"""Numbered text has the line on which it starts, counted from 1."""

_FLOOD_LINES = 20_000
"""A program that had to be stopped shows what it prints well within this many lines."""

_NUMBER = re.compile(r"[0-9]+")
_ADDRESS = re.compile(r"\b0x[57][0-9a-f]{11}\b")
_SYMBOL = re.compile(rf"{TERMINAL_CODE.pattern}|\w+|\S")
_PART = re.compile(r"[0-9]+|[^0-9]+")
_PROSE = re.compile(r"[^\W\d_]{2,}")


def first_unread(reading: Reading, rules: Rules) -> int | None:
    """Find the line at which boards seem to start that were not read, or were misread."""
    boards, size = reading.boards, rules.size
    solved = count_solved(boards)
    if solved >= rules.wanted:
        return None
    # Where colour alone marks the queen, only the raw output shows her.
    text = _left_over(reading) if boards else reading.raw if "\x1b" in reading.raw else reading.text
    text = _ADDRESS.sub("address", text)
    lines = [(at, line) for at, line in enumerate(text.split("\n"), 1) if _is_text(line)]
    if reading.cut_off:
        del lines[_FLOOD_LINES:]
    drawn = list(_drawings(lines[:-1] if reading.cut_off else lines, size))
    # A search for one solution may give up, or be printed, at any stage.
    staged = rules.just_one and all(_is_stage(board, rules) for board in boards)
    if boards and not solved and not staged and _is_misread(boards, size):
        return reading.printed_line(min([line_number(reading.text, boards[0].start), *drawn]))
    if 4 * len(drawn) > len(boards):
        return reading.printed_line(drawn[0])
    # A row of 1 and 0 lists no positions, where those are the symbols that were asked for.
    squares = {rules.queen, rules.empty}
    for listed in (
        [at for at, line in lines if _lists_numbers(line, size) and set(line.split()) - squares],
        _varied(lines, size),
        _varied(_sections(lines), size),
        _varied(_equal_shares(lines, len(solutions(size))), size),
        _queen_to_a_line(lines, size),
        _one_listing(lines, size) if rules.just_one else [],
    ):
        # Many programs list each board as well as drawing it.
        if len(listed) > len(boards):
            return reading.printed_line(listed[0])
    return None


def _is_misread(boards: Sequence[Board], size: int) -> bool:
    """Tell whether boards without one solution among them may be scraps of a larger drawing."""
    rows = [row for board in boards for row in board.queens if row]
    runs = [len(list(run)) for _, run in groupby(rows)]
    stretched = len(runs) > 2 and 1 not in runs[:-1]
    return stretched or 2 * sum(_is_attempt(board, size) for board in boards) <= len(boards)


def _is_attempt(board: Board, size: int) -> bool:
    """Tell whether a faulty search could leave a board: about a queen a row, too many, or none."""
    counts = [len(row) for row in board.queens]
    if len({each for row in board.rows for each in row.cells.separators}) > 1:
        return False
    if abs(len(counts) - board.width) <= 1 and len(counts) - 1 <= sum(counts) <= len(counts):
        return True
    # Every other square "taken" is the pattern of a chessboard.
    checkered = all(abs(2 * count - size) <= 2 for count in counts)
    crowded = all(counts) and len(set(counts)) > 1 and not checkered
    return board.measures(size) and (crowded or sum(counts) in (0, size * size))


def _is_stage(board: Board, rules: Rules) -> bool:
    """Tell whether a board is drawn exactly as asked, and is mostly empty."""
    as_asked = all(
        " ".join(row.cells.symbols) == rules.row_line(*row.cells.queens)
        and len(set(row.cells.separators)) == 1
        for row in board.rows
    )
    return board.measures(rules.size) and as_asked and min(map(len, board.queens)) <= 1


def _left_over(reading: Reading) -> str:
    """Return the text without what was read, each line keeping its number."""
    spans = drawn_spans([*reading.boards, *reading.sketches])
    text, kept, reached = reading.text, [], 0
    for start, end in sorted(spans):
        kept += [text[reached:start], "\n" * text.count("\n", start, end)]
        reached = end
    return "".join([*kept, text[reached:]])


def _is_text(line: str) -> bool:
    """Tell whether a line is neither blank nor a dump of memory. A few raw bytes may be symbols."""
    return bool(line.strip()) and sum(not char.isprintable() for char in set(line)) <= 4


def _drawings(lines: Sequence[_Numbered], size: int) -> Iterator[int]:
    """Find runs of `size` lines of symbols, with at most one other line between any two."""
    pictorial = {line: _is_pictorial(line) for _, line in lines}
    run: list[_Numbered] = []
    for (_, above), (at, line) in pairwise([(0, ""), *lines]):
        if pictorial[line]:
            run.append((at, line))
        elif not pictorial.get(above):
            run = []
        if len(run) >= size and pictorial[line]:
            shapes = list(dict.fromkeys(shape for _, shape in run))
            # A triangle or a progress bar grows steadily, which queens never do.
            steady = sorted(shapes) in (shapes, shapes[::-1])
            if 2 * len(shapes) > size and max(map(len, shapes)) >= size and not steady:
                yield run[0][0]
                run = []
            del run[: -4 * size]


def _is_pictorial(line: str) -> bool:
    """Tell whether a line is a few symbols, or a few words that stand for them, after any label."""
    symbols = _SYMBOL.findall(line)
    words = _PROSE.findall(line)
    if len(symbols) >= 2 * len(set(symbols)) and len(words) >= 2 * len(set(words)):
        return True
    drawing = line.rpartition(":")[2].replace(" ", "")
    return 0 < len(set(drawing)) <= 4 and not (drawing.isdigit() and len(set(drawing)) > 2)


def _lists_numbers(line: str, size: int) -> bool:
    """Tell whether a line has a number for each queen, and they do not merely count."""
    numbers = [int(number[:9]) for number in _NUMBER.findall(line)]
    steps = {after - before for before, after in pairwise(numbers[-size:])}
    return len(numbers) >= size and len(steps) > 1 and len(set(_PROSE.findall(line))) <= size


def _one_listing(lines: Sequence[_Numbered], size: int) -> list[int]:
    """Find a lone list of positions, which has no others to differ from but has enough numbers."""
    found = [(at, number) for at, line in lines for number in _NUMBER.findall(line)]
    distinct = {number for _, number in found}
    return [found[0][0]] if size <= len(distinct) and len(found) <= 5 * size else []


def _values(text: str, size: int) -> Iterator[str]:
    """Yield words and numbers. One long enough to hold a whole board counts by character."""
    for word in WORD.findall(text):
        yield from word if len(word) >= size else _PART.findall(word)


def _varied(records: Iterable[_Numbered], size: int) -> list[int]:
    """Find the most records of one length that differ in `size` places, and not as sentences do."""
    alike: defaultdict[int, dict[tuple[str, ...], int]] = defaultdict(dict)
    for at, text in records:
        values = tuple(_values(text, size))
        alike[len(values)].setdefault(values, at)
    for group in sorted(alike.values(), key=len, reverse=True):
        places = [set(place) for place in zip(*group, strict=True)]
        changing = [place for place in places if len(place) > 1]
        words = [value for place in changing for value in place if not value.isdigit()]
        if len(changing) >= size and len(words) >= 2 * len(set(words)):
            return list(group.values())
    return []


def _sections(lines: Sequence[_Numbered]) -> Iterator[_Numbered]:
    """Split the lines at each that is like the first to recur, which is a header or a divider."""
    forms = [_NUMBER.sub("0", line) for _, line in lines]
    counts = Counter(forms)
    header = next((form for form in forms if counts[form] > 1), None)
    starts = [at for at, form in enumerate(forms) if form == header]
    for start, end in pairwise([*starts, len(lines)]):
        yield lines[start][0], "\n".join(line for _, line in lines[start + 1 : end])


def _equal_shares(lines: Sequence[_Numbered], total: int) -> Iterator[_Numbered]:
    """Share the lines among `total` boards, if no more than a title and a total remain."""
    share, spare = divmod(len(lines), total)
    for start in range(0, share * total, share) if share and spare <= 2 else ():
        yield lines[start][0], "\n".join(line for _, line in lines[start : start + share])


def _queen_to_a_line(lines: Sequence[_Numbered], size: int) -> list[int]:
    """Find groups of `size` like lines in which one value names each row and another changes."""
    found = []
    for _, like in groupby(lines, lambda each: WORD.sub("w", each[1]).replace(" ", "")):
        run = list(like)
        for start in range(0, len(run) - size + 1, size):
            words = [WORD.findall(line) for _, line in run[start : start + size]]
            changing = [place for place in set(zip(*words, strict=False)) if len(set(place)) > 1]
            named = [frozenset(place) for place in changing if len(set(place)) == size]
            if named and (len(changing) > 1 or list(changing[0]) != sorted(changing[0])):
                found += [(names, run[start][0]) for names in set(named)]
    usual = Counter(names for names, _ in found).most_common(1)
    starts = [at for names, at in found if names == usual[0][0]]
    # A trace of the search has such a group now and then.
    return starts if 3 * size * len(starts) > len(lines) else []
