"""The `format` mark: every way in which the output departs from the handout's, each once."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from grader.api import Finding, Mark, plural

from .header_faults import header_faults
from .headers import find_headers
from .line_faults import line_faults
from .parser import TERMINAL_CODE, Reading
from .pointing import Place, quoted
from .row_faults import row_faults
from .rules import Rules


def judge_format(reading: Reading, rules: Rules) -> Mark:
    if not reading.boards:
        return Mark((_no_boards(reading, rules),), Fraction(0))
    headers = find_headers(reading.text, reading.boards, rules)
    by_code: dict[str, Finding] = {}
    for finding in (
        *_unseen_characters(reading),
        *header_faults(reading, headers, rules),
        *row_faults(reading, rules),
        *line_faults(reading, headers, rules),
    ):
        by_code.setdefault(finding.code, finding)
    return Mark(tuple(sorted(by_code.values(), key=lambda each: (each.line, each.column))))


def _unseen_characters(reading: Reading) -> Iterator[Finding]:
    """Faults in what the parser set aside before it looked for boards."""
    raw = reading.raw
    if typo := reading.mistyped_newline:
        count = raw.count(typo)
        yield Place(raw, raw.index(typo), len(typo)).finding(
            "line-ending",
            f"{plural(count, 'line ends', 'lines end')} with the characters {typo}, not a newline",
            "a newline is written '\\n', with one backslash; endl works too",
            count,
        )
    if count := raw.count("\r") - raw.count("\r\r"):
        yield Place(raw, raw.index("\r")).finding(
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


def _no_boards(reading: Reading, rules: Rules) -> Finding:
    size, text = rules.size, reading.text
    start = len(text) - len(text.lstrip())
    message = "the program printed nothing" if not text else "the output has no board in it"
    if reading.cut_off:
        hint = "the program did not get as far as printing a whole board, so mend that first"
    elif start == len(text):
        hint = (
            f"check that the search prints to cout on reaching row {size}, that it tries every "
            f"column from 0 to {size - 1}, and that it takes each queen off again after trying it"
        )
    else:
        hint = (
            f"print each solution as a header such as {quoted(rules.header_line(1))} and then "
            f"{size} rows such as {quoted(rules.row_line(0))}"
        )
    if start == len(text):
        return Finding("no-boards", message, hint)
    return Place(text, start).finding("no-boards", message, hint)
