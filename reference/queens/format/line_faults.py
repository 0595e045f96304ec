"""Find the format faults outside rows and headers: blanks, extra text and line ends."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from grader.api import Finding, plural

from ..reading.headers import Headers
from ..reading.parser import Reading
from ..reading.pointing import Place, blanks
from ..reading.printed import WORD
from ..rules import Rules
from .damaged import damaged_boards
from .row_faults import broken_row, is_run_together, proper_row

_Kind = Literal["edge", "header", "row", "block"]
"""A block is a board that is damaged or not one row to a line. An edge is an end of the output."""

_Fault = Literal["trailing", "leading", "blank", "extra", "label", "joined", "unended"]

_RAW_BYTE = re.compile(r"[\0-\x08\x0b-\x1f\x7f\udc80-\udcff]")


class _Span(NamedTuple):
    start: int
    end: int
    kind: _Kind
    expected: str | None = None
    """This is the row or header as it should be."""


class _Slip(NamedTuple):
    fault: _Fault
    offset: int
    """The offset is counted from the start of the gap."""
    text: str
    times: int = 1


@dataclass(frozen=True)
class _Excused:
    """These oddities follow from a fault that is reported under another code."""

    separators: frozenset[str]
    """These separators are wrong. Padding and brackets also reach the ends of a row."""
    grid: bool
    """In a grid, ruled lines belong to the same frame as the bars between the squares."""
    sketches: bool
    """The blank lines that set sketches apart go when the sketches do."""


def line_faults(reading: Reading, headers: Headers, rules: Rules) -> Iterator[Finding]:
    text = reading.text
    spans = _spans(reading, headers, rules)
    excused = _excused(reading)
    # Equal gaps have equal faults, and even a flood has few distinct ones.
    gaps: defaultdict[tuple[str, _Kind, _Kind], list[tuple[_Span, _Span]]] = defaultdict(list)
    for before, after in pairwise(spans):
        between = text[before.end : after.start]
        if between != "\n" or before.kind == "edge":
            gaps[between, before.kind, after.kind].append((before, after))

    counts: Counter[_Fault] = Counter()
    places: dict[_Fault, Place] = {}
    for gap, neighbours in gaps.items():
        for slip in _slips(*gap, excused):
            counts[slip.fault] += slip.times * len(neighbours)
            if slip.fault not in places:
                places[slip.fault] = _place(text, slip, *neighbours[0])

    run_together = any(span.kind == "block" for span in spans)
    if reading.cut_off or run_together or "joined" in places:
        places.pop("unended", None)
    if run_together:
        places.pop("joined", None)
    # Where every square ends a line, the proper end of each row shows as a blank one.
    if all(broken_row(board, text) for board in reading.boards):
        places.pop("blank", None)
    for fault, place in places.items():
        yield _finding(fault, place, counts[fault], rules)


def _spans(reading: Reading, headers: Headers, rules: Rules) -> list[_Span]:
    spans = [_Span(0, 0, "edge")]
    damaged = damaged_boards(reading.text, reading.boards, rules)
    for number, (board, header) in enumerate(zip(reading.boards, headers.each, strict=True), 1):
        heading = []
        if header:
            # The space before a number that was left out is not at fault.
            spaced = reading.text.startswith(f"{rules.header} \n", header.start)
            heading = [
                _Span(header.start, header.end + spaced, "header", rules.header_line(number))
            ]
        if is_run_together(board, reading.text):
            body = [_Span(board.start, board.end, "block")]
        elif extent := damaged.get(board.start):
            body = [_Span(*extent, "block")]
        else:
            body = [
                _Span(row.start, row.end, "row", proper_row(row.cells, rules)) for row in board.rows
            ]
        spans += body + heading if headers.below else heading + body
    return [*spans, _Span(len(reading.text), len(reading.text), "edge")]


def _excused(reading: Reading) -> _Excused:
    rows = reading.boards[0].rows
    separators = frozenset(each for row in rows for each in row.cells.separators) - {" "}
    bars = {separator.strip() for separator in separators} - {""}
    inside = reading.text[rows[0].end : rows[1].start].split("\n") if rows else [""]
    ruled = any(line.strip() for line in inside[1:-1])
    return _Excused(
        separators, bool(bars) and (ruled or inside[0].strip() in bars), bool(reading.sketches)
    )


def _slips(gap: str, before: _Kind, after: _Kind, excused: _Excused) -> Iterator[_Slip]:
    """Split a gap into the end of one line, whole lines, and the start of another."""
    lines = gap.split("\n")
    if len(lines) == 1 and "edge" not in (before, after):
        yield _Slip("joined", len(gap), "")
        return
    offset = 0
    if before != "edge":
        ending = lines.pop(0)
        offset = len(ending) + 1
        is_extra = bool(ending.strip()) and not _is_border(ending, before, excused)
        kept = len(ending.rstrip())
        if is_extra:
            yield _Slip("extra", len(ending) - len(ending.lstrip()), ending.strip())
        elif kept < len(ending) and before != "block":
            yield _Slip("trailing", kept, ending[kept:])
        if not lines:
            if not is_extra:
                yield _Slip("unended", len(ending), "")
            return
    opening = lines.pop() if after != "edge" or not lines[-1] else ""
    yield from _whole_lines(lines, offset, excused)
    offset = len(gap) - len(opening)
    if opening.strip():
        if not _is_border(opening, after, excused):
            yield _Slip("label" if after == "row" else "extra", offset, opening.rstrip())
    elif opening and after != "block":
        padded = after == "row" and any(each.endswith(opening) for each in excused.separators)
        if not padded:
            yield _Slip("leading", offset, opening)


def _is_border(text: str, beside: _Kind, excused: _Excused) -> bool:
    barred = beside == "row" and any(separator.strip() for separator in excused.separators)
    return (barred or beside == "block") and not WORD.search(text)


def _whole_lines(lines: list[str], offset: int, excused: _Excused) -> Iterator[_Slip]:
    """Report blank and extra lines. A surplus line is one fault, whatever blanks it has."""
    counts = Counter(lines)
    blank = [line for line in counts if not line.strip(" \t")]
    written = [line for line in counts if line.strip(" \t")]
    extra = [line for line in written if not excused.grid or WORD.search(line)]
    # Among raw bytes, a newline is just one more of them.
    if (excused.sketches and extra) or any(map(_RAW_BYTE.search, extra)):
        blank = []
    found: dict[_Fault, list[str]] = {"blank": blank, "extra": extra}
    for fault, distinct in found.items():
        if distinct:
            above = lines[: lines.index(distinct[0])]
            start = offset + sum(map(len, above)) + len(above)
            yield _Slip(fault, start, distinct[0], sum(counts[line] for line in distinct))


def _place(text: str, slip: _Slip, before: _Span, after: _Span) -> Place:
    """Point at a slip, and show how the row or header that shares its line should be."""
    offset = before.end + slip.offset
    if slip.fault == "joined":
        return Place(text, offset, max(1, after.end - after.start), before.expected)
    if slip.fault == "unended":
        return Place(text, offset)
    expected = None
    if before.kind != "edge" and "\n" not in text[before.end : offset]:
        expected = before.expected
    elif "\n" not in text[offset : after.start]:
        expected = after.expected
    return Place(text, offset, max(1, len(slip.text)), expected)


def _finding(fault: _Fault, place: Place, count: int, rules: Rules) -> Finding:
    shown = place.text[place.offset : place.offset + place.width]
    on_header = rules.header_pattern.fullmatch(place.expected or "")
    between = "print the space between squares, not {} each one"
    match fault:
        case "trailing":
            code = "trailing-blank"
            message = f"{plural(count, 'line ends', 'lines end')} with {blanks(shown)}"
            hint = (
                "end the line straight after the number" if on_header else between.format("after")
            )
        case "leading":
            code = "leading-blank"
            message = f"{plural(count, 'line starts', 'lines start')} with {blanks(shown)}"
            hint = f"start each row with its first square: {between.format('before')}"
            if on_header:
                hint = "print nothing in front of the header"
        case "blank":
            code, message = "blank-line", f"{plural(count, 'line is', 'lines are')} blank"
            lines = "each header and each row" if rules.header else "each row"
            hint = f"look for an endl or '\\n' too many: {lines} ends with just one"
        case "extra":
            code = "extra-text"
            message = (
                f"{plural(count, 'line has', 'lines have')} text that the handout does not ask for"
            )
            answer = "the board" if rules.just_one else "the boards"
            if rules.header:
                answer = f"the header{'' if rules.just_one else 's'} and {answer}"
            hint = f"print only {answer}: no titles, prompts, totals, dividers or debugging output"
        case "label":
            code = "extra-text"
            message = (
                f"{plural(count, 'row has', 'rows have')} something in front of the first square"
            )
            hint = "print only the squares, without labels or a frame"
        case "joined" if rules.header:
            code = "header-text"
            message = f"{plural(count, 'line break is', 'line breaks are')} missing beside a header"
            hint = (
                "a header has a line to itself: print endl or '\\n' after it, and after every row"
            )
        case "joined":
            code = "board-shape"
            message = f"{plural(count, 'board starts', 'boards start')} mid-line"
            hint = "print endl or '\\n' after every row, the last of each board too"
        case "unended":
            code, message = "final-newline", "the last line does not end with a newline"
            hint = "print endl or '\\n' after every row, the last one too"
    if code == "extra-text" and set(shown.split()) <= {rules.queen, rules.empty}:
        hint = f"these look like spare squares: print just {rules.size} rows of {rules.size}"
    return place.finding(code, message, hint, count)
