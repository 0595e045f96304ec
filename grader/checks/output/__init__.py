"""Mark what the program produced, by the assignment's checker or else by comparison."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from grader.assignment.definition import Assignment
from grader.checks.encoding import doubt_case
from grader.checks.output.cheap_passes import stored_answers, unearned
from grader.checks.output.comparison import CODES, HEADLINES, STATUS_CODE, STDERR_CODE, Comparison
from grader.checks.output.digest import wrong_output
from grader.checks.output.keys import COMPARING_KEYS, check_expectations, read_comparison
from grader.checks.output.streams import (
    mark_contents,
    unusable_files,
    with_context,
    wrong_ending,
)
from grader.checks.run import ordinary_runs, rival_runs
from grader.checks.run.driven import left_early
from grader.checks.run.endings import was_cut_off
from grader.checks.run.rerun import with_rerun
from grader.errors import GraderFault
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.rubric import POINT_KEYS, Criterion, read_criterion, with_share
from grader.model import Case, Finding, Mark, Output
from grader.sandbox.execution import Execution

_EXACT = Comparison("exact")


@dataclass(frozen=True)
class OutputCheck(Check):
    """This check marks the criteria that name no kind, and the cases with points of their own."""

    comparisons: Mapping[str, Comparison]
    """Each case that has points maps to how its output is compared."""

    kind = "output"
    case_keys = (*COMPARING_KEYS, *POINT_KEYS)

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        checker = assignment.checker
        declared = checker.codes if checker else {}
        criteria = [read_criterion(name, tables[name], declared.get(name)) for name in tables]
        comparisons = {}
        own: dict[str, Criterion] = {}
        for case in assignment.cases:
            table = assignment.table_of(case)
            check_expectations(case, table, assignment)
            comparison = read_comparison(case, table, beside_checker=bool(checker))
            if not checker or "points" in table.values:
                comparisons[case.name] = comparison
                codes = None if checker else (*CODES, STDERR_CODE, STATUS_CODE)
                if case.owner not in own:
                    own[case.owner] = read_criterion(case.owner, table, codes, *table.values)
        yield cls((*criteria, *own.values()), comparisons)

    @cached_property
    def _by_name(self) -> dict[str, Criterion]:
        return {criterion.id: criterion for criterion in self.criteria}

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        return with_share(table, plan.assignment.shown_share)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        assignment = trial.assignment
        shown = (case.expected for case in assignment.cases if not case.hidden)
        ends_vary = len({expected.endswith(b"\n") for expected in shown if expected}) > 1
        sizes = Counter(case.owner for case in assignment.cases)
        marked: list[Marked] = []
        failed: dict[str, Execution] = {}
        for case, first in ordinary_runs(trial):
            runs = (first, *rival_runs(trial, case))
            judged = ((*self._judged(trial, case, each), each) for each in runs)
            output, marks, notes, run = min(judged, key=lambda each: self._earned(each[1], sizes))
            if early := left_early(trial, case, STATUS_CODE):
                marks[case.owner] = early
            for name, mark in marks.items():
                findings = mark.findings
                if case.hint and not (findings or mark.faultless):
                    findings = (Finding("output-mismatch", "the output is not right"),)
                if ends_vary:  # so a newline added or left out would fail another case
                    findings = tuple(map(_without_newline_hint, findings))
                findings = with_rerun(map(_with_headline, findings), case, assignment)
                marked.append(Marked(name, replace(mark, findings=findings), case.name))
            yield from (Remark(_with_headline(note), case=case.name) for note in notes)
            if not all(mark.faultless for mark in marks.values()):
                failed[case.name] = run
            lost = output.cut_off or case.name in failed
            if lost and (doubt := doubt_case(case, output.data, trial.all_files)):
                yield Remark(doubt, case=case.name)
        digest = wrong_output(trial, failed)
        yield from (m if m.mark.faultless else replace(m, wrong_output=digest) for m in marked)
        yield from stored_answers(trial)

    def _judged(
        self, trial: Trial, case: Case, run: Execution
    ) -> tuple[Output, dict[str, Mark], list[Finding]]:
        """Mark one run, and note the unmet expectations that only a checker could charge for."""
        unusable = list(unusable_files(case, run, trial.limits(case).output_bytes))
        usable = (name for name in case.expected_files if all(f.stream != name for f in unusable))
        cut_off = was_cut_off(trial, case, run)
        files = {name: run.fetched[name] for name in usable}
        output = Output(run.stdout, cut_off, run.stderr, None if cut_off else run.status, files)
        marks = self.marks(case, output, trial.assignment, unusable)
        notes = unusable if trial.assignment.checker else []
        how = self.comparisons.get(case.name, _EXACT)
        ending = tuple(wrong_ending(case, output, how, trial.language))
        if case.name not in self.comparisons:
            notes += ending
        elif ending:
            own = marks[case.owner]
            credit = own.credit
            if credit is not None:
                credit = max(credit + self._by_name[case.owner].share(Mark(ending)) - 1, Fraction())
            summary = own.summary if credit == own.credit else ""
            marks[case.owner] = Mark((*own.findings, *ending), credit, summary)
        return output, marks, notes

    def marks(
        self, case: Case, output: Output, assignment: Assignment, unusable: Sequence[Finding] = ()
    ) -> dict[str, Mark]:
        """Mark one case's stdout and files, and return the marks by criterion."""
        written = {**output.files, "": output.data}
        exact = {name: data for name, data in case.as_saved.items() if written.get(name) == data}
        expected = exact.pop("", case.expected)
        case = replace(case, expected=expected, expected_files={**case.expected_files, **exact})
        if not assignment.checker:
            return {case.owner: mark_contents(case, output, self.comparisons[case.name], unusable)}
        marks = assignment.checker.check(case, output)
        marks = marks | unearned(case, output, marks, assignment.checker)
        marks = {case.owner if name == case.name else name: marks[name] for name in marks}
        self._check_names(case, marks, assignment.checker.codes)
        streams = {**written, "stderr": output.stderr}

        def shown(mark: Mark) -> Mark:
            findings = (with_context(f, streams.get(f.stream, b"")) for f in mark.findings)
            return replace(mark, findings=tuple(findings))

        return {name: shown(mark) for name, mark in marks.items()}

    def _earned(self, marks: Mapping[str, Mark], sizes: Counter[str]) -> Fraction:
        """Add up one case's points. Its entry's cases share that criterion, and all the others."""
        earned = Fraction()
        for name in marks.keys() & self._by_name.keys():
            criterion, sharers = self._by_name[name], sizes[name] or sizes.total()
            earned += criterion.points * criterion.share(marks[name]) / sharers
        return earned

    def _check_names(self, case: Case, marks: Mapping[str, Mark], declared: Iterable[str]) -> None:
        """Refuse a stray mark, or an unmarked case with points: either is a wrong grade."""
        if unknown := marks.keys() - self._by_name.keys() - set(declared):
            raise GraderFault(
                f"the checker marked {min(unknown)}, which has no points in assignment.toml",
                "give that case or criterion `points`",
            )
        if case.name in self.comparisons and case.owner not in marks:
            raise GraderFault(f"the checker gave no mark for case {case.name}")


def _without_newline_hint(finding: Finding) -> Finding:
    return replace(finding, hint="") if finding.code == "final-newline" else finding


def _with_headline(finding: Finding) -> Finding:
    return replace(finding, headline=finding.headline or HEADLINES.get(finding.code, ""))
