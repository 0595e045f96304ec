"""Look a gradebook's students up by key, name or group."""

from __future__ import annotations

from collections import defaultdict

from grader.course.gradebook.book import Book, Student
from grader.course.gradebook.names import orders, squashed
from grader.course.lookup import loose_key, plain_key


def is_number(key: str) -> bool:
    return plain_key(key).isdecimal()


class Roster:
    def __init__(self, book: Book) -> None:
        self._serial = book.key if book.key_is_serial else None
        self._keys: dict[str, dict[str, set[Student]]] = defaultdict(lambda: defaultdict(set))
        self._names: dict[str, set[Student]] = defaultdict(set)
        self._groups: dict[str, set[Student]] = defaultdict(set)
        self.repeats: dict[Student, list[Student]] = {}
        """This maps a student's first row to all their rows: some exports list one per section."""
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
        """Drop leading zeros, except in the column that the LMS numbers, which has none."""
        return plain_key(key) if column == self._serial else loose_key(key)

    def with_key(self, key: str) -> dict[str, set[Student]]:
        """Map each identity column that holds a key to the students who have it there."""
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
