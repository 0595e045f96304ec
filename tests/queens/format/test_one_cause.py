"""Mistakes that disturb several things at once are still charged once."""

import random
from fractions import Fraction

import pytest

from tests.queens.outputs import brute_force, codes, drawn, findings, judge, row

PERFECT = drawn()
BOARDS = brute_force()


def verdict(output, cut_off=False):
    marks = judge(output, cut_off)
    return " ".join(codes(marks)), marks["solutions"].summary.removesuffix(" of 92 solutions")


JUNK = {
    "every byte": bytes(range(256)),
    "control characters": b"a\0\r\x0b\x0c\x1bz",
    "return first": b"\r\0\x0b",
    "return last": b"\0\x1b\r",
    "form feed": b"\x0c",
    "newlines inside": b"\xfe\n\n \n\x01",
    "random": random.Random(3).randbytes(5000),
    "progress": b"10%\r50%\r100%",
}


@pytest.mark.parametrize("name", JUNK)
@pytest.mark.parametrize("before", ["solution 1\n", "solution 40\n", None])
def test_junk_is_extra_text_alone(name, before):
    at = PERFECT.index(before) if before else len(PERFECT)
    output = PERFECT[:at].encode() + JUNK[name] + b"\n" + PERFECT[at:].encode()
    assert verdict(output) == ("extra-text", "92")


def test_junk_does_not_excuse_faults_in_the_answer():
    output = drawn(line="{row}\r\n", footer="\n").encode() + bytes(range(256))
    assert verdict(output) == ("blank-line extra-text line-ending", "92")


def abreast(across, boards=BOARDS, gutter="    ", header="solution {}", **style):
    lines = []
    for first in range(0, len(boards), across):
        band = boards[first : first + across]
        if header:
            width = len(row(0, **style))
            titles = (header.format(first + n + 1).ljust(width) for n in range(len(band)))
            lines.append(gutter.join(titles))
        lines += [gutter.join(row(board[r], **style) for board in band) for r in range(8)]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("across", [2, 3, 4, 8])
@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ({}, "board-shape"),
        ({"gutter": "\t"}, "board-shape"),
        ({"gutter": " "}, "board-shape"),
        ({"gutter": " | "}, "board-shape"),
        ({"gutter": " " * 20}, "board-shape"),
        ({"header": ""}, "board-shape header-missing"),
        ({"header": "Board #{}:"}, "board-shape header-text"),
        ({"queen": "Q", "empty": "."}, "board-shape cell-symbol"),
        ({"queen": "1", "empty": "0"}, "board-shape cell-symbol"),
        ({"between": ""}, "board-shape cell-separator"),
    ],
)
def test_boards_side_by_side_are_read(across, style, expected):
    assert verdict(abreast(across, **style)) == (expected, "92")


def test_faults_in_boards_side_by_side_point_at_the_printed_line():
    output = abreast(2, [*BOARDS[:3], BOARDS[2], *BOARDS[3:], range(8)])
    found = findings(judge(output.replace("solution 6 ", "Solution 6 ")))
    assert [(each.code, each.line, each.column) for each in found] == [
        ("board-shape", 2, 20),
        ("header-text", 19, 20),
        ("board-invalid", 416, None),
        ("board-duplicate", 11, None),
    ]
    assert found[-1].message == "board 4 repeats board 3 (line 11)"


def test_a_cut_through_boards_side_by_side_adds_no_fault():
    output = abreast(2, BOARDS[:6])
    for end in range(len(output) * 2 // 3 + 1, len(output), 7):
        assert verdict(output[:end], cut_off=True)[0] == "board-shape boards-missing"


def traced(depths=(2, 7), caption="", after="", header="solution {}\n", below=False, rows=8):
    """Print each solution after drawings of the board with only its first few queens."""
    parts = []
    for n, board in enumerate(BOARDS, 1):
        for depth in depths:
            partial = [*board[:depth], *[set()] * (8 - depth)][: max(depth, rows)]
            parts += [caption.format(depth), drawn([partial], header=""), after]
        parts += [header.format(n), drawn([board], header="")][:: -1 if below else 1]
    return "".join(parts)


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ({}, "extra-text"),
        ({"after": "\n"}, "extra-text"),
        ({"after": "=====\n"}, "extra-text"),
        ({"caption": "depth {}\n"}, "extra-text"),
        ({"caption": "partial solution:\n"}, "extra-text"),
        ({"depths": range(9)}, "extra-text"),
        ({"depths": range(1, 8), "rows": 0, "after": "\n"}, "extra-text"),
        ({"header": "Board {}:\n"}, "extra-text header-text"),
        ({"below": True}, "extra-text header-text"),
    ],
)
def test_debug_drawings_between_headed_solutions_are_extra_text(style, expected):
    assert verdict(traced(**style)) == (expected, "92")


