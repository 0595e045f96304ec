"""Decide what each kind of reader may see of a result. Nothing else hides anything."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from grader.errors import GraderFault
from grader.model import CaseResult, CriterionResult, Decision, Finding, Result

Audience = Literal["staff", "student"]

IDENTICAL_SOURCE = "identical-source"
HIDDEN = "hidden"
WITHHELD = "the reason is kept for the staff, as it may concern something hidden"
_WHAT_TO_TRY = (  # the same whether it was a build, a rule or a run that failed
    "check your work against every line of the assignment, and try unusual inputs of your own"
)


def for_audience(result: Result, audience: Audience) -> Result:
    if audience == "staff":
        return result
    cases = (case for criterion in result.criteria for case in criterion.cases)
    groups = sorted({case.group for case in cases if case.hidden and case.group}, reverse=True)
    settled = (_settled(note, note.code in result.accepted) for note in result.notes)
    notes = _public((note for note in settled if note.review or not note.hidden), groups)
    return replace(
        result,
        criteria=tuple(_criterion(criterion, groups) for criterion in result.criteria),
        notes=notes,
        decisions=tuple(each for each in result.decisions if not is_for_staff(each, result)),
        error=WITHHELD if result.error is not None and result.has_hidden else result.error,
    )


def is_for_staff(decision: Decision, result: Result) -> bool:
    """Tell whether what a decision is about is hidden, was hidden then, or may have been."""
    if decision.hidden or not (name := decision.criterion):
        return bool(decision.hidden)
    if decision.kind == "accept":
        hidden = [note.hidden for note in result.notes if note.code == name]
        hidden += [False] if name == "late-unclear" else []
    else:
        hidden = [criterion.hidden for criterion in result.criteria if criterion.id == name]
    return all(hidden) if hidden else decision.hidden is None


def _criterion(criterion: CriterionResult, groups: Sequence[str]) -> CriterionResult:
    """Make the student's copy of a criterion, where what is hidden keeps only names and points."""
    lost = {case.name for case in criterion.cases if case.share < 1}
    marked = criterion.automatic is not None and criterion.status != "review"
    telling = (
        finding
        for finding in (_settled(finding, marked) for finding in criterion.findings)
        if not finding.hidden
        or finding.review
        or (criterion.status != "passed" and (finding.case in lost or not lost or not finding.case))
    )
    findings, cases = _public(telling, groups), (*_cases(criterion),)
    shown = replace(criterion, findings=findings, cases=cases)
    shown = replace(shown, misses=(), counts=(), wrong_output="")
    count = criterion.summary if criterion.is_group else ""
    return (
        replace(shown, summary=count, items={}, item_texts={}, doubt="")
        if criterion.hidden
        else shown
    )


def _cases(criterion: CriterionResult) -> Iterator[CaseResult]:
    """Yield the student's copy of each case. A hidden group is one case, under the group's name."""
    joined: dict[str, list[CaseResult]] = {}
    for case in criterion.cases:
        joined.setdefault((case.hidden and case.group) or case.name, []).append(case)
    for name, (first, *others) in joined.items():
        if not (first.hidden and first.group):
            yield from (replace(c, summary="") if c.hidden else c for c in (first, *others))
            continue
        count = 1 + len(others)
        share = sum((case.share for case in (first, *others)), Fraction()) / count
        points = None if first.max_score is None else first.max_score * count
        yield CaseResult(name, share, max_score=points, hidden=True, group=name)


def _settled(finding: Finding, decided: bool) -> Finding:
    return replace(finding, review=False) if decided and finding.review else finding


def _public(findings: Iterable[Finding], groups: Sequence[str]) -> tuple[Finding, ...]:
    public: list[Finding] = []
    for finding in findings:
        if finding.hidden:
            case = next(
                (g for g in groups if (finding.case or "").startswith(f"{g}/")), finding.case
            )
            if (placeholder := _placeholder(replace(finding, case=case))) not in public:
                public.append(placeholder)
        elif finding.code != IDENTICAL_SOURCE:
            public.append(replace(finding, private="") if finding.private else finding)
    return tuple(public)


def _placeholder(finding: Finding) -> Finding:
    message = "an instructor will look at" if finding.review else "points were lost on"
    hint = "" if finding.review else _WHAT_TO_TRY
    message += " something that the assignment keeps hidden"
    return Finding(
        HIDDEN,
        message,
        hint,
        review=finding.review,
        case=finding.case,
        extra_credit=finding.extra_credit,
    )


def for_terminal(fault: GraderFault, has_hidden: bool) -> GraderFault:
    """Withhold a fault's cause in a pipeline if anything is hidden, as students read the log."""
    in_pipeline = "true" in (os.environ.get("GITHUB_ACTIONS"), os.environ.get("GITLAB_CI"))
    return GraderFault(WITHHELD) if has_hidden and in_pipeline else fault
