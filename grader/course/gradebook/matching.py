"""Decide which rows of a gradebook are each student's. In any doubt, none are."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from grader.course.gradebook.book import Book, Entry
from grader.course.gradebook.index import NOBODY, Entries, RowIndex, is_number
from grader.course.names import orders, related, squashed, words
from grader.model import Student

_ROWS_LISTED = 5


@dataclass(frozen=True)
class Match:
    student: Student
    entries: Entries = NOBODY
    """These are the student's rows, several for a group. With a `doubt`, they are candidates."""
    by: Literal["key", "name", "group"] = "key"
    doubt: str = ""
    namesakes: Entries = NOBODY
    """These further candidates stand apart, since many matches may share them."""


def candidates(index: RowIndex, students: Sequence[Student]) -> list[Match]:
    """Return the rows that fit each student, whether or not they also fit another."""
    book, home = index.book, _home_column(index, students)
    return [
        _by_group(student, index)
        or _by_key(student, book, index, home)
        or _by_name(student, book, index, home)
        for student in students
    ]


def match_students(book: Book, students: Sequence[Student]) -> list[Match]:
    """Return one match for each student. No row is in two matches that are free of doubt."""
    index = RowIndex(book)
    matches = candidates(index, students)
    claims = _claims(matches)
    by_key = _claims(match for match in matches if match.by == "key" and not match.doubt)

    @cache
    def doubt_about(entries: Entries, by: str) -> str:
        if by == "group" and len({entry.group for entry in entries}) > 1:
            return "more than one group has this name"
        rivals = by_key if by == "key" else claims  # a key outranks someone else's claim by name
        contested = any(rivals[entry] > 1 for entry in entries)
        return "another submission fits the same row" if contested else ""

    @cache
    def with_repeats(entries: Entries) -> Entries:
        return frozenset(row for entry in entries for row in index.repeats[entry])

    return [
        replace(
            match,
            entries=with_repeats(match.entries),
            namesakes=with_repeats(match.namesakes),
            doubt=match.doubt or doubt_about(match.entries, match.by),
        )
        for match in matches
    ]


def spoken_for(matches: Iterable[Match]) -> set[Entry]:
    """Return every row that is, or may be, the row of one of the matched students."""
    return set(_claims(matches))


def ambiguities(matches: Iterable[Match]) -> Iterator[str]:
    """Describe each match that is in doubt, with the first few of its candidates."""

    @cache
    def first(entries: Entries) -> list[Entry]:
        return heapq.nsmallest(_ROWS_LISTED + 1, entries, key=lambda entry: entry.row.line)

    for match in (match for match in matches if match.doubt):
        found = first(frozenset((*first(match.entries), *first(match.namesakes))))
        rows = "; ".join(f"line {each.row.line}, {each}" for each in found[:_ROWS_LISTED])
        more = "; and more" if found[_ROWS_LISTED:] else ""
        yield f"{match.student}: {match.doubt}: {rows}{more}"


def _claims(matches: Iterable[Match]) -> Counter[Entry]:
    """Count the claims on each row. A set of rows that many students claim is walked once."""
    shared = Counter(each for match in matches for each in (match.entries, match.namesakes))
    claims: Counter[Entry] = Counter()
    for entries, count in shared.items():
        claims.update(dict.fromkeys(entries, count))
    return claims


def _home_column(index: RowIndex, students: Iterable[Student]) -> str | None:
    """Find the identity column that this class's ids come from, if at least half of them say so.

    One number can be one student's LMS id and another's student number.
    """
    found = [hits for student in students if (hits := index.with_key(student.id))]
    votes = Counter(column for hits in found if len(hits) == 1 for column in hits).most_common(2)
    if not votes or 2 * votes[0][1] < len(found) or (votes[1:] and votes[0][1] == votes[1][1]):
        return None
    return votes[0][0]


def _by_group(student: Student, index: RowIndex) -> Match | None:
    """Match a student to a group. This comes first: Moodle's groups and students share numbers."""
    name = student.name or student.id
    members = index.in_group(name)
    # Moodle numbers its downloads, and for an assignment with groups they hold nothing else.
    if not members or (index.with_name(name) and not is_number(student.id)):
        return None
    return Match(student, members, "group")


def _by_key(student: Student, book: Book, index: RowIndex, home: str | None) -> Match | None:
    named = index.with_name(student.name or "")
    supported: list[Entries] = []
    for key in (student.id, *student.aliases):
        if fitting := frozenset(
            entry
            for column, entries in index.with_key(key).items()
            for entry in entries
            if _is_believable(key, column, entry, student, book, home)
        ):
            supported.append(fitting)
    if not supported:
        # Under another name and in another column, an equal number is plainly someone else's.
        suspected = frozenset(
            entry
            for column, entries in index.with_key(student.id).items()
            for entry in entries
            if not student.name or column in (home, book.key)
        )
        doubt = "only its number fits, and that may be a coincidence"
        return Match(student, suspected, "key", doubt, named) if suspected else None
    agreed = frozenset.intersection(*supported)
    if named:
        agreed &= named
    if len(agreed) == 1:
        return Match(student, agreed)
    doubt = "its id, aliases and name fit more than one row"
    if agreed:
        return Match(student, agreed, "key", doubt)
    return Match(student, NOBODY.union(*supported), "key", doubt, named)


def _is_believable(
    key: str, column: str, entry: Entry, student: Student, book: Book, home: str | None
) -> bool:
    """Tell whether an equal key shows the same person. A login does; a number may be chance."""
    if not is_number(key):
        return True
    name = student.name or ""
    if key == student.id and home not in (None, column):
        return squashed(name) in orders(entry.name)
    if name and entry.group and not entry.name:  # the number may be that of a renamed group
        return False
    if not name or not entry.name or words(name) == ["participant"]:
        return key == student.id or not (book.key_is_serial and column == book.key)
    # Canvas files a group's work under the squashed group name and one member's id.
    is_canvas_group = book.lms == "Canvas" and column == book.key and name == name.lower()
    return related(name, entry.name) or (is_canvas_group and key == student.id)


def _by_name(student: Student, book: Book, index: RowIndex, home: str | None) -> Match:
    named = index.with_name(student.name or student.id)
    if len(named) > 1:
        return Match(student, named, "name", "more than one row has this name")
    if any(_keys_differ(student, entry, book, home) for entry in named):
        return Match(student, named, "name", "the name fits, but the id or address does not")
    return Match(student, named, "name")


def _keys_differ(student: Student, entry: Entry, book: Book, home: str | None) -> bool:
    """Tell whether both have a key of one kind though no key matched, as namesakes would."""
    theirs = entry.keys
    if any("@" in key for key in (student.id, *student.aliases)) and "@" in "".join(
        theirs.values()
    ):
        return True
    if squashed(student.id).startswith(squashed(student.name or student.id)):
        return False
    comparable = [theirs[column] for column in (book.key, home) if column and column in theirs]
    return any(is_number(key) == is_number(student.id) for key in comparable)
