"""Find the logins in the names of clones, which are called ASSIGNMENT-LOGIN.

Both parts may hold dashes, so hw1-bo-reed could be reed's. The class's other names settle that.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from grader.course.gradebook.index import Entries
from grader.course.names import squashed
from grader.course.roster.members import GITHUB, Roster


class Clone(NamedTuple):
    """This is one way to read a clone's name."""

    prefix: str
    column: str
    owners: Entries


def read_clones(roster: Roster, names: Collection[str], assignment: str) -> dict[str, Clone]:
    """Read each name that ends in a login, after the `assignment` or a prefix that others have."""
    shared = Counter(prefix for name in names for prefix, _ in _splits(name))
    readings = {
        name: [
            Clone(prefix, column, owners)
            for prefix, login in _splits(name)
            if shared[prefix] > 1 or squashed(prefix).endswith(squashed(assignment) or "-")
            for column, owners in roster.index.with_key(login).items()
            if column == GITHUB or not re.fullmatch(r"\d{1,3}", login)  # as in hw1-team-2
        ]
        for name in names
    }
    votes = Counter((one.prefix, one.column) for each in readings.values() for one in each)
    if not votes:
        return {}
    usual, column = max(votes, key=lambda way: (votes[way], way[1] == GITHUB, -len(way[0]), way))

    def is_usual(name: str, reading: Clone) -> bool:
        if name.casefold().startswith(usual):
            return (reading.prefix, reading.column) == (usual, column)
        return reading.column == column and votes[reading.prefix, column] > 1  # another section's

    found = {name: [one for one in each if is_usual(name, one)] for name, each in readings.items()}
    return {
        name: each[0]._replace(owners=frozenset(row for one in each for row in one.owners))
        for name, each in found.items()
        if each
    }


def _splits(name: str) -> Iterator[tuple[str, str]]:
    return ((name[: d.end()].casefold(), name[d.end() :]) for d in re.finditer("[-_]", name))
