"""Recognise another assignment's download by what it would do to the class's grades."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from fractions import Fraction

from grader.errors import InputError
from grader.model import ClassResults, Result
from grader.text.numbers import points


def refuse_collapse(earlier: ClassResults, merged: ClassResults, ids: Collection[str]) -> None:
    """Raise `InputError` if most of a run's students would get other work that is far worse.

    `ids` are those in the run. No download says which assignment it is for, but a second attempt
    mends something, and next week's program mends nothing.
    """
    by_id = {result.id: result for result in earlier.submissions}
    # Moodle numbers a class anew for each assignment.
    by_name = {each.student.name: each for each in earlier.submissions if each.student.name}
    pairs = [
        (old, new)
        for new in merged.submissions
        if new.id in ids and (old := by_id.get(new.id) or by_name.get(new.student.name or ""))
        if old.source_digest not in (new.source_digest, new.former_digest)
        if not (old.error or new.error or _mends_something(old, new))
    ]
    if len(pairs) < 2 or 2 * len(pairs) <= len(ids):
        return
    before, after = _mean(old for old, _ in pairs), _mean(new for _, new in pairs)
    if 2 * after < before:
        raise InputError(
            f"this looks like another assignment's download: {len(pairs):,} students have other "
            f"work in it, which takes their mean score from {points(before)} to {points(after)}",
            "nothing was changed. Give each assignment its own folder with --out; "
            "or, if this work is to count, add --replace-attempts",
        )


def _mends_something(old: Result, new: Result) -> bool:
    lost = {each.id: each.score or 0 for each in old.criteria if each.lost_points}
    return any((each.score or 0) > lost[each.id] for each in new.criteria if each.id in lost)


def _mean(results: Iterable[Result]) -> Fraction:
    scores = [result.rubric_score or Fraction() for result in results]
    return sum(scores, Fraction()) / len(scores)
