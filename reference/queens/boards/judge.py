"""Mark `solutions`: which boards were printed, whatever they looked like."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.api import Diagram, Finding, Mark, plural

from ..diagnosis.invalid import why_invalid
from ..diagnosis.missing import why_missing
from ..diagnosis.repeated import why_repeated
from ..diagnosis.single import why_not_a_solution
from ..diagnosis.unreadable import why_unreadable
from ..reading.parser import Reading
from ..reading.printed import Board, count_solved
from ..rules import Rules, solutions_mark
from ..solver import Columns, solutions
from .attacks import attacks, squares


def judge_boards(reading: Reading, rules: Rules, unread: int | None) -> Mark:
    """Mark the boards. `unread` is the line at which any unreadable boards start."""
    unsolved = (at for at, board in enumerate(reading.boards) if not board.solution)
    invalid = [at for at in unsolved if at not in reading.excused]
    solved = count_solved(reading.boards)
    # Where one is asked for, further solutions are paid for under `format`.
    counted = (
        solved + len(invalid) if rules.just_one else len(reading.boards) - len(reading.excused)
    )
    # What is wrong or missing cannot be told from a part of the boards.
    findings = [_unread(reading, unread, rules)] if unread else _faults(reading, invalid, rules)
    return solutions_mark(solved, counted, rules, *findings)


def _faults(reading: Reading, invalid: Sequence[int], rules: Rules) -> Iterator[Finding]:
    if invalid:
        yield _invalid(reading, invalid, rules)
    if rules.just_one:
        if not reading.boards:
            yield Finding("boards-missing", "the solution is missing")
        return
    first_seen: dict[Columns, int] = {}
    repeats: list[tuple[int, int]] = []
    for at, board in enumerate(reading.boards):
        if board.solution and (original := first_seen.setdefault(board.solution, at)) != at:
            repeats.append((at, original))
    if repeats:
        yield _duplicate(reading, repeats)
    missing = [board for board in solutions(rules.size) if board not in first_seen]
    # An invalid board stands in for the solution that it was meant to be.
    if len(missing) > len(invalid) and (first_seen or not invalid):
        yield _missing(reading, missing, rules)


def _unread(reading: Reading, line: int, rules: Rules) -> Finding:
    boards, check = ("a board", "check it") if rules.just_one else ("boards", "count them")
    return Finding(
        "boards-unread",
        f"the output seems to hold {boards} that the grader cannot read, so a person will {check}",
        why_unreadable(reading, rules),
        line,
        review=True,
    )


def _invalid(reading: Reading, invalid: Sequence[int], rules: Rules) -> Finding:
    board = reading.boards[invalid[0]]
    name = f"board {invalid[0] + 1:,}"
    message = plural(len(invalid), "board is not a solution", "boards are not solutions")
    if rules.just_one and len(reading.boards) == 1:
        name, message = "the board", "the board is not a solution"
    return Finding(
        "board-invalid",
        message,
        why_not_a_solution(board, rules.size)
        if rules.just_one
        else why_invalid(reading.boards, rules.size, reading.cut_off),
        reading.line_of(board),
        count=len(invalid),
        diagram=_flaw(board, name, rules),
    )


def _flaw(board: Board, name: str, rules: Rules) -> Diagram:
    """Draw a board with its plainest flaw marked."""
    size, height = rules.size, len(board.queens)
    queens = squares(board.queens)
    widths = [len(row.cells.symbols) for row in board.rows]
    width = next((each for each in widths if each != size), size)
    if height != size or width != size:
        shape = f"{height} rows" if height != size else f"a row of {width} squares"
        caption = f"{name} has {shape} instead of {size}"
        if height == width:
            caption = f"{name} is {height} x {width} instead of {size} x {size}"
        drawn = replace(rules, size=max(height, *widths))
        return drawn.diagram(queens, caption)

    for row, columns in enumerate(board.queens):
        if len(columns) > 1:
            caption = f"{name} has {len(columns)} queens in row {row + 1}"
            return rules.diagram(queens, caption, tuple((row, at) for at in columns))
    if not all(board.queens):
        where = f" in row {board.queens.index(()) + 1}" if queens else "s"
        return rules.diagram(queens, f"{name} has no queen{where}")

    upper, lower, line = next(attacks(board.queens))
    shared = "a column" if line == "column" else "a diagonal"
    caption = f"in {name}, the queens in rows {upper[0] + 1} and {lower[0] + 1} share {shared}"
    return rules.diagram(queens, caption, (upper, lower))


def _duplicate(reading: Reading, repeats: Sequence[tuple[int, int]]) -> Finding:
    at, original = repeats[0]
    earlier = reading.line_of(reading.boards[original])
    message = f"board {at + 1:,} repeats board {original + 1:,} (line {earlier})"
    if len(repeats) > 1:
        message = f"{len(repeats):,} boards are repeats: {message}"
    if reading.cut_off:
        message += "; repeats cost nothing more, since the program did not run to its end"
    return Finding(
        "board-duplicate",
        message,
        why_repeated(reading.boards, reading.cut_off),
        reading.line_of(reading.boards[at]),
        count=len(repeats),
    )


def _missing(reading: Reading, missing: Sequence[Columns], rules: Rules) -> Finding:
    total, count = len(solutions(rules.size)), len(missing)
    if count == total:
        return Finding("boards-missing", f"all {total:,} solutions are missing", count=count)
    caption = "the missing solution" if count == 1 else "one of the missing solutions"
    return Finding(
        "boards-missing",
        f"{count:,} of the {total:,} solutions {'is' if count == 1 else 'are'} missing",
        why_missing(reading.boards, rules.size, reading.cut_off),
        count=count,
        diagram=rules.diagram(enumerate(missing[0]), caption),
    )
