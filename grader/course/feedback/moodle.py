"""Check the names in Moodle's download against its worksheet."""

from __future__ import annotations

from collections.abc import Mapping

from grader.course.feedback.origins import Origin
from grader.course.gradebook.formats import read_gradebook
from grader.course.gradebook.index import RowIndex
from grader.course.names import related
from grader.errors import InputError


def doubts(origins: Mapping[str, Origin], worksheet: bytes) -> dict[str, str]:
    """Say, by id, why each entry may not reach the student or the group that it names."""
    _, book = read_gradebook(worksheet)
    if book.lms != "Moodle":
        raise InputError(f"--worksheet takes Moodle's worksheet, not a {book.lms} gradebook")
    if any(entry.group for entry in book.entries):  # then Moodle takes each number for a group's
        index = RowIndex(book)
        strays = (key for key, origin in origins.items() if not index.in_group(origin.name))
        return dict.fromkeys(strays, "the worksheet has no such group")
    named = {entry.id: entry.name for entry in book.entries}
    found = {}
    for key, origin in origins.items():
        name = named.get(origin.user)
        if name is None:
            found[key] = "the worksheet has no such participant"
        elif name and origin.name != "Participant" and not related(name, origin.name):
            found[key] = f"in the worksheet, that number is {name}'s"
    return found
