"""Say why boards are not solutions: a fault in the search, or in showing what it found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ..boards.attacks import is_peaceful, squares
from ..reading.printed import Board, Queens
from ..solver import solutions
from .order import Search, search_order, turned
from .safety import missed_attacks
from .unfilled import are_placements, off_the_board, unfilled_lines

_NO_COINCIDENCE = 10
"""With so few solutions, a faulty search may well find the right number of boards by chance."""


def why_invalid(boards: Sequence[Board], size: int, cut_off: bool) -> str:
    return _cause(boards, size, cut_off) or (
        "print the row and column of each queen as it is placed, and compare them with this "
        "board: that shows whether the search went wrong or only the drawing"
    )


def _cause(boards: Sequence[Board], size: int, cut_off: bool) -> str | None:
    total = len(solutions(size))
    right_count = len(boards) == total and not cut_off
    if not all(board.solution or board.measures(size) for board in boards):
        return None if cut_off else _wrong_dimensions(boards, size)
    drawn = [board.queens for board in boards if board.measures(size)]
    if not any(map(any, drawn)):
        return _all_empty(len(drawn), total, cut_off)
    mostly_wrong = 2 * sum(not board.solution for board in boards) >= len(boards) > 1
    if mostly_wrong and (cause := _left_behind(drawn, size)):
        return cause
    if any(column >= size for queens in drawn for row in queens for column in row):
        return off_the_board(size) if len(drawn) > total and all(map(is_peaceful, drawn)) else None
    search = search_order(drawn)
    if right_count and total > _NO_COINCIDENCE and not (search and _opens_wrongly(search, size)):
        return _shown_wrongly(drawn, search, size) if mostly_wrong else None
    if not search:
        return None
    return unfilled_lines(search, size, cut_off) or missed_attacks(boards, search, cut_off)


def _wrong_dimensions(boards: Sequence[Board], size: int) -> str | None:
    (height, width), *others = {(len(board.queens), board.width) for board in boards}
    if others:
        return None
    if height == width and all(all(board.queens) for board in boards):
        return f"the program solves the puzzle for {height} queens: set the board's size to {size}"
    seen = f"every board has {height} rows of {width} squares"
    if len(boards) != len(solutions(size)):
        return (
            f"{seen}, and their number is wrong too: check the size of the board wherever it is "
            "used, in the base case, the search and the printing"
        )
    return f"{seen}: check the bounds of the loops that print it, which should run {size} times"


def _all_empty(count: int, total: int, cut_off: bool) -> str | None:
    if count > total:
        return (
            "every board is empty and there are too many, so the search does not see its queens "
            "either: before the recursive call, put each on the board as the value that "
            "you test for, and take it off only afterwards"
        )
    if count == total:
        return (
            "every board is empty: print while the queens are still in place, from the same "
            "array that the search puts them in, and test for the value that it puts there"
        )
    if count == 1 and not cut_off:
        return (
            "the only board is empty, as it is before the search and after it: see that the "
            "board is printed in the base case, and that this is not true at the first call"
        )
    return None


def _left_behind(boards: Sequence[Queens], size: int) -> str | None:
    def holds_solution(queens: Queens) -> bool:
        return any(
            all(column in row for row, column in zip(queens, solution, strict=True))
            for solution in solutions(size)
        )

    early = boards[:20]
    # A wrong test for the symbol, such as <= for ==, has only one way to draw each position.
    varied = all(len(set().union(*view)) > size for view in (early, map(turned, early)))
    if not (varied and all(map(holds_solution, early))):
        return None
    piling_up = all(set(squares(one)) <= set(squares(after)) for one, after in pairwise(early))
    if piling_up and is_peaceful(early[0]):
        return (
            "the first board is right, and each later one keeps the queens of the one before: "
            "clear the grid that you print before you mark the next solution on it"
        )
    return (
        "queens from earlier tries are still on the board: when the recursive call returns, "
        "take the queen off again before you try the next square"
    )


def _opens_wrongly(search: Search, size: int) -> bool:
    """Tell whether the boards are shared out wrongly among the places of the first queen.

    A faulty search has the right number of boards too, if the program stops it there. A sound one
    shares them out as the solutions are, even if they are drawn a line too low.
    """
    shares = sorted(Counter(solution[0] for solution in solutions(size)).values())
    return all(
        sorted(Counter(lines[at] for lines in search.boards).values()) != shares for at in (0, 1)
    )


def _shown_wrongly(boards: Sequence[Queens], search: Search | None, size: int) -> str:
    counted = f"{len(boards):,} boards is the right number, so the search seems sound"
    if search and are_placements([lines[:-1] for lines in search.boards]):
        return (
            f"{counted}, but the queen in {search.last} is missing or misplaced: see that it is "
            "placed before the board is printed, is drawn with the others, and is taken off after"
        )
    if all(len(squares(queens)) == size * size for queens in boards):
        return (
            f"{counted}, but every square shows a queen: check the test that chooses the symbol "
            "(= in place of ==?), and what an empty square holds"
        )
    return (
        f"{counted}: check the indexes and the test where a square is printed, and where a "
        "queen is stored"
    )
