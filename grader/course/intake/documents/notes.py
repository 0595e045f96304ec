"""Tell the student and the marker of documents that are missing, unreadable or carried forward."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from grader.course.intake.documents import matching
from grader.course.intake.files import limits
from grader.model import DOCUMENT_NOTES, Documents, Finding
from grader.text.shown import clip, some

_MISSING, _UNREADABLE, _EARLIER = DOCUMENT_NOTES


def noted(notes: Iterable[Finding], documents: Documents) -> tuple[Finding, ...]:
    """Replace the notes about documents by those that are true of `documents`."""
    others = (note for note in notes if note.code not in DOCUMENT_NOTES)
    return (*others, *(_notes(documents) if documents.asked else ()))


def _notes(documents: Documents) -> Iterator[Finding]:
    if documents.unread:
        first, *rest = documents.unread
        yield Finding(
            _UNREADABLE,
            f"{first}, so the markers do not have it",
            f"hand in ordinary files of up to {limits.DOCUMENT_BYTES >> 20} MiB each; "
            "a scan is smaller in grey, or at a lower resolution",
            detail=tuple(rest),
            review=True,
            private="read it in the download, and then --accept this note",
        )
    elif missing := _missing(documents):
        yield Finding(
            _MISSING,
            f"no document named {' or '.join(missing)} was found",
            "hand in your written answers under that name, together with the code",
            detail=tuple(f"found {line}" for line in documents.others),
        )
    if earlier := [clip(each.name) for each in documents.files if each.earlier]:
        message = f"this attempt lacks {some(earlier)}, so the earlier one's counts"
        yield Finding(_EARLIER, message, detail=tuple(f"found {line}" for line in documents.others))


def _missing(documents: Documents) -> list[str]:
    """List the patterns that nothing answers to. Those like `*.pdf` are alternatives."""
    if not documents.files:
        return list(documents.asked)
    return [
        pattern
        for pattern in documents.asked
        if len(documents.asked) > 1 and not matching.is_wide(pattern)
        if not any(
            matching.matches(each.name, pattern) or matching.is_near(each.name, pattern)
            for each in documents.files
        )
    ]