@pytest.mark.parametrize("style", [{"header": ""}, {"caption": "solution {}\n"}])
def test_partial_boards_that_look_like_the_answer_are_invalid(style):
    found, summary = verdict(traced(**style))
    assert "board-invalid" in found
    assert summary.endswith("in 276 boards")


@pytest.mark.parametrize("stray", [*"a7.X- \r\n\0\x0b", "\udcff"])
@pytest.mark.parametrize("line", [1, 8])
def test_a_stray_character_in_a_row_gives_one_code(stray, line):
    lines = drawn(BOARDS[:3]).split("\n")
    for at in range(1, 15):
        # A line break in place of a square both breaks the row and shortens it.
        for removed in (0,) if stray in "\r\n" and at % 2 == 0 else (0, 1):
            damaged = lines[line][:at] + stray + lines[line][at + removed :]
            output = "\n".join([*lines[:line], damaged, *lines[line + 1 :]])
            found = set(codes(judge(output))) - {"boards-missing"}
            assert len(found) == (damaged != lines[line]), (damaged, found)


@pytest.mark.parametrize(
    "style", [{}, {"line": "{row}\n\n"}, {"between": " \n"}, {"between": "\n "}]
)
def test_a_line_break_after_every_square_is_a_wrong_shape(style):
    assert verdict(drawn(**{"between": "\n", **style})) == ("board-shape", "92")


def test_the_space_before_a_forgotten_number_is_no_trailing_blank():
    assert verdict(drawn(header="solution \n")) == ("header-number", "92")


def test_a_count_printed_as_a_character_is_a_wrong_number():
    output = "".join(
        f"solution {chr(ord('0') + n)}\n" + drawn([board], header="")
        for n, board in enumerate(BOARDS[:60], 1)
    )
    assert verdict(output) == ("boards-missing header-number", "60")


def test_a_row_that_never_ends_is_no_board():
    assert verdict("solution 1\nX" + " -" * 5000, cut_off=True) == ("boards-missing no-boards", "0")


def numbered(pairs):
    return "".join(drawn([board], header=f"solution {n}\n") for n, board in pairs)


REPEATS = {
    "count goes on": (drawn(BOARDS * 3), 1),
    "count starts again": (PERFECT * 3, 1),
    "count starts again from 0": (PERFECT + drawn(header="solution {n0}\n") * 2, 1),
    "stuck on the last": (PERFECT + numbered([(92, BOARDS[-1])] * 50), 1),
    "stuck on the first": (numbered([(1, BOARDS[0])] * 50), Fraction(1, 92)),
    "each twice, one number": (numbered(sorted([*enumerate(BOARDS, 1)] * 2)), 1),
    "each twice, two numbers": (drawn(sorted(BOARDS * 2)), 1),
    "whole list after each find": ("".join(drawn(BOARDS[:n]) for n in range(24)), Fraction(22, 92)),
    "half, over and over": (drawn(BOARDS[:46]) * 5, Fraction(1, 2)),
    "one invalid in each round": (drawn([*BOARDS, range(8)]) * 4, Fraction(92, 93)),
}


@pytest.mark.parametrize("name", REPEATS)
def test_what_a_stopped_program_printed_again_costs_nothing(name):
    output, credit = REPEATS[name]
    marks = judge(output[:-40], cut_off=True)
    assert (marks["solutions"].credit, marks["format"].findings) == (credit, ())


def test_a_program_that_ends_by_itself_pays_for_its_repeats():
    assert judge(drawn(BOARDS * 3))["solutions"].credit == Fraction(1, 3)


def test_being_stopped_does_not_excuse_a_wrong_count_in_the_first_round():
    output = drawn(header="solution {n0}\n") * 2
    assert verdict(output, cut_off=True) == ("board-duplicate header-number", "92")
