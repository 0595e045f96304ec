"""Whose time each row gives. A row that fits nobody for certain is nobody's."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from grader.course.gradebook.book import Book, Student
from grader.course.gradebook.matching import match_results
from grader.course.gradebook.roster import plain_key
from grader.course.gradebook.sheet import Row
from grader.course.lateness.times.listing import MOODLE_TIME, Listing
from grader.errors import InputError
from grader.model import Result

_MOODLE_KEYS = ("email address", "id number", "username")


def owners(listing: Listing, students: Sequence[Result]) -> dict[Row, str]:
    """Ids, for the rows that have a time, in the file's order."""
    found = (_in_worksheet if MOODLE_TIME in listing.form else _by_key)(listing, students)
    return {row: found[row] for row in listing.timed if row in found}


def _in_worksheet(listing: Listing, students: Sequence[Result]) -> dict[Row, str]:
    """As `export` does it, for a group's number may also be a stranger's."""
    roster = []
    for row in listing.rows:
        if number := re.fullmatch(r"\D*(\d+)", listing.who(row)):
            keys = {title: key for title in _MOODLE_KEYS if (key := listing.text(row, title))}
            name, group = listing.text(row, "full name"), listing.text(row, "group")
            roster.append(Student(row, name, {"id": number[1], **keys}, group))
    book = Book("Moodle", (), tuple(roster), "id", listing.header, frozenset(), key_is_serial=True)
    matches = (match for match in match_results(book, students) if not match.doubt)
    return {student.row: match.result.id for match in matches for student in match.students}


def _by_key(listing: Listing, students: Sequence[Result]) -> dict[Row, str]:
    """By id, or else by a name or alias."""
    ids: dict[str, set[str]] = defaultdict(set)
    others: dict[str, set[str]] = defaultdict(set)
    for student in students:
        ids[_loose(student.id)].add(student.id)
        for key in filter(None, (student.name, *student.aliases)):
            others[_loose(key)].add(student.id)
    zeros_kept = any(re.fullmatch(r"0\d+", listing.who(row)) for row in listing.rows)
    found = {}
    for row in listing.timed:
        wanted = listing.who(row)
        fitting = ids.get(_loose(wanted)) or others.get(_loose(wanted)) or set()
        if wanted in fitting and (zeros_kept or not wanted.isdecimal()):
            fitting = {wanted}
        if len(fitting) > 1:
            problem = f"{wanted} could be {' or '.join(sorted(fitting))}"
            hint = "write one of those ids, and keep the column as text in a spreadsheet"
            raise InputError(f"{listing.path} line {row.line}: {problem}", hint)
        if fitting:
            found[row] = min(fitting)
    return found


def _loose(key: str) -> str:
    """A spreadsheet drops the leading zeros of a number."""
    key = " ".join(plain_key(key).split())
    return key.lstrip("0") or "0" if key.isdecimal() else key
