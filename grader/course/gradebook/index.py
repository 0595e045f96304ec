"""Look a gradebook's rows up by key, name or group. No search copies a large set of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

from grader.course.gradebook.book import Book, Entry
from grader.course.gradebook.moodle import group_key
from grader.course.lookup import loose_key, plain_key
from grader.course.names import orders, squashed

Key = TypeVar("Key", bound=Hashable)
Entries = frozenset[Entry]

NOBODY: Entries = frozenset()
_MOST_SHARERS = 10
"""A key that more rows share is a filler, such as "n/a", and identifies nobody."""


def is_number(key: str) -> bool:
    return plain_key(key).isdecimal()


class RowIndex:
    def __init__(self, book: Book) -> None:
        self.book = book
        self._serial = book.key if book.key_is_serial else None
        self.repeats: dict[Entry, list[Entry]] = {}
        """This maps a student's first row to all their rows: some exports list one per section."""
        first_rows: dict[object, Entry] = {}
        for entry in book.entries:
            identity = (entry.name, *entry.keys.items()) if entry.keys else entry
            self.repeats.setdefault(first_rows.setdefault(identity, entry), []).append(entry)
        rows = list(self.repeats)
        self._columns = list(dict.fromkeys(column for row in rows for column in row.keys))
        self._keys = _index((self._loose(*key), row) for row in rows for key in row.keys.items())
        self._names = _index((name, row) for row in rows for name in orders(row.name))
        self._groups = _index((group_key(row.group), row) for row in rows)
        self._squashed_groups = _index((squashed(row.group), row) for row in rows)

    def _loose(self, column: str, key: str) -> tuple[str, str]:
        """Drop leading zeros, except in the column that the LMS numbers, which has none."""
        return column, plain_key(key) if column == self._serial else loose_key(key)

    def with_key(self, key: str) -> dict[str, Entries]:
        """Map each identity column that holds a key to the rows that have it there."""
        hits = {}
        for column in self._columns:
            found = self._keys.get(self._loose(column, key), NOBODY)
            if 0 < len(found) <= _MOST_SHARERS:
                exact = (one for one in found if plain_key(one.keys[column]) == plain_key(key))
                hits[column] = frozenset(exact) or found
        return hits

    def with_name(self, name: str) -> Entries:
        return self._names.get(squashed(name), NOBODY)

    def in_group(self, name: str) -> Entries:
        """Return the members of every group that the name fits."""
        exact = self._groups.get(group_key(name))
        return exact or self._squashed_groups.get(squashed(name), NOBODY)


def _index(pairs: Iterable[tuple[Key, Entry]]) -> dict[Key, Entries]:
    index = defaultdict(set)
    for key, entry in pairs:
        index[key].add(entry)
    return {key: frozenset(entries) for key, entries in index.items() if key}
