"""Find each board's header among the text around it, however it is worded."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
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
    number: str | None = None
    """The number is the count that the header shows, as printed."""


@dataclass(frozen=True)
class Headers:
    each: Sequence[Header | None]
    """Each board has its header here, or None."""
    below: bool
    """The headers follow their boards."""


def find_headers(text: str, boards: Sequence[Board], rules: Rules) -> Headers:
    if not rules.header:
        return Headers([None] * len(boards), below=False)
    ruled = {line.strip() for line in text[boards[0].start : boards[0].end].split("\n")}
    gaps = [[line for line in gap if line.text not in ruled] for gap in _gaps(text, boards, rules)]
    votes = Counter(shape for gap in gaps for shape in {line.shape for line in gap})
    usual = _usual_shape(gaps, votes, rules)
    shared = usual if len(boards) > 1 else None

    def rank(line: Header) -> tuple[bool, bool]:
        return line.shape == usual, _has_header_word(line.text, rules)

    def choose(gap: list[Header]) -> Header | None:
        lines = gap[::-1]
        likeliest_first = chain(
            (line for line in lines if rules.header_pattern.fullmatch(line.text)),
            (line for line in lines if line.shape == shared),
            (header for line in lines if (header := _after_prompt(line, shared, rules))),
            (line for line in lines if _garbled_number(line, rules)),
        )
        # Where the other boards have a header, a line unlike theirs is this board's attempt.
        odd = (line for line in lines if line.shape == usual or votes[line.shape] < votes[usual])
        return next(likeliest_first, None) or max(odd, key=rank, default=None)

    def has_usual(gap: list[Header], number: str | None = None) -> bool:
        return any(
            line.shape == usual and (number is None or number in _NUMBER.findall(line.text))
            for line in gap
        )

    first = choose(gaps[0])
    headed = has_usual(gaps[0]) or (first is not None and any(rank(first)))
    # The last header may have been cut off, but then the first still follows a solution.
    follows = has_usual(gaps[-1]) or (bool(boards[0].solution) and has_usual(gaps[1], "1"))
    below = follows and not headed
    each = [choose(gap) for gap in (gaps[1:] if below else gaps[:-1])]
    return Headers(_with_numbers(each, rules), below)


def headed_like_solutions(text: str, boards: Sequence[Board], rules: Rules) -> list[bool]:
    """Tell which boards have the header that most solutions have. If there is none, all do."""
    gaps = _gaps(text, boards, rules)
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
            named = _has_header_word(shape, rules)
            if 2 * len(found) > solved and (named or "\n" in shape):
                at_edge = shape in shapes[-below]
                ranked.append((named, "\n" in shape, len(found), at_edge, not below, shape))
    if not ranked:
        return [True] * len(boards)
    *_, above, usual = max(ranked)
    return [
        any(line.shape == usual or _after_prompt(line, usual, rules) for line in gap)
        or any(rules.header_pattern.fullmatch(line.text) for line in gap)
        for gap in (gaps[:-1] if above else gaps[1:])
    ]


def _garbled_number(line: Header, rules: Rules) -> str | None:
    """Return the one character that stands for the number when the count is printed as a `char`."""
    word, _, shown = line.text.rpartition(" ")
    return shown if word == rules.header and len(shown) == 1 and shown not in "0123456789" else None


def _has_header_word(text: str, rules: Rules) -> bool:
    return bool(rules.header) and rules.header.casefold() in text.casefold()


def _header(start: int, text: str) -> Header:
    return Header(start, start + len(text), text, _NUMBER.sub("\n", text).replace(" ", ""))


def _gaps(text: str, boards: Sequence[Board], rules: Rules) -> list[list[Header]]:
    """List the possible headers before each board, and then those after the last."""
    return [_candidates(text, boards, at, rules) for at in range(len(boards) + 1)]


def _candidates(text: str, boards: Sequence[Board], at: int, rules: Rules) -> list[Header]:
    """List the lines before board `at` that could be a header, as row labels and borders cannot."""
    start = boards[at - 1].end if at else 0
    end = boards[at].start if at < len(boards) else len(text)
    if end - start < 2:
        return []
    near = max(start, text.rfind("\n", start, max(start, end - _NEARBY)))
    lines = [_header(match.start(), match[0]) for match in _TRIMMED_LINE.finditer(text, near, end)]
    if far := rules.header_pattern.search(text, start, near):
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
    ranked = []
    for shape, found in lines.items():
        first_gap, first = found[0]
        named = _has_header_word(first.text, rules)
        counting = sum(
            not {str(at), str(at + 1)}.isdisjoint(_NUMBER.findall(line.text)) for at, line in found
        )
        counts = 2 * counting > boards
        is_exact = bool(rules.header_pattern.fullmatch(first.text))
        # A line that neither counts nor has the word is a header only if it heads every board.
        heads_each = first_gap == 0 and len(found) == votes[shape]
        if is_exact or heads_each or ((named or counts) and (boards > 1 or first_gap == 0)):
            worded = bool(WORD.search(first.text))
            ranked.append((is_exact, named and counts, counts, named, worded, first.start, shape))
    return max(ranked)[-1] if ranked else ""


def _after_prompt(line: Header, usual: str | None, rules: Rules) -> Header | None:
    """Find the header at the end of a line that starts with something else."""
    tail = line.text[-_NEARBY:]
    patterns = [rules.header_pattern.pattern]
    if usual and len(usual) < 80 and not usual.startswith("\n"):
        patterns.append(" *".join("[0-9]+" if char == "\n" else re.escape(char) for char in usual))
    for pattern in patterns:
        if (match := re.search(f"(?:{pattern})$", tail)) and len(match[0]) < len(line.text):
            return _header(line.end - len(match[0]), match[0])
    return None


def _with_numbers(each: Sequence[Header | None], rules: Rules) -> list[Header | None]:
    """Read each header's count. Of several numbers, as in "5 of 92", it is the one that changes."""
    seen: defaultdict[int, set[str]] = defaultdict(set)
    for header in filter(None, each):
        for place, number in enumerate(_NUMBER.findall(header.text)[:4]):
            seen[place].add(number)
    place = max(seen, key=lambda place: (len(seen[place]), "1" in seen[place]), default=0)
    return [header and header._replace(number=_number(header, place, rules)) for header in each]


def _number(header: Header, place: int, rules: Rules) -> str | None:
    if match := rules.header_pattern.fullmatch(header.text):
        return match[1]
    numbers = [number.lstrip("0") or "0" for number in _NUMBER.findall(header.text)]
    return _garbled_number(header, rules) or (numbers[place] if place < len(numbers) else None)
