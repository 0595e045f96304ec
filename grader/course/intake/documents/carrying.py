"""Relate the documents of two attempts: what the later one lacks, and whether it changes them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.course.intake.documents import matching
from grader.course.intake.documents.notes import noted
from grader.model import Document, Documents, Sent, Submission


def with_documents(submission: Submission, documents: Documents) -> Submission:
    return replace(submission, documents=documents, notes=noted(submission.notes, documents))


def stamped(upload: Submission) -> Submission:
    """Record in an upload's documents when they came, and whether with any sources."""
    attempt = upload.attempt
    sent = Sent("", attempt.rank, attempt.is_marked_late, attempt.download_time, attempt.date)
    files = tuple(replace(d, sent=replace(sent, digest=d.digest)) for d in upload.documents.files)
    code = replace(sent, digest=upload.code_digest) if upload.files else Sent()
    alone = bool(upload.only_documents and files)
    documents = replace(upload.documents, files=files, alone=alone, code_sent=code)
    return replace(upload, documents=documents)


def carried(earlier: Documents, later: Documents, *, is_same_upload: bool = False) -> Documents:
    """Add to an attempt's documents the earlier ones for which it has no replacement."""
    replaced: set[Document] = set()
    for new in later.files:
        alike = [old for old in earlier.files if matching.replaces(new.name, old.name)]
        replaced.update(_replaced_by(new, alike))
    kept = [
        old if is_same_upload else replace(old, earlier=True)
        for old in earlier.files
        if old not in replaced and old.digest not in later.digests
    ]
    before = {old.digest: old.sent for old in earlier.files}
    own = (replace(new, sent=new.sent.after(before.get(new.digest, Sent()))) for new in later.files)
    files = tuple(sorted((*own, *kept), key=lambda each: each.name))
    return replace(later, files=files, code_sent=later.code_sent.after(earlier.code_sent))


def _replaced_by(new: Document, alike: Sequence[Document]) -> Sequence[Document]:
    """Choose the one earlier document, if any, whose place `new` takes. In doubt all are kept."""
    closest = (
        [old for old in alike if old.name == new.name]
        or [old for old in alike if old.kind == new.kind]
        or [old for old in alike if "picture" not in (old.kind, new.kind)]  # which may be a figure
    )
    return closest if len(closest) == 1 else []


def interleaved(counting: Documents, other: Documents) -> Documents:
    """Join an older attempt's documents to those that count, in the order of their uploads."""
    known = {(each.sent.rank, each.name) for each in counting.files}
    older = (replace(d, earlier=True) for d in other.files if (d.sent.rank, d.name) not in known)
    files, joined = (*counting.files, *older), Documents()
    for rank in sorted({each.sent.rank for each in files}):
        own = tuple(each for each in files if each.sent.rank == rank)
        joined = carried(joined, replace(counting, files=own))
    return replace(
        counting, files=joined.files, code_sent=counting.code_sent.after(other.code_sent)
    )


def only_newly_asked(stored: Documents, new: Documents) -> bool:
    """Tell whether `new` differs from `stored` only in files that were not asked for then."""
    known = {each.name for each in stored.files if not each.earlier}
    return stored.asked != new.asked and not any(
        each.name in known or any(matching.matches(each.name, old) for old in stored.asked)
        for each in new.files
        if each.digest not in stored.digests
    )
