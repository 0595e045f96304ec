"""The kinds of check, a folder each, and dealing an assignment's criteria out to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from pathlib import Path

from grader.assignment.cases import CASE_KEYS
from grader.assignment.definition import Assignment
from grader.assignment.keys import read_top
from grader.assignment.load import load_assignment, with_time_limit
from grader.checks.build import BuildCheck
from grader.checks.generated import GeneratedCheck
from grader.checks.output import OutputCheck
from grader.checks.recursion import RecursionCheck
from grader.checks.run import RunCheck
from grader.files.settings import Table, suggestion
from grader.grading.contract.check import Check, Plan
from grader.grading.extra_credit import refuse_if_only_extra
from grader.model import digest_of

Kind = type[Check] | str
"""A kind is its class, or the name of its folder, which is imported if a criterion names it."""

KINDS: tuple[Kind, ...] = (
    BuildCheck,
    RunCheck,
    OutputCheck,
    GeneratedCheck,
    "suite",
    RecursionCheck,
    "rules",
    "memory",
    "growth",
    "mutation",
    "command",
    "manual",
)
"""The kinds gather evidence, and are reported, in this order.

One that applies without a `check` key, or that adds keys to cases, must be listed by its class.
"""


def class_of(kind: Kind) -> type[Check]:
    """Return a kind's class. That of the folder `rules` is its `RulesCheck`."""
    if not isinstance(kind, str):
        return kind
    found: type[Check] = getattr(import_module(f"{__name__}.{kind}"), f"{kind.title()}Check")
    return found


def load_plan(folder: Path, seconds: float | None = None, is_handout: bool = False) -> Plan:
    """Read an assignment's folder. `seconds` takes the place of its limit on a run's time."""
    assignment = with_time_limit(load_assignment(folder, read_top(folder, _homes)), seconds)
    return make_plan(replace(assignment, is_handout=is_handout))


def _homes() -> dict[str, str]:
    """List the keys of every kind by where they belong, for the hint about a misplaced one."""
    kinds = [*map(class_of, KINDS)]
    homes = {
        f"under [criteria.{kind.kind}]"
        if kind.implied
        else f'in a criterion with check = "{kind.kind}"': " ".join(kind.keys)
        for kind in kinds
    }
    case_keys = (*CASE_KEYS, *(key for kind in kinds for key in kind.case_keys))
    return {**homes, "in a [[cases]] entry": " ".join(case_keys)}


def make_plan(assignment: Assignment, known: Sequence[Kind] = KINDS) -> Plan:
    """Deal the criteria out to the kinds. A mistake in them stops grading before it starts."""
    top, checker = assignment.table, assignment.checker
    criteria = top.table("criteria")
    asked = [criteria.table(name).values.get("check") for name in criteria.values]
    kinds = [class_of(kind) for kind in known if kind in asked or not isinstance(kind, str)]
    implied = [kind.kind for kind in kinds if kind.implied]
    named = [
        kind if isinstance(kind, str) else kind.kind
        for kind in known
        if isinstance(kind, str) or (kind.named and (kind.any_name or not kind.implied))
    ]
    dealt: dict[str, dict[str, Table]] = {kind.kind: {} for kind in kinds}
    for name in criteria.values:
        table = criteria.table(name)
        if name in implied:
            dealt[name][name] = table
        else:
            own = {key: value for key, value in table.values.items() if key != "check"}
            dealt[table.choice("check", named, OutputCheck.kind)][name] = replace(table, values=own)
    if not checker or checker.codes:
        unclaimed = replace(criteria, values=dealt[OutputCheck.kind])
        unclaimed.only([*implied, *(checker.codes if checker else ())])
    for table in top.tables("cases"):
        table.only([*CASE_KEYS, *(key for kind in kinds for key in kind.case_keys)])
        name = table.get("name", str)
        if "points" in table.values and name in (*criteria.values, *implied):
            table.refuse("name", f'"{name}" is already a criterion', "rename the case")
    checks = tuple(check for kind in kinds for check in kind.read(dealt[kind.kind], assignment))
    for files in filter(None, (check.decisive_files() for check in checks)):
        digest = digest_of({**files, "": assignment.digest.encode()})[:16]
        assignment = replace(assignment, digest=digest)
    secret = tuple(path for check in checks for path in check.secret_files())
    provided = {name: data for name, data in assignment.provided.items() if name not in secret}
    assignment = replace(assignment, provided=provided, secret=secret) if secret else assignment
    plan = Plan(assignment, checks).with_programs(assignment)
    _check_requirements(plan)
    if all(check.implied for check in checks if check.criteria):
        if not (assignment.cases or checker):
            top.refuse("cases", "missing", "add a [[cases]] entry, or a checker.py")
        top.refuse("criteria", "nothing gives points for the output", "add `points` to a case")
    are_extra = [*map(plan.assignment.is_extra_credit, assignment.cases)]
    for criterion in plan.criteria:
        if criterion.id in (*dealt[RunCheck.kind], *dealt[OutputCheck.kind]):
            refuse_if_only_extra(criterion, are_extra, assignment)
    if not (plan.max_score or assignment.is_handout):
        top.refuse(
            "criteria",
            "the points add up to 0",
            "extra credit is not counted" if plan.attainable else "",
        )
    return plan


def _check_requirements(plan: Plan) -> None:
    top = plan.assignment.table
    criteria = top.table("criteria")
    tables = {table.get("name", str): table for table in top.tables("cases")}
    tables |= {name: criteria.table(name) for name in criteria.values}
    needs = {criterion.id: criterion.requires for criterion in plan.criteria}
    for name, required in needs.items():
        for unknown in (each for each in required if each not in needs):
            hint = suggestion(unknown, needs, "criteria")
            tables[name].refuse("requires", f"there is no criterion called {unknown}", hint)
    for criterion in (each for each in plan.criteria if each.manual):
        for name in (name for name, required in needs.items() if criterion.id in required):
            problem = f"{criterion.id} is marked by hand, after {name} has been graded"
            tables[name].refuse("requires", problem, "require only automatic criteria")
    for criterion in (each for each in plan.criteria if not each.extra_credit):
        for name in sorted(plan.assignment.extra_credit.intersection(criterion.requires)):
            problem = f"{name} is extra credit, so no required points may hang on it"
            tables[criterion.id].refuse("requires", problem, "remove it from this list")
        gated = {name for name, required in needs.items() if criterion.id in required}
        is_gate = not criterion.points and "check" in criteria.table(criterion.id).values
        if is_gate and gated and gated <= plan.assignment.extra_credit:
            problem = "has no points and only extra credit requires it, so to miss it is no failure"
            criteria.refuse(criterion.id, problem, "add extra_credit = true to it")
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        circle = error.args[1]
        tables[circle[0]].refuse("requires", f"goes in a circle: {', '.join(circle)}")
