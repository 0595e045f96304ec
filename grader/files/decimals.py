"""Read numbers as a spreadsheet spells them, with a decimal point or a decimal comma."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

# Three digits after the only mark could be decimals or thousands.
_TWO_READINGS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_NUMBER = re.compile(
    r"(?P<whole>[-+]?(?:\d{1,15}|[1-9]\d{0,2}(?P<group>[.,])\d{3}(?:(?P=group)\d{3}){0,3})?)"
    r"(?:(?!(?P=group))(?P<mark>[.,])(?P<decimals>\d{1,30}))?"
    r"(?P<exponent>[eE][-+]?\d\d?)?"
)


def _bare(text: str) -> str:
    return re.sub(r"[\s'’%]", "", unicodedata.normalize("NFKC", text))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark of the first cell that settles the matter, if any does."""
    for text in map(_bare, cells):
        found = _NUMBER.fullmatch(text)
        if found and found["mark"] and not _TWO_READINGS.fullmatch(text):
            return found["mark"]
    return None


def number(text: str, mark: str | None) -> Fraction | None:
    """Parse a number. Return None for other text, and for one like 1,000 if `mark` is unknown."""
    text = _bare(text)
    if doubt := _TWO_READINGS.fullmatch(text):
        if mark is None:
            return None
        return Fraction(text.replace(doubt[1], "." if doubt[1] == mark else ""))
    found = _NUMBER.fullmatch(text)
    if not found or not (found["decimals"] or found["whole"].strip("+-")):
        return None
    whole = re.sub("[.,]", "", found["whole"])
    return Fraction(f"{whole}.{found['decimals'] or 0}{found['exponent'] or ''}")
