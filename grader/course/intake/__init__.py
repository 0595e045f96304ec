"""Turn files, folders, archives and LMS downloads into submissions.

`layout` finds who handed in what, helped by `lms`. `sources` picks each student's sources,
`attempts` the upload that counts, and `students` the ids. `files` does all the reading.
docs/reference/submissions.md has the rules.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.intake.documents.matching import documents_among
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.tree import Disk
from grader.course.intake.hand_in import HandIn
from grader.course.intake.layout.paths import Reader
from grader.course.intake.sources.program import OTHER_SOURCE
from grader.course.intake.students import enrol
from grader.errors import InputError
from grader.model import FileFate, Submission, Wanted

__all__ = ["OTHER_SOURCE", "Dating", "Intake", "gather"]

Dating = Callable[[HandIn], HandIn]


@dataclass(frozen=True)
class Intake:
    submissions: tuple[Submission, ...]
    """The submissions are sorted by id. Ids are unique, and there is at least one."""
    single: bool
    """One path was given, and it is one student's work. A class of one is not single."""
    layout: str
    """The layout is in words for the user, such as "Canvas download"."""
    entries: tuple[FileFate, ...]
    """These say what became of every file, sorted by path. A folder such as .git is one entry."""

    def renamed(self, ids: Mapping[str, str]) -> Intake:
        submissions = (
            replace(each, student=replace(each.student, id=ids.get(each.id, each.id)))
            for each in self.submissions
        )
        entries = (
            replace(entry, submission=ids.get(entry.submission or "", entry.submission))
            for entry in self.entries
        )
        return replace(self, submissions=tuple(submissions), entries=tuple(entries))


def gather(
    paths: Sequence[Path],
    wanted: Wanted,
    *,
    skip: Collection[Path] = (),
    layout: str = "auto",
    dated: Dating | None = None,
) -> Intake:
    """Find every student's work under `paths`, without changing anything there.

    Folders in `skip` are never read. `layout` is an LMS, "class" or "student", which takes each
    path for one student's work. `dated` gives a hand-in its time. Raises `InputError` if there is
    nothing to grade.
    """
    paths = list({os.path.abspath(path): path for path in paths}.values())
    documents = documents_among(paths, wanted)
    paths = [path for path in paths if path not in documents]
    sources = wanted.sources
    with Allowance(whole_class=True) as allowance:
        found = Reader(Disk(skip, sources), wanted, allowance, documents).read(paths, layout)
        submissions, entries = enrol([*map(dated, found.works)] if dated else found.works, wanted)
    if not submissions:
        raise InputError("no submissions found", f"each student's work should include {sources[0]}")

    accounted = {entry.path for entry in entries}
    entries += [entry for entry in found.strays if entry.path not in accounted]
    single = len(paths) == len(submissions) == 1 and not found.head_count
    return Intake(
        tuple(submissions),
        single,
        "one submission" if single else ", ".join(found.layouts),
        tuple(sorted(entries, key=lambda entry: entry.path)),
    )
