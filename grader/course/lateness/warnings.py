"""Warn an instructor about the late policy, once for each matter however many it concerns."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from grader.course.lateness.policy import Deadline, class_deadline
from grader.model import LatePolicy, Result
from grader.text.shown import some

_GIVE = "give times with --times FILE: a CSV with the columns id,time, or Moodle's worksheet"
_FAR = timedelta(days=60)


def late_warnings(
    results: Sequence[Result], policy: LatePolicy | None, given: Mapping[str, str] | None
) -> Iterator[tuple[str, str]]:
    """Yield warnings and hints about this run's `results`. `given` is what its --times held."""
    if policy is None:
        if given is not None:
            problem = "the times are stored, but cost nothing, as the assignment has no late policy"
            yield problem, "add a [late] table to assignment.toml"
        return
    given_now = given or {}
    if unused := [r.id for r in results if given_now.get(r.id, r.given_time) != r.given_time]:
        problem = f"the time given is not used for {some(unused)}, as another attempt counts"
        yield problem, "give it when you check that attempt"
    yield from _lacking(results, given is not None)
    yield from _surprising(results, class_deadline(policy))
    if waiting := [r.id for r in results if "late-unclear" in r.open_questions and not r.override]:
        hint = "`grader show ID` says why. Give the right time with --times FILE, or keep the "
        hint += "score with `grader mark ID --accept late-unclear`"
        yield f"lateness is unclear, and left to review, for {some(waiting)}", hint
    if any(result.is_from_canvas for result in results):
        problem = "Canvas may deduct for lateness a second time, and no file shows whether it does"
        yield problem, "before you upload grades, see that its own late policy is off"


def _lacking(results: Sequence[Result], was_listed: bool) -> Iterator[tuple[str, str]]:
    untimed = [r for r in results if not (r.download_time or r.given_time or r.lateness)]
    if len(untimed) == len(results) > 1:
        yield "there are neither hand-in times nor late marks, so nobody can be charged", _GIVE
    # Canvas would have marked theirs.
    elif ids := [r.id for r in untimed if was_listed or not r.is_from_canvas]:
        yield f"there is no hand-in time, and so no late penalty, for {some(ids)}", _GIVE


def _surprising(results: Sequence[Result], deadline: Deadline) -> Iterator[tuple[str, str]]:
    far, against_mark = [], []
    for result in results:
        with contextlib.suppress(ValueError, OverflowError):  # it has none, or is in review for it
            over = min(deadline.moments(result.given_time or result.download_time)) - deadline.due
            if abs(over) > _FAR:
                far.append(result.id)
            is_charged = bool(result.lateness and result.lateness.days)
            if over < timedelta() if result.late else is_charged and result.is_from_canvas:
                against_mark.append(result.id)
    if far:
        problem = f"the hand-in time is over {_FAR.days} days from the due date for {some(far)}"
        yield problem, f"see that this is the due date: {deadline.shown(deadline.due)}"
    if against_mark:
        problem = f"Canvas and the time given disagree on who is late: {some(against_mark)}"
        yield problem, "the time counts; see whether Canvas has another due date for them"
