"""Generated inputs are run and compared like any case. This check makes one mark of their many."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from grader.assignment import generated
from grader.assignment.definition import Assignment
from grader.checks.run import ordinary_runs
from grader.checks.run.rerun import with_rerun
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Trial
from grader.grading.contract.rubric import Criterion
from grader.model import Case, Finding, Mark, Miss
from grader.sandbox.execution import Execution
from grader.text.shown import clip, plural

_MOST_LINES, _LINE_WIDTH = 6, 100


class GeneratedCheck(Check):
    """It has no criterion: an entry's points are those of `output`, as for any case."""

    kind, named = "generated", False
    case_keys = (generated.KEY, generated.COUNT)

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        if not assignment.is_handout:
            generated.refuse_stale(assignment.case_tables.values())
        return [cls(())] if any(case.generated for case in assignment.cases) else []

    def combine(self, marks: dict[str, list[Marked]], trial: Trial, plan: Plan) -> None:
        runs = {case.name: run for case, run in ordinary_runs(trial)}
        entries: dict[str, dict[str, Case]] = {}
        for case in (case for case in trial.assignment.cases if case.generated):
            entries.setdefault(case.group, {})[case.name] = case
        for name, cases in entries.items():
            entry = _Entry(name, cases, runs, trial.assignment)
            for criterion, one in entry.marks(marks, plan):
                others = [each for each in marks[criterion] if each.case not in cases]
                marks[criterion] = [*others, one]
            for given in marks.values():
                given[:] = map(entry.with_inputs, given)


@dataclass(frozen=True)
class _Entry:
    name: str
    cases: Mapping[str, Case]
    runs: Mapping[str, Execution]
    assignment: Assignment

    def marks(self, marks: Mapping[str, list[Marked]], plan: Plan) -> Iterator[tuple[str, Marked]]:
        """Yield the entry's one mark in each criterion, its own first.

        A second input is told of only by a criterion on which points hang.
        """
        required = {name for each in plan.criteria for name in each.requires}
        shown: str | None = None
        for criterion in sorted(plan.criteria, key=lambda c: (c.id != self.name, -c.points)):
            if own := [each for each in marks.get(criterion.id, ()) if each.case in self.cases]:
                one = self._as_one(own, criterion, shown)
                if (
                    shown
                    and one.case != shown
                    and not (criterion.points or criterion.id in required)
                ):
                    one = replace(one, mark=replace(one.mark, findings=()))
                shown = shown or (None if one.mark.faultless else one.case)
                yield criterion.id, one

    def with_inputs(self, marked: Marked) -> Marked:
        """Give each finding about one of the inputs that input, since students know no name."""
        findings: list[Finding] = []
        for found in marked.mark.findings:
            case = self.cases.get(marked.case or found.case or "")
            findings += with_rerun([found], case, self.assignment) if case else [found]
        return replace(marked, mark=replace(marked.mark, findings=(*findings,)))

    def _as_one(self, marks: Sequence[Marked], criterion: Criterion, shown: str | None) -> Marked:
        """Make one mark, with the findings of the smallest of the worst inputs.

        An input that another criterion has `shown` is preferred, if it is as bad.
        """
        marks = [each for each in marks if each.case in self.runs] or marks  # or nothing was built
        shares = {each.case: self._share(each, criterion) for each in marks}

        def rank(each: Marked) -> tuple[object, ...]:
            size = len(self.cases[each.case or ""].stdin)
            return shares[each.case], not each.mark.findings, each.case != shown, size

        worst = min(marks, key=rank)
        credit = sum(shares.values(), Fraction()) / len(shares)
        if self.cases[worst.case or ""].all_or_nothing:
            credit = shares[worst.case]
        findings = worst.mark.findings + (_doubts(marks, worst) if credit else ())
        if criterion.id != self.name:
            return replace(worst, mark=Mark(findings, credit, worst.mark.summary))
        missed = [name for name, share in shares.items() if share < 1 and name]
        summary = f"{len(marks) - len(missed):,} of {plural(len(self.cases), 'input')}"
        if unrun := len(self.cases) - len(marks):
            summary += f"; {unrun:,} not run"
        misses = tuple(map(self._miss, missed))
        return replace(worst, mark=Mark(findings, credit, summary), misses=misses)

    def _share(self, marked: Marked, criterion: Criterion) -> Fraction:
        """Return an input's share. If it is all or nothing, to run out of time is to fail."""
        name = marked.case or ""
        is_strict = criterion.id == self.name and self.cases[name].all_or_nothing
        if is_strict and self.runs[name].out_of_time:
            return Fraction()
        return criterion.share(marked.mark)

    def _miss(self, name: str) -> Miss:
        case, run = self.cases[name], self.runs[name]
        miss = Miss(name, _start(case.stdin), _start(case.expected or b""))
        if run.ending != "exited":
            return miss
        answer = hashlib.sha256(b" ".join(run.stdout.split())).hexdigest()[:12]
        return replace(miss, printed=_start(run.stdout), answer=answer)


def _doubts(marks: Iterable[Marked], shown: Marked) -> tuple[Finding, ...]:
    """Keep one of each request for review that the other inputs make."""
    doubts: dict[str, Finding] = {}
    for finding in (f for each in (shown, *marks) for f in each.mark.findings if f.review):
        doubts.setdefault(finding.code, finding)
    return tuple(each for each in doubts.values() if each not in shown.mark.findings)


def _start(data: bytes) -> str:
    """Return the first lines of a text, for the class report."""
    lines = data.removesuffix(b"\n").split(b"\n", _MOST_LINES)
    shown = "\n".join(clip(line, _LINE_WIDTH) for line in lines[:_MOST_LINES])
    return shown + "\n…" if lines[_MOST_LINES:] else shown
