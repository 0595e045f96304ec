"""Tell a text that has the right values in another layout from one that has wrong values."""

from __future__ import annotations

import re
from decimal import Decimal
from itertools import accumulate, pairwise

_NUMBER = r"(?<![\w.)\]])-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?![0-9])"
_ITEM = re.compile(rf"""(?P<number>{_NUMBER})|(?P<word>[^\W\d_]+)|[0-9]+|[!.][=.]+|[^\s.,:;!?'"]""")
"""Punctuation is no item, but a bracket, a row of dots or `<` may well be the answer."""
_LONGEST = 2_000
_LETTER = re.compile(r"[^\W\d_]")


def layout_cause(got: str, want: str) -> str | None:
    """Name the way in which two different texts are laid out apart, or None if values differ."""
    if got.lower() == want.lower():
        return "case"
    packed, expected = "".join(got.split()), "".join(want.split())
    if packed == expected:
        cuts, expected_cuts = _cuts(got), _cuts(want)
        return "spacing" if cuts <= expected_cuts or cuts >= expected_cuts else None
    if "".join(filter(str.isprintable, packed)) == expected:
        return "stray"
    if max(len(got), len(want)) > _LONGEST:
        return None
    mine, theirs = list(_ITEM.finditer(got.lower())), list(_ITEM.finditer(want.lower()))
    # Beside an answer in words, one more word can reverse it.
    has_label = has_letters(got) and not has_letters(want)
    if has_label:
        mine = [item for item in mine if not (item["word"] or item[0] == "=")]
    if not theirs or len(mine) != len(theirs) or not all(map(_is_same, mine, theirs)):
        return None
    if has_label:
        return "label"
    if _ITEM.sub("", packed) != _ITEM.sub("", expected):
        return "punctuation"
    unlike = [(a[0], b[0]) for a, b in zip(mine, theirs, strict=True) if a[0] != b[0]]
    if not unlike:
        return "case" if packed.lower() == expected.lower() else None
    return "decimals" if _decimals(unlike[0][0]) != _decimals(unlike[0][1]) else "padding"


def has_letters(text: str) -> bool:
    return bool(_LETTER.search(text))


def _cuts(text: str) -> set[int]:
    """Locate the blanks that part two digits. Where one has moved, the numbers are others."""
    words = text.split()
    pairs = zip(accumulate(map(len, words)), pairwise(words), strict=False)
    return {at for at, (left, right) in pairs if left[-1].isdigit() and right[0].isdigit()}


def _is_same(mine: re.Match[str], theirs: re.Match[str]) -> bool:
    """Compare two items, and numbers with decimals only as far as both go.

    A zero too many in front of a number may be a value of its own, so only a lack of all of them is
    layout.
    """
    if not (mine["number"] and theirs["number"]) or mine[0] == theirs[0]:
        return mine[0] == theirs[0]
    fewer, more = sorted((_decimals(mine[0]), _decimals(theirs[0])))
    if fewer == more:
        return mine[0] == str(Decimal(mine[0])) and mine[0].zfill(len(theirs[0])) == theirs[0]
    rounding = Decimal("0.5").scaleb(-fewer) if fewer else 0
    return abs(Decimal(mine[0]) - Decimal(theirs[0])) <= rounding


def _decimals(number: str) -> int:
    return len(number.partition(".")[2])
