"""Name the characters of two texts that differ although they look the same."""

from __future__ import annotations

import unicodedata
from itertools import product

_LONGEST = 4
"""One letter with its accents has at most this many code points."""

_TWINS = str.maketrans(
    "АВЕКМНОРСТУХІЈЅаеорсухіјѕ" "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧον" "‘’‚ʼ′“”„−⁄×∗º",
    "ABEKMHOPCTYXIJSaeopcyxijs" "ABEZHIKMNOPTYXov" "'''''\"\"\"-/x*°",
)  # fmt: skip


def look_alikes(got: str, want: str) -> tuple[str, ...]:
    """Name the code points that two texts start with, if a reader could not tell them apart."""
    if got.isascii() and want.isascii():
        return ()
    lengths = product(range(min(len(got), _LONGEST) + 1), range(min(len(want), _LONGEST) + 1))
    for mine, theirs in sorted(lengths, key=sum):
        printed, expected = got[:mine], want[:theirs]
        one, other = _appearance(printed), _appearance(expected)
        if not (got and want):  # a blank cannot be seen at the end of a line
            one, other = one.strip(" "), other.strip(" ")
        if one == other and printed != expected and not (printed + expected).isascii():
            return f"printed: {_named(printed)}", f"expected: {_named(expected)}"
    return ()


def _appearance(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.translate(_TWINS)).translate(_TWINS)
    return "".join(
        "-" if unicodedata.category(char) == "Pd" else char
        for char in plain
        if unicodedata.category(char) != "Cf" and not "\ufe00" <= char <= "\ufe0f"
    )


def _named(text: str) -> str:
    names = (f"U+{ord(char):04X} {unicodedata.name(char, '')}".rstrip() for char in text)
    return ", ".join(names) or "nothing here"
