"""Define who handed in what, before any source has been chosen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.course.intake.files.walk import Index, StudentFile


@dataclass(frozen=True)
class Submitter:
    """A submitter is a student as a download names them, before their id is made unique."""

    id: str
    identity: tuple[str, ...]
    """Identities are equal only for the same person, which ids need not be yet."""
    name: str | None = None
    aliases: tuple[str, ...] = ()
    qualifier: str = ""
    """This is added to the id if a classmate has the same one."""


@dataclass(frozen=True)
class Upload:
    """An upload is what a download says of one attempt, by one student or group."""

    students: tuple[Submitter, ...]
    lms: str = ""
    date: str | None = None
    late: bool = False
    time: str = ""
    """This is `date` in ISO form, with its offset where the download has one."""
    in_time: bool = False
    """The download would have marked this upload if it were late."""


@dataclass(frozen=True)
class LmsLabel:
    """A label holds what an LMS says about one file or folder of its download."""

    upload: Upload
    file_name: str = ""
    """This is the student's own name for the file, and is empty for the attempt's folder."""
    order: str = ""
    """This sorts a student's attempts, the latest last."""
    ignored: str = ""


@dataclass(frozen=True, eq=False)
class HandIn:
    upload: Upload
    origin: str
    items: tuple[StudentFile, ...]
    order: str = ""
    nearby: Callable[[], Index] = dict
    """This lists files that are not the student's alone, but which their source may include."""
    named_after_student: bool = False
    """The source bears its student's name, as in a flat class, so its name needs no note."""
    beside: Callable[[], Sequence[StudentFile]] = tuple
    """This lists the files next to one that was named alone, where its documents may be."""
