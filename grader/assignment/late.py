"""The [late] table."""

from __future__ import annotations

from datetime import date, datetime, time, timezone, tzinfo

from grader.files.settings import Table, closest
from grader.model import LatePolicy

LATE_KEYS = "due zone per_day grace_minutes zero_after_days"
_EXAMPLE = "2026-03-02T23:59:00-06:00"


def read_late(top: Table) -> LatePolicy | None:
    if "late" not in top.values:
        return None
    table = top.table("late").only(LATE_KEYS.split())
    due, share = _due(table), table.values.get("per_day")
    if isinstance(share, int | float) and 1 < share <= 100:
        hint = f"it is a share of the maximum; for {share:g}%, write {share / 100:g}"
        table.refuse("per_day", f"{share:g} is out of range", hint)
    return LatePolicy(
        due.isoformat(),
        table.number("per_day", most=1),
        _whole(table, "grace_minutes", 7 * 24 * 60) or 0,
        _whole(table, "zero_after_days", 366),
        table.get("zone", str, ""),
    )


def _whole(table: Table, key: str, most: int) -> int | None:
    if key not in table.values:
        return None
    table.get(key, int)
    return int(table.number(key, most=most))


def _due(table: Table) -> datetime:
    due = table.values.get("due")
    if not isinstance(due, datetime):
        problem = "missing" if due is None else f"{due!r:.40} is the wrong type"
        if isinstance(due, date | time):
            problem = f"{due} needs both a date and a time of day"
        table.refuse("due", problem, f"write it without quotes, as in `due = {_EXAMPLE}`")
    if not 1970 <= due.year < 3000:
        table.refuse("due", f"the year {due.year} is out of range")
    if "zone" in table.values:
        return _in_zone(table, due, _zone(table))
    if due.tzinfo is None:
        hint = f'add its offset, as in {_EXAMPLE}, or a line such as `zone = "America/Chicago"`'
        table.refuse("due", "nothing says which time zone it is in", hint)
    return due


def _in_zone(table: Table, due: datetime, zone: tzinfo) -> datetime:
    """Put a due time in its zone. A disagreement is refused, since either may be the slip."""
    clock = due.replace(tzinfo=None)
    moments = {clock.replace(tzinfo=zone, fold=fold).astimezone(timezone.utc) for fold in (0, 1)}
    there = [moment.astimezone(zone) for moment in sorted(moments)]
    spellings = [each.isoformat() for each in there if each.replace(tzinfo=None) == clock]
    if not spellings:
        table.refuse("due", f"the clocks of {zone} skip {clock}", "choose another time")
    hint = f"write {' or '.join(spellings)}"
    if due.tzinfo is None and len(spellings) > 1:
        table.refuse("due", f"the clocks of {zone} show {clock} twice", hint)
    if due.tzinfo and due.isoformat() not in spellings:
        hint += f" for that time of day, or {due.astimezone(zone).isoformat()} for that moment"
        table.refuse("due", f"its offset is not that of {zone} on that day", hint)
    return datetime.fromisoformat(due.isoformat() if due.tzinfo else spellings[0])


def _zone(table: Table) -> tzinfo:
    import zoneinfo

    name, known = table.get("zone", str), zoneinfo.available_timezones() - {"localtime"}
    if not known:
        table.refuse("zone", "this machine has no list of time zones", "pip install tzdata")
    if name not in known:
        by_city = {each.rpartition("/")[2]: each for each in sorted(known, reverse=True)}
        close = closest(name, known, 0.8) or by_city.get(closest(name, by_city, 0.8) or "")
        hint = 'name a region and a city, such as "America/Chicago"'
        hint = f"did you mean {close}?" if close and "/" in close else hint
        table.refuse("zone", f'"{name}" is not known', hint)
    return zoneinfo.ZoneInfo(name)
