"""`recursion`: the student's own functions call themselves. docs/recursion.md has the rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from grader import probe
from grader.assignment.definition import Assignment
from grader.checks.recursion.observation import Observation
from grader.checks.recursion.rule import KEYS, RecursionRule, read_rule
from grader.checks.recursion.verdict import judge_recursion, never_recursed
from grader.checks.run import ordinary_runs
from grader.files.settings import Table
from grader.plan.check import Check, Marked, Remark, Trial
from grader.plan.requests import Request
from grader.plan.rubric import read_criterion
from grader.probe.calls import read_calls


@dataclass(frozen=True)
class RecursionCheck(Check):
    rule: RecursionRule

    kind, implied = "recursion", True
    headroom_bytes = probe.HEADROOM_BYTES

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        for name, table in tables.items():
            yield cls((read_criterion(name, table, ["no-recursion"], *KEYS),), read_rule(table))

    def gather(self, trial: Trial) -> Iterator[Request]:
        exact = probe.misleads_patching(trial)
        for case, run in ordinary_runs(trial):
            yield from probe.watch(trial, case, run, instrumented=exact)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        seen = []
        for case, run in ordinary_runs(trial):
            watched = probe.watched(trial, case)
            seen.append(Observation(run, watched, read_calls(watched), case.expected))
        if seen and probe.cannot_start(trial) and not seen[0].run.succeeded:
            yield Marked(self.kind, never_recursed(seen[0].run, 0, self.rule))
        elif seen:
            source = b"\n".join(trial.files.values()).decode(errors="replace")
            yield Marked(self.kind, judge_recursion(seen, source, self.rule))
