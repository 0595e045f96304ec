"""Find the logins in the names of clones, which are called ASSIGNMENT-LOGIN.

Both parts may hold dashes, so hw1-bo-reed could be reed's. The class's other names settle that.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from grader.course.gradebook.index import Entries
from grader.course.roster.members import GITHUB, Roster


class _Reading(NamedTuple):
    prefix: str
    column: str
    owners: Entries


def clone_owners(roster: Roster, names: Collection[str]) -> dict[str, Entries]:
    """Map each name that ends in a login, after a prefix like its classmates', to its rows."""
    readings = {name: list(_readings(roster, name)) for name in names}
    votes = Counter((one.prefix, one.column) for each in readings.values() for one in each)
    if not votes:
        return {}
    usual, column = max(votes, key=lambda way: (votes[way], way[1] == GITHUB, -len(way[0]), way))

    def is_usual(name: str, reading: _Reading) -> bool:
        if name.casefold().startswith(usual):
            return (reading.prefix, reading.column) == (usual, column)
        return reading.column == column and votes[reading.prefix, column] > 1  # another section's

    found = {
        name: frozenset(row for one in each if is_usual(name, one) for row in one.owners)
        for name, each in readings.items()
    }
    return {name: owners for name, owners in found.items() if owners}


def _readings(roster: Roster, name: str) -> Iterator[_Reading]:
    for dash in re.finditer("[-_]", name):
        for column, owners in roster.index.with_key(name[dash.end() :]).items():
            yield _Reading(name[: dash.end()].casefold(), column, owners)
