"""From evidence to marks, and from marks to points."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from grader import cpp
from grader.assignment.definition import Assignment, Criterion
from grader.calls import read_calls
from grader.errors import GraderFault
from grader.evidence import Evidence
from grader.executable import fills_memory
from grader.judge.build import judge_build
from grader.judge.encoding import doubt_build, doubt_case
from grader.judge.output import judge_output
from grader.judge.recursion import judge_recursion, never_recursed
from grader.judge.run import judge_run, run_notes
from grader.model import CriterionResult, CriterionStatus, Finding, Mark, Output


@dataclass(frozen=True)
class Verdict:
    """A grade, not yet attached to a student."""

    criteria: tuple[CriterionResult, ...]
    notes: tuple[Finding, ...] = ()
    fault: GraderFault | None = None


def judge(evidence: Evidence, files: Mapping[str, bytes], assignment: Assignment) -> Verdict:
    sources = {
        name: data.decode(errors="replace")
        for name, data in {**files, **assignment.provided}.items()
    }
    build = judge_build(evidence, sources, assignment.build_limits)
    if build.findings and all(finding.file in assignment.provided for finding in build.findings):
        # The student cannot change those files, though their code may still be the cause.
        build = replace(
            build, findings=tuple(replace(each, review=True) for each in build.findings)
        )
    everything = {**files, **assignment.provided}
    doubts = [doubt_build(build.findings, everything)] if build.findings else []
    if not evidence.build.succeeded:
        return replace(nothing_to_run(build, assignment), notes=tuple(filter(None, doubts)))
    marks: dict[str, list[Mark]] = {"build": [build], "run": []}
    notes: list[Finding] = []
    for graded, run, probe in zip(assignment.cases, evidence.runs, evidence.probes, strict=True):
        name = graded.case.name if len(assignment.cases) > 1 else None
        stopped = judge_run(
            graded.case, run, evidence.build, read_calls(probe), assignment.run_limits
        )
        found = judge_output(graded, Output(run.stdout, cut_off=stopped is not None), assignment)
        for criterion, mark in {**found, "run": Mark((stopped,) if stopped else ())}.items():
            findings = tuple(replace(finding, case=name) for finding in mark.findings)
            marks.setdefault(criterion, []).append(replace(mark, findings=findings))
        if stopped or any(mark.findings or mark.credit not in (None, 1) for mark in found.values()):
            doubts.append(doubt_case(graded, run.stdout, everything))
        if not stopped:
            notes += [replace(note, case=name) for note in run_notes(run, assignment.cases)]
    if assignment.recursion:
        marks["recursion"] = [
            _recursion(evidence, {name: sources[name] for name in files}, assignment)
        ]
    criteria = tuple(
        score(criterion, marks.get(criterion.id, [])) for criterion in assignment.criteria
    )
    return Verdict(criteria, _once_each([*filter(None, doubts), *notes]))


def nothing_to_run(build: Mark, assignment: Assignment) -> Verdict:
    """The total is 0, whatever the deductions say."""
    first, *others = assignment.criteria
    skipped = (_unscored(criterion, "skipped", Fraction()) for criterion in others)
    return Verdict((score(first, [replace(build, credit=Fraction())]), *skipped))


def ungraded(fault: GraderFault, assignment: Assignment) -> Verdict:
    criteria = tuple(_unscored(criterion, "ungraded", None) for criterion in assignment.criteria)
    return Verdict(criteria, fault=fault)


def _unscored(
    criterion: Criterion, status: CriterionStatus, points: Fraction | None
) -> CriterionResult:
    return CriterionResult(criterion.id, status, points, criterion.points)


def score(criterion: Criterion, marks: Sequence[Mark]) -> CriterionResult:
    """Cases that mark the same criterion count equally."""
    if not marks:
        raise GraderFault(
            f"nothing marked the criterion {criterion.id}",
            "return it from the checker, or remove it from assignment.toml",
        )
    share = sum((_share(criterion, mark) for mark in marks), Fraction()) / len(marks)
    findings = tuple(finding for mark in marks for finding in mark.findings)
    status: CriterionStatus = "passed" if share == 1 else "failed"
    if any(finding.review for finding in findings):
        status = "review"
    summary = marks[0].summary if len(marks) == 1 else ""
    return CriterionResult(
        criterion.id, status, criterion.points * share, criterion.points, findings, summary
    )


def _share(criterion: Criterion, mark: Mark) -> Fraction:
    if mark.credit is not None:
        return mark.credit
    codes = {finding.code for finding in mark.findings if not finding.review}
    lost = sum((criterion.deductions.get(code, criterion.deduction) for code in codes), Fraction())
    return max(1 - lost, Fraction())


def _once_each(notes: Sequence[Finding]) -> tuple[Finding, ...]:
    """A habit is worth one note, however many cases show it."""
    first: dict[str, Finding] = {}
    for note in notes:
        first.setdefault(note.code, note)
    return tuple(first.values())


def _recursion(evidence: Evidence, sources: Mapping[str, str], assignment: Assignment) -> Mark:
    rule, checker = assignment.recursion, assignment.checker
    assert rule is not None
    if fills_memory(evidence.build, assignment.run_limits) and not evidence.runs[0].succeeded:
        return never_recursed(evidence.runs[0], 0, rule)
    mark = judge_recursion(evidence, assignment.cases, "\n".join(sources.values()), rule)
    for name, source in sources.items() if checker else ():
        assert checker is not None
        if stored := checker.stored_answers(assignment.cases[0].case, cpp.without_comments(source)):
            return replace(mark, findings=(*mark.findings, replace(stored, file=name, review=True)))
    return mark
