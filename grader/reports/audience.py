"""Decide what each kind of reader may see of a result. Nothing else hides anything."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from grader.errors import GraderFault
from grader.model import CriterionResult, Decision, Finding, Result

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
    settled = (_settled(note, note.code in result.accepted) for note in result.notes)
    notes = _public(note for note in settled if note.review or not note.hidden)
    return replace(
        result,
        criteria=tuple(map(_criterion, result.criteria)),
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


def _criterion(criterion: CriterionResult) -> CriterionResult:
    """Make the student's copy of a criterion, where what is hidden keeps only names and points."""
    cases = (replace(case, summary="") if case.hidden else case for case in criterion.cases)
    lost = {case.name for case in criterion.cases if case.share < 1}
    marked = criterion.automatic is not None and criterion.status != "review"
    telling = (
        finding
        for finding in (_settled(finding, marked) for finding in criterion.findings)
        if not finding.hidden
        or finding.review
        or (criterion.status != "passed" and (finding.case in lost or not lost or not finding.case))
    )
    shown = replace(criterion, findings=_public(telling), cases=tuple(cases))
    return replace(shown, summary="", items={}, doubt="") if criterion.hidden else shown


def _settled(finding: Finding, decided: bool) -> Finding:
    return replace(finding, review=False) if decided and finding.review else finding


def _public(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    public: list[Finding] = []
    for finding in findings:
        if finding.hidden:
            if (placeholder := _placeholder(finding)) not in public:
                public.append(placeholder)
        elif finding.code != IDENTICAL_SOURCE:
            public.append(replace(finding, private="") if finding.private else finding)
    return tuple(public)


def _placeholder(finding: Finding) -> Finding:
    message = "an instructor will look at" if finding.review else "points were lost on"
    hint = "" if finding.review else _WHAT_TO_TRY
    message += " something that the assignment keeps hidden"
    return Finding(HIDDEN, message, hint, review=finding.review, case=finding.case)


def for_terminal(fault: GraderFault, has_hidden: bool) -> GraderFault:
    """Withhold a fault's cause in a pipeline if anything is hidden, as students read the log."""
    in_pipeline = "true" in (os.environ.get("GITHUB_ACTIONS"), os.environ.get("GITLAB_CI"))
    return GraderFault(WITHHELD) if has_hidden and in_pipeline else fault
