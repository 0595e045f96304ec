"""Turn the list of hand-in times that `check --times` names into each student's own time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course.lateness.times.listing import MOODLE_TIME, Listing, read_listing
from grader.course.lateness.times.owners import owners
from grader.errors import InputError
from grader.files.sheet import Row
from grader.model import Result, Submission
from grader.text.shown import clip, some
from grader.text.times import DAY_FIRST, MONTH_FIRST, read_time

_FORM = "write it as 2026-03-02 21:15, with an offset such as -06:00 if it is in another zone"


@dataclass(frozen=True)
class Times:
    by_id: Mapping[str, str]
    """Each student's time is in ISO form."""
    warnings: Sequence[tuple[str, str]]


def read_times(path: Path, known: Iterable[Result | Submission]) -> Times:
    listing = read_listing(path)
    students = {each.id: Result(each.id, (), each.name, aliases=each.aliases) for each in known}
    owned = owners(listing, list(students.values()))
    order = _order(listing, list(owned))
    found: dict[str, tuple[str, Row]] = {}
    for row, student in owned.items():
        if (time := read_time(listing.time(row), order)) is None:
            raise _unreadable(listing, row)
        first, first_row = found.setdefault(student, (time.isoformat(), row))
        if first != time.isoformat():
            problem = f"{path} lines {first_row.line} and {row.line} give {student} different times"
            raise InputError(problem, "keep the time of the attempt that is graded")
    warnings = []
    if strays := [row for row in listing.timed if row not in owned]:
        names = some(f"{clip(listing.who(row)) or 'no id'} (line {row.line})" for row in strays)
        hint = "those times are not used; name each student by their id in the results"
        warnings.append((f"{path} has times for nobody whose work is here: {names}", hint))
    if extended := [owned[row] for row in owned if "extension granted" in listing.status(row)]:
        hint = "it counts here only once you give it with `grader adjust ID --extend DAYS`"
        warnings.append((f"Moodle shows an extension for {some(dict.fromkeys(extended))}", hint))
    return Times({student: time for student, (time, _) in found.items()}, warnings)


def _order(listing: Listing, rows: Sequence[Row]) -> str:
    """Find whether dates such as 3/2/2026 put the day first. Some must show it, and none differ."""
    shown = set()
    for text in {listing.time(row) for row in rows}:
        day_first, month_first = read_time(text, DAY_FIRST), read_time(text, MONTH_FIRST)
        if bool(day_first) != bool(month_first):
            shown.add(DAY_FIRST if day_first else MONTH_FIRST)
    if len(shown) == 1:
        return shown.pop()
    for row in rows:
        if read_time(text := listing.time(row), DAY_FIRST) != read_time(text, MONTH_FIRST):
            problem = f"nothing shows whether the day or the month comes first in {clip(text)}"
            if shown:
                problem = f"some dates have the day first, and others the month: {clip(text)}"
            raise InputError(f"{listing.path} line {row.line}: {problem}", _FORM)
    return DAY_FIRST  # both read every row alike


def _unreadable(listing: Listing, row: Row) -> InputError:
    problem = f"{clip(listing.time(row))} is not a date with its year and a time of day"
    hint = _FORM
    if MOODLE_TIME in listing.columns:
        hint = "set your language in Moodle to English, and download the worksheet again"
    return InputError(f"{listing.path} line {row.line}: {problem} that we can read", hint)
