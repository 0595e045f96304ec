"""Grading a program that does not build as it would be with the fixes that a check proposes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from grader.errors import GraderFault, as_fault
from grader.grading.contract.check import Check, Plan, Trial
from grader.grading.contract.evidence import Evidence
from grader.grading.contract.fixes import Fix
from grader.grading.contract.verdict import Verdict
from grader.grading.if_fixed import graded_as_fixed, told_if_fixed, without_failed_hints

MOST_ROUNDS = 5
"""A fix may uncover the next error, and each round is another build."""

Grade = Callable[[Trial], Trial]
"""A function of this type takes a trial without evidence through every stage."""


def with_fixes(
    trial: Trial, plan: Plan, grade: Grade, on_unexplained: Callable[[GraderFault], None]
) -> Verdict:
    """`trial.verdict`, with what comes of fixing. Raises only if points depend on that."""
    verdict = trial.verdict
    for check in () if trial.verdict.fault else plan.checks:
        try:
            again, fixes = _fix(trial, check, grade)
        except Exception as error:
            if check.applies_fixes:
                raise
            on_unexplained(as_fault(error))
            continue
        if fixes and not check.applies_fixes:
            verdict = without_failed_hints(verdict, again.verdict, fixes)
        if fixes and len(again.evidence.failed_builds) < len(trial.evidence.failed_builds):
            if check.applies_fixes:
                return graded_as_fixed(verdict, again.verdict, fixes, check.criteria)
            return told_if_fixed(verdict, again.verdict, fixes)
    return verdict


def _fix(trial: Trial, check: Check, grade: Grade) -> tuple[Trial, list[Fix]]:
    made: list[Fix] = []
    for _ in range(MOST_ROUNDS):
        if not trial.evidence.failed_builds:
            break
        changed, fixes = _applied(check.fixes(trial), trial)
        if not fixes:
            break
        trial = grade(changed)
        if trial.verdict.fault:
            raise trial.verdict.fault
        made += fixes
    return trial, made


def _applied(fixes: Sequence[Fix], trial: Trial) -> tuple[Trial, list[Fix]]:
    """Return a fresh trial and its fixes, none of which overlap or touch a provided file."""
    own = trial.files.keys() - trial.assignment.all_provided.keys()
    lines = {name: data.split(b"\n") for name, data in trial.files.items()}
    prefaces = dict(trial.prefaces)
    made = []
    changed_from: dict[tuple[str, int], int] = {}
    for fix in sorted(fixes, key=lambda fix: -fix.start):  # from the right, so that columns hold
        text = fix.text.encode()
        if fix.file not in own:
            continue
        if fix.line is None:
            if text in prefaces.get(fix.file, b"").split(b"\n"):
                continue
            prefaces[fix.file] = prefaces.get(fix.file, b"") + text + b"\n"
        else:
            limit = changed_from.get((fix.file, fix.line))
            if limit is not None and (fix.end > limit or fix.start == limit):
                continue
            changed_from[fix.file, fix.line] = fix.start
            line = lines[fix.file][fix.line - 1]
            lines[fix.file][fix.line - 1] = line[: fix.start] + text + line[fix.end :]
        made.append(fix)
    files = {name: b"\n".join(file) for name, file in lines.items()}
    return Trial(
        trial.assignment, files, trial.toolchain, Evidence({}, {}), prefaces=prefaces
    ), made
