"""Right boards in the wrong layout lose format points only, and one for each cause."""

import random

import pytest

from tests.queens.outputs import VARIANT, brute_force, codes, drawn, judge

RULE = "+---" * 8 + "+\n"
PROSE = (
    "The eight queens puzzle asks for 8 queens on an 8 x 8 board - no two of which attack.\n"
    "It has 92 solutions, or 12 if rotations and reflections count as one. Good luck!\n"
)
TRACE = "".join(f"trying row {r} column {c}\n" for r in range(8) for c in range(8))


def listed(write, header="solution {n}\n", end="\n"):
    def output(boards):
        return "".join(header.format(n=n) + write(each) + end for n, each in enumerate(boards, 1))

    return output


def columns(between=" ", origin=0):
    return lambda board: between.join(str(column + origin) for column in board)


def pairs(template, between=" ", origin=0):
    return lambda board: between.join(
        template.format(r=r + origin, c=c + origin, file=chr(ord("a") + c), rank=8 - r)
        for r, c in enumerate(board)
    )


def checkered(light, dark, between):
    return lambda board: "\n".join(
        between.join("X" if c == column else (light, dark)[(r + c) % 2] for c in range(8))
        for r, column in enumerate(board)
    )


def grid(**style):
    return lambda boards: drawn(boards, **style)


