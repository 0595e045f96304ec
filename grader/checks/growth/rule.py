"""Read a growth criterion's keys, its recorded inputs and what its solution counted."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from grader.assignment import generated
from grader.assignment.case_files import CaseTable
from grader.assignment.cases import read_cases
from grader.assignment.definition import Assignment
from grader.assignment.load import unrecorded
from grader.checks.growth.bound import POWERS, Bound
from grader.checks.growth.counting import Count
from grader.checks.growth.wording import comparison
from grader.checks.output.comparison import Comparison
from grader.checks.output.keys import read_comparison
from grader.files.settings import Table
from grader.model import Case

_CASE_KEYS = (
    "program",
    "arguments",
    "comparison",
    "tolerance",
    "absolute_tolerance",
    "ignore_case",
)
KEYS = (generated.KEY, "sizes", "at_most", "hint", *_CASE_KEYS)

_LEAST_SIZES = {0: 100, 1: 200, 2: 30, 3: 15}
"""Below these, by the bound's power, the cost of reading the input can hide the next power."""
_USUAL_SIZES = {0: [1000, 10**9], 1: [2000, 8000], 2: [100, 400], 3: [30, 120]}
_MOST_SIZE = 10**18
_TINY_SHARE, _LEAST_TINY = 8, 5
"""The tiny size is an eighth of the small one, but no special case such as 1 or 2."""
_WIDEST_MARGIN = 0.85


@dataclass(frozen=True)
class GrowthRule:
    bound: Bound
    cases: tuple[Case, ...]
    """The first is tiny, and shows what the program does whatever the size."""
    sizes: tuple[int, ...]
    comparison: Comparison
    hint: str
    solution: tuple[Count, ...]
    """The solution's counts are absent while they are being recorded."""
    tables: tuple[CaseTable, ...] = field(repr=False)


def read_rule(name: str, table: Table, assignment: Assignment) -> GrowthRule:
    bound = Bound(table.choice("at_most", POWERS, table.get("at_most", str)))
    sizes = _sizes(table, bound)
    values = {key: table.values[key] for key in table.values.keys() & {*_CASE_KEYS, "hidden"}}
    values[generated.KEY] = table.get(generated.KEY, str)
    if not assignment.checker:  # the layout is for the cases to mark, and costs only once
        values.setdefault("comparison", "tokens")
    tables = generated.sized_cases(table, name, values, sizes, assignment.recording)
    tables = [replace(each, parts=(*each.parts, _path(name))) for each in tables]
    if not assignment.is_handout:
        generated.refuse_stale(tables)
    readable = [*map(unrecorded, tables)] if assignment.recording else tables
    cases = read_cases(assignment.table, readable, assignment.checker, assignment.provided)
    if cases[1].stdin == cases[2].stdin:
        table.refuse(generated.KEY, "it gives the same input for both sizes", "make use of `size`")
    if len(cases[2].expected or b"") > assignment.run_limits.output_bytes:
        hint = "raise `output_kib` under [limits.run]"
        table.refuse("sizes", "the right output is larger than a program's may be", hint)
    solution = () if assignment.recording else _solution(name, table, sizes)
    if solution:
        refuse_unmet(table, bound, solution)
    how = read_comparison(cases[0], tables[0], beside_checker=bool(assignment.checker))
    hint = table.get("hint", str, "")
    return GrowthRule(bound, (*cases,), sizes, how, hint, solution, (*tables,))


def refuse_unmet(table: Table, bound: Bound, solution: Sequence[Count]) -> None:
    growth = bound.judge(solution)
    if growth.verdict == "meets":
        return
    if solution[-1].stopped:
        problem = f"the solution takes over {solution[-1].steps:,} steps at size"
        table.refuse("sizes", f"{problem} {solution[-1].size:,}", "choose smaller sizes")
    hint = "reading the input counts too; raise the bound, or record a faster solution"
    if growth.verdict == "unclear":
        hint = "that is too near the bound to decide: choose larger sizes, 4 or more times apart"
    problem = f"the solution itself does not meet it: {comparison(bound, growth, solution)}"
    table.refuse("at_most", problem, hint)


def solution_file(name: str, counts: Sequence[Count]) -> dict[str, bytes]:
    record = {each.size: {"steps": each.steps, "library": each.in_library} for each in counts}
    return {_path(name): f"{json.dumps(record, indent=1)}\n".encode()}


def _solution(name: str, table: Table, sizes: Sequence[int]) -> tuple[Count, ...]:
    if not os.path.isfile(table.path.parent / _path(name)):
        generated.record_again(table, f"its steps are not recorded: there is no {_path(name)}")
    try:
        record = json.loads(table.read(generated.KEY, _path(name)))
        stored = ((size, record[str(size)]) for size in sizes)
        counts = [Count(size, int(each["steps"]), int(each["library"])) for size, each in stored]
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        counts = []
    if not (counts and all(0 < each.steps < _MOST_SIZE for each in counts)):
        generated.record_again(table, f"{_path(name)} is damaged")
    return (*counts,)


def _path(name: str) -> str:
    return f"{generated.folder_of(name)}/steps.json"


def _sizes(table: Table, bound: Bound) -> tuple[int, ...]:
    """Read two sizes and add a tiny one, or read all three."""
    sizes, least = table.get("sizes", list), _LEAST_SIZES[bound.power]
    usual = _USUAL_SIZES[bound.power]
    are_whole = all(type(size) is int and 0 < size <= _MOST_SIZE for size in sizes)
    if not (are_whole and len(sizes) in (2, 3) and sizes == sorted(set(sizes))):
        table.refuse("sizes", "must be two whole numbers, the smaller first", f"such as {usual}")
    *_, small, large = sizes
    if small < least:
        problem = f"{small} is too small to tell {bound.name} from what grows faster"
        table.refuse("sizes", problem, f"start at {least} or more, such as {usual}")
    if large < 2 * small or bound.margins(small, large)[1] > bound.power + _WIDEST_MARGIN:
        problem = f"{small:,} and {large:,} are too close to tell {bound.name} from what is slower"
        table.refuse("sizes", problem, f"write, for example, [{small}, {4 * small}]")
    if (tiny := sizes[0] if sizes[2:] else max(small // _TINY_SHARE, _LEAST_TINY)) > small // 2:
        table.refuse("sizes", "of three sizes, the first must be at most half the second")
    return tiny, small, large
