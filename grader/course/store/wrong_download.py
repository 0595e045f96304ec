"""Recognise another assignment's work, since no download says which assignment it is for.

A second attempt is a revision of the first, and fixes something. Next week's program is neither.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction

from grader.course.store import attempts
from grader.cpp import syntax
from grader.errors import InputError
from grader.model import ClassResults, Result
from grader.text.numbers import points
from grader.text.shown import decode

Files = Mapping[str, bytes]

_PHRASE_TOKENS = 5
"""Any two programs share many shorter runs of tokens."""


def is_another_program(earlier: Result, had: Files, later: Result, has: Files) -> bool:
    """Tell whether a later attempt scores less, and has little of the earlier one's code."""
    if later.error or _share(later) >= _share(earlier):
        return False
    old, new = _phrases(had), _phrases(has)
    return 2 * len(old & new) < min(len(old), len(new))


def is_collapse(earlier: Result, later: Result) -> bool:
    """Tell whether a later attempt builds, yet fixes nothing and more than halves the score."""
    is_built = not later.error and later.criteria[0].status != "failed"
    return is_built and 2 * _share(later) < _share(earlier) and not _mends_something(earlier, later)


def doubted(later: Result, earlier: Result) -> Result:
    message = "this attempt scores less than an earlier one, and may be another assignment's"
    evidence = f"{later.attempt.origin} was graded, and not {earlier.attempt.origin}"
    return attempts.doubted(later, message, evidence)


def refuse_collapse(
    earlier: ClassResults, merged: ClassResults, ids: Collection[str], suspects: Collection[str]
) -> None:
    """Raise `InputError` if most of a run's students would get other work that is worse.

    `ids` are those in the run, and `suspects` those whose work `is_another_program`.
    """
    by_id = {result.id: result for result in earlier.submissions}
    # Moodle numbers a class anew for each assignment.
    by_name = {each.student.name: each for each in earlier.submissions if each.student.name}
    pairs = [
        (old, new)
        for new in merged.submissions
        if new.id in ids and (old := by_id.get(new.id) or by_name.get(new.student.name or ""))
        if old.source_digest not in (new.source_digest, new.former_digest)
        if new.id in suspects or not (old.error or new.error or _mends_something(old, new))
    ]
    if len(pairs) < 2 or 2 * len(pairs) <= len(ids):
        return
    before, after = _mean(old for old, _ in pairs), _mean(new for _, new in pairs)
    if 2 * after < before or 2 * len(suspects) > len(ids):
        raise InputError(
            f"this looks like another assignment's download: {len(pairs):,} students have other "
            f"work in it, which takes their mean from {points(100 * before)}% "
            f"to {points(100 * after)}%",
            "nothing was changed. Give each assignment its own folder with --out; "
            "or, if this work is to count, add --replace-attempts",
        )


def _phrases(files: Files) -> set[tuple[str, ...]]:
    """Return every run of a few tokens in the files."""
    return {
        tuple(words[at : at + _PHRASE_TOKENS])
        for words in (syntax.tokens(decode(data)) for data in files.values())
        for at in range(len(words) - _PHRASE_TOKENS + 1)
    }


def _mends_something(old: Result, new: Result) -> bool:
    lost = {each.id: each.score or 0 for each in old.criteria if each.lost_points}
    return any((each.score or 0) > lost[each.id] for each in new.criteria if each.id in lost)


def _share(result: Result) -> Fraction:
    """Return the share of the automatic points that was earned, whatever the rubric's total."""
    automatic = result.without_unmarked
    return (automatic.rubric_score or Fraction()) / (automatic.max_score or 1)


def _mean(results: Iterable[Result]) -> Fraction:
    shares = list(map(_share, results))
    return sum(shares, Fraction()) / len(shares)
