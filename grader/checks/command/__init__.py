"""The `command` check gives points if a tool ends with status 0: see docs/reference/rules.md."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from grader.assignment.definition import Assignment
from grader.assignment.hiding import hidden_sources
from grader.checks.command import running, verdict
from grader.checks.command.keys import KEYS, read_tool
from grader.checks.command.naming import words_in
from grader.checks.command.preparing import prepared
from grader.checks.command.tool import Tool
from grader.checks.rules.scope import named, refuse_extra_only
from grader.cpp.syntax import is_code
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion
from grader.grading.extra_credit import part_for
from grader.sandbox.limits import Limits

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation


@dataclass(frozen=True)
class CommandCheck(Check):
    tool: Tool

    kind = "command"
    keys = KEYS

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        for name, table in tables.items():
            criterion = read_criterion(name, table, [verdict.FAILED], *KEYS)
            yield cls((criterion,), read_tool(criterion, table, assignment))

    def prepare(self, preparation: Preparation) -> Check:
        refuse_extra_only(self.criteria[0], self.tool.patterns, preparation.assignment)
        return replace(self, tool=prepared(self.tool, preparation))

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        """Leave out a command that is about a source for which the handout does not ask."""
        about = (*self.tool.patterns, *filter(is_code, words_in(self.tool.texts)))
        return None if about and named(hidden_sources(plan.assignment), about) else table.values

    def named_files(self) -> Collection[str]:
        return self.tool.named_files

    def longest_steps(self) -> Iterable[Limits]:
        return [self.tool.limits]

    def gather(self, trial: Trial) -> Iterator[Request]:
        tool, given = self.tool, trial.assignment
        if self._has_built(trial) and tool.has_work(trial.files, given):
            yield running.request(tool.id, tool, trial.files, given)
            if verdict.is_unexplained(tool, trial) and not given.solution:
                yield running.request(tool.blank_id, tool, dict.fromkeys(trial.files, b""), given)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        if self._has_built(trial):
            yield Marked(self.criteria[0].id, verdict.mark(self.tool, trial))

    def suspicion(self, trial: Trial) -> str:
        return verdict.suspicion(self.tool, trial)

    def _has_built(self, trial: Trial) -> bool:
        return any(map(trial.built, part_for(self.criteria[0], trial).evidence.builds))
