"""`mutation`: the student's tests, against the instructor's code and planted bugs.

See docs/reference/unit-tests.md.
Most of this folder is imported only for an assignment that has one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from grader.assignment.definition import Assignment, Program
from grader.checks.mutation.definition import Mutation
from grader.checks.mutation.keys import KEYS, read_mutation
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion
from grader.model import Finding, Mark
from grader.sandbox.limits import SANITIZER_BYTES, Limits

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation


@dataclass(frozen=True)
class MutationCheck(Check):
    mutation: Mutation

    kind = "mutation"
    keys = KEYS
    headroom_bytes = SANITIZER_BYTES

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        for name, table in tables.items():
            criterion = read_criterion(name, table, (), *KEYS)
            yield cls((criterion,), read_mutation(criterion, table, assignment))

    def prepare(self, preparation: Preparation) -> Check:
        from grader.checks.mutation.preparing import prepared

        return replace(self, mutation=prepared(self.mutation, preparation))

    def programs(self) -> Iterable[Program]:
        return [self.mutation.program]

    def decisive_files(self) -> Mapping[str, bytes]:
        return self.mutation.reference

    def secret_files(self) -> Collection[str]:
        return self.mutation.paths

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        """Keep only what shows whether the tests compile."""
        if self.mutation.program.hidden:
            return None
        names = dict.fromkeys(self.mutation.replaced, "")
        keys = {"check": self.kind, "program": self.mutation.program.target, "reference": names}
        return {**keys, "points": 0, "extra_credit": self.criteria[0].extra_credit}

    def longest_steps(self) -> Iterable[Limits]:
        from grader.checks.mutation.hunt import longest_steps

        return longest_steps(self.mutation)

    def gather(self, trial: Trial) -> Iterator[Request]:
        from grader.checks.mutation.hunt import Hunt

        if not trial.assignment.is_handout:
            yield from Hunt(trial, self.mutation).requests()

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        from grader.checks.mutation.verdict import judge

        if not trial.assignment.is_handout:
            yield from judge(trial, self.mutation)
            return
        if trial.built(self.mutation.program.name):
            yield Marked(self.mutation.name, Mark())
        message = "this only compiles your tests: they are graded later, by the bugs they catch"
        yield Remark(Finding("graded-later", message))
