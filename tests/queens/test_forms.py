"""Queens may ask for one solution or all, with a header or none, in letters or digits."""

from fractions import Fraction

import pytest

from reference.queens import checker
from tests.queens.outputs import (
    FORMS,
    ONE,
    brute_force,
    case,
    codes,
    findings,
    form_name,
    in_form,
    judge,
)
from tests.queens.reading.test_unread import LAYOUTS as UNREAD

BOARDS = brute_force()
FIRST = BOARDS[0]
EMPTY = [set()] * 8

each_form = pytest.mark.parametrize("form", FORMS, ids=form_name)
single_forms = pytest.mark.parametrize(
    "form", [form for form in FORMS if form["solutions"] == "one"], ids=form_name
)


@each_form
def test_the_reference_output_follows_the_form(form):
    assert checker.expected(case(**form)) == in_form(form).encode()
    assert codes(judge(in_form(form), **form)) == []


@single_forms
def test_any_one_solution_is_right(form):
    for board in BOARDS:
        output = in_form(form, [board])
        assert codes(judge(output, **form)) == []
        assert codes(judge(output[:-1], **form)) == ["final-newline"]


def second_row(edit):
    """`edit` is given that line of the first board, and the symbol for an empty square."""

    def output(form):
        lines = in_form(form).splitlines(keepends=True)
        at = 1 + bool(form["header"])
        lines[at] = edit(lines[at], form["empty"])
        return "".join(lines)

    return output


def styled(**style):
    return lambda form: in_form(form, **style)


DAMAGE = {
    "trailing spaces": (styled(line="{row} \n"), "trailing-blank"),
    "indented": (styled(line="  {row}\n"), "leading-blank"),
    "blank line after": (styled(footer="\n"), "blank-line"),
    "double spaced": (styled(line="{row}\n\n"), "blank-line"),
    "swapped": (lambda f: in_form(f, queen=f["empty"], empty=f["queen"]), "cell-symbol"),
    "other symbols": (styled(queen="Q", empty="."), "cell-symbol"),
    "true and false": (styled(queen="true", empty="false"), "cell-symbol"),
    "packed": (styled(between=""), "cell-separator"),
    "setw": (styled(between="  ", line="  {row}\n"), "cell-separator"),
    "on one line": (styled(line="{row} ", footer="\n"), "board-shape"),
    "a square to a line": (styled(between="\n"), "board-shape"),
    "a column too many": (lambda f: in_form(f, line=f"{{row}} {f['empty']}\n"), "board-shape"),
    "numbered rows": (styled(line="{r0} {row}\n"), "extra-text"),
    "title": (lambda form: "8 queens\n" + in_form(form), "extra-text"),
    "total": (lambda form: in_form(form) + "found 1\n", "extra-text"),
    "CRLF": (lambda form: in_form(form).replace("\n", "\r\n"), "line-ending"),
    "short row": (second_row(lambda line, empty: line[:-2] + "\n"), "board-shape"),
    "long row": (second_row(lambda line, empty: f"{line[:-1]} {empty}\n"), "board-shape"),
    "two spaces": (second_row(lambda line, empty: line.replace(" ", "  ", 1)), "cell-separator"),
    "text inside": (second_row(lambda line, empty: line + "here\n"), "extra-text"),
    "no queen": (second_row(lambda line, empty: " ".join(empty * 8) + "\n"), "board-invalid"),
    "queen moved": (second_row(lambda line, empty: line[-2::-1] + "\n"), "board-invalid"),
}


@each_form
@pytest.mark.parametrize("name", DAMAGE)
def test_one_kind_of_damage_gives_one_finding(form, name):
    write, code = DAMAGE[name]
    marks = judge(write(form), **form)
    assert codes(marks) == [code]
    assert (marks["solutions"].credit == 1) == (code != "board-invalid")


@each_form
@pytest.mark.parametrize(
    ("header", "code"),
    [("", "header-missing"), ("Board {n}:\n", "header-text"), ("solution {n0}\n", "header-number")],
)
def test_a_header_is_judged_only_where_one_is_asked_for(form, header, code):
    unasked = ["extra-text"] if header else []
    marks = judge(in_form(form, header=header), **form)
    assert codes(marks) == ([code] if form["header"] else unasked)


SURPLUS = {
    "all of them": BOARDS,
    "twice": [FIRST] * 2,
    "all, then the emptied board": [*BOARDS, EMPTY],
    "the empty board first": [EMPTY, FIRST],
    "every step": [*([*FIRST[:rows], *EMPTY[rows:]] for rows in range(1, 9)), FIRST],
}


@single_forms
@pytest.mark.parametrize("name", SURPLUS)
@pytest.mark.parametrize("style", [{}, {"footer": "\n"}, {"header": "solution 1\n"}], ids=str)
def test_more_boards_than_one_cost_once_however_they_are_divided(form, name, style):
    marks = judge(in_form(form, SURPLUS[name], **style), **form)
    assert (codes(marks), marks["solutions"].credit) == (["extra-text"], 1)


def test_more_boards_do_not_excuse_a_fault_in_the_first():
    marks = judge(in_form(ONE, BOARDS, line="{row} \n"), **ONE)
    assert codes(marks) == ["extra-text", "trailing-blank"]


def test_repeating_the_board_until_stopped_costs_nothing_more():
    assert codes(judge(in_form(ONE, [FIRST] * 50)[:-70], cut_off=True, **ONE)) == []


def test_a_solution_among_guesses_earns_its_share():
    marks = judge(in_form(ONE, [range(8), FIRST, [0] * 8]), **ONE)
    assert (codes(marks), marks["solutions"].credit) == (["board-invalid"], Fraction(1, 3))


WRONG = {
    "empty": [EMPTY],
    "full": [[set(range(8))] * 8],
    "gave up": [[0, 2, 4, 1, 3, *EMPTY[5:]]],
    "never taken off": [[set(range(8)), {2, 3, 4}, {4, 5}, {1, 6}, {3}, *EMPTY[5:]]],
    "diagonal": [range(8)],
    "first column": [[0] * 8],
    "a row short": [FIRST[:7]],
}


@single_forms
@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_board_loses_the_solution_and_nothing_else(form, name):
    marks = judge(in_form(form, WRONG[name]), **form)
    assert (codes(marks), marks["solutions"].credit) == (["board-invalid"], 0)


@pytest.mark.parametrize(
    "name", ["two by two, digits", "blocks", "chess moves", "two lines to a queen", "FEN"]
)
def test_a_lone_board_that_cannot_be_read_goes_to_review(name):
    marks = judge(UNREAD[name](FIRST) + "\n", **ONE)
    assert any(finding.review for finding in findings(marks))
