"""Rows of the wrong length are counted alike, whatever draws them."""

from functools import cache
from itertools import product

import pytest

from tests.queens.outputs import brute_force, judge
from tests.queens.searches import by_columns

FRAMES = {
    "headers": ("solution {}\n", "", ""),
    "dividers": ("", "", "=====\n"),
    "bare": ("", "", ""),
    "numbered rows": ("solution {}\n", "{} ", ""),
}
every_style = pytest.mark.parametrize(
    ("symbols", "between", "frame"), [*product(["X-", "#0", "10", "Q."], ["", " "], FRAMES)]
)


@cache
def a_column_too_many():
    return by_columns(tries=range(9), enough=2000)


def ragged(boards, squares, symbols, between, frame):
    """`squares` spells the row for a column, with q for the queen and e for an empty square."""
    header, label, footer = FRAMES[frame]
    spelling = str.maketrans("qe", symbols)
    rows = [between.join(squares(column).translate(spelling)) for column in range(9)]
    return "".join(
        header.format(n)
        + "".join(f"{label.format(r)}{rows[column]}\n" for r, column in enumerate(board))
        + footer
        for n, board in enumerate(boards, 1)
    )


@every_style
@pytest.mark.parametrize(
    ("squares", "cause"),
    [
        pytest.param(lambda c: "e" * c + "q" + "e" * (7 - c), "off the board", id="spills over"),
        pytest.param(lambda c: ("e" * c + "q" + "e" * 7)[:8], "off the board", id="not drawn"),
        pytest.param(lambda c: "e" * c + "q" + "e" * (8 - c), "rows of 9", id="nine wide"),
    ],
)
def test_a_column_too_many_gives_92_solutions_in_1066_boards(
    squares, cause, symbols, between, frame
):
    mark = judge(ragged(a_column_too_many(), squares, symbols, between, frame))["solutions"]
    assert mark.summary == "92 of 92 solutions, in 1,066 boards"
    (finding,) = mark.findings
    assert (finding.code, finding.count) == ("board-invalid", 974)
    assert cause in finding.hint


@every_style
@pytest.mark.parametrize(
    "squares",
    [
        pytest.param(lambda c: "e" * c + "q" + "e" * max(1, 7 - c), id="one after the last"),
        pytest.param(lambda c: "e" * c + "q" + "e" * (7 - c + (c == 0)), id="first is long"),
        pytest.param(lambda c: "e" * (c + 1) + "q" + "e" * (6 - c), id="counted from 1"),
    ],
)
def test_solutions_in_ragged_rows_all_count(squares, symbols, between, frame):
    mark = judge(ragged(brute_force(), squares, symbols, between, frame))["solutions"]
    assert (mark.summary, mark.findings) == ("92 of 92 solutions", ())


@pytest.mark.parametrize("symbols", ["X-", "#0"])
def test_a_full_row_after_each_queen_does_not_split_a_board(symbols):
    output = ragged(brute_force(), lambda c: "e" * c + "q" + "e" * 7, symbols, " ", "bare")
    assert judge(output)["solutions"].summary == "92 of 92 solutions"