LAYOUTS = {
    "trailing space": (grid(line="{row} \n"), "trailing-blank"),
    "trailing tab on the header": (grid(header="solution {n}\t\n"), "trailing-blank"),
    "indented": (grid(line="    {row}\n"), "leading-blank"),
    "space before each square": (grid(line=" {row}\n"), "leading-blank"),
    "blank line after the board": (grid(footer="\n"), "blank-line"),
    "line of spaces": (grid(footer="  \n"), "blank-line"),
    "double spaced": (grid(line="{row}\n\n"), "blank-line"),
    "CRLF": (grid(header="solution {n}\r\n", line="{row}\r\n"), "line-ending"),
    "LFCR": (grid(header="solution {n}\n\r", line="{row}\n\r"), "line-ending"),
    "CR alone": (grid(header="solution {n}\r", line="{row}\r"), "line-ending"),
    "slash n": (grid(header="solution {n}/n", line="{row}/n"), "line-ending"),
    "CRLF after a space": (grid(line="{row} \r\n"), "line-ending trailing-blank"),
    "no header": (grid(header=""), "header-missing"),
    "blank line for a header": (grid(header="\n"), "blank-line header-missing"),
    "dividers and no header": (grid(header="", footer="=====\n"), "extra-text header-missing"),
    "divider like an empty row": (
        grid(header="", footer="- - - - - - - -\n"),
        None,
    ),
    "title and no header": (
        lambda boards: "The solutions for 8 queens\n" + drawn(boards, header=""),
        None,
    ),
    "Solution # 1:": (grid(header="Solution # {n}:\n"), "header-text"),
    "solution #1": (grid(header="solution #{n}\n"), "header-text"),
    "1.": (grid(header="{n}.\n"), "header-text"),
    "row of stars": (grid(header="***************\n"), "header-text"),
    "number padded": (grid(header="solution {n:3}\n"), "header-text"),
    "several numbers": (grid(header="8 queens, board {n} of 92\n"), "header-text"),
    "header between dashes": (grid(header="-------- solution {n} --------\n"), "header-text"),
    "header underlined": (grid(header="solution {n}\n---------------\n"), "extra-text"),
    "header without a number": (grid(header="solution\n"), "header-number"),
    "zeros in front": (grid(header="solution {n:02}\n"), "header-number"),
    "from zero": (grid(header="solution {n0}\n"), "header-number"),
    "capital and from zero": (grid(header="Solution {n0}\n"), "header-number header-text"),
    "header on the first row": (grid(header="solution {n}"), "header-text"),
    "header and colon on the first row": (grid(header="solution {n}: "), "header-text"),
    "header after the board": (grid(header="", footer="solution {n}\n"), "header-text"),
    "header on the last row": (
        lambda boards: drawn(boards).replace("\nsolution", "solution").rstrip(),
        None,
    ),
    "prompt before the header": (lambda boards: "Board size? " + drawn(boards), "extra-text"),
    "prompt before a reworded header": (
        lambda boards: "Size: " + drawn(boards, header="Board #{n}\n"),
        None,
    ),
    "prompt at the end": (lambda boards: drawn(boards) + "Press any key . . . ", "extra-text"),
    "y/n after each board": (grid(footer="More (y/n)?\n"), "extra-text"),
    "prose around": (lambda boards: PROSE + drawn(boards) + PROSE, "extra-text"),
    "trace between": (grid(header=TRACE + "solution {n}\n"), "extra-text"),
    "trace after the header": (grid(header="solution {n}\n" + TRACE), "extra-text"),
    "trace between the rows": (grid(line="{row}\nprinted row {r}\n"), "extra-text"),
    "trace and other symbols": (
        grid(header=TRACE + "solution {n}\n", queen="Q", empty="."),
        "cell-symbol extra-text",
    ),
    "1 0": (grid(queen="1", empty="0"), "cell-symbol"),
    "0 1": (grid(queen="0", empty="1"), "cell-symbol"),
    "Q .": (grid(queen="Q", empty="."), "cell-symbol"),
    "X O": (grid(empty="O"), "cell-symbol"),
    "x -": (grid(queen="x"), "cell-symbol"),
    "letters of the header": (grid(queen="s", empty="o"), "cell-symbol"),
    "swapped": (grid(queen="-", empty="X"), "cell-symbol"),
    "true false": (grid(queen="true", empty="false"), "cell-symbol"),
    "XX --": (grid(queen="XX", empty="--"), "cell-symbol"),
    "1 -1": (grid(queen="1", empty="-1"), "cell-symbol"),
    "<Q> ...": (grid(queen="<Q>", empty="..."), "cell-symbol"),
    "Unicode": (grid(queen="♛", empty="·"), "cell-symbol"),
    "code page bytes": (grid(queen="\udcdb", empty="\udcb0"), "cell-symbol"),
    "NUL for empty": (grid(empty="\0"), "cell-symbol"),
    "blank for empty": (grid(empty=" "), "cell-symbol"),
    "* among spaces": (listed(lambda b: "\n".join("  " * c + "*" for c in b)), "cell-symbol"),
    "checkered": (listed(checkered(".", "#", " ")), "cell-symbol"),
    "checkered with blanks": (listed(checkered(" ", "▒", "")), "cell-separator cell-symbol"),
    "queens numbered": (
        listed(
            lambda b: "\n".join(
                " ".join("0" * c + f"{r}" + "0" * (7 - c)) for r, c in enumerate(b, 1)
            )
        ),
        "cell-symbol",
    ),
    "packed": (grid(between=""), "cell-separator"),
    "packed with dividers": (grid(between="", footer="-" * 32 + "\n"), "cell-separator extra-text"),
    "10000000": (grid(queen="1", empty="0", between=""), "cell-separator cell-symbol"),
    "doubled and packed": (grid(queen="██", empty="░░", between=""), "cell-separator cell-symbol"),
    "emoji": (grid(queen="👑", empty="⬜", between=""), "cell-separator cell-symbol"),
    "tabs": (grid(between="\t"), "cell-separator"),
    "tab after each": (grid(between="\t", line="{row}\t\n"), "cell-separator trailing-blank"),
    "setw": (grid(between="  ", line="  {row}\n"), "cell-separator"),
    "comma after each": (grid(between=",", line="{row},\n"), "cell-separator"),
    "[X][-]": (grid(between="][", line="[{row}]\n"), "cell-separator"),
    "[1][0]": (
        grid(queen="1", empty="0", between="][", line="[{row}]\n"),
        "cell-separator cell-symbol",
    ),
    "[Q][ ]": (
        grid(queen="Q", empty=" ", between="][", line="[{row}]\n"),
        "cell-separator cell-symbol",
    ),
    "|_|Q|": (
        grid(queen="Q", empty="_", between="|", line="|{row}|\n"),
        "cell-separator cell-symbol",
    ),
    "ruled grid": (
        grid(header="solution {n}\n" + RULE, between=" | ", line="| {row} |\n" + RULE),
        "cell-separator",
    ),
    "ruled grid of blanks": (
        grid(header="solution {n}\n" + RULE, empty=" ", between=" | ", line="| {row} |\n" + RULE),
        "cell-separator cell-symbol",
    ),
    "ruled grid without headers": (
        grid(header=RULE, between=" | ", line="| {row} |\n" + RULE),
        "cell-separator header-missing",
    ),
    "box drawing": (
        grid(
            header="solution {n}\n┌" + "─┬" * 7 + "─┐\n",
            queen="♕",
            empty=" ",
            between="│",
            line="│{row}│\n├" + "─┼" * 7 + "─┤\n",
        ),
        "cell-separator cell-symbol",
    ),
    "frame": (
        grid(
            header="solution {n}\n+" + "-" * 17 + "+\n",
            line="| {row} |\n",
            footer="+" + "-" * 17 + "+\n",
        ),
        "extra-text",
    ),
    "labels": (grid(header="solution {n}\n  a b c d e f g h\n", line="{r} {row}\n"), "extra-text"),
    "labels on both sides": (grid(line="{letter} {row} {letter}\n"), "extra-text"),
    "worded labels": (grid(line="Row {r}: {row}\n"), "extra-text"),
    "labels without headers": (grid(header="", line="{r} {row}\n"), "extra-text header-missing"),
    "digit labels beside digits": (
        grid(header="solution {n}\n  0 1 2 3 4 5 6 7\n", line="{r0} {row}\n", queen="1", empty="0"),
        "cell-symbol extra-text",
    ),
    "colours": (grid(queen="\x1b[1;31mX\x1b[0m"), "extra-text"),
    "colours for squares": (
        grid(queen="\x1b[47mQ\x1b[0m", empty="\x1b[40m \x1b[0m"),
        "cell-symbol extra-text",
    ),
    "blog post": (
        grid(header="SOLUTION {n}\n", queen=" X ", empty=" _ ", between="", footer="-" * 32 + "\n"),
        "cell-separator cell-symbol extra-text header-text trailing-blank",
    ),
    "rows stop at the queen": (
        listed(lambda b: "\n".join("- " * c + "X" for c in b)),
        "board-shape",
    ),
    "a column too many": (grid(line="{row} -\n"), "board-shape"),
    "a row too many": (grid(footer="- - - - - - - -\n"), "board-shape"),
    "unused row and column 0": (
        grid(header="solution {n}\n- - - - - - - - -\n", line="- {row}\n"),
        "board-shape",
    ),
    "board on one line": (grid(line="{row} ", footer="\n"), "board-shape"),
    "rows between slashes": (grid(line="{row} / ", footer="\n"), "board-shape"),
    "no newlines": (grid(header="solution {n}", line="{row}"), "board-shape"),
    "no newlines in digits": (
        grid(header="solution {n}", line="{row}", queen="1", empty="0"),
        "board-shape cell-symbol",
    ),
    "nothing but squares": (
        grid(header="", line="{row}", between=""),
        "board-shape cell-separator header-missing",
    ),
    "columns from 0": (listed(columns()), "board-shape"),
    "columns from 1": (listed(columns(origin=1), end=" \n"), "board-shape"),
    "columns alone": (listed(columns(), header=""), "board-shape header-missing"),
    "columns after a number": (listed(columns(origin=1), "{n}: "), "board-shape header-text"),
    "columns after a bare number": (listed(columns(), "{n} "), "board-shape header-text"),
    "columns after the header": (listed(columns(), "solution {n} "), "board-shape"),
    "columns without newlines": (listed(columns(), "solution {n} ", " "), "board-shape"),
    "columns and nothing else": (listed(columns(), "", " "), None),
    "columns in brackets": (listed(lambda board: str(list(board))), "board-shape"),
    "columns packed": (listed(columns("", 1)), "board-shape"),
    "columns one to a line": (listed(columns("\n")), "board-shape"),
    "columns as letters": (listed(pairs("{file}")), "board-shape"),
    "pairs": (listed(pairs("({r}, {c})")), "board-shape"),
    "pairs, column first": (listed(pairs("{c},{r}", origin=1)), "board-shape"),
    "pairs one to a line": (
        listed(pairs("Queen {r}: row {r}, column {c}", "\n", 1)),
        "board-shape",
    ),
    "chess squares": (listed(pairs("{file}{rank}")), "board-shape"),
    "chess moves": (listed(pairs("{file}{rank}", ", "), "{n}. "), "board-shape header-text"),
    "drawn and listed": (
        lambda boards: "".join(
            drawn([board], header=f"solution {n}\n") + columns()(board) + "\n"
            for n, board in enumerate(boards, 1)
        ),
        "extra-text",
    ),
}

