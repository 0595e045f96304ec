"""Add up the slip days that each student spends, one assignment after another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from grader.model import Result, SlipDays

Days = tuple[int, int]
"""These are the fewest and the most days late that something may turn out to be."""

_ANY: Days = (0, 1_000_000)


def days_late(result: Result) -> Days:
    """Say how late work is after its extensions. Until a person has looked, it may be anything."""
    if result.is_lateness_unclear:
        return _ANY
    days = result.lateness.days if result.lateness else 0
    return days, days


@dataclass(frozen=True)
class Ledger:
    """A ledger holds each student's days late on the assignments so far, by their roster id."""

    total: int = 0
    late: Mapping[str, Days] = field(default_factory=dict)

    def of(self, student: str) -> SlipDays:
        least, most = self.late.get(student, (0, 0))
        return SlipDays(self.total, self.total - least, self.total - most)

    def after(self, works: Iterable[tuple[str, Days]], students: Iterable[str]) -> Ledger:
        """Add one assignment's `works`. Work whose owner is "" may be any absent student's."""
        own = defaultdict(list)
        for student, days in works:
            own[student].append(days)
        stray = [(0, max((most for _, most in own[""]), default=0))]
        late = {}
        for student in students:
            (least, most), more = self.late.get(student, (0, 0)), own.get(student, stray)
            least += min(days for days, _ in more)
            most += max(days for _, days in more)
            if most:
                late[student] = min(least, self.total), min(most, self.total)
        return Ledger(self.total, late)
