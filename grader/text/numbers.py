"""Write exact points as people and other programs read them."""

from __future__ import annotations

import json
from fractions import Fraction


def points(value: Fraction | int) -> str:
    """Round down to two decimals, so that a fault never rounds to full marks."""
    rounded = 100 * value.numerator // value.denominator
    whole, hundredths = divmod(abs(rounded), 100)
    return f"{'-' if rounded < 0 else ''}{whole}.{hundredths:02}".rstrip("0").rstrip(".")


def number(value: Fraction | None) -> float | None:
    """Round points down to two decimals for JSON, and make them whole where they can be."""
    return None if value is None else json.loads(points(value))


def signed_points(value: Fraction | int) -> str:
    return f"{'+' if value >= 0 else ''}{points(value)}"
