"""Decide whose row each result belongs in. In any doubt it belongs in none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from grader.course.gradebook.book import Book, Student
from grader.course.gradebook.names import orders, related, squashed, words
from grader.course.gradebook.roster import Roster, is_number
from grader.model import Result


@dataclass(frozen=True)
class Match:
    result: Result
    students: frozenset[Student] = frozenset()
    """The result fills these rows, several for a group. With a `doubt`, they are candidates."""
    by: Literal["key", "name", "group"] = "key"
    doubt: str = ""


def match_results(book: Book, results: Sequence[Result]) -> list[Match]:
    """Return one match for each result. No row is in two matches that are free of doubt."""
    roster = Roster(book)
    home = _home_column(roster, results)
    matches = [
        _by_group(result, roster)
        or _by_key(result, book, roster, home)
        or _by_name(result, book, roster, home)
        for result in results
    ]
    claims = Counter(student for match in matches for student in match.students)
    by_key = Counter(s for m in matches if m.by == "key" and not m.doubt for s in m.students)
    settled = []
    for match in matches:
        # A key outranks someone else's claim by name.
        rivals = by_key if match.by == "key" else claims
        contested = any(rivals[student] > 1 for student in match.students)
        doubt = match.doubt or ("another submission fits the same row" if contested else "")
        rows = frozenset(row for student in match.students for row in roster.repeats[student])
        settled.append(Match(match.result, rows, match.by, doubt))
    return settled


def _home_column(roster: Roster, results: Iterable[Result]) -> str | None:
    """Find the identity column that this class's ids come from, if at least half of them say so.

    One number can be one student's LMS id and another's student number.
    """
    found = [hits for result in results if (hits := roster.with_key(result.id))]
    votes = Counter(column for hits in found if len(hits) == 1 for column in hits).most_common(2)
    if not votes or 2 * votes[0][1] < len(found) or (votes[1:] and votes[0][1] == votes[1][1]):
        return None
    return votes[0][0]


def _by_group(result: Result, roster: Roster) -> Match | None:
    """Match a result to a group. This comes first: Moodle's groups and students share numbers."""
    members = roster.in_group(result.student.name or result.id)
    if not members or roster.with_name(result.student.name or result.id):
        return None
    return Match(result, frozenset(members), "group")


def _by_key(result: Result, book: Book, roster: Roster, home: str | None) -> Match | None:
    named = roster.with_name(result.student.name or "")
    supported: list[set[Student]] = []
    for key in (result.id, *result.student.aliases):
        if fitting := {
            student
            for column, students in roster.with_key(key).items()
            for student in students
            if _is_believable(key, column, student, result, book, home)
        }:
            supported.append(fitting)
    if not supported:
        # Under another name and in another column, an equal number is plainly someone else's.
        suspected = {
            student
            for column, students in roster.with_key(result.id).items()
            for student in students
            if not result.student.name or column in (home, book.key)
        }
        doubt = "only its number fits, and that may be a coincidence"
        return Match(result, frozenset(suspected | named), doubt=doubt) if suspected else None
    agreed = set.intersection(*supported)
    if named:
        agreed &= named
    if len(agreed) != 1:
        candidates = frozenset(agreed or named.union(*supported))
        return Match(result, candidates, doubt="its id, aliases and name fit more than one row")
    return Match(result, frozenset(agreed))


def _is_believable(
    key: str, column: str, student: Student, result: Result, book: Book, home: str | None
) -> bool:
    """Tell whether an equal key shows the same person. A login does; a number may be chance."""
    if not is_number(key):
        return True
    name = result.student.name or ""
    if key == result.id and home not in (None, column):
        return squashed(name) in orders(student.name)
    if not name or not student.name or words(name) == ["participant"]:
        return key == result.id or not (book.key_is_serial and column == book.key)
    # Canvas files a group's work under the squashed group name and one member's id.
    is_canvas_group = book.lms == "Canvas" and column == book.key and name == name.lower()
    return related(name, student.name) or (is_canvas_group and key == result.id)


def _by_name(result: Result, book: Book, roster: Roster, home: str | None) -> Match:
    name = result.student.name or result.id
    named = frozenset(roster.with_name(name))
    if len(named) > 1:
        return Match(result, named, "name", "more than one row has this name")
    if any(_keys_differ(result, student, book, home) for student in named):
        return Match(result, named, "name", "the name fits, but the id or address does not")
    return Match(result, named, "name")


def _keys_differ(result: Result, student: Student, book: Book, home: str | None) -> bool:
    """Tell whether both have a key of one kind though no key matched, as namesakes would."""
    theirs = student.keys
    if any("@" in key for key in (result.id, *result.student.aliases)) and "@" in "".join(
        theirs.values()
    ):
        return True
    if squashed(result.id).startswith(squashed(result.student.name or result.id)):
        return False
    comparable = [theirs[column] for column in (book.key, home) if column and column in theirs]
    return any(is_number(key) == is_number(result.id) for key in comparable)
