"""Read back from a result's stored paths which entry of which LMS's download it is for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from grader.course.intake import lms
from grader.course.intake.files import names
from grader.course.intake.files.tree import TreeNode
from grader.course.intake.lms import canvas
from grader.model import Result

CANVAS, MOODLE, BRIGHTSPACE = "Canvas", "Moodle", "Brightspace"
FEEDBACK = "feedback.txt"

_ESCAPED_BYTE = re.compile(r"\\x([89a-f][0-9a-f])")


@dataclass(frozen=True)
class Origin:
    """An origin is one way to read the name of a download's entry."""

    lms: str
    entry: str
    user: str
    """This is the LMS's number for the student. Moodle's default group has none."""
    name: str
    file: str
    """This is the student's own name for the file. It is empty for a folder."""
    upload: str = ""
    late: bool = False
    unmistakable: bool = True
    """No instructor would give a folder a name like this entry's."""


class Withheld(Exception):
    """The message says why a student's feedback cannot safely go in the zip."""


def origin_of(result: Result, path: str) -> Origin | None:
    """Read the outermost entry on `path` that an LMS named: the student chose the names within.

    Raises `Withheld` if that entry is not this student's.
    """
    for part in PurePath(path).parts:
        entry = names.readable(_ESCAPED_BYTE.sub(lambda b: chr(0xDC00 + int(b[1], 16)), part))
        readings = list(_readings(entry))
        for origin in readings:
            if _is_for(origin, result):
                return origin
        if any(origin.unmistakable for origin in readings):
            raise Withheld(f"the work is from {entry}, which is named for another id")
    return None


def _readings(entry: str) -> Iterator[Origin]:
    node = [TreeNode(entry, entry, "file")]
    for system in (MOODLE, BRIGHTSPACE):
        for label in lms.READERS[system.lower()](node, ()).values():
            _, user, name = label.upload.students[0].identity
            yield Origin(system, entry, user, name, label.file_name)
    sure = any(map(canvas.is_unmistakable, canvas.labels(node, ()).values()))
    for each in canvas.readings(entry, ()):
        yield Origin(CANVAS, entry, each.user, each.name, each.file, each.upload, each.late, sure)


def _is_for(origin: Origin, result: Result) -> bool:
    if origin.lms == BRIGHTSPACE:
        # Namesakes have a number in brackets after the name.
        return origin.name in (
            result.student.name,
            *result.student.aliases,
        ) and f"{result.id} (".startswith(f"{origin.name} (")
    nameless = origin.name in ("", "Participant")
    given = result.enrolment.as_given if result.enrolment else result.student
    # Work that first came by hand keeps that id, but the roster may have Canvas's too.
    others = result.student.aliases if origin.lms == CANVAS and not nameless else ()
    is_named = nameless or origin.name == given.name
    return is_named and (origin.user or origin.name) in (result.id, *others)
