"""Correct output is damaged in one way at a time."""

from fractions import Fraction

import pytest

from reference.queens.checker import CODES
from tests.queens.outputs import brute_force, codes, drawn, findings, judge

PERFECT = drawn()
BOARDS = brute_force()


def edited(number, edit):
    """Line 37 is the header of board 5, and line 39 is its second row, "- - - X - - - -"."""
    lines = PERFECT.splitlines(keepends=True)
    lines[number - 1] = edit(lines[number - 1])
    return "".join(lines)


def replaced(number, text):
    return edited(number, lambda line: text)


def renumbered(shift):
    return "".join(
        drawn([board], header=f"solution {n + shift * (n >= 5)}\n")
        for n, board in enumerate(BOARDS, 1)
    )


DAMAGE = {
    "space after a row": (replaced(39, "- - - X - - - - \n"), "trailing-blank", 39, 16),
    "space after a header": (replaced(37, "solution 5 \n"), "trailing-blank", 37, 11),
    "space before a row": (replaced(39, " - - - X - - - -\n"), "leading-blank", 39, 1),
    "tab before a header": (replaced(37, "\tsolution 5\n"), "leading-blank", 37, 1),
    "blank first line": ("\n" + PERFECT, "blank-line", 1, 1),
    "blank last line": (PERFECT + "\n", "blank-line", 829, 1),
    "spaces at the very end": (PERFECT + "  ", "blank-line", 829, 1),
    "blank line inside a board": (edited(39, "{}\n".format), "blank-line", 40, 1),
    "first header gone": (replaced(1, ""), "header-missing", 1, 1),
    "one header gone": (replaced(37, ""), "header-missing", 37, 1),
    "last header gone": (replaced(820, ""), "header-missing", 820, 1),
    "capital": (replaced(37, "Solution 5\n"), "header-text", 37, 1),
    "misspelt first header": (replaced(1, "soluton 1\n"), "header-text", 1, 6),
    "other word": (replaced(37, "next:\n"), "header-text", 37, 1),
    "no space in a header": (replaced(37, "solution5\n"), "header-text", 37, 9),
    "header runs into a row": (replaced(37, "solution 5"), "header-text", 37, 11),
    "one wrong number": (replaced(37, "solution 50\n"), "header-number", 37, 10),
    "negative number": (replaced(37, "solution -5\n"), "header-number", 37, 10),
    "endless number": (replaced(37, f"solution {'9' * 9000}\n"), "header-number", 37, 10),
    "skipped number": (renumbered(1), "header-number", 37, 10),
    "repeated number": (renumbered(-1), "header-number", 37, 10),
    "one other queen": (replaced(39, "- - - Q - - - -\n"), "cell-symbol", 39, 7),
    "one other empty square": (replaced(39, "- - - X - - - _\n"), "cell-symbol", 39, 15),
    "one row in other symbols": (replaced(39, ". . . Q . . . .\n"), "cell-symbol", 39, 1),
    "two spaces": (replaced(39, "- -  - X - - - -\n"), "cell-separator", 39, 4),
    "no space": (replaced(39, "- - - X- - - -\n"), "cell-separator", 39, 8),
    "no-break space": (replaced(39, "-\xa0- - X - - - -\n"), "cell-separator", 39, 2),
    "short row": (replaced(39, "- - - X - - -\n"), "board-shape", 39, 14),
    "long row": (replaced(39, "- - - X - - - - -\n"), "board-shape", 39, 17),
    "two rows on a line": (edited(39, str.rstrip), "board-shape", 39, 16),
    "title": ("Eight queens\n" + PERFECT, "extra-text", 1, 1),
    "byte order mark": ("\ufeff" + PERFECT, "extra-text", 1, 1),
    "prompt": ("Size? " + PERFECT, "extra-text", 1, 1),
    "total": (PERFECT + "Total: 92 \n", "extra-text", 829, 1),
    "total without a newline": (PERFECT + "92 solutions", "extra-text", 829, 1),
    "raw byte": (PERFECT + "\udcff\n", "extra-text", 829, 1),
    "header without a board": (PERFECT + "solution 93\n", "extra-text", 829, 1),
    "header twice": (edited(37, lambda line: line * 2), "extra-text", 37, 1),
    "text inside a board": (edited(39, "{}here\n".format), "extra-text", 40, 1),
    "text after a row": (replaced(39, "- - - X - - - - ok\n"), "extra-text", 39, 17),
    "one CRLF": (replaced(39, "- - - X - - - -\r\n"), "line-ending", 39, 16),
    "no final newline": (PERFECT[:-1], "final-newline", 828, 16),
    "row without a queen": (replaced(39, "- - - - - - - -\n"), "board-invalid", 38, None),
    "two queens in a row": (replaced(39, "- - - X - X - -\n"), "board-invalid", 38, None),
    "queen moved": (replaced(39, "- - - - X - - -\n"), "board-invalid", 38, None),
    "row gone": (replaced(39, ""), "board-invalid", 38, None),
    "row twice": (edited(39, lambda line: line * 2), "board-invalid", 38, None),
    "empty board as well": (drawn([*BOARDS, [set()] * 8]), "board-invalid", 830, None),
    "empty board first": (drawn([[set()] * 8], header="") + PERFECT, "extra-text", 1, 1),
    "board twice": (drawn([*BOARDS, BOARDS[6]]), "board-duplicate", 830, None),
    "board gone": (drawn(BOARDS[:40] + BOARDS[41:]), "boards-missing", None, None),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_one_kind_of_damage_gives_one_finding_at_its_place(name):
    output, *expected = DAMAGE[name]
    marks = judge(output)
    assert [[each.code, each.line, each.column] for each in findings(marks)] == [expected]
    assert findings(marks)[0].count == 1
    assert marks["format"].credit is None
    assert (marks["solutions"].credit == 1) == (expected[0] in CODES["format"])


def test_the_damage_covers_every_declared_code():
    seen = {code for _, code, _, _ in DAMAGE.values()} | {"no-boards", "boards-unread"}
    assert seen == {*CODES["format"], *CODES["solutions"]}


@pytest.mark.parametrize(
    ("boards", "credit", "summary"),
    [
        (BOARDS, 1, "92 of 92 solutions"),
        (BOARDS[:91], Fraction(91, 92), "91 of 92 solutions"),
        (BOARDS * 2, Fraction(1, 2), "92 of 92 solutions, in 184 boards"),
        ([*BOARDS[:9], range(8)], Fraction(9, 92), "9 of 92 solutions, in 10 boards"),
        ([*BOARDS, range(8)], Fraction(92, 93), "92 of 92 solutions, in 93 boards"),
    ],
)
def test_credit_is_the_distinct_solutions_over_92_or_the_boards_printed(boards, credit, summary):
    mark = judge(drawn(boards))["solutions"]
    assert (mark.credit, mark.summary) == (credit, summary)


def test_a_repeated_fault_is_counted():
    (finding,) = findings(judge(drawn(line="{row} \n")))
    assert (finding.message, finding.count) == ("736 lines end with a space", 736)


def test_a_cut_excuses_only_the_ending():
    assert codes(judge(PERFECT[:-1], cut_off=True)) == []
    assert codes(judge(PERFECT + "solution 93\nX - -", cut_off=True)) == []
    assert codes(judge(PERFECT + "Total: 92\n", cut_off=True)) == ["extra-text"]
    assert codes(judge(PERFECT + "\n", cut_off=True)) == ["blank-line"]
    assert codes(judge(drawn([*BOARDS, range(8)]), cut_off=True)) == ["board-invalid"]
    assert codes(judge(drawn(line="{row} \n")[:-40], cut_off=True)) == [
        "boards-missing",
        "trailing-blank",
    ]


def test_a_flood_stopped_at_the_limit_keeps_its_solutions():
    marks = judge(drawn(BOARDS * 85)[: 1 << 20], cut_off=True)
    assert codes(marks) == ["board-duplicate"]
    assert marks["solutions"].credit == 1
