"""Say why solutions are missing. The output seldom shows whether they were never found."""

from __future__ import annotations

from collections.abc import Sequence, Set
from itertools import pairwise

from ..reading.printed import Board
from ..solver import Columns, images, solutions, symmetry_class, symmetry_classes, transposed


def why_missing(boards: Sequence[Board], size: int, cut_off: bool) -> str:
    if cut_off:
        return "the program did not run to its end, so fix that first"
    printed = tuple(board.solution for board in boards if board.solution)
    if len(boards) > len(set(printed)):
        return "fix the wrong or repeated boards first: these may be missing for the same reason"
    everything, found = solutions(size), set(printed)
    classes = len(symmetry_classes(size))
    if 1 < len(found) == classes == len({symmetry_class(board) for board in found}):
        return (
            f"you print only the {classes:,} that differ by more than rotation or reflection, but "
            "a rotated or mirrored board counts as a solution of its own"
        )
    # A search may start from any corner, and go by rows or by columns.
    orders = set(zip(*map(images, printed), strict=True))
    if everything[:1] in orders:
        return (
            "only one board is printed: either something ends the search there, such as a "
            "success returned all the way to main, or the others are found but not printed. "
            "Count how often the board is full to see which"
        )
    turned = {transposed(board) for board in found}
    for view, unit, across in ((found, "row", "column"), (turned, "column", "row")):
        if cause := _first_queen(view, unit, across, size):
            return cause
    if everything[: len(printed)] in orders:
        return (
            f"these are the first {len(found):,} that the search finds: look for a limit or a "
            "return that ends the search early, or the printing of a stored list"
        )
    if everything[1:] in orders:
        return (
            "only the first solution is left out: check where a stored list is printed from, or "
            "any test of the counter before a board is printed"
        )
    return (
        "follow your search by hand towards this board, and see whether one of its queens is "
        "refused or never tried, or the board is found and not printed"
    )


def _first_queen(found: Set[Columns], unit: str, across: str, size: int) -> str | None:
    starts = sorted({board[0] for board in found})
    possible = {board[0] for board in solutions(size)}
    if len(found) == len(starts) == len(possible) > 2:
        return (
            "you print one solution for each place of the first queen: look for a return, a "
            "break or a flag that passes over the others once one is found"
        )
    unbroken = all(after == before + 1 for before, after in pairwise(starts))
    if unbroken and found == {board for board in solutions(size) if board[0] in starts}:
        tried = f"{across} {starts[0]}"
        if len(starts) > 1:
            tried = f"{across}s {starts[0]} to {starts[-1]}"
        return (
            f"the queen in the first {unit} only ever stands in {tried} (counting from 0). Print "
            "each square that is tried for it: that shows whether the others are never tried, "
            "are refused, or lead nowhere"
        )
    return None
