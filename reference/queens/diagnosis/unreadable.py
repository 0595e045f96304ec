"""Say why no boards can be read from an output, or not all of them."""

from __future__ import annotations

import re

from ..reading.parser import Reading
from ..reading.pointing import quoted
from ..rules import Rules

_GIVING_UP = re.compile(r"\bno (valid )?solution|\bnot (be )?(exist|found|solve)", re.IGNORECASE)


def why_unreadable(reading: Reading, rules: Rules) -> str:
    lines = [line.strip() for line in reading.text.split("\n") if line.strip()]
    size, symbols = rules.size, {rules.queen, rules.empty}
    if not lines:
        return (
            "either the search never fills the board, or a full board is not printed to cout. "
            "To see which, print the row at the start of each call, and each square that is "
            "accepted"
        )
    if rules.just_one and _GIVING_UP.search(lines[-1]):
        return (
            "the program seems to report that it found no solution. Print the row at the start of "
            "each call: if the board fills, see that success is returned through every call; if "
            "not, look at the base case, the safety check and how a queen is taken off"
        )
    others = [line.split() for line in lines if not rules.header_pattern.fullmatch(line)]
    row = quoted(rules.row_line(0))
    if not others:
        return f"there are headers but no squares: check the loops that print rows such as {row}"
    if 2 * sum(len(cells) == size and set(cells) <= symbols for cells in others) > len(others):
        return (
            "the rows have the right form, but their queens make no solution: print the row and "
            "column of each queen as it is placed, and compare them with the drawing"
        )
    which = "one solution" if rules.just_one else "each solution"
    header = f"a header such as {quoted(rules.header_line(1))} and then " if rules.header else ""
    return f"print {which} as {header}{size} rows such as {row}"
