"""Describe what went into the zip of feedback, as values and as lines for the instructor."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.course.feedback.origins import BRIGHTSPACE, CANVAS, MOODLE
from grader.course.gradebook.outcome import section
from grader.model import Result
from grader.text.shown import plural, visible

_NEXT = {
    CANVAS: (
        'Upload it with "Re-Upload Submissions" on the assignment\'s page, and only once: Canvas '
        "comments again each time. To send some students later, run this command with their ids."
    ),
    MOODLE: (
        'Upload the worksheet first, and then this, with "Upload multiple feedback files in a '
        "zip\" on the assignment's submissions page."
    ),
    BRIGHTSPACE: 'Upload it with "Add Feedback Files" on the assignment\'s submissions page.',
    "": (
        "This zip is not for upload: unpack it, and attach or email each student's file. "
        "Blackboard takes the same text in bulk from grader export --comments."
    ),
}


@dataclass(frozen=True)
class Packed:
    data: bytes
    lms: str
    """The LMS is empty if the zip holds one plainly named file for each student."""
    sent: tuple[Result, ...]
    held: tuple[Result, ...]
    """These results were held back, being in review or ungraded."""
    left_out: tuple[tuple[Result, str], ...]
    """These results could not safely be sent, and each comes with the reason."""


def summary(packed: Packed, out: Path) -> list[str]:
    """Say, in lines that are safe to print, what was packed, who was not, and what to do next."""
    layout = f"for {packed.lms}" if packed.lms else "as one file each, named by id"
    lines = [
        f"packed the feedback of {plural(len(packed.sent), 'student')} {layout}",
        *section("in review, sent as provisional", _who(packed.sent, "review")),
        *section(
            "in review, held back", _who(packed.held, "review"), "mark them, or --include-review"
        ),
        *section("ungraded, held back", _who(packed.held, "ungraded"), "grade them again"),
        *section(
            "left out",
            (f"{result.student}: {reason}" for result, reason in packed.left_out),
            f"send their files from {out / 'feedback'} by hand",
        ),
        _NEXT[packed.lms] if packed.sent else "The zip is empty, so there is nothing to upload.",
    ]
    return [visible(line) for line in lines if line]


def _who(results: Iterable[Result], status: str) -> Iterator[str]:
    return (str(result.student) for result in results if result.status == status)
