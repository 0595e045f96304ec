"""Work out which of a student's uploads in one download counts, and from what time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.course.intake.documents.carrying import carried, stamped, with_documents
from grader.course.intake.documents.spool import DocumentSpool
from grader.course.intake.files import limits, names
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.walk import walk
from grader.course.intake.hand_in import HandIn
from grader.course.intake.lms import brightspace
from grader.course.intake.sources.ignoring import ignored_among
from grader.course.intake.sources.program import DOCUMENT, choose_sources
from grader.errors import InputError
from grader.model import Doubt, FileFate, Finding, History, Student, Submission, Wanted
from grader.text.shown import clip, some

_MOST_COMPARED = 50
_LATER = "a later attempt counts"


@dataclass(frozen=True)
class _Version:
    """A version is what a student's work was after one of their uploads."""

    work: HandIn
    submission: Submission
    fates: Sequence[FileFate]
    uploads: tuple[_Version, ...] = ()
    """If it was completed from earlier ones, these are its own upload and that of its sources."""


class Chooser:
    """A chooser makes each student's submission, and records what became of every file."""

    def __init__(self, wanted: Wanted) -> None:
        self._wanted = wanted
        self._counted: dict[HandIn, _Version] = {}
        """The members of a team share one upload, which is read once."""
        self._fates: list[FileFate] = []
        self._others: dict[HandIn, str] = {}
        self._size = 0
        self._spool = DocumentSpool()
        self._documents: dict[str, str] = {}
        """This names the student whose document each path is, if that document counts."""

    def submission(self, student: Student, works: Sequence[HandIn]) -> Submission:
        """Make a student's submission from their uploads, of which the latest comes last."""
        self._others.update(dict.fromkeys(brightspace.joined(works)[:-1], student.id))
        versions = self._versions(works)
        if self._wanted.documents:
            versions = _completed(list(versions))
        found = self._count(next(versions), student)
        for version in versions:
            earlier = version.submission
            if found.only_documents and not earlier.only_documents:
                found = after_documents(self._count(version, student), found)
            elif earlier.problem and not (found.documents.files and earlier.digest == found.digest):
                continue
            elif earlier.digest == found.digest:
                found = replace(found, attempt=found.attempt.with_earliest_time(earlier.attempt))
            else:
                problem = found.problem and _pointing_to(earlier, found.problem)
                found = replace(found, problem=problem, history=History((earlier.digest,)))
                break
        for document in found.documents.files:
            self._documents.setdefault(document.origin, student.id)
        readers = {digest: self._spool.reader(digest) for digest in found.documents.digests}
        return replace(found, student=student, readers=readers)

    def entries(self) -> list[FileFate]:
        fates = [
            replace(fate, fate="superseded", reason=_LATER) if fate.reason == DOCUMENT else fate
            for fate in self._fates
            if fate.path not in self._documents
        ]
        fates += [FileFate(path, "graded", "", whose) for path, whose in self._documents.items()]
        counted, known = {work.origin for work in self._counted}, {fate.path for fate in fates}
        return fates + [
            FileFate(item.path, "superseded", _LATER, student)
            for work, student in self._others.items()
            if work.origin not in counted
            for item in walk(work.items, None)
            if item.path not in known
        ]

    def _versions(self, works: Sequence[HandIn]) -> Iterator[_Version]:
        """Read a student's versions, the latest first."""
        for end in range(len(works), 0, -1)[:_MOST_COMPARED]:
            *earlier, work = brightspace.joined(works[:end])
            yield self._counted.get(work) or self._read(work, earlier[::-1][:_MOST_COMPARED])

    def _read(self, work: HandIn, earlier: Sequence[HandIn]) -> _Version:
        left = [item for other in earlier for item in walk(other.items, None)]
        found, fates = choose_sources(work, self._wanted, left, self._spool)
        upload = work.upload
        attempt = replace(
            found.attempt,
            date=upload.date,
            order=work.order,
            late=upload.late,
            in_time=upload.in_time,
            download_time=upload.time,
        )
        note = _only_documents(work, found, self._wanted) if found.problem else None
        found = replace(found, attempt=attempt, only_documents=note)
        found = stamped(found) if self._wanted.documents else found
        return _Version(work, found, fates)

    def _count(self, version: _Version, student: Student) -> Submission:
        for upload in version.uploads or (version,):
            if upload.work not in self._counted:
                self._counted[upload.work] = upload
                self._fates += [replace(fate, submission=student.id) for fate in upload.fates]
                self._size += sum(map(len, upload.submission.files.values()))
        if self._size > limits.CLASS_SOURCE_BYTES:
            raise InputError(
                f"the sources come to more than {limits.CLASS_SOURCE_BYTES // limits.MIB} MiB",
                "grade the class in parts, with the same --out",
            )
        return version.submission


