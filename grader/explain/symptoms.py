"""Pick the findings of a verdict that a bug in one case could account for."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from grader.checks.output.comparison import LAYOUT_CODES
from grader.checks.suite.definition import TestCase
from grader.grading.contract.check import Trial
from grader.model import Case, CriterionResult, Finding


class _Marking(NamedTuple):
    """What one criterion made of one case."""

    criterion: CriterionResult
    share: Fraction
    findings: list[Finding]
    """These name the case, or no case."""


def symptoms(trial: Trial, case: Case) -> list[Finding]:
    """List a case's findings, with what stopped the program first and no faults of layout."""
    checker = trial.assignment.checker
    layout = checker.layout if checker else LAYOUT_CODES
    found = [f for each in _markings(trial, case) for f in each.findings if f.code not in layout]
    if isinstance(case, TestCase):
        return [f for f in found if f.case][:1]  # the rest say that it failed
    return found


def is_failing(trial: Trial, case: Case) -> bool:
    return bool(symptoms(trial, case)) or lost_silently(trial, case)


def lost_silently(trial: Trial, case: Case) -> bool:
    """Tell whether a checker took points away in a case without a finding."""
    return any(each.share < 1 and not each.criterion.findings for each in _markings(trial, case))


def _markings(trial: Trial, case: Case) -> list[_Marking]:
    """List the criteria that marked a case. Another suite may have a test of the same name."""
    found = trial.once(_by_case).get(case.name, [])
    if isinstance(case, TestCase):
        return [each for each in found if each.criterion.id == case.criterion]
    return found


def _by_case(trial: Trial) -> dict[str, list[_Marking]]:
    found: dict[str, list[_Marking]] = {}
    for criterion in trial.verdict.criteria:
        own: dict[str, _Marking] = {}
        for marked in sorted(criterion.cases, key=lambda each: each.share):  # its worst counts
            own.setdefault(marked.name, _Marking(criterion, marked.share, []))
        for finding in criterion.findings:
            for name in own if finding.case is None else own.keys() & {finding.case}:
                own[name].findings.append(finding)
        for name, marking in own.items():
            found.setdefault(name, []).append(marking)
    return found
