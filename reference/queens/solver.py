"""Solve the puzzle for any board size, and find the symmetries of its solutions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

Columns = tuple[int, ...]
"""A solution gives the column of the queen in each row, from the top and counted from 0."""


@cache
def solutions(size: int) -> tuple[Columns, ...]:
    """List every solution, in the order that a top-down, left-to-right search finds them."""
    whole_row = (1 << size) - 1
    found: list[Columns] = []

    def place(above: Columns, down: int, down_left: int, down_right: int) -> None:
        if down == whole_row:
            found.append(above)
        safe = whole_row & ~(down | down_left | down_right)
        while safe:
            square = safe & -safe
            safe ^= square
            place(
                (*above, square.bit_length() - 1),
                down | square,
                (down_left | square) >> 1,
                (down_right | square) << 1,
            )

    place((), 0, 0, 0)
    return tuple(found)


@cache
def solution_set(size: int) -> frozenset[Columns]:
    return frozenset(solutions(size))


def mirrored(board: Columns) -> Columns:
    """Exchange a board's left and right."""
    return tuple(len(board) - 1 - column for column in board)


def transposed(board: Columns) -> Columns:
    """Exchange a board's rows and columns. Each column must hold one queen."""
    return tuple(sorted(range(len(board)), key=board.__getitem__))


def images(board: Columns) -> Iterator[Columns]:
    """Yield the eight rotations and reflections of a solution, some of which may be equal."""
    for turned in (board, transposed(board)):
        for flipped in (turned, turned[::-1]):
            yield flipped
            yield mirrored(flipped)


def symmetry_class(board: Columns) -> Columns:
    """Return the first of a solution's images, which stands for them all."""
    return min(images(board))


@cache
def symmetry_classes(size: int) -> tuple[Columns, ...]:
    """List one solution for each set that rotation and reflection turn into one another."""
    return tuple(board for board in solutions(size) if board == symmetry_class(board))
