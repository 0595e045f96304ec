"""Recognise searches that leave out some rows or columns.

Such a line is drawn empty from a grid, but from an array of positions it shows whatever the
array held. So the evidence is that the other lines alone tell the boards apart.
"""

from __future__ import annotations

from collections.abc import Sequence

from grader.api import plural

from ..boards.attacks import is_peaceful
from ..reading.printed import Queens
from ..solver import solutions
from .order import Search


def unfilled_lines(search: Search, size: int, cut_off: bool) -> str | None:
    boards, unit = search.boards, search.unit
    unchanging = [at for at in range(size) if len({lines[at] for lines in boards}) == 1]
    if len(boards) > size and unchanging == list(range(1, size, 2)):
        return (
            f"every second {unit} is the same on all boards, so the search skips it: the "
            f"recursive call should move on by one {unit}"
        )
    # Fewer queens fit in more ways.
    if len(boards) <= len(solutions(size)):
        return None
    for short in range(1, size // 2):
        if are_placements([lines[:-short] for lines in boards]):
            return (
                f"each board is printed before {search.last} is searched, so the base case comes "
                f"{plural(short, unit)} too soon: it should hold only when all {size} queens are "
                "placed"
            )
    if unchanging == [0] and not cut_off and are_placements([lines[1:] for lines in boards]):
        return (
            f"{search.first} is the same on all boards, so it is never searched: the first call "
            f"starts one {unit} too far on"
        )
    return _varying_gaps(search, size)


def are_placements(boards: Sequence[Queens]) -> bool:
    """Tell whether each board is different, full and free of attacks."""
    return len(set(boards)) == len(boards) and all(all(b) and is_peaceful(b) for b in boards)


def _varying_gaps(search: Search, size: int) -> str | None:
    gaps = {tuple(at for at, line in enumerate(lines) if not line) for lines in search.boards}
    gaps.discard(())
    if len(gaps) < 2 or not all(map(is_peaceful, search.boards)):
        return None
    if all(gap == tuple(range(gap[0], size)) for gap in gaps):
        return (
            "boards are printed before they are full: print only in the base case, which should "
            f"hold only when all {size} queens are placed"
        )
    for outside in (size, -1):
        if all(is_peaceful(tuple(line or (outside,) for line in b)) for b in search.boards):
            return off_the_board(size)
    return None


def off_the_board(size: int) -> str:
    return (
        "one queen seems to stand just off the board: the loop that tries each square should "
        f"run {size} times, not {size + 1}"
    )
