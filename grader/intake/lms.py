"""Reading the names that each LMS gives to the files of a download."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.intake import blackboard, gradescope, names
from grader.intake.tree import Node
from grader.intake.work import Attempt, Label, Student

CANVAS = "Canvas download"
MOODLE = "Moodle download"
BRIGHTSPACE = "Brightspace download"

_CANVAS_TAIL = r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_CANVAS_NAME = r"(?P<name>[^A-Z. ]*?)_(?P<late>(?:LATE|late)_)?"
_CANVAS = (
    rf"(?P<late>(?:LATE|late)_)?(?P<name>)anon_(?P<user>[A-Za-z0-9]+)_{_CANVAS_TAIL}",
    # In `team_3_4101_88004_8_queens.cpp` the ids are the first two long numbers.
    rf"{_CANVAS_NAME}(?P<user>[1-9]\d\d+)_(?=\d\d\d|\D){_CANVAS_TAIL}",
    rf"{_CANVAS_NAME}(?P<user>[1-9]\d*)_{_CANVAS_TAIL}",
)
_MOODLE = (
    r"(?P<name>.*?)_(?:(?P<number>\d*)_)?assignsubmission_(?P<plugin>[a-z]+)_?"
    r"(?:\.zip|(?P<file>.*))"
)
_BRIGHTSPACE = (
    r"(?P<user>\d+)-(?P<folder>\d+)(?: - |_)(?P<name>.+?)(?P<separator> - |_)"
    r"(?P<date>(?:[^\W\d_]+\.? \d\d?,? |\d\d?\.? [^\W\d_]+\.?,? )\d{4}|\d{4}-\d\d-\d\d),?\s"
    r"(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp])\.?[Mm]\.?)?"
    r"(?: ?\(\d+\))?(?:(?: - |_)(?P<file>.+)|\.?zip)?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def is_labelled(name: str, sources: Sequence[str]) -> bool:
    """Could an LMS have given this name?"""
    return bool(
        re.fullmatch(_MOODLE, name)
        or re.fullmatch(_BRIGHTSPACE, name)
        or blackboard.NAME.fullmatch(name)
        or gradescope.FOLDER.fullmatch(name)
        or _canvas_match(name, sources)
    )


def labels(nodes: Sequence[Node], sources: Sequence[str]) -> dict[Node, Label]:
    """What is known about those entries of one folder that an LMS has named."""
    return {
        **_canvas([node for node in nodes if not blackboard.NAME.fullmatch(node.name)], sources),
        **_brightspace(nodes),
        **_moodle(nodes),
        **blackboard.labels(nodes),
        **gradescope.labels(nodes),
    }


def _canvas_match(name: str, sources: Sequence[str]) -> re.Match[str] | None:
    match = next(filter(None, (re.fullmatch(pattern, name) for pattern in _CANVAS)), None)
    # `queens_2026_11_old.cpp` has the same shape.
    if match and any(match["name"] == names.split(source)[0].lower() for source in sources):
        return None
    return match


def _canvas(nodes: Sequence[Node], sources: Sequence[str]) -> dict[Node, Label]:
    found = {}
    for node in nodes:
        if match := _canvas_match(node.name, sources):
            name = names.readable(match["name"])
            student = Student(match["user"], (CANVAS, match["user"], name), name or None, (), name)
            found[node] = Label(
                Attempt((student,), CANVAS, late=bool(match["late"])),
                match["file"] or match["typed"],
                order=(match["upload"] or "").zfill(20),
            )
    students = {label.attempt.students[0] for label in found.values()}
    # Numbers that most of a class share are dates or course codes.
    return found if 2 * len({student.id for student in students}) > len(students) else {}


def _moodle(nodes: Sequence[Node]) -> dict[Node, Label]:
    found = {}
    for node in nodes:
        if match := re.fullmatch(_MOODLE, node.name):
            name, number = names.readable(match["name"]), match["number"] or ""
            shown = None if name == "Participant" else name
            student = Student(number or name, (MOODLE, number, name), shown, (), name)
            found[node] = Label(
                Attempt((student,), MOODLE),
                match["file"] or "",
                ignored="" if match["plugin"] == "file" else "text typed into Moodle",
            )
    return found


def _brightspace(nodes: Sequence[Node]) -> dict[Node, Label]:
    matches = {node: match for node in nodes if (match := re.fullmatch(_BRIGHTSPACE, node.name))}
    students = {node: _brightspace_student(match) for node, match in matches.items()}
    namesakes = defaultdict(set)
    for student in students.values():
        namesakes[student.id].add(student.identity)
    # Attempts that cannot be put in order count as one, so that a person chooses between them.
    undated = {students[node] for node, match in matches.items() if not _brightspace_date(match)}
    found = {}
    for node, match in matches.items():
        student = students[node]
        date = None if student in undated else _brightspace_date(match)
        if len(namesakes[student.id]) > 1:
            aliases = (student.id, *student.aliases)
            student = replace(student, id=f"{student.id} ({student.qualifier})", aliases=aliases)
        found[node] = Label(Attempt((student,), BRIGHTSPACE, date), match["file"] or "", date or "")
    return found


def _brightspace_student(match: re.Match[str]) -> Student:
    name, numbers = names.readable(match["name"]), []
    if match["separator"] == "_":
        words = name.split("_")
        numbers = [word for word in words if re.fullmatch(r"[A-Za-z]{0,3}\d{4,}", word)]
        name = " ".join(word for word in words if word not in numbers) or name
    aliases = (*numbers, f"{match['user']}-{match['folder']}")
    return Student(name, (BRIGHTSPACE, match["user"], name), name, aliases, match["user"])


def _brightspace_date(match: re.Match[str]) -> str | None:
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
    date = match["date"]
    if month := re.search(r"[^\W\d_]+", date):
        if month[0][:3].lower() not in _MONTHS:
            return None
        day, year = re.findall(r"\d+", date)
        date = f"{year}-{_MONTHS.index(month[0][:3].lower()) + 1:02}-{int(day):02}"
    return f"{date} {hour:02}:{match['minute']}"
