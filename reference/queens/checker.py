"""This is the queens assignment's checker, the one module here that the grader calls."""

from __future__ import annotations

from dataclasses import replace

from grader.api import Case, Finding, Mark, Output

from .boards.stored import find_stored
from .rules import Rules, is_perfect, read_rules, reference_output, solutions_mark

SETTINGS = {"size": 8, "queen": "X", "empty": "-", "header": "solution", "solutions": "all"}

CODES = {
    "format": (
        "trailing-blank",
        "leading-blank",
        "blank-line",
        "header-missing",
        "header-text",
        "header-number",
        "cell-symbol",
        "cell-separator",
        "board-shape",
        "extra-text",
        "line-ending",
        "final-newline",
        "no-boards",
    ),
    "solutions": ("board-invalid", "board-duplicate", "boards-missing", "boards-unread"),
    "recursion": ("hard-coded",),
}

LAYOUT = tuple(code for code in CODES["format"] if code != "no-boards")
"""These codes concern only the answer's layout, so their hints hold whatever else is wrong."""


def expected(case: Case) -> bytes:
    """Return the reference output, in the handout's order."""
    return reference_output(_rules(case))


def check(case: Case, output: Output) -> dict[str, Mark]:
    """Judge how the boards are printed, and apart from that, which boards they are."""
    rules = _rules(case)
    if is_perfect(rules, output.data):
        return {"format": Mark(), "solutions": solutions_mark(rules.wanted, rules.wanted, rules)}
    # Imported here, since a perfect output needs none of the parser and a student is waiting.
    from .boards.judge import judge_boards
    from .format.judge import judge_format
    from .reading.parser import parse
    from .reading.unread import first_unread

    reading = parse(output, rules)
    unread = first_unread(reading, rules)
    if unread and not any(board.solution for board in reading.boards):
        reading = replace(reading, boards=())
    return {
        "format": judge_format(reading, rules, unread),
        "solutions": judge_boards(reading, rules, unread),
    }


def stored_answers(case: Case, source: str) -> Finding | None:
    """Report `hard-coded` if `source`, without its comments, appears to hold the boards."""
    return find_stored(source, _rules(case))


def _rules(case: Case) -> Rules:
    return read_rules({**SETTINGS, **case.settings})
