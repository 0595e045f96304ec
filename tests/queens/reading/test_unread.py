"""Boards that cannot be read go to a person. Output without boards does not."""

import random

import pytest

from tests.queens.outputs import VARIANT, brute_force, codes, drawn, findings, judge, row
from tests.queens.searches import by_columns, by_rays

BOARDS = brute_force()
NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII"]


def tiles(queen, light, dark=None, between=""):
    """Draw each square as several lines, which are given with slashes between them."""

    def tile(r, c, column):
        return (queen if c == column else dark if dark and (r + c) % 2 else light).split("/")

    return lambda board: "\n".join(
        between.join(parts)
        for r, column in enumerate(board)
        for parts in zip(*(tile(r, c, column) for c in range(len(board))), strict=True)
    )


def each(spell, between=" "):
    return lambda board: between.join(spell(r, c) for r, c in enumerate(board))


def coloured(r, column):
    colours = (41 if c == column else (47, 40)[(r + c) % 2] for c in range(8))
    return "".join(f"\x1b[{colour}m  " for colour in colours) + "\x1b[0m"


def bits(board):
    return sum(1 << 8 * r + c for r, c in enumerate(board))


LAYOUTS = {
    "two by two": tiles("XX/XX", "--/--"),
    "two by two, spaced": tiles("XX/XX", "--/--", between=" "),
    "two by two, digits": tiles("11/11", "00/00"),
    "each row twice": tiles("X/X", "-/-", between=" "),
    "each row three times": tiles("Q/Q/Q", "././.", between=" "),
    "three by three": tiles("###/###/###", ".../.../..."),
    "crowns on checks": tiles("v^v/ # /===", "   /   /   ", ":::/:::/:::"),
    "queen in the middle of three lines": tiles("-/X/-", "-/-/-", between=" "),
    "checks two lines high": tiles("Q/Q", "#/#", "./."),
    "blocks": tiles("▄██▄/▀██▀", "    /    ", "░░░░/░░░░"),
    "a cross": tiles("X X/ X /X X", "   /   /   ", between="|"),
    "queen takes the square's colour": each(
        lambda r, c: " ".join((".#", "qQ")[at == c][(r + at) % 2] for at in range(8)), "\n"
    ),
    "a letter for each queen": each(lambda r, c: row(c, "ABCDEFGH"[r], " "), "\n"),
    "long words": each(lambda r, c: row(c, "HerMajesty", "unoccupied"), "\n"),
    "colour alone": each(coloured, "\n"),
    "HTML": each(
        lambda r, c: f"<tr>{row(c, '<td>&#9819;</td>', '<td>&nbsp;</td>', '')}</tr>", "\n"
    ),
    "slanted": each(lambda r, c: " " * r + row(c, "Q", " "), "\n"),
    "attack counts": each(
        lambda r, c: " ".join("Q" if at == c else str(2 + (r * at + c) % 3) for at in range(8)),
        "\n",
    ),
    "square numbers": each(lambda r, c: str(8 * r + c)),
    "square numbers, one to a line": each(lambda r, c: f"square {8 * r + c}", "\n"),
    "bit masks": each(lambda r, c: str(1 << c)),
    "bit masks, one to a line": each(lambda r, c: hex(1 << c), "\n"),
    "bitboard": lambda board: f"0x{bits(board):016x}",
    "bitboard in decimal": lambda board: str(bits(board)),
    "FEN": each(lambda r, c: f"{c or ''}Q{7 - c or ''}", "/"),
    "row and column run together": each(lambda r, c: f"{r + 1}{c + 1}"),
    "letters run together": each(lambda r, c: "abcdefgh"[c], ""),
    "chess moves": each(lambda r, c: f"Q{'abcdefgh'[c]}{r + 1}", ", "),
    "chess moves, one to a line": each(lambda r, c: f"Q{'abcdefgh'[c]}{r + 1}", "\n"),
    "words": each(lambda r, c: NUMBERS[c]),
    "Roman": each(lambda r, c: ROMAN[c], "-"),
    "sentences": each(lambda r, c: f"The queen of row {NUMBERS[r]} is in {NUMBERS[c]}.", "\n"),
    "four numbers to a queen": each(lambda r, c: f"queen {r + 1} of 8: ({r}, {c})", "\n"),
    "two lines to a queen": each(lambda r, c: f"row = {r}\ncolumn = {c}", "\n"),
    "JSON": lambda board: str([{"x": c / 1, "y": r / 1} for r, c in enumerate(board)]),
}
HEADERS = ["solution {}\n", "Board #{}: ", "\n", ""]


