"""Recover the boards from an output, in whatever layout a person could read them.

Nothing here knows a layout in advance. Each reader works out symbols and spacing from the
output itself, and the reading that shows the most solutions wins.
"""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.api import Output, decode

from ..rules import Rules
from ..solver import solutions
from .aligned_rows import aligned_rows, likely_alignments
from .broken_rows import with_broken_rows
from .listed_boards import listed_boards
from .printed import WORD, Board, count_solved, line_number
from .side_by_side import Unfolded, unfold
from .sketches import split_sketches
from .stacking import stack
from .symbol_rows import asked_style, likely_styles, symbol_rows

TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
CARRIAGE_RETURN = re.compile(r"\r{1,2}\n|\n\r(?![\r\n])|\r")

_SAMPLE_LINES = 150
_SAMPLE_CHARACTERS = 4000


@dataclass(frozen=True)
class Reading:
    raw: str
    """The raw text is the output as it was printed."""
    text: str
    """The text is as a terminal shows it, with plain newlines and no ending that was cut off."""
    boards: Sequence[Board]
    cut_off: bool
    mistyped_newline: str | None
    """The program printed this where it meant a newline, such as "/n"."""
    sketches: Sequence[Board]
    """Sketches are drawings of the search at work, and are not among `boards`."""
    unfolded: Unfolded | None
    """This is set when boards stood side by side, and `text` has them one below another."""

    @cached_property
    def excused(self) -> frozenset[int]:
        """Index the boards that a stopped program had printed before. Its stop pays for them."""
        first: dict[object, int] = {}
        return frozenset(
            at
            for at, board in enumerate(self.boards if self.cut_off else ())
            if first.setdefault(board.solution or board.queens, at) != at
        )

    def printed_line(self, line: int) -> int:
        """Return the line of the output that a line of `text` was on, both counted from 1."""
        return self.unfolded.pieces[line - 1].line + 1 if self.unfolded else line

    def line_of(self, board: Board) -> int:
        """Return the line of the output on which a board starts."""
        return self.printed_line(line_number(self.text, board.start))


def parse(output: Output, rules: Rules) -> Reading:
    raw = decode(output.data)
    if output.cut_off:
        raw = _without_half_character(raw)
    text = CARRIAGE_RETURN.sub("\n", TERMINAL_CODE.sub("", raw))
    # A prompt may well say "y/n", but not more often than lines end.
    often = max(rules.size, 2 * text.count("\n"))
    mistyped = next((typo for typo in ("/n", "\\n") if text.count(typo) >= often), None)
    if mistyped:
        text = text.replace(mistyped, "\n")
    boards = _best_reading(text, rules)
    unfolded = None
    if count_solved(boards) < len(solutions(rules.size)):
        for other in _unfoldings(text, rules, output.cut_off):
            if count_solved(others := _best_reading(other.text, rules)) > count_solved(boards):
                unfolded, text, boards = other, other.text, others
                break
    if output.cut_off and boards:
        if _is_unfinished(boards[-1], text, rules.size):
            boards.pop()
        # A row that never ends is long enough to pass for several boards.
        last_line = text.rfind("\n")
        while boards and boards[-1].start > last_line and not all(boards[-1].queens):
            boards.pop()
        if boards:
            text = text[: _finished_length(text, boards)]
    answer, sketches = split_sketches(text, boards, rules)
    return Reading(raw, text, answer, output.cut_off, mistyped, sketches, unfolded)


def _unfoldings(text: str, rules: Rules, cut_off: bool) -> Iterator[Unfolded]:
    sample = _sample(text.split("\n"))
    wide = {line: count for line, count in sample.items() if len(line) >= 2 * rules.size}
    for measured in (asked_style(wide, rules), *likely_styles(wide, rules)) if wide else ():
        style = replace(measured, width=rules.size)
        if any(len(symbol_rows([line], style)) > 1 for line in wide) and (
            unfolded := unfold(text, style, cut_off)
        ):
            yield unfolded