def _completed(versions: Sequence[_Version]) -> Iterator[_Version]:
    """Give each version the sources and documents that its upload lacks. The latest is first."""
    done, code = [versions[-1]], versions[-1]
    for version in versions[-2::-1]:
        earlier, own = done[-1].submission, version.submission
        whole = with_documents(own, carried(earlier.documents, own.documents))
        if own.only_documents and not earlier.only_documents:
            whole = after_documents(earlier, whole)
        else:
            code = version
        done.append(replace(version, submission=whole, uploads=(version, code)))
    return reversed(done)


def after_documents(earlier: Submission, later: Submission) -> Submission:
    """Give an earlier attempt's sources to a later upload that holds only documents.

    The earlier time holds too, unless the upload changes a document that the assignment asks for.
    """
    documents, attempt = later.documents, later.attempt
    if not documents.code_sent.digest:
        documents = replace(documents, code_sent=earlier.documents.code_sent)
    if documents.digests <= earlier.documents.digests:
        attempt = attempt.with_earliest_time(earlier.attempt)
    if not attempt.is_from_canvas:  # which takes feedback only on a file of the last upload
        attempt = replace(attempt, origin=earlier.attempt.origin)
    doubts = {each.note.code: each for each in (*earlier.doubts, later.only_documents) if each}
    is_asked_for = documents.unread or not all(each.earlier for each in documents.files)
    if is_asked_for and later.only_documents and later.only_documents.matters == "never":
        del doubts[later.only_documents.note.code]
    joined = replace(
        earlier,
        student=later.student,
        attempt=attempt,
        doubts=tuple(doubts.values()),
        readers={**earlier.readers, **later.readers},
        known_as="",
    )
    return with_documents(joined, documents)


def _only_documents(work: HandIn, found: Submission, wanted: Wanted) -> Doubt | None:
    """Note an upload that holds no code. One named like a source may be a printout of new code."""
    asked = {document.origin for document in found.documents.files}
    endings = names.WRITINGS if wanted.documents else names.DOCUMENTS
    with Allowance() as allowance:
        opened = walk(work.items, allowance if wanted.documents else None)
        items = [item for item in opened if not item.node.ignored]
    ignored = ignored_among(items, wanted)
    rest = [item for item in items if item not in ignored and item.path not in asked]
    if not (items and all(i.is_file and names.extension(i.name) in endings for i in rest)):
        return None
    note = Finding(
        "upload-without-source",
        f"the last upload holds only {some([clip(item.name) for item in items])}, "
        "so the sources of the one before it count",
        "to change the program, hand it in again as plain text",
    )
    stems = {names.likeness(source.rpartition("/")[2])[0] for source in wanted.sources}
    may_be_code = any(names.likeness(item.name)[0] in stems for item in rest)
    return Doubt(note, "if points are lost" if may_be_code else "never")


def _pointing_to(earlier: Submission, problem: Finding) -> Finding:
    when = f" ({earlier.attempt.date})" if earlier.attempt.date else ""
    return replace(
        problem,
        message=f"{problem.message}; an earlier attempt{when} has a usable source",
        private=f"the earlier attempt's source is {earlier.attempt.origin}",
    )
