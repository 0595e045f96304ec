"""Find what the attacks that a search let through have in common."""

from __future__ import annotations

from collections.abc import Sequence, Set
from itertools import combinations, pairwise

from ..boards.attacks import Attack, attacks
from ..reading.printed import Board
from .order import Search

_PATTERN = 4
"""Fewer boards than this can share a flaw by chance."""
_ENOUGH = 500

_LINES = {
    ("row",): "queens share rows but never a diagonal",
    ("column",): "queens share columns but never a diagonal",
    ("up-left",): "every attack is along a diagonal that runs up and to the left (\\)",
    ("up-right",): "every attack is along a diagonal that runs up and to the right (/)",
    ("up-left", "up-right"): "queens share diagonals of both kinds, but never a row or column",
}


def missed_attacks(boards: Sequence[Board], search: Search, cut_off: bool) -> str | None:
    if not all(map(all, search.boards)):
        return None
    invalid = [board.queens for board in boards if not board.solution]
    sample = invalid[:: len(invalid) // _ENOUGH + 1]
    missed = {attack for queens in sample for attack in attacks(queens)}
    seen = _LINES.get(tuple(sorted({attack.line for attack in missed})))
    if len(invalid) < _PATTERN:
        # Queens that keep some of the rules were searched for, unless they are in a straight line.
        steps = {b[0] - a[0] for lines in search.boards for a, b in pairwise(lines)}
        if cut_off or len(invalid) < len(boards) or len(steps) == 1 or not seen:
            return None
    elif reach := _reach(missed, len(invalid[0]), search.unit):
        return reach
    if seen:
        return f"{seen}: see how your safety check tests for that, and how any flags for it are set"
    return (
        "the search accepts squares that are attacked: try your safety check by hand on the two "
        "marked queens, see that its answer is used, and that the queens or flags that it reads "
        "are stored correctly"
    )


def _reach(missed: Set[Attack], size: int, unit: str) -> str | None:
    """Describe attacks that depend on where the queens stand, whichever line joins them."""
    distances = {max(abs(a - b) for a, b in zip(*attack[:2], strict=True)) for attack in missed}
    if edges := _edges(missed, size):
        return f"every attack involves a queen in {edges}: see that your safety check looks there"
    if distances == {1}:
        return (
            f"every attack is between neighbouring {unit}s: see that your safety check includes "
            f"the {unit} that was filled last"
        )
    if 1 not in distances:
        return (
            f"queens in neighbouring {unit}s never attack, but ones further apart do: see that "
            f"your safety check follows each line through every filled {unit} before it answers"
        )
    return None


def _edges(missed: Set[Attack], size: int) -> str | None:
    edges = {
        "the top row": (0, 0),
        "the first column": (1, 0),
        "the last column": (1, size - 1),
        "the bottom row": (0, size - 1),
    }
    touching = {
        name: {attack for attack in missed if at in (attack.upper[axis], attack.lower[axis])}
        for name, (axis, at) in edges.items()
    }
    # On a small board nearly every square is on some edge, so several edges prove nothing.
    for count in (1, 2, 3) if size > 5 else (1,):
        for names in combinations(edges, count):
            if missed == set().union(*(touching[name] for name in names)):
                return " or ".join(names)
    return None
