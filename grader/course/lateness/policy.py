"""Apply the late policy to one student's hand-in time. docs/reference/courses.md has the rules."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from functools import cache
from zoneinfo import ZoneInfo

from grader.errors import InputError
from grader.model import Attempt, Lateness, LatePolicy, Result, SlipDays

FAR_DAYS = 60
"""A hand-in time that is further than this from the due date suggests a wrong date."""

_DAY = timedelta(days=1)
_NO_SLIP_DAYS = SlipDays(0, 0, 0)
_FOLDS = (0, 1)
"""A time of day that the clocks skip or repeat can be read in two ways, and any other in one."""


@dataclass(frozen=True)
class Deadline:
    """A deadline is one student's. Its days follow the wall clock, so may have 23 or 25 hours."""

    due: datetime
    """This is the class's due date, in the policy's zone."""
    grace: timedelta
    extension: timedelta = timedelta()

    def moments(self, time: str) -> set[datetime]:
        """Return each moment that an ISO time may mean, in UTC, so differences are real time."""
        written = datetime.fromisoformat(time)
        zone = written.tzinfo or self.due.tzinfo
        return {written.replace(tzinfo=zone, fold=f).astimezone(timezone.utc) for f in _FOLDS}

    def end_of_day(self, day: int, fold: int) -> datetime:
        later = self.extension + day * _DAY
        end = (self.due + later).replace(fold=fold) if later else self.due
        return end.astimezone(timezone.utc)

    def days_begun(self, moment: datetime, fold: int) -> int:
        over = moment - self.end_of_day(0, fold)
        if over <= self.grace:
            return 0
        days = max(1, over // _DAY - 1)
        while moment > self.end_of_day(days, fold):
            days += 1
        return days

    def extended_to(self, own_due: str) -> Deadline:
        """Move the deadline to a student's own due date, unless their extension ends later."""
        own = max(self.moments(own_due)).astimezone(self.due.tzinfo)
        return replace(self, extension=max(self.extension, own - self.due))

    def shown(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.due.tzinfo):%Y-%m-%d %H:%M:%S %Z}"


@cache
def class_deadline(policy: LatePolicy) -> Deadline:
    try:
        due = datetime.fromisoformat(policy.due)
        due = due.astimezone(ZoneInfo(policy.zone)) if policy.zone else due
        return Deadline(due, timedelta(minutes=policy.grace_minutes))
    except (ValueError, LookupError, OSError, OverflowError) as error:
        raise InputError(
            f"the late policy in results.json cannot be used: {error}",
            "if this machine lacks its time zone, pip install tzdata; otherwise restore the file",
        ) from None


def lateness(result: Result, policy: LatePolicy) -> Lateness | None:
    """Work out how late a result is. Return None if everything shows it to be in time."""
    attempt = result.attempt
    if attempt.in_time and attempt.repeats:
        return None
    try:
        days = result.sum_of("extend") + (result.enrolment.extra_days if result.enrolment else 0)
        extension = timedelta(seconds=round(days * 24 * 60 * 60))
        deadline = replace(class_deadline(policy), extension=extension)
        if result.own_due:
            deadline = deadline.extended_to(result.own_due)
        if attempt.download_time or attempt.given_time:
            return _timed(result, policy, deadline)
        doubt = _why_a_time_is_needed(result, deadline)
    except (ValueError, OverflowError):
        doubt = "the time recorded for this work is not a possible one"
    return Lateness(doubt=doubt) if doubt else None


def tried_on(attempts: Iterable[Attempt], policy: LatePolicy) -> LatePolicy:
    """Mark a policy as suspect if nobody in a class is in time, and most are past the cut-off."""
    deadline, days = class_deadline(policy), []
    for attempt in attempts:
        if attempt.in_time:
            return replace(policy, is_suspect=False)
        with contextlib.suppress(ValueError, OverflowError):  # it has no usable time
            moment = min(deadline.moments(attempt.download_time or attempt.given_time))
            days.append(deadline.days_begun(moment, 0))
    past = sum(_is_past_cut_off(policy, each) for each in days)
    return replace(policy, is_suspect=past > 1 and 2 * past > len(days) and all(days))


