"""Complete an upload that has only code, or only documents, from the student's stored attempt."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from grader.course.intake.attempts import after_documents
from grader.course.intake.documents.carrying import (
    carried,
    interleaved,
    only_newly_asked,
    with_documents,
)
from grader.course.intake.documents.notes import noted
from grader.course.store import attempts
from grader.course.store.attempts import Manner
from grader.course.store.sources import stored_submission
from grader.model import Attempt, Documents, Result, Submission
from grader.model.submissions import work_digest


def completed(out: Path, stored: Result | None, new: Submission, manner: Manner) -> Submission:
    """Give `new` what it lacks of the `stored` attempt, if it is to take that one's place.

    Code that is checked after the later upload of its documents is joined to that upload.
    """
    if stored is None:
        return new
    if manner != "by id" and _brings_the_code(stored, new):
        code = new.documents.code_sent.after(stored.documents.code_sent)
        documents = replace(interleaved(stored.documents, new.documents), code_sent=code)
        later = Submission(new.student, {}, stored.attempt, documents=documents)
        joined = after_documents(new, later)
        return _identified(stored, replace(joined, attempt=_retimed(joined.attempt, documents)))
    if attempts.choose(stored, _identified(stored, new), manner) in ("stored", "unclear"):
        return _identified(stored, new)
    was, now = stored.attempt, new.attempt
    is_same_upload = was.order == now.order and bool(now.order or not new.documents.asked)
    documents = carried(stored.documents, new.documents, is_same_upload=is_same_upload)
    new = with_documents(new, documents)
    if new.only_documents and (kept := stored_submission(out, stored)):
        new = after_documents(kept, new)
    return _identified(stored, new)


def with_earlier_documents(stored: Result, new: Submission) -> Result:
    """Give the attempt that counts the documents that only `new`, an earlier one, has."""
    if not attempts.precedes(new, stored):
        return stored
    documents, code = interleaved(stored.documents, new.documents), attempts.code_of(stored)
    joined = replace(stored, documents=documents, notes=noted(stored.notes, documents))
    if documents.files:
        joined = replace(joined, code_digest=code)
    # Documents that nobody had asked for when the work was marked change no mark and no time.
    if only_newly_asked(stored.documents, new.documents) or attempts.was_seen_as_code(stored, new):
        return joined
    attempt = _retimed(stored.attempt, documents)
    if documents.digests != stored.documents.digests:
        return replace(joined, attempt=attempt, source_digest=work_digest(code, documents))
    return replace(joined, attempt=stored.attempt.with_earliest_time(attempt))


def _brings_the_code(stored: Result, new: Submission) -> bool:
    """Tell whether `new` has the last sources from before a stored upload of documents alone."""
    is_later_code = new.documents.code_sent.rank > stored.documents.code_sent.rank
    return stored.documents.alone and is_later_code and attempts.precedes(new, stored)


def _retimed(attempt: Attempt, documents: Documents) -> Attempt:
    """Give an attempt the time by which its sources and all of its documents had come."""
    parts = (documents.code_sent, *(each.sent for each in documents.files))
    last = max(parts, key=lambda part: part.moment)
    if last.moment == (attempt.is_marked_late, attempt.download_time) or not last.digest:
        return attempt
    return replace(
        attempt,
        date=last.date,
        download_time=last.time,
        given_time="",
        in_time=attempt.late and not last.is_marked_late,
        repeats=last.rank != attempt.rank or last.moment < (attempt.late, attempt.download_time),
    )


def _identified(stored: Result, new: Submission) -> Submission:
    """Give `new` the stored digest if it is the same work, whatever was asked for at the time."""
    is_same_upload = stored.attempt.order == new.attempt.order
    is_same = new.code_digest == attempts.code_of(stored) and (
        new.documents.digests == stored.documents.digests
        or (is_same_upload and only_newly_asked(stored.documents, new.documents))
    )
    return replace(new, known_as=stored.source_digest) if is_same else new
