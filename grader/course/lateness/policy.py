"""Apply the late policy to one student's hand-in time. docs/lateness.md has the rules."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from functools import cache
from zoneinfo import ZoneInfo

from grader.errors import InputError
from grader.model import Lateness, LatePolicy, Result

_DAY = timedelta(days=1)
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
    """Work out how late a result is. Return None if it is in time, as far as anything shows."""
    try:
        extension = timedelta(seconds=round(result.sum_of("extend") * 24 * 60 * 60))
        deadline = replace(class_deadline(policy), extension=extension)
        if result.download_time or result.given_time:
            return _timed(result, policy, deadline)
        doubt = _why_a_time_is_needed(result, deadline)
    except (ValueError, OverflowError):
        doubt = "the time recorded for this work is not a possible one"
    return Lateness(doubt=doubt) if doubt else None


def _timed(result: Result, policy: LatePolicy, deadline: Deadline) -> Lateness | None:
    """Charge by a known time. Of several readings, the mildest holds until a person looks."""
    times = [time for time in (result.download_time, result.given_time) if time]
    each = [deadline.moments(time) for time in times]
    agreed = set.intersection(*each)
    readings = sorted(
        (deadline.days_begun(moment, fold), moment, fold)
        for moment in agreed or set.union(*each)
        for fold in _FOLDS
    )
    (days, moment, fold), most_days = readings[0], readings[-1][0]
    penalty, doubt = _penalty(result, policy, days), ""
    if penalty != _penalty(result, policy, most_days):
        doubt = "the clocks changed for daylight saving, so how late this work is can be read in "
        doubt += "two ways"
        if not agreed:
            first, second = (deadline.shown(min(moments)) for moments in each)
            doubt = f"the download says that this work was handed in at {first}, but the staff's "
            doubt += f"list of times says {second}"
    elif times == [result.replaced_time] and not (result.by_hand or result.download_time):
        doubt = "this work has changed, but the time listed for it is that of the earlier attempt"
    if not (days or doubt):
        return None
    due = deadline.shown(deadline.end_of_day(0, fold))
    return Lateness(days, penalty, doubt, deadline.shown(moment), due)


def _penalty(result: Result, policy: LatePolicy, days: int) -> Fraction:
    earned = max(result.before_penalty or Fraction(), Fraction())
    if policy.zero_after_days is not None and days > policy.zero_after_days:
        return earned
    return min(earned, days * policy.per_day * result.max_score)


def _why_a_time_is_needed(result: Result, deadline: Deadline) -> str:
    if result.late and deadline.extension:
        return "this work is marked late, and nothing says whether it came within the extension"
    if result.late:
        return "this work is marked late, but nothing says when it was handed in"
    if result.attempt:
        return "the time recorded for this work cannot be read, or has lost its time zone"
    replaced = deadline.moments(result.replaced_time) if result.replaced_time else set()
    if result.replaced_late or any(deadline.days_begun(moment, 0) for moment in replaced):
        return "this work replaces an attempt that was late, and nothing says when it was handed in"
    was_seen_to_arrive = result.by_hand or result.is_from_canvas
    if was_seen_to_arrive or not replaced:
        return ""
    return "this work replaces an earlier attempt, and nothing says when it was handed in"
