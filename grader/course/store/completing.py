"""Complete an upload that has only code, or only documents, from the student's stored attempt."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from grader.course.intake.attempts import after_documents
from grader.course.intake.documents.carrying import carried, only_newly_asked, with_documents
from grader.course.intake.documents.notes import noted
from grader.course.store import attempts
from grader.course.store.attempts import Manner
from grader.course.store.sources import stored_submission
from grader.model import Result, Submission, digest_of
from grader.model.submissions import work_digest


def completed(out: Path, stored: Result | None, new: Submission, manner: Manner) -> Submission:
    """Give `new` what it lacks of the `stored` attempt, if it is to take that one's place.

    Code that is checked after the later upload of its documents is joined to that upload.
    """
    if stored is None:
        return new
    waits_for_code = stored.documents.alone and attempts.code_of(stored) == digest_of({})
    if waits_for_code and new.files and manner != "by id" and attempts.precedes(new, stored):
        documents = carried(new.documents, stored.documents)
        return after_documents(
            new, Submission(new.student, {}, stored.attempt, documents=documents)
        )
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
    documents = carried(new.documents, stored.documents)
    if documents == stored.documents or not attempts.precedes(new, stored):
        return stored
    code = attempts.code_of(stored)
    # Documents that nobody had asked for when the work was marked do not unsettle the marks.
    is_news = not only_newly_asked(stored.documents, new.documents)
    return replace(
        stored,
        documents=documents,
        notes=noted(stored.notes, documents),
        code_digest=code,
        source_digest=work_digest(code, documents) if is_news else stored.source_digest,
    )


def _identified(stored: Result, new: Submission) -> Submission:
    """Give `new` the stored digest if it is the same work, whatever was asked for at the time."""
    is_same_upload = stored.attempt.order == new.attempt.order
    is_same = new.code_digest == attempts.code_of(stored) and (
        new.documents.digests == stored.documents.digests
        or (is_same_upload and only_newly_asked(stored.documents, new.documents))
    )
    return replace(new, known_as=stored.source_digest) if is_same else new
