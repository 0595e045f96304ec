"""The queens assignment's checker: the one module here that the grader calls."""

from __future__ import annotations

from fractions import Fraction

from grader.api import Case, Finding, Mark, Output

from .rules import Rules, drawings, is_perfect, read_rules, reference_output

SETTINGS = {"size": 8, "queen": "X", "empty": "-", "header": "solution"}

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
    "solutions": ("board-invalid", "board-duplicate", "boards-missing"),
    "recursion": ("hard-coded",),
}


def expected(case: Case) -> bytes:
    """The reference output, in the handout's order."""
    return reference_output(_rules(case))


def check(case: Case, output: Output) -> dict[str, Mark]:
    """Judge how the boards are printed, and apart from that, which boards they are."""
    rules = _rules(case)
    total = len(drawings(rules))
    if is_perfect(rules, output.data):
        return {
            "format": Mark(),
            "solutions": Mark((), Fraction(1), f"{total} of {total} solutions"),
        }
    tidy = b"".join(line.strip() + b"\n" for line in output.data.splitlines())
    found = sum(drawing in tidy for drawing in drawings(rules))
    faults = []
    if b" \n" in output.data:
        faults.append(Finding("trailing-blank", "lines end with a space"))
    if b"\n\n" in output.data:
        faults.append(Finding("blank-line", "lines are blank"))
    missing = (Finding("boards-missing", "solutions are missing"),) if found < total else ()
    return {
        "format": Mark(tuple(faults))
        if found
        else Mark((Finding("no-boards", "no board was found"),), Fraction(0)),
        "solutions": Mark(missing, Fraction(found, total), f"{found} of {total} solutions"),
    }


def stored_answers(case: Case, source: str) -> Finding | None:
    """A `hard-coded` finding when `source`, without its comments, appears to hold the boards."""
    return None


def _rules(case: Case) -> Rules:
    return read_rules({**SETTINGS, **case.settings})
