"""Check the Towers of Hanoi: read the moves generously, judge their wording, and replay them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from os.path import commonprefix

from grader.api import Case, Finding, Mark, Output, decode, excerpt, plural

CODES = {
    "format": ("move-text", "no-moves"),
    "moves": ("illegal-move", "unfinished", "extra-moves"),
}

_MOVE = re.compile(r"\D*(\d{1,3})\b.*?\b([ABC])\b.*?\b([ABC])\b", re.IGNORECASE)


@dataclass(frozen=True)
class Move:
    disc: int
    source: str
    target: str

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
    moves = {}
    for number, line in enumerate(lines, 1):
        if match := _MOVE.match(line[:200]):
            moves[number] = Move(int(match[1]), match[2].upper(), match[3].upper())
    fault = _replay(int(case.arguments[0]), moves, lines)
    return {"format": _wording(moves, lines), "moves": Mark((fault,) if fault else ())}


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


def _replay(discs: int, moves: dict[int, Move], lines: list[str]) -> Finding | None:
    pegs: dict[str, list[int]] = {"A": list(range(discs, 0, -1)), "B": [], "C": []}
    for number, move in moves.items():
        source, target = pegs[move.source], pegs[move.target]
        if source[-1:] != [move.disc]:
            problem = f"disc {move.disc} is not on top of peg {move.source}"
        elif target and target[-1] < move.disc:
            problem = f"disc {move.disc} would land on the smaller disc {target[-1]}"
        else:
            target.append(source.pop())
            continue
        hint = "follow your program by hand as far as this move, with as few discs as show it"
        line = lines[number - 1]
        return Finding("illegal-move", problem, hint, number, excerpt=excerpt(line, 1, len(line)))
    if discs not in (len(pegs["B"]), len(pegs["C"])):
        where = ", ".join(f"{len(stack)} on {peg}" for peg, stack in pegs.items())
        hint = "move the smaller discs aside, move the largest, then bring the others after it"
        return Finding("unfinished", f"the discs end up {where}", hint)
    if len(moves) > 2**discs - 1:
        message = f"{len(moves):,} moves were made where {2**discs - 1:,} would do"
        hint = "the largest disc needs one move, and each other twice as many as the next larger"
        return Finding("extra-moves", message, hint)
    return None
