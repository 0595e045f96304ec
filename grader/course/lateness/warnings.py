"""Warn an instructor about the late policy, once for each matter however many it concerns."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from grader.course.lateness.policy import FAR_DAYS, Deadline, class_deadline
from grader.model import LatePolicy, Result
from grader.text.shown import some


def late_warnings(
    results: Sequence[Result], policy: LatePolicy | None, given: Mapping[str, str] | None
) -> Iterator[tuple[str, str]]:
    """Yield warnings and hints about this run's `results`. `given` is what its --times held."""
    if policy is None:
        if given is not None:
            problem = "the times are stored, but cost nothing, as the assignment has no late policy"
            yield problem, "add a [late] table to assignment.toml"
        return
    stored = {result.id: result.attempt.given_time for result in results}
    if unused := [each for each, time in (given or {}).items() if stored.get(each, time) != time]:
        problem = f"the time given is not used for {some(unused)}"
        problem += ", as another attempt counts or the same files came earlier"
        yield problem, "to use it, give it when you check that attempt alone, with --id"
    yield from _surprising(results, policy, class_deadline(policy))
    if waiting := [r.id for r in results if r.is_lateness_unclear]:
        hint = "`grader show ID` says why. Run this command again with --times FILE added, where "
        hint += "FILE is a CSV with the columns id,time or Moodle's worksheet; or keep a score "
        hint += "with `grader mark ID --accept late-unclear`"
        yield f"lateness is unclear, and left to review, for {some(waiting)}", hint


def _surprising(
    results: Sequence[Result], policy: LatePolicy, deadline: Deadline
) -> Iterator[tuple[str, str]]:
    far, against_mark = [], []
    for result in results:
        attempt = result.attempt
        with contextlib.suppress(ValueError, OverflowError):  # it has none, or is in review for it
            over = min(deadline.moments(attempt.given_time or attempt.download_time)) - deadline.due
            if abs(over) > timedelta(days=FAR_DAYS):
                far.append(result.id)
            if attempt.is_marked_late and over < timedelta():
                against_mark.append(result.id)
    hint = f"see that this is the due date: {deadline.shown(deadline.due)}"
    if policy.is_suspect:
        yield "nobody was in time, and most of the class is past the cut-off", hint
    elif far:
        yield f"the hand-in time is over {FAR_DAYS} days from the due date for {some(far)}", hint
    if against_mark:
        problem = (
            f"Canvas marks {some(against_mark)} late, but the time given is before the due date"
        )
        yield problem, "the time counts; see whether Canvas has an earlier due date"
