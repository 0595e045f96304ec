"""Files, folders, archives and LMS downloads, turned into submissions.

`paths` and `classes` find who handed in what, helped by `lms` and `shape`. `program` picks each
student's sources, and `roster` settles attempts and ids. `tree`, `archives` and `walk` do all the
reading. See docs/downloads.md for the rules as users see them.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.errors import InputError
from grader.intake.paths import ONE_STUDENT, Reader
from grader.intake.program import OTHER_SOURCE, read_program
from grader.intake.roster import enrol
from grader.intake.tree import Disk
from grader.model import Entry, Submission

__all__ = ["OTHER_SOURCE", "Intake", "gather"]


@dataclass(frozen=True)
class Intake:
    submissions: tuple[Submission, ...]
    """Sorted by id. Ids are unique, and there is at least one."""
    single: bool
    """One path that is one student's work. A class of one is not single."""
    layout: str
    """In words for the user, such as "Canvas download"."""
    entries: tuple[Entry, ...]
    """What became of every file, sorted by path. A folder such as .git is one entry."""


def gather(
    paths: Sequence[Path],
    sources: Sequence[str],
    *,
    provided: Collection[str] = (),
    skip: Collection[Path] = (),
    one_student: bool = False,
) -> Intake:
    """Find every student's work under `paths`, without changing anything there.

    `sources` are the file names that the assignment asks for, and `provided` those that it
    supplies itself. Folders in `skip` are never read. `one_student` takes the first path for one
    student's work, whatever it looks like. Raises `InputError` if there is nothing to grade.
    """
    paths = list({os.path.abspath(path): path for path in paths}.values())
    with ExitStack() as stack:
        reader = Reader(Disk(skip, sources), sources, stack)
        found = reader.one_student(paths[0]) if one_student else reader.read(paths)
        read = partial(read_program, sources=sources, provided=provided)
        submissions, entries = enrol(found.works, read)
    if not submissions:
        raise InputError("no submissions found", f"each student's work should include {sources[0]}")

    accounted = {entry.path for entry in entries}
    entries += [entry for entry in found.strays if entry.path not in accounted]
    single = len(paths) == len(submissions) == 1 and not found.head_count
    layouts = ("path per student" if name == ONE_STUDENT else name for name in found.layouts)
    return Intake(
        tuple(submissions),
        single,
        ONE_STUDENT if single else ", ".join(layouts),
        tuple(sorted(entries, key=lambda entry: entry.path)),
    )
