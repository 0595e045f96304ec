"""Find the format faults in headers: missing, worded or placed wrongly, or miscounted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from grader.api import Finding, clip, plural

from ..reading.headers import Header, Headers
from ..reading.parser import Reading
from ..reading.pointing import Place, difference, quoted
from ..reading.printed import line_bounds
from ..rules import Rules
from ..solver import solutions

_COUNT = re.compile(r"-?[0-9]{1,18}")
_COUNTING = "keep one counter for the whole search, and add 1 just before each header"
_PASSING = "see that the count is what is printed here, and what is passed along to here"


def header_faults(reading: Reading, headers: Headers, rules: Rules) -> Iterator[Finding]:
    for judge in (_missing, _wording, _numbering) if rules.header else ():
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
    header = quoted(rules.header_line(missing[0] + 1))
    hint = f"print {header} on a line of its own before this board"
    if not rules.just_one:
        hint += ", and count every board in the same way"
    if any(headers.each):
        hint = "other boards have a header: find out how this one comes to be printed without"
    return Place(reading.text, start).finding(
        "header-missing",
        f"{plural(len(missing), 'board has', 'boards have')} no header",
        hint,
        len(missing),
    )


def _wording(reading: Reading, headers: Headers, rules: Rules) -> Finding | None:
    present = [(at, header) for at, header in enumerate(headers.each) if header]
    wrong = [
        (at, header)
        for at, header in present
        if not rules.header_pattern.fullmatch(header.text)
        and header.text not in (rules.header, rules.header + " " + (header.number or ""))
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
    """Check the headers' numbers. A slip is one fault, though every later number is out too."""
    slips: list[tuple[int, Header]] = []
    drift = 0
    previous_end = seen = 0
    for at, header in enumerate(headers.each):
        if header is None or at in reading.excused:
            continue
        seen += 1
        if header.number is None:
            if header.text == rules.header:
                slips.append((at, header))
        elif header.number not in (str(at + 1), str(seen), str(at + 1 + drift)):
            drift = int(header.number) - at - 1 if _COUNT.fullmatch(header.number) else 0
            # A header without a board is extra text, and explains why the count moved on.
            unused = f"{rules.header_line(at + drift)}\n"
            if drift <= 0 or reading.text.find(unused, previous_end, header.start) < 0:
                slips.append((at, header))
        previous_end = header.end
    if not slips:
        return None
    at, header = slips[0]
    shown = header.number
    message, hint = _explain(at, header, len(slips), headers, rules)
    offset = header.text.rfind(shown) if shown else len(header.text)
    place = Place(reading.text, header.start + offset, len(shown or " "), rules.header_line(at + 1))
    return place.finding("header-number", message, hint, len(slips))


def _explain(
    at: int, header: Header, count: int, headers: Headers, rules: Rules
) -> tuple[str, str]:
    """Return the message and hint for `count` wrong numbers, of which `header` has the first."""
    shown, numbers = header.number, [each.number if each else None for each in headers.each]
    if rules.just_one:
        has = "no number" if shown is None else f"{quoted(shown)} where 1 belongs"
        return f"the header has {has}", f"print exactly {quoted(rules.header_line(1))}"
    wanted = f"print a space and the count after {quoted(rules.header)}: {_COUNTING}"
    if shown is None:
        return f"{plural(count, 'header has', 'headers have')} no number", wanted
    number = clip(shown, 20)
    if not shown[-1].isdigit():
        message = f"board {at + 1:,} has {quoted(shown)} where its number belongs"
        as_char = len(set(numbers) - {None}) > 1
        return message, "keep the count in an int and print that, not a char" if as_char else wanted
    if len(numbers) > 2 and set(numbers) == {shown}:
        message = f"all {len(numbers):,} headers have the number {number}"
        return message, _why_constant(header, shown, rules)
    if shown.lstrip("0") == str(at + 1):
        message = f"{plural(count, 'header has', 'headers have')} zeros in front of the number"
        return message, "print the number as it is, without setw or setfill"
    message = f"board {at + 1:,} has the number {number}"
    if count > 1:
        message += f", the first of {count:,} slips in the count"
    elif at == 0:
        message = f"the headers count from {number} instead of from 1"
        if shown == "0":
            return message, "add 1 to the counter before you print it, or start it at 1"
    if len(numbers) != len(solutions(rules.size)):
        return message, "the number of boards is wrong too, and may be the reason: fix that first"
    values = [int(each) for each in numbers if each and _COUNT.fullmatch(each)]
    if len({after - before for before, after in pairwise(values)}) > 1:
        return message, f"{_COUNTING}; {_PASSING}"
    return message, f"start the counter at 0; {_COUNTING}"


def _why_constant(header: Header, shown: str, rules: Rules) -> str:
    if shown in ("0", "1") and _COUNT.findall(header.text) == [shown]:
        return (
            "see that the counter gains 1 for each board and keeps it: one that is local, or "
            "passed by value, starts afresh in each call"
        )
    if rules.header_pattern.fullmatch(header.text):
        return _PASSING
    # A title or a line of labels has numbers too, which were never meant to count.
    first, second = (quoted(rules.header_line(number)) for number in (1, 2))
    return f"no header counts its board: print {first}, {second} and so on"
