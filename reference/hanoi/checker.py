"""Check the Towers of Hanoi: read the moves generously, judge their wording, and replay them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from os.path import commonprefix

from grader.api import Case, Finding, Mark, Output, decode, excerpt, plural

CODES = {
    "format": ("move-text", "no-moves"),
    "moves": ("illegal-move", "unfinished", "extra-moves"),
}

# The disc is the last number before the pegs, so that a step's number is not taken for it.
_MOVE = re.compile(r"(?<!\d)(\d{1,3})\b\D*?\b([ABC])\b\D*?\b([ABC])(?:\b|(?=move))", re.I)


@dataclass(frozen=True)
class Move:
    disc: int
    source: str
    target: str
    line: int = 0

    def __str__(self) -> str:
        return f"move disc {self.disc} from {self.source} to {self.target}"


def expected(case: Case) -> bytes:
    def solve(disc: int, source: str, spare: str, target: str) -> Iterator[Move]:
        if disc:
            yield from solve(disc - 1, source, target, spare)
            yield Move(disc, source, target)
            yield from solve(disc - 1, spare, source, target)

    return "".join(f"{move}\n" for move in solve(int(case.arguments[0]), *"ABC")).encode()


def check(case: Case, output: Output) -> dict[str, Mark]:
    lines = decode(output.data).split("\n")
    if output.cut_off or not lines[-1]:
        lines.pop()
    moves = [
        Move(int(match[1]), match[2].upper(), match[3].upper(), number)
        for number, line in enumerate(lines, 1)
        for match in _MOVE.finditer(line)
    ]
    discs = int(case.arguments[0])
    moves = next(
        (each for each in _readings(moves, lines) if not _replay(discs, each, lines)), moves
    )
    fault = _replay(discs, moves, lines)
    wording = _wording({move.line: move for move in reversed(moves)}, lines)
    return {"format": wording, "moves": Mark((fault,) if fault else ())}


def _readings(moves: list[Move], lines: list[str]) -> list[list[Move]]:
    """List what may be meant. "3 discs go from A to C", first or last, may be no move at all."""
    if not moves:
        return []
    first, last = (lines[move.line - 1] != str(move) for move in (moves[0], moves[-1]))
    return [moves[start:end] for start in (0, int(first)) for end in (None, len(moves) - last)]


def _wording(moves: dict[int, Move], lines: list[str]) -> Mark:
    hint = f'print only moves, each on its own line, like "{Move(1, "A", "C")}"'
    if not moves:
        return Mark((Finding("no-moves", "the output holds no move", hint),), Fraction(0))
    wrong = [n for n, line in enumerate(lines, 1) if n not in moves or line != str(moves[n])]
    if not wrong:
        return Mark()
    line, right = lines[wrong[0] - 1], str(moves[wrong[0]]) if wrong[0] in moves else None
    column = len(commonprefix([line, right or ""])) + 1  # noqa: RUF071 (these are not paths)
    message = f"{plural(len(wrong), 'line is', 'lines are')} not worded as a move should be"
    shown = excerpt(line, column, expected=right)
    return Mark((Finding("move-text", message, hint, wrong[0], column, len(wrong), excerpt=shown),))


def _replay(discs: int, moves: Sequence[Move], lines: list[str]) -> Finding | None:
    pegs: dict[str, list[int]] = {"A": list(range(discs, 0, -1)), "B": [], "C": []}
    for move in moves:
        source, target = pegs[move.source], pegs[move.target]
        if source[-1:] != [move.disc]:
            problem = f"disc {move.disc} is not on top of peg {move.source}"
        elif target and target[-1] < move.disc:
            problem = f"disc {move.disc} would land on the smaller disc {target[-1]}"
        else:
            target.append(source.pop())
            continue
        hint = "follow your program by hand as far as this move, with as few discs as show it"
        line = lines[move.line - 1]
        shown = excerpt(line, 1, len(line))
        return Finding("illegal-move", problem, hint, move.line, excerpt=shown)
    if discs not in (len(pegs["B"]), len(pegs["C"])):
        where = ", ".join(f"{len(stack)} on {peg}" for peg, stack in pegs.items())
        hint = "move the smaller discs aside, move the largest, then bring the others after it"
        return Finding("unfinished", f"the discs end up {where}", hint)
    if len(moves) > 2**discs - 1:
        message = f"{len(moves):,} moves were made where {2**discs - 1:,} would do"
        hint = "the largest disc needs one move, and each other twice as many as the next larger"
        return Finding("extra-moves", message, hint)
    return None
