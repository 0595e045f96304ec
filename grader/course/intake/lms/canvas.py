"""Read Canvas's downloads: one flat folder, where each name holds a user's id and an upload's."""

from __future__ import annotations

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grader.course.intake.files import names
from grader.course.intake.files.tree import TreeNode
from grader.course.intake.hand_in import LmsLabel, Submitter, Upload

LAYOUT = "Canvas download"

_TAIL = r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>(?:LATE|late)_)?(?P<name>)anon_(?P<user>[A-Za-z0-9]+)_{_TAIL}")
_QUIZ = re.compile(
    rf"(?P<name>(?:(?!_\d+_)[^A-Z. ])*?[^\dA-Z. ])(?P<late>)(?P<user>[1-9]\d*)_question_\d+_{_TAIL}"
)
_NAME = re.compile(r"[^A-Z. ]*")
_AFTER_NAME = re.compile(rf"_(?P<late>(?:LATE|late)_)?(?P<user>[1-9]\d*)_{_TAIL}")
_GROUP = re.compile(r".*(team|group|grp|pair|partners?|project|lab|section|table)s?")
_YEARS = 10_000
"""An upload number below this could as well be a year or a course's number."""


class _Reading(NamedTuple):
    name: str
    late: bool
    user: str
    upload: str
    file: str


def readings(file_name: str, sources: Sequence[str]) -> list[_Reading]:
    """List a name's readings from the left: a group's name or a file's may hold numbers too."""
    if match := _ANONYMOUS.fullmatch(file_name) or _QUIZ.fullmatch(file_name):
        return [_reading(match["name"], match)]
    found = [
        _reading(file_name[:at], match)
        for at in (mark.start() for mark in re.finditer("_", file_name))
        if _NAME.fullmatch(file_name, 0, at) and not file_name.endswith("_late", 0, at)
        if (match := _AFTER_NAME.fullmatch(file_name, at))
    ]
    # `main_2026_11_old.cpp` has the same shape.
    stems = {names.split(source)[0].lower() for source in sources}
    return [] if found and found[0].name in stems and int(found[0].upload or 0) < _YEARS else found


def _reading(name: str, match: re.Match[str]) -> _Reading:
    file = match["file"] or match["typed"]
    return _Reading(name, bool(match["late"]), match["user"], match["upload"] or "", file)


def labels(nodes: Sequence[TreeNode], sources: Sequence[str]) -> dict[TreeNode, LmsLabel]:
    options = {node: some for node in nodes if (some := readings(node.name, sources))}
    certain = [int(only.upload) for only, *others in options.values() if only.upload and not others]
    usual = statistics.median_low(certain) if certain else None
    firsts = {(choices[0].name, choices[0].user) for choices in options.values()}
    shared = Counter(part for first in firsts for part in first)
    found = {}
    for node, choices in options.items():
        chosen = min(choices, key=lambda one: _oddness(one, choices.index(one), usual, shared))
        name = names.readable(chosen.name)
        student = Submitter(chosen.user, (LAYOUT, chosen.user, name), name or None, (), name)
        in_time = not (chosen.late or _QUIZ.fullmatch(node.name))  # a quiz's files have no mark
        upload = Upload((student,), LAYOUT, late=chosen.late, in_time=in_time)
        found[node] = LmsLabel(upload, chosen.file, chosen.upload and chosen.upload.zfill(20))
    students = {label.upload.students[0] for label in found.values()}
    # Numbers that most of a class share are dates or course codes.
    return found if 2 * len({student.id for student in students}) > len(students) else {}


def is_unmistakable(label: LmsLabel) -> bool:
    is_canvas = label.upload.lms == LAYOUT
    return is_canvas and (label.upload.late or int(label.order or 0) >= _YEARS)


def _oddness(
    reading: _Reading, position: int, usual: int | None, shared: Counter[str]
) -> tuple[bool, ...]:
    """Rank how unlikely a reading is, by signs of which the weightiest comes first.

    Only a third reading could be an id from a student's own file name. Uploads are numbered in
    order, so those of one download lie near the `usual` number. A name or a number that starts
    several people's files is `shared`, as in room_101 and room_102.
    """
    upload = int(reading.upload or usual or reading.user)
    return (
        usual is not None and not usual / 3 <= upload <= usual * 3,
        position > 1,
        len(str(upload)) < len(reading.user),
        position == 0 and (shared[reading.name] > 1 or shared[reading.user] > 1),
        bool(_GROUP.fullmatch(reading.name)),
        len(reading.user) < 3,
    )
