"""Define the written answers that a student hands in for people to read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

DocumentKind = Literal["text", "html", "docx", "odt", "pdf", "svg", "picture", "other"]
DocumentReader = Callable[[], bytes]
DOCUMENT_NOTES = ("document-missing", "document-unreadable", "document-earlier")


@dataclass(frozen=True)
class Sent:
    """This says when one part of the work came, since downloads may be checked in any order."""

    digest: str = ""
    rank: str = ""
    """This is the `Attempt.rank` of the last upload that held the part."""
    is_marked_late: bool = False
    time: str = ""
    date: str | None = None
    """The mark, the time and the date are those of the first upload that held it."""

    @property
    def moment(self) -> tuple[bool, str]:
        return self.is_marked_late, self.time

    def after(self, other: Sent) -> Sent:
        """Take the earlier time of another upload, if that held the same part."""
        is_repeat = other.digest == self.digest and other.moment < self.moment
        return replace(other, rank=self.rank) if is_repeat else self


@dataclass(frozen=True)
class Document:
    """A document describes one kept file. Its bytes stay on disk."""

    name: str
    """Comments refer to it by this name, which no other document of its student has."""
    digest: str
    """This is the SHA-256 of its bytes."""
    size: int
    kind: DocumentKind
    ending: str
    """A copy with this ending opens as what it is, and never as a web page."""
    origin: str = ""
    """This is its path, as a person would look for it."""
    earlier: bool = False
    """It came with an earlier attempt, and the present one has nothing in its place."""
    sent: Sent = Sent()


@dataclass(frozen=True)
class Documents:
    """These are one student's documents, and what became of any that were not kept."""

    asked: tuple[str, ...] = ()
    """The attempt was searched for these patterns."""
    files: tuple[Document, ...] = ()
    unread: tuple[str, ...] = ()
    """Each of these sentences names a document that could not be kept, and says why."""
    others: tuple[str, ...] = ()
    """These describe the attempt's other files that might have been meant as documents."""
    alone: bool = False
    """The upload held no code, so an earlier attempt's sources count with these."""
    code_sent: Sent = Sent()
    """This says when the sources that go with these came, and is empty if there are none."""

    @property
    def digests(self) -> frozenset[str]:
        """Identify the documents by contents alone, as uploading one again may rename it."""
        return frozenset(document.digest for document in self.files)
