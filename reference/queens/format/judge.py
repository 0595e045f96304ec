"""Mark `format`, reporting once each way in which the output departs from the handout's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from grader.api import Finding, Mark, plural

from ..diagnosis.unreadable import why_unreadable
from ..reading.headers import Headers, find_headers
from ..reading.parser import CARRIAGE_RETURN, TERMINAL_CODE, Reading
from ..reading.pointing import Place, quoted
from ..reading.printed import drawn_spans, line_bounds
from ..rules import Rules
from .header_faults import header_faults
from .line_faults import line_faults
from .row_faults import row_faults

_DRAWING = ("cell-symbol", "cell-separator", "board-shape", "extra-text", "no-boards")


def judge_format(reading: Reading, rules: Rules, unread: int | None) -> Mark:
    if not reading.boards:
        return Mark((_with_cause(_no_boards(reading, rules, unread), reading, rules),), Fraction(0))
    surplus = list(_sketches(reading, rules))
    if rules.just_one:
        surplus = sorted([*surplus, *_further_solutions(reading)], key=lambda each: each.line or 0)
        reading = _up_to_first_board(reading)
    headers = find_headers(reading.text, reading.boards, rules)
    by_code: dict[str, Finding] = {}
    in_text = (
        *surplus,
        *header_faults(reading, headers, rules),
        *row_faults(reading, rules),
        *line_faults(reading, headers, rules),
    )
    for finding in (
        *_unseen_characters(reading, headers),
        *(() if rules.just_one else _side_by_side(reading, rules)),
        *(_where_printed(finding, reading) for finding in in_text),
    ):
        by_code.setdefault(finding.code, _with_cause(finding, reading, rules))
    return Mark(tuple(sorted(by_code.values(), key=lambda each: (each.line, each.column))))


def _with_cause(finding: Finding, reading: Reading, rules: Rules) -> Finding:
    """Blame zero bytes if there are any, as they spoil a drawing however well it is printed."""
    if finding.code not in _DRAWING or "\0" not in reading.text:
        return finding
    hint = (
        "the output has characters with the code 0, which a terminal hides: see that every "
        f"empty square is set to {quoted(rules.empty)}, and that nothing past a row is printed"
    )
    return replace(finding, hint=hint)


def _where_printed(finding: Finding, reading: Reading) -> Finding:
    if not (reading.unfolded and finding.line and finding.column):
        return finding
    piece = reading.unfolded.pieces[finding.line - 1]
    return replace(finding, line=piece.line + 1, column=piece.column + finding.column)


def _side_by_side(reading: Reading, rules: Rules) -> Iterator[Finding]:
    if unfolded := reading.unfolded:
        row, printed = unfolded.second, unfolded.printed
        start = sum(len(line) + 1 for line in printed.split("\n")[: row.line])
        yield Place(printed, start + row.column).finding(
            "board-shape",
            f"{unfolded.count:,} boards are printed side by side",
            "print one board below another"
            + (", each under its own header" if rules.header else ""),
            unfolded.count,
        )


def _further_solutions(reading: Reading) -> Iterator[Finding]:
    """Report further solutions where one is asked for. Other boards are paid for as invalid."""
    solved = [
        board
        for at, board in enumerate(reading.boards)
        if board.solution and at not in reading.excused
    ]
    if len(solved) < 2:
        return
    message = f"{len(solved):,} solutions are printed, but the handout asks for just one"
    hint = (
        "stop at the first: let the search return true once the board is full, and let each "
        "call return at once when its recursive call does"
    )
    if len({board.solution for board in solved}) == 1:
        times = "twice" if len(solved) == 2 else f"{len(solved):,} times"
        message = f"the solution is printed {times}"
        hint = "print it once: look for a second print, or one that runs in a loop or in each call"
    yield Place(reading.text, solved[1].start).finding("extra-text", message, hint, len(solved) - 1)


def _up_to_first_board(reading: Reading) -> Reading:
    """Cut a reading after its first board, as surplus boards' layout is no further fault."""
    first, *others = *reading.boards, *reading.sketches
    if not others:
        return reading
    _, end = line_bounds(reading.text, first.end)
    if any(first.end <= board.start < end for board in others):
        end = first.end
    return replace(reading, text=reading.text[:end] + "\n", boards=[first])


