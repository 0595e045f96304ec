"""Prepare students' documents for a page, which either links to their files or carries them."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from grader.model import Document, DocumentReader, Result
from grader.reports.html.extracting import document_text
from grader.reports.html.listing import text_listing
from grader.reports.html.values import Json, present

MOST_CARRIED_BYTES = 300 << 20
"""A page carries this many bytes of documents, and links to the rest."""

_DATA = b'<script type="application/json" id="data">'


@dataclass(frozen=True)
class StoredDocument:
    document: Document
    path: str
    """This is where it lies in the --out folder."""
    read: DocumentReader
    """This returns nothing if the file is gone."""
    is_gone: bool


def documents_data(
    result: Result, documents: Iterable[StoredDocument], room: int, out: str = ""
) -> list[Json]:
    """Describe a student's documents for documents.js, with about `room` characters of text.

    `out` leads from the page to the --out folder.
    """
    commented = [each for each in result.decisions if each.line and result.is_about(each)]
    shown = []
    for stored in documents:
        document = stored.document
        data = present(
            name=document.name,
            path=document.name,
            kind=document.kind,
            size=document.size,
            digest=document.digest,
            earlier=document.earlier,
            gone=stored.is_gone,
            stored=stored.path,
            link=out + quote(stored.path),
        )
        if (text := document_text(document.kind, stored.read)) is not None:
            marks = [each.line or 0 for each in commented if each.file == document.name]
            share = room // len(result.documents.files)
            data |= text_listing(document.name, text, marks, share)
        elif document.kind == "svg" and document.size <= room:
            data["picture"] = base64.b64encode(stored.read()).decode()
        shown.append(data)
    return shown


def to_carry(
    documents: Iterable[StoredDocument],
) -> tuple[list[StoredDocument], list[StoredDocument]]:
    """Divide a page's documents into those that it has room for, smallest first, and the rest."""
    distinct = {each.document.digest: each for each in documents}
    carried: list[StoredDocument] = []
    left: list[StoredDocument] = []
    room = MOST_CARRIED_BYTES
    for each in sorted(distinct.values(), key=lambda each: each.document.size):
        room -= each.document.size
        (carried if room >= 0 else left).append(each)
    return carried, left


def carrying(page: bytes, documents: Sequence[StoredDocument]) -> Iterator[bytes]:
    """Yield a page in pieces, with the documents in it, so that one is in memory at a time."""
    before, mark, after = page.partition(_DATA)
    yield before
    for each in documents:
        if data := each.read():  # whose digest is therefore a real one, and safe in a tag
            yield f'<script type="text/plain" id="document-{each.document.digest}">'.encode()
            yield base64.b64encode(data)
            yield b"</script>\n"
    yield mark + after
