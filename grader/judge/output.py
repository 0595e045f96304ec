"""Marks for what a program printed: from the assignment's checker, or by comparison."""

from __future__ import annotations

from dataclasses import replace

from grader.assignment.definition import ENGINE_CODES, Assignment, GradedCase
from grader.decoding import is_utf8
from grader.errors import GraderFault
from grader.model import Finding, Mark, Output
from grader.text import clip

_CONTEXT_LINES = 4


def judge_output(graded: GradedCase, output: Output, assignment: Assignment) -> dict[str, Mark]:
    """One case's marks, by criterion."""
    case = graded.case
    saved = graded.expected_as_saved
    if saved is not None and (output.data == saved or not is_utf8(output.data)):
        case = replace(case, expected=saved)
    if assignment.checker:
        marks = assignment.checker.check(case, output)
        _check_criteria(graded, set(marks), assignment)
    else:
        from grader.assignment.compare import compare

        marks = {
            case.name: compare(output, case.expected or b"", graded.comparison, graded.tolerance)
        }
    return {
        name: replace(mark, findings=tuple(_with_context(found, output) for found in mark.findings))
        for name, mark in marks.items()
    }


def _check_criteria(graded: GradedCase, marked: set[str], assignment: Assignment) -> None:
    """A mark that goes nowhere, or a case with points and no mark, would be a wrong grade."""
    allowed = {criterion.id for criterion in assignment.criteria} - ENGINE_CODES.keys()
    declared = set(assignment.checker.codes) if assignment.checker else set()
    if unknown := marked - allowed - declared:
        raise GraderFault(
            f"the checker marked {min(unknown)}, which has no points in assignment.toml",
            "give that case or criterion `points`",
        )
    if graded.has_points and graded.case.name not in marked:
        raise GraderFault(f"the checker gave no mark for case {graded.case.name}")


def _with_context(finding: Finding, output: Output) -> Finding:
    if finding.line is None or finding.file is not None:
        return finding
    first = max(finding.line - _CONTEXT_LINES, 1)
    last = finding.line + _CONTEXT_LINES + (finding.diagram.size if finding.diagram else 0)
    lines = output.data.removesuffix(b"\n").split(b"\n", last)[first - 1 : last]
    return replace(finding, context=tuple(enumerate((clip(line, 100) for line in lines), first)))
