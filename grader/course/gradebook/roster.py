"""Looking a gradebook's students up by key, name or group."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict

from grader.course.gradebook.book import Book, Student
from grader.course.gradebook.names import orders, squashed

Hits = dict[str, set[Student]]
"""For each identity column that holds a key, the students who have it there."""


def plain_key(text: str) -> str:
    """Without case, Brightspace's "#", or what a spreadsheet adds to a number."""
    text = unicodedata.normalize("NFKC", text).casefold().strip().lstrip("#'")
    return re.sub(r'^="(.*)"$|^(\d+)[.,]0+$', r"\1\2", text)


def is_number(key: str) -> bool:
    return plain_key(key).isdecimal()


class Roster:
    def __init__(self, book: Book) -> None:
        self._serial = book.key if book.key_is_serial else None
        self._keys: dict[str, dict[str, set[Student]]] = defaultdict(lambda: defaultdict(set))
        self._names: dict[str, set[Student]] = defaultdict(set)
        self._groups: dict[str, set[Student]] = defaultdict(set)
        self.repeats: dict[Student, list[Student]] = {}
        """For each student's first row, all their rows: some exports list one per section."""
        first_rows: dict[object, Student] = {}
        for student in book.students:
            identity = (student.name, *student.keys.items()) if student.keys else student
            first = first_rows.setdefault(identity, student)
            self.repeats.setdefault(first, []).append(student)
        for student in self.repeats:
            for column, key in student.keys.items():
                self._keys[column][self._loose(column, key)].add(student)
            for name in orders(student.name):
                self._names[name].add(student)
            if group := squashed(student.group):
                self._groups[group].add(student)

    def _loose(self, column: str, key: str) -> str:
        """Excel drops the leading zeros of a student number."""
        key = plain_key(key)
        return key.lstrip("0") or "0" if key.isdecimal() and column != self._serial else key

    def with_key(self, key: str) -> Hits:
        hits = {}
        for column, index in self._keys.items():
            if found := index.get(self._loose(column, key)):
                exact = {one for one in found if plain_key(one.keys[column]) == plain_key(key)}
                hits[column] = exact or found
        return hits

    def with_name(self, name: str) -> set[Student]:
        return set(self._names.get(squashed(name), ()))

    def in_group(self, name: str) -> set[Student]:
        return set(self._groups.get(squashed(name), ()))
