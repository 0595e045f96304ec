"""Turn the list of hand-in times that `check --times` names into each student's own time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.lateness.times.listing import Listing, read_listing
from grader.course.lateness.times.owners import owners
from grader.errors import InputError
from grader.files.sheet import Row
from grader.model import Student
from grader.text.shown import clip, some
from grader.text.times import DAY_FIRST, MONTH_FIRST, read_time

_FORM = "write it as 2026-03-02 21:15, with an offset such as -06:00 if it is in another zone"


@dataclass(frozen=True)
class Times:
    by_id: Mapping[str, str]
    """Each student's time is in ISO form."""
    due: Mapping[str, str] = field(default_factory=dict)
    """Moodle's worksheet gives each student's own due date, or "" if it shows none."""
    is_from_lms: bool = False
    """An LMS's time moves with any upload, whereas a person gives one again to correct it."""
    warnings: Sequence[tuple[str, str]] = ()


def read_times(path: Path, known: Sequence[Student], members: Sequence[Student] = ()) -> Times:
    listing = read_listing(path)
    owned = owners(listing, known, members)
    order = _order(listing, list(owned))
    found: dict[str, tuple[str, Row]] = {}
    due: dict[str, str] = {}
    for row, student in owned.items():
        time = _read(listing.time(row), order, listing, row)
        first, first_row = found.setdefault(student, (time, row))
        if first != time:
            problem = f"{path} lines {first_row.line} and {row.line} give {student} different times"
            raise InputError(problem, "keep the time of the attempt that is graded")
        if listing.is_worksheet:  # a group has the latest date of any of its members
            dates = (_read(text, order, listing, row) for text in listing.due_dates(row))
            due[student] = max((due.get(student, ""), *dates))
    warnings = []
    if strays := [row for row in listing.timed if row not in owned]:
        names = some(f"{clip(listing.who(row)) or 'no id'} (line {row.line})" for row in strays)
        hint = "those times are not used; name each student by their id in the results"
        warnings.append((f"{path} has times for nobody whose work is here: {names}", hint))
    by_id = {student: time for student, (time, _) in found.items()}
    return Times(by_id, due, listing.is_worksheet, warnings)


def _order(listing: Listing, rows: Sequence[Row]) -> str:
    """Find whether dates such as 3/2/2026 put the day first. Some must show it, and none differ."""
    dates = [(row, text) for row in rows for text in (listing.time(row), *listing.due_dates(row))]
    shown = set()
    for text in {text for _, text in dates}:
        day_first, month_first = read_time(text, DAY_FIRST), read_time(text, MONTH_FIRST)
        if bool(day_first) != bool(month_first):
            shown.add(DAY_FIRST if day_first else MONTH_FIRST)
    if len(shown) == 1:
        return shown.pop()
    for row, text in dates:
        if read_time(text, DAY_FIRST) != read_time(text, MONTH_FIRST):
            problem = f"nothing shows whether the day or the month comes first in {clip(text)}"
            if shown:
                problem = f"some dates have the day first, and others the month: {clip(text)}"
            raise InputError(f"{listing.path} line {row.line}: {problem}", _FORM)
    return DAY_FIRST  # both read every row alike


def _read(text: str, order: str, listing: Listing, row: Row) -> str:
    if time := read_time(text, order):
        return time.isoformat()
    problem = f"{clip(text)} is not a date with its year and a time of day"
    hint = _FORM
    if listing.is_worksheet:
        hint = "set your language in Moodle to English, and download the worksheet again"
    raise InputError(f"{listing.path} line {row.line}: {problem} that we can read", hint)