def _best_reading(text: str, rules: Rules) -> list[Board]:
    best: list[Board] = []
    best_merit = (0, False, 0)
    for boards in filter(None, _readings(text, rules)):
        solved = count_solved(boards)
        # Taking the bars of a grid for its squares can also show solutions, but spaced unevenly.
        even = _is_evenly_spaced(boards[0])
        # Skipping the rows that it cannot read would cost a reading no solution.
        sound = [board for board in boards if board.solution or _is_whole(board, text, rules.size)]
        merit = (solved, bool(solved) and even, 1 + len(sound) if solved else 1)
        if merit > best_merit:
            best, best_merit = boards, merit
        covered = sum(
            board.end - board.start for board in sound if board.solution or _one_queen_a_row(board)
        )
        complete = solved == len(solutions(rules.size)) and len(sound) == len(boards)
        # The ruled lines of a grid can pass for boards whose rows are all the same.
        varied = len(set(boards[len(boards) // 2].queens)) > 1 or solved
        if even and varied and (complete or 3 * covered > 2 * len(text)):
            break
    return best


def _readings(text: str, rules: Rules) -> Iterator[list[Board]]:
    """Yield each way to read the text, the likeliest and cheapest first."""
    size = rules.size
    lines = text.split("\n")
    sample = _sample(lines)
    style = asked_style(sample, rules)
    rows = with_broken_rows(symbol_rows(lines, style), lines, style)
    boards = stack(text, rows, style.width, size)
    if _are_convincing(boards, size) or any(_is_rectangle(board, text) for board in boards[:3]):
        yield boards
    for style in likely_styles(sample, rules):
        boards = stack(text, symbol_rows(lines, style), style.width, size)
        if _are_convincing(boards, size):
            yield boards
    for alignment in likely_alignments(sample, size):
        boards = stack(text, aligned_rows(lines, alignment), size, size)
        if any(board.solution for board in boards):
            yield boards
    yield listed_boards(text, lines, rules)


def _sample(lines: Sequence[str]) -> dict[str, int]:
    """Count the most repetitive lines, since rows are repetitive and prose is not."""
    counts = Counter(lines)
    counts.pop("", None)
    sample = {}
    room = _SAMPLE_CHARACTERS
    for line in heapq.nsmallest(
        _SAMPLE_LINES, counts, key=lambda line: len(set(line)) / len(line) / counts[line]
    ):
        part = line[: min(room, _SAMPLE_CHARACTERS // 2)]
        sample[part] = counts[line]
        room -= len(part)
        if not room:
            break
    return sample


def _is_evenly_spaced(board: Board) -> bool:
    """Tell whether a board's squares are evenly spaced, allowing one stray character."""
    counts = Counter(each for row in board.rows for each in row.cells.separators)
    return bool(counts) and counts.total() - max(counts.values()) <= 1


def _one_queen_a_row(board: Board) -> bool:
    return set(map(len, board.queens)) == {1}


def _is_whole(board: Board, text: str, size: int) -> bool:
    """Tell whether a board has as many rows as it should, with no line skipped between them."""
    return len(board.queens) == size and text.count("\n", board.start, board.end) < size


def _is_rectangle(board: Board, text: str) -> bool:
    lines = text.count("\n", board.start, board.end) + 1
    return lines >= len(board.rows) and len({len(row.cells.symbols) for row in board.rows}) == 1


def _are_convincing(boards: Sequence[Board], size: int) -> bool:
    """Tell whether drawings in symbols that nobody asked for can be nothing but boards."""
    for board in boards:
        nearly_square = abs(len(board.queens) - board.width) <= 1
        scattered = _one_queen_a_row(board) and len(set(board.queens)) > board.width // 2
        if board.solution or (nearly_square and scattered):
            return True
    if not boards or not boards[0].measures(size):
        return False
    # Queens that were never taken off crowd a board, but not the top row of the first.
    counts = [len(row) for row in boards[0].queens]
    return sum(counts) <= size or (all(counts) and 2 * counts[0] < size)


def _without_half_character(raw: str) -> str:
    """Drop the first bytes of a UTF-8 character or of a CRLF whose rest was never printed."""
    return raw[:-3] + re.sub(r"[\udc80-\udcff]+\Z|\r+\Z", "", raw[-3:])


def _is_unfinished(board: Board, text: str, size: int) -> bool:
    """Tell whether the output was cut off inside its last board."""
    after = text[board.end :]
    if "\n" not in after:
        return not board.solution or any(len(row.cells.symbols) < size for row in board.rows)
    return len(board.queens) < board.width and not board.solution and after.count("\n") <= 2


def _finished_length(text: str, boards: Sequence[Board]) -> int:
    """Find where the header or the rows of a board that was never finished begin.

    They are made of the same characters as the board before them and its header.
    """
    last = boards[-1]
    finished = text.rfind("\n") + 1
    if finished <= last.end:
        return last.end
    since = max(boards[-2].end if len(boards) > 1 else 0, last.end - _SAMPLE_CHARACTERS)
    familiar = "".join(set(text[since : last.end] + "0123456789\n"))
    unfamiliar_end = last.end + len(text[last.end : finished].rstrip(familiar))
    if unfamiliar_end == last.end and WORD.match(text, last.end):
        return last.end
    rest_of_line = re.compile(r".*\n(?:\s*\n)?").match(text, unfamiliar_end, finished)
    return rest_of_line.end() if rest_of_line else finished
