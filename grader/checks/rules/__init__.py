"""The `rules` check enforces what code must have and may not use: see docs/reference/rules.md."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from grader.assignment.definition import Assignment, Files
from grader.assignment.hiding import hidden_sources
from grader.assignment.solution import read_starter
from grader.checks.rules.entries import KEYS, Rules, read_rules, refuse_misplaced
from grader.checks.rules.scope import named, refuse_extra_only
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion
from grader.grading.extra_credit import part_for

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation


_STARTER_FAULTS = "starter_faults"
"""A handout has this key in place of the starter code, which may be the author's solution."""


@dataclass(frozen=True)
class RulesCheck(Check):
    rules: Rules
    starter: Files
    starter_faults: tuple[str, ...]
    """These digests of the rules that the starter code breaks are known once it is prepared."""

    kind = "rules"
    keys = KEYS

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        for name, table in tables.items():
            refuse_misplaced(table)
            keys = (*KEYS, _STARTER_FAULTS) if assignment.is_handout else KEYS
            criterion = read_criterion(name, table, ["rule-broken"], *keys)
            rules = read_rules(table, assignment)
            starter = read_starter(assignment) if rules.layout else {}
            yield cls((criterion,), rules, starter, table.strings(_STARTER_FAULTS, []))

    def prepare(self, preparation: Preparation) -> Check:
        # Only assignments with rules load these.
        from grader.checks.rules.inquiry import read_code
        from grader.checks.rules.layout.report import fingerprints
        from grader.checks.rules.library import check_names

        table = preparation.assignment.table.table("criteria").table(self.criteria[0].id)
        refuse_extra_only(self.criteria[0], self.rules.files, preparation.assignment)
        check_names(table, self.rules.names, preparation)
        faults = fingerprints(read_code(self.starter, preparation.assignment), self.rules.layout)
        return replace(self, starter_faults=(*self.starter_faults, *faults))

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        given, values = plan.assignment, dict(table.values)
        if self.starter_faults:
            values[_STARTER_FAULTS] = list(self.starter_faults)
        absent = hidden_sources(given)
        asked = [each for each in (*given.sources, *given.optional) if each not in absent]
        files = [e for e in self.rules.files if named(asked, [e]) or not named(absent, [e])]
        if len(files) == len(self.rules.files):
            return values
        return {**values, "files": files} if files and not self.rules.required else None

    def decisive_files(self) -> Files:
        return self.starter

    def gather(self, trial: Trial) -> Iterator[Request]:
        from grader.checks.rules.inquiry import requests  # only assignments with rules load it

        return requests(part_for(self.criteria[0], trial), self.rules)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        from grader.checks.rules.inquiry import is_built, mark
        from grader.checks.rules.layout.report import Starter

        trial = part_for(self.criteria[0], trial)
        if is_built(trial, self.rules):
            starter = Starter(self.starter, self.starter_faults)
            yield Marked(self.criteria[0].id, mark(trial, self.rules, starter))