def written(layout, boards, header="solution {}\n"):
    return "".join(f"{header.format(n)}{layout(board)}\n" for n, board in enumerate(boards, 1))


def in_review(marks):
    return any(finding.review for finding in findings(marks))


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("name", LAYOUTS)
def test_right_boards_are_counted_or_reviewed(name, header):
    marks = judge(written(LAYOUTS[name], BOARDS, header))
    assert marks["solutions"].credit == 1 or codes({"": marks["solutions"]}) == ["boards-unread"]
    assert in_review(marks) == (marks["solutions"].credit < 1)


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("cut_off", [False, True])
def test_some_of_the_boards_are_counted_or_reviewed(name, cut_off):
    marks = judge("Eight queens\n" + written(LAYOUTS[name], BOARDS[::9]), cut_off)
    assert marks["solutions"].summary == "11 of 92 solutions" or in_review(marks)


@pytest.mark.parametrize("name", ["two by two", "blocks", "colour alone", "FEN", "sentences"])
def test_one_board_is_enough(name):
    assert in_review(judge(written(LAYOUTS[name], BOARDS[:1])))


def test_lists_without_one_solution_are_still_boards():
    wrong = [board for board in by_rays(8, (0,)) if board not in BOARDS]
    assert in_review(judge(written(each(lambda r, c: str(c)), wrong)))


def test_rows_that_stop_at_a_queen_off_the_board_are_reviewed():
    stopping = each(lambda r, c: "-" * c + "X", "\n")
    assert in_review(judge(written(stopping, by_columns(tries=range(9)))))


def test_boards_that_were_read_do_not_hide_those_that_were_not():
    marks = judge(drawn(BOARDS[:46]) + written(LAYOUTS["blocks"], BOARDS[46:]))
    (finding,) = marks["solutions"].findings
    assert (finding.code, finding.review, finding.line) == ("boards-unread", True, 416)
    assert marks["solutions"].summary == "46 of 92 solutions"


def test_the_size_comes_from_the_settings():
    assert in_review(judge(written(LAYOUTS["blocks"], brute_force(6)), **VARIANT))


def trace(template):
    lines = []

    def attacks(r, c, row, column):
        lines.append(template.format(r=row, c=column, n=len(lines)) * (r == 0))
        return c == column or abs(c - column) == row - r

    by_columns(attacks=attacks, first=[0])
    return "".join(lines)


def counted(template):
    chance = random.Random(8)
    return "".join(template.format(n, chance.randrange(20_000)) for n in range(1, 93))


NO_BOARDS = {
    "nothing": "",
    "a count": "92\n",
    "a count in words": "There are 92 solutions to the 8 queens problem on an 8x8 board.\n",
    "a greeting": "Hello, world!\n",
    "a prompt": "Enter the number of queens: ",
    "a prompt for ever": "Enter the number of queens: \nInvalid input\n" * 500,
    "a menu": "1. Show one solution\n2. Show all solutions\n3. Count them\n4. Quit\nYour choice: ",
    "a framed title": "*" * 20 + "\n*   Eight Queens   *\n*" + " " * 18 + "*\n" + "*" * 20 + "\n",
    "a date": "Ada Quill, CS 211, 2026-03-02 21:15:07\n",
    "column labels": "  1 2 3 4 5 6 7 8\n",
    "only headers": counted("solution {}\n"),
    "headers and dividers": counted("solution {}\n---------------\n\n"),
    "headers and effort": counted("Solution {} found after {} steps\n"),
    "headers and an address": counted("solution {}\n0x7ffd5e8c31a0\n"),
    "a running count": counted("{}\n"),
    "a trace": trace("trying row {r}, column {c}\n"),
    "a trace with steps": trace("step {n}: row {r}, column {c}\n"),
    "a trace of pairs": trace("({r}, {c})\n"),
    "a trace of rows": trace("{r}\n"),
}


@pytest.mark.parametrize("cut_off", [False, True])
@pytest.mark.parametrize("name", NO_BOARDS)
def test_output_without_boards_is_final(name, cut_off):
    marks = judge(NO_BOARDS[name], cut_off)
    assert (codes(marks), in_review(marks)) == (["boards-missing", "no-boards"], False)


@pytest.mark.parametrize("name", NO_BOARDS)
def test_other_text_beside_a_readable_board_is_final(name):
    assert not in_review(judge(NO_BOARDS[name] + "\n" + drawn(BOARDS[:1])))


def test_a_board_that_is_drawn_and_listed_is_final():
    assert not in_review(judge(drawn(BOARDS[:1]) + "0 4 7 5 2 6 1 3\n"))
