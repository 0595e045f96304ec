"""Tell the answer from drawings that only show the search at work."""

from __future__ import annotations

from collections.abc import Sequence

from ..rules import Rules
from .headers import headed_like_solutions
from .printed import Board


def split_sketches(
    text: str, boards: Sequence[Board], rules: Rules
) -> tuple[Sequence[Board], Sequence[Board]]:
    """Split the boards into those given as the answer, and the sketches among them.

    Only a part-filled board without a header shows that the program sketches. Once it does,
    its other bare drawings are sketches too, unless one is a solution found nowhere else.
    Where one solution is asked for and is there, no part-filled board is meant as the answer.
    """
    partial = [sum(map(len, board.queens)) < rules.size for board in boards]
    if not any(partial):
        return boards, ()
    if rules.just_one and any(board.solution for board in boards):
        headed = [bool(board.solution) for board in boards]
    else:
        headed = headed_like_solutions(text, boards, rules)
    if all(has_header for has_header, few in zip(headed, partial, strict=True) if few):
        return boards, ()
    marked = list(zip(boards, headed, strict=True))
    given = {None, *(board.solution for board, has_header in marked if has_header)}
    answer: list[Board] = []
    sketches: list[Board] = []
    for board, has_header in marked:
        (answer if has_header or board.solution not in given else sketches).append(board)
    return answer, sketches
