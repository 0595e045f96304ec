"""Apply people's decisions and the late policy to a result. This is pure, and can be undone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from grader.course.lateness.policy import lateness
from grader.model import (
    Automatic,
    CriterionResult,
    CriterionStatus,
    Decision,
    Finding,
    LatePolicy,
    Result,
)
from grader.reports.audience import is_for_staff
from grader.text.numbers import points
from grader.text.shown import some

MARK_UNUSED = "mark-unused"


def undecided(result: Result) -> Result:
    """Return a result as the grader alone left it, without decisions or a late penalty."""
    notes = tuple(note for note in result.notes if note.code != MARK_UNUSED)
    if not (result.decisions or result.lateness) and notes == result.notes:
        return result
    criteria = tuple(map(_automatic, result.criteria))
    return replace(result, criteria=criteria, notes=notes, decisions=(), lateness=None)


def decided(result: Result, log: Sequence[Decision], policy: LatePolicy | None) -> Result:
    result = undecided(result)
    if current := in_force(_without_settled(log, result)):
        result = replace(result, decisions=current)
    if current and result.error is None:
        marks = {each.criterion: each for each in current if each.kind == "mark"}
        criteria = [_marked(each, marks.get(each.id), result) for each in result.criteria]
        result = replace(
            result,
            criteria=tuple(_following(each, criteria) for each in criteria),
            notes=(*result.notes, *_about_unused(lost_corrections(result))),
        )
    if late := policy and lateness(result, policy):
        result = replace(result, lateness=late)
    return result


def pinned(decision: Decision, result: Result) -> Decision:
    """Record in a decision what a regrade may change: who may read it, and what it corrects."""
    if decision.hidden is None and decision.criterion:
        decision = replace(decision, hidden=is_for_staff(decision, result))
    criterion = next((each for each in result.criteria if each.id == decision.criterion), None)
    if not criterion or decision.kind != "mark" or decision.corrects is not None:
        return decision
    if criterion.manual:
        return replace(decision, manual=True)
    if result.is_about(decision):
        return replace(decision, corrects=_automatic(criterion).score)
    return decision


def in_force(log: Sequence[Decision]) -> tuple[Decision, ...]:
    """Select a student's decisions that are neither withdrawn nor replaced by a later mark."""
    live = [each for each in log if not each.withdrawn]
    latest = {each.criterion: each for each in live if each.kind == "mark"}
    return tuple(each for each in live if each.kind != "mark" or latest[each.criterion] is each)


def marks_unused(result: Result) -> list[Decision]:
    """List the marks whose criteria have since been renamed or removed."""
    present = {criterion.id for criterion in result.criteria}
    marks = (each for each in result.decisions if each.kind == "mark")
    return [mark for mark in marks if mark.criterion not in present]


def lost_corrections(result: Result) -> list[Decision]:
    """List the unused marks that stood in place of automatic points, or may have."""
    by_points = (mark for mark in marks_unused(result) if mark.out_of != 0 and not mark.items)
    return [mark for mark in by_points if mark.corrects is not None or not mark.manual]


def mark_score(mark: Decision, criterion: CriterionResult) -> Fraction:
    """Add a mark's items to its score, or else to full marks, or to 0 if all items are awards."""
    start: Fraction | None = mark.points
    if start is None:
        awards = all(value >= 0 for value in criterion.items.values())
        start = Fraction() if awards and any(criterion.items.values()) else criterion.max_score
    total = start + sum((criterion.items.get(item, Fraction()) for item in mark.items), Fraction())
    return min(max(total, Fraction()), criterion.max_score)


def _without_settled(log: Sequence[Decision], result: Result) -> list[Decision]:
    """Leave out the unused marks that a later decision has answered for."""
    present = {criterion.id for criterion in result.criteria}
    live = [each for each in log if not each.withdrawn]
    settled = {name: at for at, each in enumerate(live) for name in {*each.settles} - present}
    return [d for at, d in enumerate(live) if d.kind != "mark" or at > settled.get(d.criterion, -1)]


def _about_unused(marks: Sequence[Decision]) -> list[Finding]:
    if not marks:
        return []
    given = (
        f"{mark.by.author} gave {points(mark.points or 0)} for {mark.criterion}" for mark in marks
    )
    note = Finding(
        MARK_UNUSED,
        f"the rubric no longer has {some([mark.criterion for mark in marks])}, which staff marked",
        "an instructor will look",
        review=True,
        private=f"{'; '.join(given)}. Give that mark under the new name, or --accept to drop it",
    )
    return [note]


def _automatic(criterion: CriterionResult) -> CriterionResult:
    if not (was := criterion.automatic):
        return criterion
    return replace(criterion, status=was.status, score=was.score, automatic=None, doubt="")


def _changed(criterion: CriterionResult, score: Fraction, doubt: str) -> CriterionResult:
    status: CriterionStatus = "passed" if score == criterion.max_score else "failed"
    was = Automatic(criterion.status, criterion.score or Fraction())
    return replace(
        criterion, status="review" if doubt else status, score=score, automatic=was, doubt=doubt
    )


def _marked(criterion: CriterionResult, mark: Decision | None, result: Result) -> CriterionResult:
    if mark is None:
        return criterion
    score, doubt = mark_score(mark, criterion), ""
    if not result.is_about(mark):
        what = "the source or a document" if result.documents.files else "the source"
        doubt = f"{what} has changed since it was marked"
    elif gone := [item for item in mark.items if item not in criterion.items]:
        doubt = f"the rubric no longer has the item {gone[0]}"
    elif mark.points is not None and mark.out_of not in (None, criterion.max_score):
        doubt = f"it was marked out of {points(mark.out_of or 0)}"
    elif mark.corrects is not None and criterion.score not in (mark.corrects, score):
        was, now = points(mark.corrects), points(criterion.score or 0)
        doubt = f"the automatic score has gone from {was} to {now} since it was marked"
    return _changed(criterion, score, doubt if criterion.max_score else "")


def _following(criterion: CriterionResult, others: Sequence[CriterionResult]) -> CriterionResult:
    """Send an unmarked criterion to review if marks have changed whether its requirements hold."""
    needed = [each for each in others if each.id in criterion.requires]
    was_met = all(_automatic(each).is_met for each in needed)
    is_met = all(each.is_met for each in needed)
    if criterion.automatic or not criterion.max_score or was_met == is_met:
        return criterion
    names = " and ".join(each.id for each in needed if each.automatic)
    doubt = f"it requires {names}, which has since been marked"
    return _changed(criterion, criterion.score or Fraction(), doubt)
