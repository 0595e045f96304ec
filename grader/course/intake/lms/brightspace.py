"""Read Brightspace's downloads, which know students by name and give every upload a time.

Some sites add a student number, as in
`70311-9042 - N0700101 - Mara Quill- 2 March, 2026 915 PM - queens.cpp`.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from grader.course.intake.files import names
from grader.course.intake.files.tree import TreeNode
from grader.course.intake.files.walk import StudentFile, walk
from grader.course.intake.hand_in import HandIn, LmsLabel, Submitter, Upload

LAYOUT = "Brightspace download"

NAME = re.compile(
    r"(?P<user>\d+)-(?P<folder>\d+)(?: - |_)(?P<name>.+?)(?P<separator> ?- |_)"
    r"(?P<date>(?:[^\W\d_]+\.? \d\d?,? |\d\d?\.? [^\W\d_]+\.?,? )\d{4}|\d{4}-\d\d-\d\d),?\s"
    r"(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp])\.?[Mm]\.?)?"
    r"(?: ?\(\d+\))?(?:(?: - |_)(?P<file>.+)|\.?zip)?"
)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ONE_SITTING = timedelta(minutes=30)
_MOST_FILES = 30


def labels(nodes: Sequence[TreeNode]) -> dict[TreeNode, LmsLabel]:
    matches = {node: match for node in nodes if (match := NAME.fullmatch(node.name))}
    students = {node: _student(match) for node, match in matches.items()}
    namesakes = defaultdict(set)
    for student in students.values():
        namesakes[student.id].add(student.identity)
    # Attempts that cannot be put in order count as one, so that a person chooses between them.
    undated = {students[node] for node, match in matches.items() if not _date(match)}
    found = {}
    for node, match in matches.items():
        student = students[node]
        date = None if student in undated else _date(match)
        if len(namesakes[student.id]) > 1:
            aliases = (student.id, *student.aliases)
            student = replace(student, id=f"{student.id} ({student.qualifier})", aliases=aliases)
        upload = Upload((student,), LAYOUT, date, time=date or "")
        found[node] = LmsLabel(upload, match["file"] or "", date or "")
    return found


def _student(match: re.Match[str]) -> Submitter:
    name = names.readable(match["name"])
    separator, between = ("_", " ") if match["separator"] == "_" else (" - ", " - ")
    words = name.split(separator)
    numbers = [word for word in words if re.fullmatch(r"[A-Za-z]{0,3}\d{4,}", word)]
    name = between.join(word for word in words if word not in numbers) or name
    aliases = (*numbers, f"{match['user']}-{match['folder']}")
    return Submitter(name, (LAYOUT, match["user"], name), name, aliases, match["user"])


def _date(match: re.Match[str]) -> str | None:
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
    try:
        if word := re.search(r"[^\W\d_]+", match["date"]):
            day, year = map(int, re.findall(r"\d+", match["date"]))
            month = _MONTHS.index(word[0][:3].lower()) + 1
        else:
            year, month, day = map(int, match["date"].split("-"))
        return datetime(year, month, day, hour, int(match["minute"])).isoformat(" ", "minutes")
    except ValueError:
        return None


def in_one_sitting(one: Upload, other: Upload) -> bool:
    """Tell whether two uploads are one attempt: files sent one by one each get their own time."""
    if not (one.lms == other.lms == LAYOUT and one.date and other.date):
        return False
    gap = abs(datetime.fromisoformat(one.date) - datetime.fromisoformat(other.date))
    return one.students == other.students and gap <= _ONE_SITTING


def joined(works: Sequence[HandIn]) -> list[HandIn]:
    """Add to a student's latest attempt, which comes last, the earlier uploads of its sitting."""
    *earlier, latest = works
    reached = latest.upload
    for at, work in reversed(list(enumerate(earlier))):
        if not in_one_sitting(work.upload, reached):
            break
        have, had = list(walk(latest.items, None)), list(walk(work.items, None))
        # An archive, or a whole project, is no addition to an earlier upload.
        if any(item.node.is_archive for item in have) or max(len(have), len(had)) > _MOST_FILES:
            break
        added = [item for item in had if not any(_replaces(later, item) for later in have)]
        latest = replace(latest, items=(*have, *added))
        earlier[at] = replace(work, items=tuple(item for item in had if item not in added))
        reached = work.upload
    return [*earlier, latest]


def _replaces(later: StudentFile, earlier: StudentFile) -> bool:
    return names.resembles(later.name, earlier.name) or names.resembles(earlier.name, later.name)
