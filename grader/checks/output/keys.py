"""Read a case's keys that say what it expects, and how that is compared."""

from __future__ import annotations

from typing import cast, get_args

from grader.assignment import transcript
from grader.assignment.definition import Assignment
from grader.checks.output.comparison import CODES, Comparison, Mode
from grader.files.settings import Table
from grader.model import Case

COMPARING_KEYS = ("comparison", "tolerance", "ignore_case", "credit")


def check_expectations(case: Case, table: Table, assignment: Assignment) -> None:
    """Refuse a case that every program would pass, or that none could."""
    if not (assignment.checker or case.expected is not None or case.expects_more):
        hint = "add `expected` or `expected_file`, or expect files, stderr or an exit status"
        table.refuse("expected", "missing", hint)
    sizes = [("expected_files", name, data) for name, data in case.expected_files.items()]
    for key, name, data in [*sizes, ("expected_stderr", "it", case.expected_stderr or b"")]:
        if len(data) > assignment.run_limits.output_bytes:
            problem = f"{name} is larger than a program's output may be"
            table.refuse(key, problem, "raise `output_kib` under [limits.run]")


def read_comparison(case: Case, table: Table, beside_checker: bool) -> Comparison:
    # A handout cannot show the blanks at the end of a line.
    usual = "trailing-whitespace" if transcript.KEY in table.values else "exact"
    mode = cast(Mode, table.choice("comparison", get_args(Mode), usual))
    if "tolerance" in table.values and mode != "tokens":
        table.refuse("tolerance", "has no effect here", 'add `comparison = "tokens"`')
    for key in COMPARING_KEYS:
        if beside_checker and key in table.values:
            table.refuse(key, "has no effect beside a checker", "remove one of them")
    by_lines = table.choice("credit", ("all", "lines"), "all") == "lines"
    if by_lines and case.expected is None and not case.expected_files:
        table.refuse("credit", "there are no lines to count", "add `expected` or `expected_files`")
    deductions = table.table("deductions")
    for code in deductions.values:
        if by_lines and code in CODES:
            hint = "remove it; `comparison` says which differences make a line wrong"
            deductions.refuse(code, 'has no effect with `credit = "lines"`', hint)
    tolerance = float(table.number("tolerance", 0))
    return Comparison(mode, tolerance, table.get("ignore_case", bool, False), by_lines)
