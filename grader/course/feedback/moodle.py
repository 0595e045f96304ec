"""Tell Moodle's groups from its students, since it may take a group's number for a student's."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping

from grader.course.feedback.origins import Origin
from grader.course.gradebook.formats import read_gradebook
from grader.course.gradebook.names import related, words
from grader.errors import InputError

_GROUP_WORD = re.compile(
    r"(team|group|grp|pair|gruppe|groupe|grupo|gruppo|groep|equipe|equipo)s?\d*|\d{1,3}"
)
_GROUP = "it is a group's, and Moodle could give the file to a stranger"
_UNLESS = "; if this is one student, --worksheet will show that"


def doubts_by_name(origins: Mapping[str, Origin]) -> dict[str, str]:
    """Say, by id, why each name may be a group's. One group makes its neighbours suspect too."""
    groups = {
        key: origin
        for key, origin in origins.items()
        if not origin.user or any(map(_GROUP_WORD.fullmatch, words(origin.name)))
    }
    # One course's groups are numbered at about the same time.
    highest = max((int(group.user) for group in groups.values() if group.user), default=math.inf)
    doubts = {}
    for key, origin in origins.items():
        if key in groups:
            doubts[key] = f"it is named like a group, whose file could reach a stranger{_UNLESS}"
        elif groups and int(origin.user) < max(10 * highest, 1000):
            doubts[key] = f"it came with groups, so it may be one{_UNLESS}"
        elif len(origin.name.split()) < 2 and origin.name != "Participant":
            doubts[key] = f"a name of one word may be a group's{_UNLESS}"
    return doubts


def doubts_by_worksheet(origins: Mapping[str, Origin], worksheet: bytes) -> dict[str, str]:
    _, book = read_gradebook(worksheet)
    if book.lms != "Moodle":
        raise InputError(f"--worksheet takes Moodle's worksheet, not a {book.lms} gradebook")
    # Only the worksheet of a group assignment has groups in it.
    if any(student.group for student in book.students):
        return dict.fromkeys(origins, _GROUP)
    named = {student.keys["Identifier"]: student.name for student in book.students}
    doubts = {}
    for key, origin in origins.items():
        name = named.get(origin.user)
        if name is None:
            doubts[key] = "the worksheet has no such participant"
        elif name and origin.name != "Participant" and not related(name, origin.name):
            doubts[key] = f"in the worksheet, that number is {name}'s"
    return doubts
