"""Read times as an LMS or a spreadsheet writes them. Nothing that one leaves out is filled in."""

from __future__ import annotations

import contextlib
import re
from datetime import date, datetime
from functools import cache

_TIME = re.compile(
    r"(?P<date>.{6,40}?)(?:,? at |,? |T)(?P<clock>\d\d?:\d\d)(?:(?P<seconds>:\d\d)(?:[.,]\d+)?)?"
    r"(?: ?(?P<half>[AP])\.?M\.?)?"
    r" ?(?:(?P<utc>Z|UTC|GMT)|(?:UTC|GMT)?(?P<hours>[+-]\d\d)(?::?(?P<minutes>\d\d))?)?",
    re.IGNORECASE,
)
DAY_FIRST, MONTH_FIRST = "%d %m %Y", "%m %d %Y"
_PLAIN_DATES = [
    weekday + form
    for weekday in ("", "%A ", "%a ")
    for form in ("%Y %m %d", "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y")
]


def read_time(text: str, order: str | None = None) -> datetime | None:
    """Parse a time to the second. A date such as 3/2/2026 is read only in the `order` given."""
    found = _TIME.fullmatch(" ".join(text.split()))
    if not (found and (day := _date(found["date"], order))):
        return None
    clock, form = found["clock"] + (found["seconds"] or ":00"), "%H:%M:%S"
    if found["half"]:
        clock, form = f"{clock} {found['half']}M", "%I:%M:%S %p"
    if found["utc"] or found["hours"]:
        clock, form = f"{clock} {found['hours'] or '+00'}{found['minutes'] or '00'}", f"{form} %z"
    try:
        return datetime.combine(day, datetime.strptime(clock, form).timetz())
    except ValueError:
        return None


@cache
def _date(text: str, order: str | None) -> date | None:
    words = " ".join(re.findall(r"\w+", text))
    for form in filter(None, (order, *_PLAIN_DATES)):
        with contextlib.suppress(ValueError):
            return datetime.strptime(words, form).date()
    return None
