"""The `rules` check enforces what code must have and may not use: see docs/rules.md."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from grader.assignment.definition import Assignment
from grader.checks.rules.entries import KEYS, Rules, read_rules
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation


@dataclass(frozen=True)
class RulesCheck(Check):
    rules: Rules

    kind = "rules"
    keys = KEYS

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        for name, table in tables.items():
            yield cls((read_criterion(name, table, ["rule-broken"], *KEYS),), read_rules(table))

    def prepare(self, preparation: Preparation) -> Check:
        from grader.checks.rules.library import check_names  # only assignments with rules load it

        table = preparation.assignment.table.table("criteria").table(self.criteria[0].id)
        check_names(table, self.rules.names, preparation)
        return self

    def gather(self, trial: Trial) -> Iterator[Request]:
        from grader.checks.rules.inquiry import requests  # only assignments with rules load it

        return requests(trial, self.rules)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        from grader.checks.rules.inquiry import mark  # only assignments with rules load it

        if any(map(trial.built, trial.evidence.builds)):
            yield Marked(self.criteria[0].id, mark(trial, self.rules))
