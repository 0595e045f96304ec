"""Finding the student whom a person means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grader.errors import InputError
from grader.files.settings import suggestion
from grader.model import ClassResults, Result


class Person(NamedTuple):
    id: str
    name: str | None
    aliases: Sequence[str]


def find_result(results: ClassResults, wanted: str) -> Result:
    return results.submissions[position(results.submissions, wanted)]


def position(students: Sequence[Result | Person], wanted: str) -> int:
    """By id, or else by a name or alias that only one student has."""
    for at, student in enumerate(students):
        if student.id == wanted:
            return at
    matches = [
        at
        for at, student in enumerate(students)
        if wanted.casefold()
        in (key.casefold() for key in (student.id, student.name or student.id, *student.aliases))
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        ids = ", ".join(students[at].id for at in matches)
        raise InputError(
            f"{wanted} could be more than one student", f"give one of these ids: {ids}"
        )
    hint = suggestion(wanted, (student.id for student in students), "ids")
    raise InputError(f"no student has the id {wanted}", hint)
