"""Find which queens on a board attack one another, and along what."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Literal, NamedTuple

from ..reading.printed import Queens
from ..rules import Square

Line = Literal["row", "column", "up-left", "up-right"]
"""A line is the direction in which the lower queen sees the upper one."""


class Attack(NamedTuple):
    upper: Square
    lower: Square
    line: Line


def squares(queens: Queens) -> list[Square]:
    return [(row, column) for row, columns in enumerate(queens) for column in columns]


def attacks(queens: Queens) -> Iterator[Attack]:
    for upper, lower in combinations(squares(queens), 2):
        down, right = lower[0] - upper[0], lower[1] - upper[1]
        if down == 0:
            yield Attack(upper, lower, "row")
        elif right == 0:
            yield Attack(upper, lower, "column")
        elif down == abs(right):
            yield Attack(upper, lower, "up-left" if right > 0 else "up-right")


def is_peaceful(queens: Queens) -> bool:
    return next(attacks(queens), None) is None
