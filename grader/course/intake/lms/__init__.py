"""Decide which LMS named the entries of a folder, and read those names."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from grader.course.intake.files import names
from grader.course.intake.files.tree import TreeNode
from grader.course.intake.hand_in import LmsLabel, Submitter, Upload
from grader.course.intake.lms import blackboard, brightspace, canvas, gradescope

MOODLE = "Moodle download"

_MOODLE_NAME = re.compile(
    r"(?P<name>.*?)_(?:(?P<number>\d*)_)?assignsubmission_(?P<plugin>[a-z]+)_?"
    r"(?:\.zip|(?P<file>.*))"
)

READERS: dict[str, Callable[[Sequence[TreeNode], Sequence[str]], dict[TreeNode, LmsLabel]]] = {
    "gradescope": lambda nodes, _: gradescope.labels(nodes),
    "blackboard": lambda nodes, _: blackboard.labels(nodes),
    "moodle": lambda nodes, _: _moodle(nodes),
    "brightspace": lambda nodes, _: brightspace.labels(nodes),
    "canvas": canvas.labels,
}
"""The readers whose names are least likely to arise by chance come first."""


def is_labelled(name: str, sources: Sequence[str]) -> bool:
    """Tell whether an LMS could have given a file this name."""
    return bool(
        _MOODLE_NAME.fullmatch(name)
        or brightspace.NAME.fullmatch(name)
        or blackboard.NAME.fullmatch(name)
        or gradescope.FOLDER.fullmatch(name)
        or canvas.readings(name, sources)
    )


def labels(nodes: Sequence[TreeNode], sources: Sequence[str]) -> dict[TreeNode, LmsLabel]:
    """Return what is known about those entries of one folder that an LMS has named.

    The LMS that explains the most entries reads every one that it can, whatever else the
    student's part of a name may look like. Only the rest may have come from another.
    """
    found = max((read(nodes, sources) for read in READERS.values()), key=_weight)
    rest = [node for node in nodes if node not in found]
    return found | labels(rest, sources) if len(rest) < len(nodes) else found


def _weight(found: dict[TreeNode, LmsLabel]) -> tuple[int, bool, bool]:
    """Rank an LMS's reading. Any name may follow Canvas's numbers, so only a receipt beats them."""
    attempts = [label.upload for label in found.values()]
    has_receipt = any(each.lms == blackboard.LAYOUT and each.students[0].name for each in attempts)
    return len(found), has_receipt, any(map(canvas.is_unmistakable, found.values()))


def _moodle(nodes: Sequence[TreeNode]) -> dict[TreeNode, LmsLabel]:
    found = {}
    for node in nodes:
        if match := _MOODLE_NAME.fullmatch(node.name):
            name, number = names.readable(match["name"]), match["number"] or ""
            shown = None if name == "Participant" else name
            student = Submitter(number or name, (MOODLE, number, name), shown, (), name)
            found[node] = LmsLabel(
                Upload((student,), MOODLE),
                match["file"] or "",
                ignored="" if match["plugin"] == "file" else "text typed into Moodle",
            )
    return found
