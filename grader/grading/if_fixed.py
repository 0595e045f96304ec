"""One verdict from two: that of the program as handed in, and that of the fixed one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.grading.contract.fixes import Fix
from grader.grading.contract.rubric import Criterion
from grader.grading.contract.verdict import Verdict
from grader.model import Finding
from grader.text.numbers import points
from grader.text.shown import clip, plural

CODE = "if-mended"
MOST_FAULTS = 3


def told_if_fixed(handed_in: Verdict, fixed: Verdict, fixes: Sequence[Fix]) -> Verdict:
    """The grade stands. Notes tell what the fixed program would get, and why."""
    score = sum((each.score or Fraction() for each in fixed.criteria), Fraction())
    required = [each for each in fixed.criteria if not each.extra_credit]
    most = sum((each.max_score for each in required), Fraction())
    by_hand = sum((each.max_score for each in required if each.manual), Fraction())
    found = [*(finding for each in fixed.criteria for finding in each.findings), *fixed.notes]
    message = f"with {_these(fixes)} it would compile, and score {points(score)}/{points(most)}"
    if by_hand:
        message += f", not counting the {points(by_hand)} marked by staff"
    if any(finding.review for finding in found):
        message += ", subject to an instructor's look"
    return replace(handed_in, notes=(*handed_in.notes, _note(message, fixes), *_further(found)))


def graded_as_fixed(
    handed_in: Verdict, fixed: Verdict, fixes: Sequence[Fix], lost: Iterable[Criterion]
) -> Verdict:
    """The criteria in `lost` keep their grade. The others are the fixed program's."""
    ids = {criterion.id for criterion in lost}
    pairs = zip(handed_in.criteria, fixed.criteria, strict=True)
    criteria = tuple(before if before.id in ids else after for before, after in pairs)
    note = _note(f"the rest was graded with {_these(fixes)}", fixes)
    faulty = any(each.lost_points for each in criteria if each.id not in ids)
    if faulty and any(fix.guess for fix in fixes):
        hint = "a wrong guess may have cost points, so an instructor will look"
        note = replace(note, hint=hint, review=True)
    further = _further(f for each in fixed.criteria if each.id in ids for f in each.findings)
    later = (each for each in fixed.notes if each not in handed_in.notes)
    return Verdict(criteria, (*handed_in.notes, note, *further, *later))


def without_failed_hints(handed_in: Verdict, fixed: Verdict, fixes: Sequence[Fix]) -> Verdict:
    """Withdraw the hint of each finding that is still there after its line was fixed as advised."""
    edited = {(fix.file, fix.line) for fix in fixes if fix.line}
    remaining = {
        _identity(finding)
        for each in fixed.criteria
        for finding in each.findings
        if (finding.file, finding.line) in edited
    }

    def checked(finding: Finding) -> Finding:
        return replace(finding, hint="") if _identity(finding) in remaining else finding

    criteria = (replace(c, findings=tuple(map(checked, c.findings))) for c in handed_in.criteria)
    return replace(handed_in, criteria=tuple(criteria))


def _identity(finding: Finding) -> object:
    return finding.code, finding.message, finding.file, finding.line, finding.column


def _these(fixes: Sequence[Fix]) -> str:
    return "this change" if len(fixes) == 1 else "these changes"


def _note(message: str, fixes: Sequence[Fix]) -> Finding:
    alike: dict[tuple[str, str], dict[int, None]] = {}
    for fix in sorted(fixes, key=lambda fix: (fix.file, fix.line or 0)):
        alike.setdefault((fix.file, _said(fix)), {})[fix.line or 0] = None
    detail = (f"{clip(file)}{_where([*lines])}: {said}" for (file, said), lines in alike.items())
    return Finding(CODE, message, detail=tuple(detail))


def _said(fix: Fix) -> str:
    if fix.stopgap:
        return f"a stopgap {f'`{fix.text}`' if fix.text else 'edit'}; follow the hint instead"
    return f"{fix.said} (the compiler's guess)" if fix.guess else fix.said


def _where(lines: Sequence[int]) -> str:
    if lines == [0]:
        return ", at the top"
    return f" line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"


def _further(findings: Iterable[Finding]) -> list[Finding]:
    """Tell of each further fault once, unless it is hidden, optional or a question for staff.

    Only the first is told in full, since the error that stops the build must be fixed before any.
    """
    distinct: dict[object, Finding] = {}
    for finding in findings:
        if not (finding.review or finding.hidden or finding.extra_credit):
            distinct.setdefault(
                (finding.code, finding.file, finding.file and finding.line), finding
            )
    notes = [
        replace(
            finding,
            code=CODE,
            message=f"once fixed, {finding.code}: {finding.message}",
            headline="",
            headline_only=False,
        )
        for finding in distinct.values()
    ]
    notes[1:] = map(_brief, notes[1:])
    if left_out := len(notes[MOST_FAULTS:]):
        notes[MOST_FAULTS:] = [
            Finding(CODE, f"once fixed, {plural(left_out, 'more problem')}, not shown")
        ]
    return notes


def _brief(note: Finding) -> Finding:
    line = note.line if note.file else None
    return Finding(CODE, note.message, file=note.file, line=line, case=note.case)