# With one board there is no telling a title from its header, nor a board from its neighbours.
NEED_SEVERAL = {
    "divider like an empty row": "extra-text header-missing",
    "title and no header": "extra-text header-missing",
    "header on the last row": "header-text",
    "prompt before a reworded header": "extra-text header-text",
    "columns and nothing else": "board-shape header-missing",
}


def format_codes(marks):
    return " ".join(codes({"format": marks["format"]}))


@pytest.mark.parametrize("name", LAYOUTS)
def test_all_boards_count_and_each_cause_has_one_code(name):
    write, expected = LAYOUTS[name]
    marks = judge(write(brute_force()))
    assert marks["solutions"].summary == "92 of 92 solutions"
    assert " ".join(codes(marks)) == (expected or NEED_SEVERAL[name])


@pytest.mark.parametrize("name", [name for name in LAYOUTS if name not in NEED_SEVERAL])
def test_a_single_board_is_enough_to_infer_the_layout(name):
    write, expected = LAYOUTS[name]
    marks = judge(write(brute_force()[:1]))
    assert marks["solutions"].summary == "1 of 92 solutions"
    assert format_codes(marks) == expected


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_cut_adds_no_fault_in_any_layout(name):
    write, expected = LAYOUTS[name]
    data = write(brute_force()[:6]).encode("utf-8", "surrogateescape")
    allowed = {*(expected or NEED_SEVERAL[name]).split(), "boards-missing"}
    for end in random.Random(name).sample(range(len(data) * 2 // 3, len(data)), 8):
        marks = judge(data[:end], cut_off=True)
        assert set(codes(marks)) <= allowed, data[:end][-80:]
        assert 3 <= 92 * marks["solutions"].credit <= 6


@pytest.mark.parametrize("name", LAYOUTS)
def test_endless_repetition_costs_no_solution_in_any_layout(name):
    output = LAYOUTS[name][0](brute_force() * 2)
    assert judge(output[: len(output) * 3 // 4], cut_off=True)["solutions"].credit == 1


@pytest.mark.parametrize("size", [4, 5, 6, 7])
@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ({}, ""),
        ({"line": "{row} \n"}, "trailing-blank"),
        ({"queen": "X", "empty": "-"}, "cell-symbol"),
        ({"queen": "1", "empty": "0"}, "cell-symbol"),
        ({"empty": " "}, "cell-symbol"),
        ({"between": ""}, "cell-separator"),
        ({"header": "solution {n}\n"}, "header-text"),
        ({"header": ""}, "header-missing"),
        ({"line": "{row} ", "footer": "\n"}, "board-shape"),
    ],
)
def test_layouts_are_judged_by_the_settings(size, style, expected):
    asked = {"header": "board {n}\n", "queen": "Q", "empty": ".", "size": size}
    marks = judge(drawn(**{**asked, **style}), **{**VARIANT, "size": size})
    assert marks["solutions"].credit == 1
    assert " ".join(codes(marks)) == expected


def table(cell, rows=8, width=8):
    return "".join(" ".join(str(cell(r, c)) for c in range(width)) + "\n" for r in range(rows))


NOT_BOARDS = {
    "nothing": "",
    "blank lines": "\n" * 100,
    "prose": PROSE * 20,
    "only a count": "There are 92 solutions\n",
    "only headers": "".join(f"solution {n}\n" for n in range(1, 1200)),
    "trace": TRACE * 20,
    "trace of pairs": "".join(f"({r}, {c})\n" for r in range(8) for c in range(8)),
    "trace of the array": table(lambda r, c: r // 8 ** (7 - c) % 8, rows=3000)
    + "0 4 7 5 2 6 1 3\n",
    "times table": table(lambda r, c: (r + 1) * (c + 1)),
    "Latin square": table(lambda r, c: (r + c) % 8),
    "random digits": table(lambda r, c: random.Random(8 * r + c).randrange(8), rows=500),
    "counting": "".join(f"{n}\n" for n in range(2000)),
    "ruled lines": "--------\n" * 16,
    "long ruled lines": ("-" * 64 + "\n") * 8,
    "triangle": "".join("* " * n + "\n" for n in range(1, 12)),
    "staircase": "".join("  " * n + "*\n" for n in range(8)),
    "progress bar": "".join(f"[{'#' * n}{'.' * (20 - n)}]\n" for n in range(21)),
    "addresses": "".join(f"0x7ffd{n * 32:08x}\n" for n in range(800)),
    "three rows": "solution 1\nX - - - - - - -\n- - - - X - - -\n- - - - - - - X\n",
    "endless queens": "X" * 5000,
    "binary": random.Random(1).randbytes(20_000),
}


# Eight numbers to a line could as well be the columns of wrong boards.
DOUBTFUL = {"trace of the array", "times table", "Latin square", "random digits"}


@pytest.mark.parametrize("name", NOT_BOARDS)
def test_no_board_is_invented(name):
    marks = judge(NOT_BOARDS[name])
    assert codes(marks) == ["boards-unread" if name in DOUBTFUL else "boards-missing", "no-boards"]
    assert marks["format"].credit == marks["solutions"].credit == 0
