"""`grader override`: recording or withdrawing a person's decision on a total."""

from __future__ import annotations

from fractions import Fraction

from grader.course.marking.decide import signed
from grader.course.store.folder import OutFolder
from grader.errors import InputError
from grader.model import Override, Result
from grader.text.numbers import points
from grader.text.shown import visible


def override(
    folder: OutFolder, student: str, score: float | None, reason: str, author: str, remove: bool
) -> tuple[Result, Result]:
    """The student's result before and after."""

    def change(result: Result) -> Override | None:
        if remove and not result.override:
            raise InputError(f"{result.id} has no override")
        if remove and score is not None:
            raise InputError("--remove takes no --score")
        return None if remove else _decision(result, score, reason, author)

    return folder.override_for(student, change)


def _decision(result: Result, score: float | None, reason: str, author: str) -> Override:
    if score is None or not reason.strip():
        raise InputError("an override needs a score and a reason", 'add --score N --reason "why"')
    if not 0 <= score <= float(result.max_score):
        raise InputError(f"the score must be from 0 to {points(result.max_score)}, not {score:g}")
    by = signed(author)
    return Override(
        Fraction(repr(score)),
        visible(" ".join(reason.split())),
        by.author,
        by.time,
        result.source_digest,
        result.max_score,
    )
