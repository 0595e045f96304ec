"""Format faults in the headers: missing, worded or placed wrongly, or miscounted."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grader.api import Finding, clip, plural

from ..reading.headers import Header, Headers, exact_header
from ..reading.parser import Reading
from ..reading.pointing import Place, difference, quoted
from ..reading.printed import line_bounds
from ..rules import Rules

_COUNT = re.compile(r"-?[0-9]{1,18}")


def header_faults(reading: Reading, headers: Headers, rules: Rules) -> Iterator[Finding]:
    for judge in (_missing, _wording, _numbering):
        if finding := judge(reading, headers, rules):
            yield finding


def _missing(reading: Reading, headers: Headers, rules: Rules) -> Finding | None:
    missing = [at for at, header in enumerate(headers.each) if header is None]
    if any(headers.each):
        # A stray drawing among the solutions is paid for as an invalid board.
        missing = [at for at in missing if reading.boards[at].solution]
    if headers.below and missing[-1:] == [len(headers.each) - 1]:
        missing.pop()
    if not missing:
        return None
    start, _ = line_bounds(reading.text, reading.boards[missing[0]].start)
    return Place(reading.text, start).finding(
        "header-missing",
        f"{plural(len(missing), 'board has', 'boards have')} no header",
        f"print {quoted(rules.header_line(missing[0] + 1))} on a line of its own before this "
        "board, and count every board in the same way",
        len(missing),
    )


def _wording(reading: Reading, headers: Headers, rules: Rules) -> Finding | None:
    exact = exact_header(rules)
    present = [(at, header) for at, header in enumerate(headers.each) if header]
    wrong = [
        (at, header)
        for at, header in present
        if not exact.fullmatch(header.text)
        and header.text not in (rules.header, rules.header + " " + (headers.numbers[at] or ""))
    ]
    if wrong:
        at, header = wrong[0]
        expected = rules.header_line(at + 1)
        hint = f"print exactly {quoted(rules.header)}, one space and the number, and nothing else"
        if header.text.casefold() == expected.casefold():
            hint = f"capital letters matter: print {quoted(rules.header)}"
        return difference(reading.text, header.start, header.text, expected).finding(
            "header-text",
            f"{plural(len(wrong), 'header is', 'headers are')} worded differently from the handout",
            hint + (", before the board rather than after it" if headers.below else ""),
            len(wrong),
        )
    if headers.below and present:
        header = present[0][1]
        return Place(reading.text, header.start, len(header.text)).finding(
            "header-text",
            plural(len(present), "header comes after its board", "headers come after their boards"),
            "print the header first, then the rows",
            len(present),
        )
    return None


def _numbering(reading: Reading, headers: Headers, rules: Rules) -> Finding | None:
    """A slip is one fault, although every later number is out by the same amount."""
    slips: list[tuple[int, Header, str | None]] = []
    drift = 0
    previous_end = seen = 0
    for at, (header, shown) in enumerate(zip(headers.each, headers.numbers, strict=True)):
        if header is None or at in reading.excused:
            continue
        seen += 1
        if shown is None:
            if header.text == rules.header:
                slips.append((at, header, None))
        elif shown not in (str(at + 1), str(seen), str(at + 1 + drift)):
            drift = int(shown) - at - 1 if _COUNT.fullmatch(shown) else 0
            # A header without a board is extra text, and explains why the count moved on.
            unused = f"{rules.header_line(at + drift)}\n"
            if drift <= 0 or reading.text.find(unused, previous_end, header.start) < 0:
                slips.append((at, header, shown))
        previous_end = header.end
    if not slips:
        return None
    at, header, shown = slips[0]
    message, hint = _explain(at, shown, len(slips), headers, rules)
    offset = header.text.rfind(shown) if shown else len(header.text)
    place = Place(reading.text, header.start + offset, len(shown or " "), rules.header_line(at + 1))
    return place.finding("header-number", message, hint, len(slips))


def _explain(
    at: int, shown: str | None, count: int, headers: Headers, rules: Rules
) -> tuple[str, str]:
    counting = "keep one counter for the whole search, and add 1 just before each header"
    if shown is None:
        message = f"{plural(count, 'header has', 'headers have')} no number"
        return message, f"print a space and the count after {quoted(rules.header)}: {counting}"
    number = clip(shown, 20)
    if not shown[-1].isdigit():
        message = f"board {at + 1:,} has {quoted(shown)} where its number belongs"
        return message, "keep the count in an int and print that, not a char"
    if len(headers.numbers) > 2 and set(headers.numbers) == {shown}:
        return (
            f"all {len(headers.numbers):,} headers have the number {number}",
            "the counter never changes. One that is local, or passed by value, starts afresh in "
            "each call: pass it by reference, or make it static or a data member",
        )
    if shown.lstrip("0") == str(at + 1):
        message = f"{plural(count, 'header has', 'headers have')} zeros in front of the number"
        return message, "print the number as it is, without setw or setfill"
    if at == 0 and count == 1:
        hint = "add 1 to the counter before you print it, not after"
        message = f"the headers count from {number} instead of from 1"
        return message, hint if shown == "0" else f"start the counter at 0; {counting}"
    message = f"board {at + 1:,} has the number {number}"
    if count > 1:
        message += f", the first of {count:,} slips in the count"
    return message, counting
