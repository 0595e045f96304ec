"""The `recursion` check sees whether a student's functions call themselves: see recursion.md."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from grader.assignment.definition import Assignment
from grader.checks.recursion.observation import Observation
from grader.checks.recursion.rule import KEYS, RecursionRule, read_rule
from grader.checks.recursion.verdict import judge_recursion, never_recursed
from grader.checks.run import ordinary_runs
from grader.cpp import probe
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion, with_share
from grader.model import Case, Mark
from grader.sandbox.execution import Execution


@dataclass(frozen=True)
class RecursionCheck(Check):
    rule: RecursionRule

    kind, implied = "recursion", True
    keys = KEYS
    headroom_bytes = probe.HEADROOM_BYTES

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        if tables and not assignment.cases:
            hint = 'add a case that runs a driver, or use `check = "rules"` to forbid "loops"'
            problem = "is watched for in [[cases]], and there are none"
            assignment.table.table("criteria").refuse(cls.kind, problem, hint)
        for name, table in tables.items():
            yield cls((read_criterion(name, table, ["no-recursion"], *KEYS),), read_rule(table))

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        # It is enough that some case reaches the author's sizes, and that may be a hidden one.
        shown, has_sizes = plan.assignment.shown_share, any(key in table.values for key in KEYS)
        return with_share(table, Fraction(shown == 1 if has_sizes else shown > 0))

    def gather(self, trial: Trial) -> Iterator[Request]:
        exact = probe.misleads_patching(trial)
        for case, run in ordinary_runs(trial):
            yield from probe.watch(trial, case, run, instrumented=exact)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        runs = ordinary_runs(trial)
        shown = [each for each in runs if not each[0].hidden]
        if runs:
            mark = self._mark(trial, runs)
            # Its figures may not come from a hidden case, if the shown ones say the same.
            public = self._mark(trial, shown) if shown and shown != runs else mark
            same = bool(shown) and _verdict(public) == _verdict(mark)
            yield Marked(self.kind, public if same else mark, hidden=not same)

    def _mark(self, trial: Trial, runs: list[tuple[Case, Execution]]) -> Mark:
        first, run = runs[0]
        if probe.cannot_start(trial, first) and not run.succeeded:
            return never_recursed(run, 0, self.rule)
        seen = [Observation(run, probe.watched(trial, case), case.expected) for case, run in runs]
        source = b"\n".join(trial.files.values()).decode(errors="replace")
        return judge_recursion(seen, source, self.rule)


def _verdict(mark: Mark) -> list[str]:
    return [finding.code for finding in mark.findings]
