"""Define what is asked of a student, and what they handed in."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal, get_args

from grader.model.attempts import Attempt, History
from grader.model.documents import DocumentReader, Documents
from grader.model.findings import Finding
from grader.model.students import Student

Stake = Literal["never", "if nothing runs", "if the build fails", "if points are lost"]
STAKES: tuple[Stake, ...] = get_args(Stake)


@dataclass(frozen=True)
class Wanted:
    """These are the files that an assignment asks each student for."""

    sources: tuple[str, ...]
    provided: Mapping[str, bytes] = field(default_factory=dict)
    """These are the instructor's files, as far as students are shown them."""
    patterns: tuple[str, ...] = ()
    """These match further files that the makefile builds if they are there, such as `*.cpp`."""
    optional: tuple[str, ...] = ()
    """These are the `patterns` that the assignment itself allows."""
    programs: tuple[tuple[str, ...], ...] = ()
    """This lists each program's sources and provided files, as far as the build shows them."""
    hidden: Mapping[str, bytes] = field(default_factory=dict)
    """These files are hidden in whole or in part. No note may depend on what they hold."""
    ignore: tuple[str, ...] = ()
    """These match students' files that are none of our business."""
    documents: tuple[str, ...] = ()
    """These match the written answers, which are kept for markers and never built."""

    def ignores(self, path: str) -> bool:
        """Tell whether a glob matches the end of a file's path, or of one of its folders'."""
        file = PurePosixPath(path.casefold())
        places = (file, *file.parents[:-1])
        return any(place.match(glob.casefold()) for glob in self.ignore for place in places)

    @cached_property
    def all_provided(self) -> Mapping[str, bytes]:
        return {**self.provided, **self.hidden}


@dataclass(frozen=True)
class Doubt:
    """A doubt is a note that asks for review, if what it names may have cost points."""

    note: Finding
    matters: Stake


def digest_of(files: Mapping[str, bytes]) -> str:
    """Return a digest that changes exactly when the files' names or contents do."""
    listing = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in files.items())
    return hashlib.sha256(ascii(listing).encode()).hexdigest()[:32]


def work_digest(code_digest: str, documents: Documents) -> str:
    """Return the digest of sources with their documents. With none, it is that of the sources."""
    parts = dict.fromkeys((code_digest, *documents.digests), b"")
    return digest_of(parts) if documents.files else code_digest


@dataclass(frozen=True)
class Submission:
    """A submission is one student's work, ready to build."""

    student: Student
    files: Mapping[str, bytes]
    """The sources are as `decoding.plain_source` gives them, under their names in the build."""
    attempt: Attempt = field(default_factory=Attempt)
    history: History = field(default_factory=History)
    """This covers the student's other attempts in the same download."""
    notes: tuple[Finding, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    """Each of the doubts has a code of its own."""
    problem: Finding | None = None
    """This says why there is nothing to build. The work has no files, scores 0, and is reviewed."""
    only_documents: Doubt | None = None
    """The upload holds no code, so an earlier attempt's sources are graded, with this note."""
    paths: Mapping[str, str] = field(default_factory=dict)
    """This holds the path, as the user gave it, of each file that is on disk and unpacked."""
    documents: Documents = field(default_factory=Documents)
    readers: Mapping[str, DocumentReader] = field(default_factory=dict, compare=False, repr=False)
    """These read the documents that are not stored yet, by their digests."""
    known_as: str = ""
    """The same work is stored under this digest, perhaps from before documents were asked for."""

    @property
    def id(self) -> str:
        return self.student.id

    @cached_property
    def code_digest(self) -> str:
        return digest_of(self.files)

    @cached_property
    def digest(self) -> str:
        """Identify the whole work, both sources and documents, as attempts and decisions do."""
        return self.known_as or work_digest(self.code_digest, self.documents)


@dataclass(frozen=True)
class FileFate:
    """A fate records what became of one file in the input."""

    path: str
    fate: Literal["graded", "superseded", "ignored"]
    reason: str = ""
    submission: str | None = None
    """This is the id of the student whose file it is, if it is anyone's."""
