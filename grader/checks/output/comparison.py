"""How a case's output is compared with the expected one, and what that can find."""

from __future__ import annotations

from typing import Literal, NamedTuple

Mode = Literal["exact", "trailing-whitespace", "tokens"]

CODES = (
    "output-mismatch",
    "output-missing",
    "extra-text",
    "blank-line",
    "leading-blank",
    "trailing-blank",
    "line-ending",
    "final-newline",
)


class Comparison(NamedTuple):
    mode: Mode
    tolerance: float