def _sketches(reading: Reading, rules: Rules) -> Iterator[Finding]:
    if count := len(reading.sketches):
        answer = "the numbered solutions" if rules.header else "the solutions"
        answer = "the solution" if rules.just_one else answer
        yield Place(reading.text, reading.sketches[0].start).finding(
            "extra-text",
            f"{plural(count, 'board is', 'boards are')} drawn besides {answer}",
            "these look like debugging output and are not counted as answers: draw the board "
            "only when it is full" + (", under its header" if rules.header else ""),
            count,
        )


def _unseen_characters(reading: Reading, headers: Headers) -> Iterator[Finding]:
    """Report the faults in what the parser set aside before it looked for boards."""
    raw = reading.raw
    if typo := reading.mistyped_newline:
        count = raw.count(typo)
        yield Place(raw, raw.index(typo), len(typo)).finding(
            "line-ending",
            f"{plural(count, 'line ends', 'lines end')} with the characters {typo}, not a newline",
            "a newline is written '\\n', with one backslash; endl works too",
            count,
        )
    plain = TERMINAL_CODE.sub("", raw)
    if "\r" in plain and (returns := _carriage_returns(plain, reading, headers)):
        count = len(returns)
        yield Place(plain, returns[0]).finding(
            "line-ending",
            f"{plural(count, 'line ends', 'lines end')} with a carriage return (\\r)",
            "end each line with endl or '\\n' alone, without '\\r'",
            count,
        )
    if code := TERMINAL_CODE.search(raw):
        count = raw.count("\x1b[")
        yield Place(raw, code.start(), len(code[0])).finding(
            "extra-text",
            f"the output has {plural(count, 'terminal code')}, for colours or the like",
            "a terminal hides these, but they are part of the output: print plain text",
            count,
        )


def _carriage_returns(plain: str, reading: Reading, headers: Headers) -> list[int]:
    """Locate the returns that end a header or a row. Any other is in an extra line."""
    wanted = _answer_lines(reading, headers)
    typo = [re.escape(reading.mistyped_newline)] if reading.mistyped_newline else []
    endings = re.finditer("|".join([CARRIAGE_RETURN.pattern, "\n", *typo]), plain)
    return [
        plain.index("\r", ending.start())
        for line, ending in enumerate(endings, 1)
        if "\r" in ending[0]
        and line in wanted
        # After a newline it may as well be the start of the next line.
        and (ending[0] != "\n\r" or line + 1 in wanted or ending.end() == len(plain))
    ]


def _answer_lines(reading: Reading, headers: Headers) -> set[int]:
    spans = drawn_spans(reading.boards)
    spans += [(header.start, header.end) for header in headers.each if header]
    lines: set[int] = set()
    line, reached = 1, 0
    for start, end in sorted(spans):
        first = line + reading.text.count("\n", reached, start)
        line, reached = first + reading.text.count("\n", start, end), end
        lines.update(map(reading.printed_line, range(first, line + 1)))
    return lines


def _no_boards(reading: Reading, rules: Rules, unread: int | None) -> Finding:
    text, hint = reading.text, why_unreadable(reading, rules)
    if unread:
        return Finding("no-boards", "no board could be read", hint, unread, review=True)
    message = "the output has no board in it" if text else "the program printed nothing"
    if reading.cut_off:
        hint = "the program did not get as far as printing a whole board, so fix that first"
    if not text.strip():
        return Finding("no-boards", message, hint)
    return Place(text, len(text) - len(text.lstrip())).finding("no-boards", message, hint)
