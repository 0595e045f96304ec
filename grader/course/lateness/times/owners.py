"""Decide whose time each row gives. A row that fits nobody for certain is nobody's."""

from __future__ import annotations

from collections.abc import Sequence

from grader.course.gradebook.formats import moodle_people
from grader.course.gradebook.matching import match_students
from grader.course.lateness.times.listing import Listing
from grader.course.lookup import Lookup
from grader.errors import InputError
from grader.files.sheet import Row
from grader.model import Student


def owners(
    listing: Listing, students: Sequence[Student], members: Sequence[Student]
) -> dict[Row, str]:
    """Map each row that has a time to its student's id, in the file's order."""
    found = (
        _in_worksheet(listing, students)
        if listing.is_worksheet
        else _by_key(listing, students, members)
    )
    return {row: found[row] for row in listing.timed if row in found}


def _in_worksheet(listing: Listing, students: Sequence[Student]) -> dict[Row, str]:
    """Match a worksheet's rows as `export` does, since a group's number may be a stranger's."""
    book = moodle_people(listing.header, listing.rows)
    matches = (match for match in match_students(book, students) if not match.doubt)
    return {entry.row: match.student.id for match in matches for entry in match.entries}


def _by_key(
    listing: Listing, students: Sequence[Student], members: Sequence[Student]
) -> dict[Row, str]:
    lookup = Lookup(students, map(listing.who, listing.rows), members)
    found = {}
    for row in listing.timed:
        try:
            if student := lookup.find(listing.who(row)):
                found[row] = student
        except InputError as error:
            raise InputError(f"{listing.path} line {row.line}: {error}", error.hint) from None
    return found
