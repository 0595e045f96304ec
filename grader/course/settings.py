"""Read course.toml, and find the course that a folder of results belongs to."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.files.settings import Table, read_settings, read_toml, suggestion

NAME = "course.toml"
MOST_SLIP_DAYS = 366

_KEYS = ("format_version", "title", "roster", "slip_days", "results", "columns")


@dataclass(frozen=True)
class Course:
    folder: Path
    title: str
    roster: Path
    slip_days: int
    results: Mapping[str, Path]
    """This maps each entry of `results` to its folder, which need not be there yet."""
    columns: Mapping[str, str]
    """This maps an entry of `results` to its gradebook column, where their titles differ."""

    def position(self, out: Path) -> int | None:
        """Return the place of a folder of results in the course's list."""
        places = (at for at, each in enumerate(self.results.values()) if _is_same(each, out))
        return next(places, None)

    def name_of(self, entry: str) -> str:
        """Name an assignment by the part of its path that tells it from the others."""
        every = [Path(each).parts for each in self.results]
        for at in (-1, -2):
            if len({parts[at] for parts in every if len(parts) >= -at}) == len(every):
                return Path(entry).parts[at]
        return entry


def read_course(path: Path) -> Course:
    """Read a course.toml, or the one in the folder `path`."""
    path = path if path.is_file() else path / NAME
    if not path.is_file():
        hint = 'name the folder that has one; it holds roster = "roster.csv" and results = [...]'
        raise InputError(f"there is no {path}", hint)
    table = read_settings(path, 1).only(_KEYS)
    slip_days = table.number("slip_days", 0, MOST_SLIP_DAYS)
    if slip_days.denominator != 1:
        table.refuse("slip_days", "is not a whole number", "slip days are whole days")
    results, columns = _results(table), table.table("columns")
    titles = {_spelled(key): columns.get(key, str) for key in columns.values}
    for key in (key for key in columns.values if _spelled(key) not in results):
        columns.refuse(key, "is not one of the results", suggestion(key, results, "results"))
    return Course(
        path.parent,
        table.get("title", str, "") or Path(os.path.abspath(path)).parent.name,
        table.existing("roster", _spelled(table.get("roster", str))),
        int(slip_days),
        results,
        titles,
    )


def courses_above(out: Path) -> Iterator[Course]:
    """Yield the courses in the folders above `out`, the nearest first."""
    places = (Path(os.path.abspath(out)), Path(os.path.realpath(out)))
    for folder in dict.fromkeys(parent for place in places for parent in place.parents):
        path = folder / NAME
        # Another program's file may have this name.
        if os.path.isfile(path) and {"roster", "slip_days", "results"} & read_toml(path)[1].keys():
            yield read_course(path)


def course_of(out: Path) -> Course | None:
    return next((each for each in courses_above(out) if each.position(out) is not None), None)


def _results(table: Table) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for entry in map(_spelled, table.strings("results")):
        folder = table.path.parent / entry
        if "\0" in entry or os.path.isabs(entry) or entry.split("/")[0] in (".", ".."):
            hint = f"a folder finds its course by looking upwards, so keep it below {NAME}"
            table.refuse("results", f"{entry} is not a relative path inside the course", hint)
        if {*entry} & {*"*?"}:
            table.refuse("results", f"{entry} is a pattern", "list each folder")
        if entry in found or any(_is_same(folder, each) for each in found.values()):
            table.refuse("results", f"{entry} is listed twice", "remove one")
        found[entry] = folder
    return found


def _spelled(entry: str) -> str:
    return Path(os.path.normpath(entry.strip().replace("\\", "/"))).as_posix()


def _is_same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)
