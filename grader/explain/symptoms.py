"""Pick the findings of a verdict that a bug in one case could account for."""

from __future__ import annotations

from grader.checks.output.comparison import LAYOUT_CODES
from grader.checks.suite.definition import TestCase
from grader.grading.contract.check import Trial
from grader.model import Case, CriterionResult, Finding


def symptoms(trial: Trial, case: Case) -> list[Finding]:
    """List a case's findings, with what stopped the program first and no faults of layout."""
    checker = trial.assignment.checker
    layout = checker.layout if checker else LAYOUT_CODES
    names = (case.name,) if isinstance(case, TestCase) else (case.name, None)
    found = [
        finding
        for criterion in _criteria(trial, case)
        if any(marked.name == case.name for marked in criterion.cases)
        for finding in criterion.findings
        if finding.case in names and finding.code not in layout
    ]
    return found[:1] if isinstance(case, TestCase) else found  # the rest say that it failed


def is_failing(trial: Trial, case: Case) -> bool:
    """Tell whether a case has symptoms, or a checker took points away without a finding."""
    silent = (criterion for criterion in _criteria(trial, case) if not criterion.findings)
    shares = (each.share for one in silent for each in one.cases if each.name == case.name)
    return bool(symptoms(trial, case)) or any(share < 1 for share in shares)


def _criteria(trial: Trial, case: Case) -> list[CriterionResult]:
    """List the criteria that may mark a case. Another suite may have a test of the same name."""
    criteria = trial.verdict.criteria
    if isinstance(case, TestCase):
        return [each for each in criteria if each.id == case.criterion]
    return list(criteria)
