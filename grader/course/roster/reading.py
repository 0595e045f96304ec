"""Read a roster, as a spreadsheet, an LMS or GitHub Classroom saved it."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from grader.course.gradebook.book import Book, Entry
from grader.course.gradebook.formats import MOST_CELLS, is_placeholder
from grader.course.lookup import bare_key, plain_key
from grader.course.names import squashed
from grader.course.roster.members import GITHUB, Member, Roster
from grader.errors import InputError
from grader.files.decimals import number
from grader.files.sheet import (
    QUOTE_IT,
    SEPARATORS,
    Row,
    check_alignment,
    find_table,
    read_table_file,
    readings,
)
from grader.model import Student
from grader.text.shown import clip

MOST_MIB, MOST_EXTRA_DAYS = 20, 366

_KEYS = (
    *("id", "identifier", "student id", "student number", "sid", "id number", "OrgDefinedId"),
    *("SIS User ID", "Integration ID", "login", "username", "SIS Login ID", "netid"),
    *("email", "email address", GITHUB),
)
"""A student's id is the first of these columns that the roster has."""
_NAMES = ("name", "full name", "student name", "student")
_OTHERS = ("first name", "last name", "section", "extra_days", "aliases")
_SPELLINGS = {squashed(title): title for title in (*_KEYS, *_NAMES, *_OTHERS)} | {
    "github": GITHUB,
    **dict.fromkeys(("githublogin", "githubhandle", "githubuser", "githubaccount"), GITHUB),
    "loginid": "login",
    "surname": "last name",
    "sections": "section",
    "alias": "aliases",
}
_DAYS = re.compile(r"(standing)?(extension|accomm?odation)s?(days?)?|(extra|slip|late|grace)days?")
"""A column with such a heading is meant to change lateness."""
_FOOTERS = ("", "total", "totals", "sum", "count", "average", "mean")
_HINT = "give a CSV with the columns id,name, or the gradebook that your LMS exports"


def read_roster(path: Path) -> Roster:
    return _parse(str(path), read_table_file(path, MOST_MIB, _HINT))


@lru_cache(1)
def _parse(name: str, data: bytes) -> Roster:
    sheets = readings(data, name, _HINT)
    if sheets[0].count_breaks() > MOST_CELLS:
        raise InputError(f"{name} has more than {MOST_CELLS:,} cells", "leave out the grades")
    if not (table := find_table(sheets, _is_header)):
        raise InputError(f"{name} has no header that names a student's id", _HINT)
    _, header, rows = table
    check_alignment(header, rows, lambda row: f"line {row.line} of {name}", QUOTE_IT)
    columns = _columns(header, name)
    members: dict[str, Member] = {}
    for member in filter(None, (_member(row, columns, name) for row in rows)):
        first = members.setdefault(plain_key(member.student.id), member)
        if (first.known_as, first.extra_days) != (member.known_as, member.extra_days):
            lines = f"lines {first.entry.row.line} and {member.entry.row.line}"
            problem = f"{name} {lines} differ, but have the same id, {clip(first.student.id)}"
            raise InputError(problem, "give each student one row, and an id of their own")
    if not members:
        raise InputError(f"{name} lists no students", _HINT)
    entries = tuple(member.entry for member in members.values())
    is_canvas = {"student", "id", "section"} <= columns.keys()
    lms, key = ("Canvas", "id") if is_canvas else ("roster", None)
    book = Book(lms, (), entries, key, header, frozenset(), key_is_serial=is_canvas)
    return Roster(list(members.values()), book, Path(name), hashlib.sha256(data).hexdigest())


def _is_header(row: Row) -> bool:
    titles = (cell.text[:100] for cell in row.cells if not {*cell.text} & {*SEPARATORS})
    return any(_SPELLINGS.get(squashed(title)) in _KEYS for title in titles)


def _columns(header: Row, name: str) -> dict[str, int]:
    titles = [squashed(cell.text[:100]) for cell in header.cells]
    columns: dict[str, int] = {}
    for at, title in enumerate(titles):
        if known := _SPELLINGS.get(title):
            if columns.setdefault(known, at) != at:
                raise InputError(f"{name} has two columns for {known}", "remove one")
        elif "extradays" not in titles and _DAYS.fullmatch(title):
            problem = f"{name} has a column {clip(header.text(at))}, which would not be read"
            raise InputError(
                problem,
                "for standing extensions, call it extra_days; otherwise remove it",
            )
    if "lastmodifiedgrade" in titles:  # Moodle numbers its students anew for each assignment
        columns.pop("identifier", None)
    if "githubid" in titles and GITHUB in columns:
        columns.pop("name", None)  # GitHub Classroom has the account's name, not the student's
    elif "githubid" in titles:
        columns[GITHUB] = titles.index("githubid")
    return columns


def _member(row: Row, columns: Mapping[str, int], name: str) -> Member | None:
    def cell(title: str) -> str:
        return row.text(columns.get(title))

    is_one_cell = len(columns) > 1 and not any(each.text for each in row.cells[1:])
    if is_one_cell and re.search(rf"[{SEPARATORS}]\S", row.text(0)):
        hint = "separate its cells as the header does"
        raise InputError(f"line {row.line} of {name} is all in one cell", hint)
    keys = {title: key for title in _KEYS if (key := _key(cell(title)))}
    full = next(filter(None, map(cell, _NAMES)), "")
    full = full or f"{cell('first name')} {cell('last name')}".strip()
    is_footer = squashed("".join([*keys.values(), full])) in _FOOTERS
    if is_footer or is_placeholder(full, keys.get("username", "")):
        return None
    own, *others = [key for title, key in keys.items() if title != GITHUB] or [full or keys[GITHUB]]
    return Member(
        Student(own, full or None, tuple(dict.fromkeys(others)), cell("section")),
        Entry(row, full or _as_name(own), keys or {"name": own}),
        _claims(cell("aliases")),
        _extra_days(cell("extra_days"), f"{name} line {row.line}"),
    )


def _key(cell: str) -> str:
    """Strip what Brightspace, a spreadsheet or a person puts around a key, and keep its case."""
    key = bare_key(re.sub(r"^(?:@|(?:https?://)?github\.com/)|/$", "", cell))
    return "" if key.casefold() in ("-", "n/a") else key


def _as_name(key: str) -> str:
    """Return an id that is really a name, as a GitHub Classroom roster's often is."""
    return key if " " in key else ""


def _claims(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, (_key(part.strip()) for part in re.split(r"[;\n]", cell))))


def _extra_days(cell: str, place: str) -> Fraction:
    if cell in ("", "-"):
        return Fraction()
    days = None if "%" in cell else number(cell, None)
    if days is None or not 0 <= days <= MOST_EXTRA_DAYS:
        hint = f"write a number of days from 0 to {MOST_EXTRA_DAYS}, or leave it empty"
        raise InputError(f"{place}: extra_days is {clip(cell)}", hint)
    return days
