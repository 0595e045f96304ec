"""The outputs that the tests judge are written without the help of the code under test."""

from functools import cache
from itertools import permutations

from grader.api import Case, Output
from reference.queens import checker

VARIANT = {"size": 6, "queen": "Q", "empty": ".", "header": "board"}
DIGITS = {"queen": "1", "empty": "0"}
ONE = {"solutions": "one", "header": "", **DIGITS}
FORMS = [
    {"solutions": solutions, "header": header, **symbols}
    for solutions in ("all", "one")
    for header in ("solution", "")
    for symbols in ({"queen": "X", "empty": "-"}, DIGITS)
][1:]
"""These are all the combinations of settings except the default."""


@cache
def brute_force(size=8):
    return [
        board
        for board in permutations(range(size))
        if len({c + r for r, c in enumerate(board)}) == size
        and len({c - r for r, c in enumerate(board)}) == size
    ]


def row(column, queen="X", empty="-", between=" ", size=8):
    """`column` is where the queen stands, or a set of such places."""
    columns = column if isinstance(column, set) else {column}
    return between.join(queen if at in columns else empty for at in range(size))


def drawn(
    boards=None,
    header="solution {n}\n",
    line="{row}\n",
    footer="",
    queen="X",
    empty="-",
    between=" ",
    size=8,
):
    """Templates know the board's number {n} or {n0}, and the row's {r}, {r0} or {letter}."""
    parts = []
    for n, board in enumerate(brute_force(size) if boards is None else boards, 1):
        parts.append(header.format(n=n, n0=n - 1))
        for r, column in enumerate(board):
            squares = row(column, queen, empty, between, size)
            parts.append(line.format(row=squares, r=r + 1, r0=r, letter=chr(ord("a") + r)))
        parts.append(footer.format(n=n))
    return "".join(parts)


def in_form(form, boards=None, **style):
    """Return the output that `form` asks for, except for any `boards` or `style` that is given."""
    if boards is None:
        boards = brute_force()[: 1 if form["solutions"] == "one" else None]
    header = form["header"] and form["header"] + " {n}\n"
    asked = {"header": header, "queen": form["queen"], "empty": form["empty"]}
    return drawn(boards, **{**asked, **style})


def form_name(form):
    return "-".join(filter(None, form.values()))


def case(**settings):
    return Case("queens", settings={**checker.SETTINGS, **settings})


def judge(output, cut_off=False, **settings):
    data = output if isinstance(output, bytes) else output.encode("utf-8", "surrogateescape")
    return checker.check(case(**settings), Output(data, cut_off))


def findings(marks):
    return [finding for mark in marks.values() for finding in mark.findings]


def codes(marks):
    return sorted(finding.code for finding in findings(marks))
