"""Say why a board is no solution, where only one is asked for.

One board shows no pattern, so each hint names the alternatives and a way to tell them apart.
"""

from __future__ import annotations

from grader.api import plural

from ..boards.attacks import is_peaceful, squares
from ..reading.printed import Board

_TRACE = "print the row and column of each queen as it is placed"


def why_not_a_solution(board: Board, size: int) -> str:
    queens = len(squares(board.queens))
    if not board.measures(size):
        return (
            f"check that the board's size is {size} wherever it is used: in the base case, the "
            "search and the loops that print"
        )
    if not queens:
        return (
            f"every square is empty. To see why, {_TRACE}. If the board never fills, look at the "
            "base case and the safety check. If it does, see that success is returned through "
            "every call before a queen is taken off, and that you print the board that was filled"
        )
    if queens == size * size:
        return (
            "every square shows a queen: check the test that chooses the symbol (= in place of "
            "==?), and what an empty square holds"
        )
    if queens > size:
        return (
            f"it shows {queens} queens: see that the board starts empty, that a queen is taken "
            "off again when her square leads nowhere, and that the printing tests the right square"
        )
    if queens < size and is_peaceful(board.queens):
        return (
            f"it shows only {plural(queens, 'queen')}. To see why, {_TRACE} or taken off: either "
            "the search skips a row, ends too soon or gives up, or a queen is not stored or drawn"
        )
    compare = f"{_TRACE}, and compare: that shows whether the search or the drawing went wrong"
    if not all(board.queens) or is_peaceful(board.queens):
        return compare
    return f"try your safety check by hand on the two marked queens. If it refuses them, {compare}"
