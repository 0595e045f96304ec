"""Say why solutions are printed again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ..reading.printed import Board


def why_repeated(boards: Sequence[Board], cut_off: bool) -> str:
    printed = [board.queens for board in boards]
    distinct = list(dict.fromkeys(printed))
    if len(distinct) == 1:
        return (
            "every board is the same one: see whether the search finds it again and again, or "
            "finds others while this one is printed"
        )
    runs = [len(list(run)) for _, run in groupby(printed)]
    lengths = set(runs[:-1] if cut_off else runs)
    if len(runs) == len(distinct) and len(lengths) == 1 and runs[0] > 1:
        if runs[0] == 2:
            return "every board is printed twice in a row: look for a second call that prints it"
        return (
            f"every board is printed {runs[0]:,} times in a row: look for a print, or a test "
            "for the base case, that stands inside a loop"
        )
    rounds, spare = divmod(len(printed), len(distinct))
    in_rounds = all(a == b for a, b in zip(printed, printed[len(distinct) :], strict=False))
    if in_rounds and rounds > 1 and (cut_off or not spare):
        times = "over and over" if cut_off else "twice" if rounds == 2 else f"{rounds:,} times"
        return (
            f"the whole list is printed {times}: start the search once, not in a loop, and if "
            "you store the boards, print them once"
        )
    if set(Counter(printed).values()) == {2}:
        return "every board is printed twice: look for a second place that prints or searches"
    return (
        "print the row and column of each queen as it is placed: that shows whether the search "
        "reaches this board twice, or it is only printed twice"
    )
