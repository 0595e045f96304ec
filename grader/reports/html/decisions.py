"""Tell the report's script what people have decided about one student, and have yet to."""

from __future__ import annotations

from grader.model import CriterionResult, Decision, Result
from grader.reports.decisions import late_row, what
from grader.reports.html.listing import LINE_WIDTH
from grader.reports.html.values import Json, present, prose
from grader.reports.waiting import to_mark, to_review
from grader.text.numbers import points, signed_points
from grader.text.shell import shell_word
from grader.text.shown import clip, visible


def about_student(result: Result) -> Json:
    criteria = {criterion.id for criterion in result.criteria}
    notes = [] if result.override else [each for each in to_review(result) if each not in criteria]
    return present(
        toMark=bool(to_mark(result)),
        toReview=bool(to_review(result)),
        questions=[(prose(code), shell_word(code)) for code in notes],
        lateDoubt=result.lateness and "late-unclear" in notes and prose(result.lateness.doubt),
        penalty=not result.override and result.late_penalty and points(result.late_penalty),
        adjusted=not result.override and (by := result.sum_of("adjust")) and signed_points(by),
        sum=_sum(result),
        said=[
            _comment(each, result)
            for each in result.decisions
            if each.kind in ("comment", "accept")
            or (each.kind == "mark" and each.criterion not in criteria)
        ],
    )


def about_criterion(criterion: CriterionResult, result: Result) -> Json:
    marks = [d for d in result.decisions if (d.kind, d.criterion) == ("mark", criterion.id)]
    return present(
        argument=(word := shell_word(criterion.id)) != prose(criterion.id) and word,
        manual=criterion.manual,
        unmarked=criterion.is_unmarked,
        doubt=prose(criterion.doubt),
        offers=[_item(item, criterion) for item in criterion.items],
        mark=marks and _mark(marks[-1], criterion),
    )


def _mark(mark: Decision, criterion: CriterionResult) -> Json:
    was = None if criterion.manual else criterion.automatic
    return present(
        **_signed(mark),
        given=None if mark.points is None else points(mark.points),
        items=[_item(item, criterion) for item in mark.items],
        was=was and points(was.score),
    )


def _item(item: str, criterion: CriterionResult) -> tuple[str, str, str]:
    """Give an item's sentence, its points, and its key as a word for `grader mark --item`."""
    worth = signed_points(criterion.items[item]) if item in criterion.items else "?"
    return prose(criterion.said_of(item)), worth, shell_word(item)


def _comment(decision: Decision, result: Result) -> Json:
    return present(
        **_signed(decision),
        about=prose(decision.criterion if decision.kind == "comment" else what(decision)),
        file=clip(decision.file, LINE_WIDTH),
        line=decision.line,
        earlier=not result.is_about(decision),
        quote=not result.is_about(decision) and visible(decision.quote),
    )


def _sum(result: Result) -> list[Json]:
    """List the steps from the rubric's score to the total, or nothing if there are none."""
    rows = []
    for each in result.decisions:
        if each.kind == "adjust":
            rows.append(_row("Adjustment", signed_points(each.points or 0)) | _signed(each))
        elif each.kind == "extend":
            rows.append(_row(what(each).capitalize(), "") | _signed(each))
    if (late := result.lateness) and not late.is_excused:
        rows.append(_row("Late penalty", *late_row(late, result)))
    if not rows or result.rubric_score is None or result.score is None:
        return rows
    waiting = ", ".join(to_mark(result))
    first = _row("Rubric", points(result.rubric_score), waiting and f"without {waiting}")
    why = "never below 0" if (result.before_penalty or 0) < 0 else ""
    why = "the override replaces all of this" if result.override else why
    return [first, *rows, _row("Total", points(result.score), why)]


def _row(label: str, amount: str, words: str = "") -> Json:
    return present(label=label, amount=amount, words=prose(words))


def _signed(decision: Decision) -> Json:
    words = "\n".join(map(visible, decision.reason.splitlines()))
    return present(author=prose(decision.by.author), time=prose(decision.by.time), words=words)