def _timed(result: Result, policy: LatePolicy, deadline: Deadline) -> Lateness | None:
    """Charge by a known time. Of several readings, the mildest holds until a person looks."""
    attempt = result.attempt
    times = [time for time in (attempt.download_time, attempt.given_time) if time]
    times = times[-1:] if attempt.commit_time else times  # a person's word outranks a commit's
    each = [deadline.moments(time) for time in times]
    agreed = set.intersection(*each)
    readings = sorted(
        (deadline.days_begun(moment, fold), moment, fold)
        for moment in agreed or set.union(*each)
        for fold in _FOLDS
    )
    (days, moment, fold), most_days = readings[0], readings[-1][0]
    handed_in, due = deadline.shown(moment), deadline.shown(deadline.end_of_day(0, fold))
    slip = (result.enrolment and result.enrolment.slip_days) or _NO_SLIP_DAYS

    def cost(days: int, left: int = slip.left) -> tuple[int, Fraction]:
        return min(days, left), _penalty(result, policy, max(days - left, 0))

    (spent, penalty), doubt = cost(days), ""
    if (spent or penalty) and (reason := _why_not_charge(result, policy, days)):
        return Lateness(doubt=f"{reason}: handed in {handed_in}, due {due}")
    is_stale = times == [result.history.replaced_time]
    if (spent, penalty) != cost(most_days):
        doubt = "the clocks changed for daylight saving, so how late this work is can be read in "
        doubt += "two ways"
        if not agreed:
            first, second = (deadline.shown(min(moments)) for moments in each)
            doubt = f"the download says that this work was handed in at {first}, but the staff's "
            doubt += f"list of times says {second}"
    elif is_stale and not (attempt.by_hand or attempt.download_time):
        doubt = "this work has changed, but the time listed for it is that of the earlier attempt"
    elif _is_past_cut_off(policy, days - spent) and result.history.replaced_digests:
        doubt = f"this attempt came after the cut-off, at {handed_in}, and replaces an earlier one"
    elif penalty != cost(days, slip.least_left)[1]:
        doubt = "this work is late, and how many slip days are left for it depends on earlier work"
    if not (days or doubt or attempt.is_marked_late):
        return None
    return Lateness(days, penalty, doubt, handed_in, due, spent)


def _why_not_charge(result: Result, policy: LatePolicy, days: int) -> str:
    """Say what casts doubt on the due date by which a result is so many `days` late."""
    if result.enrolment and result.enrolment.days_unknown:
        return "this work is not matched to the roster, which may give its student more days"
    if result.attempt.in_time and result.attempt.is_from_canvas:
        return "Canvas does not mark this work late, so it may have a due date of its own"
    if policy.is_suspect:
        return "nobody in the class was in time, so the due date may be wrong"
    if days > FAR_DAYS:
        return f"this work is over {FAR_DAYS} days late, so a date may be wrong"
    return ""


def _is_past_cut_off(policy: LatePolicy, days: int) -> bool:
    last = policy.zero_after_days
    return (last is not None and days > last) or days * policy.per_day >= 1


def _penalty(result: Result, policy: LatePolicy, days: int) -> Fraction:
    earned = max(result.before_penalty or Fraction(), Fraction())
    if policy.zero_after_days is not None and days > policy.zero_after_days:
        return earned
    return min(earned, days * policy.per_day * result.max_score)


def _why_a_time_is_needed(result: Result, deadline: Deadline) -> str:
    attempt, past = result.attempt, result.history
    if attempt.is_marked_late and deadline.extension:
        return "this work is marked late, and nothing says whether it came within the extension"
    if attempt.is_marked_late:
        return "this work is marked late, but nothing says when it was handed in"
    if attempt.date:
        return "the time recorded for this work cannot be read, or has lost its time zone"
    replaced = deadline.moments(past.replaced_time) if past.replaced_time else set()
    if past.replaced_late or any(deadline.days_begun(moment, 0) for moment in replaced):
        return "this work replaces an attempt that was late, and nothing says when it was handed in"
    return "" if attempt.in_time else "nothing says when this work was handed in"
