"""Find each board's header among the text around it, however it is worded."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..rules import Rules
from ..solver import Columns
from .printed import WORD, Board, count_solved

_NUMBER = re.compile(r"[0-9]+")
_TRIMMED_LINE = re.compile(r"\S(?:.*\S)?")
_NEARBY = 400
"""This many characters before a board are searched for a header that is worded differently."""


class Header(NamedTuple):
    start: int
    end: int
    text: str
    shape: str
    """The shape is the text without numbers and spaces, so one statement gives one shape."""


@dataclass(frozen=True)
class Headers:
    each: Sequence[Header | None]
    """Each board has its header here, or None."""
    numbers: Sequence[str | None]
    """These are the counts that the headers show, as printed."""
    below: bool
    """The headers follow their boards."""


def exact_header(rules: Rules) -> re.Pattern[str]:
    """Match the right wording with any number, or nothing where the assignment has no header."""
    return re.compile(f"{re.escape(rules.header)} (-?[0-9]+)" if rules.header else "(?!)")


def find_headers(text: str, boards: Sequence[Board], rules: Rules) -> Headers:
    if not rules.header:
        return Headers([None] * len(boards), [None] * len(boards), below=False)
    exact = exact_header(rules)
    ruled = {line.strip() for line in text[boards[0].start : boards[0].end].split("\n")}
    gaps = [
        [line for line in _candidates(text, boards, at, exact) if line.text not in ruled]
        for at in range(len(boards) + 1)
    ]
    votes = Counter(shape for gap in gaps for shape in {line.shape for line in gap})
    usual = _usual_shape(gaps, votes, rules)

    def choose(gap: list[Header]) -> Header | None:
        for line in reversed(gap):
            if exact.fullmatch(line.text):
                return line
        for line in reversed(gap):
            if line.shape == usual and len(boards) > 1:
                return line
        for line in reversed(gap):
            if header := _after_prompt(line, usual if len(boards) > 1 else None, exact):
                return header
        for line in reversed(gap):
            if _garbled_number(line, rules):
                return line
        # Where the other boards have a header, a line unlike theirs is this board's attempt.
        odd = [line for line in gap if line.shape == usual or votes[line.shape] < votes[usual]]
        return max(reversed(odd), key=lambda line: _rank(line, usual, rules), default=None)

    def has_usual(gap: list[Header], number: str | None = None) -> bool:
        return any(
            line.shape == usual and (number is None or number in _NUMBER.findall(line.text))
            for line in gap
        )

    first = choose(gaps[0])
    headed = first is not None and (
        _rank(first, usual, rules) > (False, False) or has_usual(gaps[0])
    )
    # The last header may have been cut off, but then the first still follows a solution.
    follows = has_usual(gaps[-1]) or (bool(boards[0].solution) and has_usual(gaps[1], "1"))
    below = follows and not headed
    each = [choose(gap) for gap in (gaps[1:] if below else gaps[:-1])]
    numbers = [
        (header and _garbled_number(header, rules)) or number
        for header, number in zip(each, _numbers(each, exact), strict=True)
    ]
    return Headers(each, numbers, below)


def headed_like_solutions(text: str, boards: Sequence[Board], rules: Rules) -> list[bool]:
    """Tell which boards have the header that most solutions have. If there is none, all do."""
    exact = exact_header(rules)
    gaps = [_candidates(text, boards, at, exact) for at in range(len(boards) + 1)]
    shapes = [{line.shape for line in gap if WORD.search(line.text)} for gap in gaps]
    solved = count_solved(boards)
    ranked = []
    for below in (False, True):
        heads: defaultdict[str, set[Columns]] = defaultdict(set)
        for board, beside in zip(boards, shapes[below:], strict=False):
            if board.solution:
                for shape in beside:
                    heads[shape].add(board.solution)
        for shape, found in heads.items():
            named = bool(rules.header) and rules.header.casefold() in shape.casefold()
            if 2 * len(found) > solved and (named or "\n" in shape):
                at_edge = shape in shapes[-below]
                ranked.append((named, "\n" in shape, len(found), at_edge, not below, shape))
    if not ranked:
        return [True] * len(boards)
    *_, above, usual = max(ranked)
    return [
        any(line.shape == usual or _after_prompt(line, usual, exact) for line in gap)
        or any(exact.fullmatch(line.text) for line in gap)
        for gap in (gaps[:-1] if above else gaps[1:])
    ]


def _garbled_number(line: Header, rules: Rules) -> str | None:
    """Return the one character that stands for the number when the count is printed as a `char`."""
    word, _, shown = line.text.rpartition(" ")
    return shown if word == rules.header and len(shown) == 1 and shown not in "0123456789" else None


def _rank(line: Header, usual: str, rules: Rules) -> tuple[bool, bool]:
    return line.shape == usual, rules.header.casefold() in line.text.casefold()


def _header(start: int, text: str) -> Header:
    return Header(start, start + len(text), text, _NUMBER.sub("\n", text).replace(" ", ""))


def _candidates(
    text: str, boards: Sequence[Board], at: int, exact: re.Pattern[str]
) -> list[Header]:
    """List the lines before board `at` that could be a header, as row labels and borders cannot."""
    start = boards[at - 1].end if at else 0
    end = boards[at].start if at < len(boards) else len(text)
    if end - start < 2:
        return []
    near = max(start, text.rfind("\n", start, max(start, end - _NEARBY)))
    lines = [_header(match.start(), match[0]) for match in _TRIMMED_LINE.finditer(text, near, end)]
    if far := exact.search(text, start, near):
        lines.insert(0, _header(far.start(), far[0]))
    ends_row = lines and at and text.find("\n", start, lines[0].start) < 0
    if ends_row and _is_margin(lines[0], text, boards[at - 1]):
        del lines[0]
    starts_row = lines and at < len(boards) and text.find("\n", lines[-1].end, end) < 0
    if starts_row and _is_margin(lines[-1], text, boards[at]):
        del lines[-1]
    return lines


def _is_margin(line: Header, text: str, board: Board) -> bool:
    """Tell whether text on a row's line is of a kind that also stands between the board's rows."""
    if not WORD.search(line.text):
        return True
    if len(board.rows) < 2:
        return False
    between = text[board.rows[0].end : board.rows[1].start].split("\n")
    margins = {WORD.sub("w", margin.strip()) for margin in (between[0], between[-1])}
    return WORD.sub("w", line.text) in margins


def _usual_shape(gaps: list[list[Header]], votes: Counter[str], rules: Rules) -> str:
    """Return the shape of line that most boards have as their header, or an empty string."""
    boards = len(gaps) - 1
    lines: defaultdict[str, list[tuple[int, Header]]] = defaultdict(list)
    for at, gap in enumerate(gaps):
        for line in gap:
            if 2 * votes[line.shape] > boards:
                lines[line.shape].append((at, line))
    exact = exact_header(rules)
    ranked = []
    for shape, found in lines.items():
        first_gap, first = found[0]
        named = rules.header.casefold() in first.text.casefold()
        counting = sum(
            not {str(at), str(at + 1)}.isdisjoint(_NUMBER.findall(line.text)) for at, line in found
        )
        counts = 2 * counting > boards
        is_exact = bool(exact.fullmatch(first.text))
        # A line that neither counts nor has the word is a header only if it heads every board.
        heads_each = first_gap == 0 and len(found) == votes[shape]
        if is_exact or heads_each or ((named or counts) and (boards > 1 or first_gap == 0)):
            worded = bool(WORD.search(first.text))
            ranked.append((is_exact, named and counts, counts, named, worded, first.start, shape))
    return max(ranked)[-1] if ranked else ""


def _after_prompt(line: Header, usual: str | None, exact: re.Pattern[str]) -> Header | None:
    """Find the header at the end of a line that starts with something else."""
    tail = line.text[-_NEARBY:]
    patterns = [exact.pattern]
    if usual and len(usual) < 80 and not usual.startswith("\n"):
        patterns.append(" *".join("[0-9]+" if char == "\n" else re.escape(char) for char in usual))
    for pattern in patterns:
        if (match := re.search(f"(?:{pattern})$", tail)) and len(match[0]) < len(line.text):
            return _header(line.end - len(match[0]), match[0])
    return None


def _numbers(each: Sequence[Header | None], exact: re.Pattern[str]) -> list[str | None]:
    """Read each header's count. Of several numbers, as in "5 of 92", it is the one that changes."""
    found = [_NUMBER.findall(header.text) if header else [] for header in each]
    seen: defaultdict[int, set[str]] = defaultdict(set)
    for numbers in found:
        for place, number in enumerate(numbers[:4]):
            seen[place].add(number)
    place = max(seen, key=lambda place: (len(seen[place]), "1" in seen[place]), default=0)
    shown: list[str | None] = []
    for header, numbers in zip(each, found, strict=True):
        if header and (match := exact.fullmatch(header.text)):
            shown.append(match[1])
        else:
            shown.append(numbers[place].lstrip("0") or "0" if place < len(numbers) else None)
    return shown
