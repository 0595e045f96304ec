"""The `recursion` check sees whether a student's functions call themselves.

See docs/reference/runtime-checks.md.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from grader.assignment.definition import Assignment
from grader.checks.recursion.observation import observations
from grader.checks.recursion.rule import KEYS, SIZES, RecursionRule, plain_name, read_rule
from grader.checks.recursion.verdict import CODE, judge_recursion, never_recursed
from grader.cpp import probe
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion, with_share
from grader.grading.extra_credit import part_for, refuse_if_only_extra
from grader.model import Case, Mark
from grader.sandbox.execution import Execution

if TYPE_CHECKING:
    from grader.checks.recursion.named import NamedFunction, Proof
    from grader.grading.preparation import Preparation

Runs = Sequence[tuple[Case, Execution]]


@dataclass(frozen=True)
class RecursionCheck(Check):
    rule: RecursionRule
    to_the_end: bool = False
    """The criteria share their runs, so none stops at a long recursion if any names functions."""
    proofs: Mapping[str, Proof] = field(default_factory=dict)
    """These named functions were seen to recurse in the solution."""

    kind, implied, any_name = "recursion", True, True
    keys = KEYS
    headroom_bytes = probe.HEADROOM_BYTES

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        rules = {}
        for name, table in tables.items():
            table.choice("check", [cls.kind], cls.kind)
            criterion = read_criterion(name, table, [CODE], "check", *KEYS)
            is_plain = name == cls.kind and not table.values.keys() & {"check", "functions"}
            rules[name] = criterion, read_rule(table, bool(assignment.cases), is_plain)
        to_the_end = any(rule.functions for _, rule in rules.values())
        return (cls((criterion,), rule, to_the_end) for criterion, rule in rules.values())

    def prepare(self, preparation: Preparation) -> Check:
        given = preparation.assignment
        tests = [each for check in preparation.earlier for each in check.programs()]
        are_extra = [*map(given.is_extra_credit, given.cases)]
        are_extra += [each.extra_credit for each in tests if self.rule.in_tests]
        # With no points, it is there to be required, so it cannot do without runs either.
        refuse_if_only_extra(replace(self.criteria[0], points=Fraction(1)), are_extra, given)
        if not (self.rule.functions and given.solution):
            return self
        from grader.checks.recursion.solution import prove

        def ask() -> dict[str, Proof]:
            plan = Plan(given, (*preparation.earlier, self)).with_programs(given)
            evidence = preparation.evidence(given.solution, plan)
            toolchain = preparation.inspector.sandbox.toolchain
            trial = Trial(plan.assignment, given.solution, toolchain, evidence)
            table = given.table.table("criteria").table(self.criteria[0].id)
            functions = [] if evidence.failed_builds else self._named(trial, self._runs(trial))
            return {each.name: proof for each in functions if (proof := prove(each, table))}

        grounds = (self.kind, self.rule, given.digest, given.solution, given.targets)
        return replace(self, proofs=preparation.inspector.remember(grounds, ask))

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        given = plan.assignment
        hidden = [case.hidden for case in given.cases if self._counts(case, given)]
        if self.rule.in_tests:
            of_tests = (program for check in plan.checks for program in check.programs())
            is_extra = self.criteria[0].extra_credit
            hidden += [each.hidden for each in of_tests if is_extra or not each.extra_credit]
        # It is enough that some case reaches the author's sizes, and that may be a hidden one.
        is_checkable = not (any if table.values.keys() & SIZES else all)(hidden)
        if self.proofs:
            is_checkable = all(proof.when_shown for proof in self.proofs.values())
        return with_share(table, Fraction(is_checkable))

    def gather(self, trial: Trial) -> Iterator[Request]:
        exact = probe.misleads_patching(trial)
        for case, run in self._runs(trial):
            for each in trial.each_program(case):
                yield from probe.watch(trial, each, run, exact, self.to_the_end)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        runs, name = self._runs(trial), self.criteria[0].id
        trial = replace(part_for(self.criteria[0], trial), files=trial.files)  # as they were built
        shown = [each for each in runs if not each[0].hidden]
        if runs and self.rule.functions:
            yield from self._judge_named(trial, runs, shown)
        elif runs:
            mark = self._mark(trial, runs)
            if self.rule.in_tests and trial.evidence.failed_builds and _verdict(mark) == [CODE]:
                return  # the recursion may be in the program that does not build
            # Its figures may not come from a hidden case, if the shown ones say the same.
            public = self._mark(trial, shown) if shown and shown != runs else mark
            same = bool(shown) and _verdict(public) == _verdict(mark)
            yield Marked(name, public if same else mark, hidden=not same)

    def _counts(self, case: Case, given: Assignment) -> bool:
        return self.criteria[0].extra_credit or not given.is_extra_credit(case)

    def _runs(self, trial: Trial) -> Runs:
        runs = [run for run in trial.evidence.graded_runs if self._counts(run[0], trial.assignment)]
        own = trial.assignment.case_tables  # and not those that only a later check runs
        runs = [
            (c, run) for c, run in runs if (self.rule.in_tests if c.criterion else c.name in own)
        ]
        idle = _without(self.rule.functions, trial)  # each would cost a build
        return [each for each in runs if each[0].command or each[0].program not in idle] or runs

    def _mark(self, trial: Trial, runs: Runs) -> Mark:
        first, run = runs[0]
        if probe.cannot_start(trial, first) and not run.succeeded:
            return never_recursed(run, 0, self.rule)
        seen = observations(trial, runs)
        source = b"\n".join(trial.files.values()).decode(errors="replace")
        return judge_recursion(seen, source, self.rule)

    def _named(self, trial: Trial, runs: Runs) -> list[NamedFunction]:
        from grader.checks.recursion.named import NamedFunction
        from grader.checks.recursion.written import read_definitions

        seen = observations(trial, runs, at_any_time=True)
        definitions = read_definitions(trial.files)
        return [NamedFunction(name, self.rule, seen, definitions) for name in self.rule.functions]

    def _judge_named(self, trial: Trial, runs: Runs, shown: Runs) -> Iterator[Marked]:
        """Mark the functions together, each in words that owe nothing to a hidden run."""
        marks = []
        for function in self._named(trial, runs):
            if trial.evidence.failed_builds and not function.calling:
                return  # `build` says why
            proof = self.proofs.get(function.name)
            mark = function.mark(proof)
            public = replace(function, seen=[one for one in function.seen if not one.case.hidden])
            if shown and _verdict(told := public.mark(proof)) == _verdict(mark):
                marks.append(told)
            else:
                hidden = tuple(replace(each, hidden=True) for each in mark.findings)
                marks.append(Mark(hidden, summary="" if hidden else f"{function.name} recurses"))
        findings = tuple(finding for mark in marks for finding in mark.findings)
        summary = f"{sum(not mark.findings for mark in marks)} of {len(marks)} functions recurse"
        summary = summary if marks[1:] else marks[0].summary
        yield Marked(self.criteria[0].id, Mark(findings, summary=summary))


def _without(functions: Sequence[str], trial: Trial) -> set[str]:
    """Name the programs that lack the functions, since only others read the files that say them."""
    given, words = trial.assignment, [plain_name(name).encode() for name in functions]
    homes = [{file for file, data in trial.files.items() if word in data} for word in words]
    files = {file for home in homes for file in home}
    read = {file for target in given.targets.values() for file in target.files}
    if not (homes and all(homes) and files <= read):
        return set()
    return {name for name in ("", *given.programs) if files.isdisjoint(given.target_of(name).files)}


def _verdict(mark: Mark) -> list[str]:
    return [finding.code for finding in mark.findings]
