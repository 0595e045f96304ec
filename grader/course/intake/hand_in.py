"""Who handed in what, before any source has been chosen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from grader.course.intake.files.walk import Index, StudentFile


@dataclass(frozen=True)
class Student:
    id: str
    identity: tuple[str, ...]
    """Equal only for the same person, which ids need not be yet."""
    name: str | None = None
    aliases: tuple[str, ...] = ()
    qualifier: str = ""
    """What to add to the id if a classmate has the same one."""


@dataclass(frozen=True)
class Attempt:
    """One hand-in by one student or group."""

    students: tuple[Student, ...]
    lms: str = ""
    date: str | None = None
    late: bool = False
    time: str = ""
    """`date` in ISO form, with its offset where the download has one."""


@dataclass(frozen=True)
class LmsLabel:
    """What an LMS says about one file or folder of its download."""

    attempt: Attempt
    file_name: str = ""
    """The student's own name for it. Empty for the folder that holds the attempt."""
    order: str = ""
    """Sorts a student's attempts, the latest last."""
    ignored: str = ""


@dataclass(frozen=True, eq=False)
class HandIn:
    attempt: Attempt
    origin: str
    items: tuple[StudentFile, ...]
    order: str = ""
    nearby: Callable[[], Index] = dict
    """Files that are not the student's alone, but which their source may include."""
    earlier: tuple[StudentFile, ...] = ()
    """What the student's earlier attempts held."""
    named_after_student: bool = False
    """As in a flat class, where a source's name is no slip worth a note."""
