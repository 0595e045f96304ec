"""Read and write the documents/ folder, which holds each student's written answers.

Browsers give all local files one storage, and the markers' unsaved work is in it. So no file here
has an ending under which a browser would run it: `answers.html` is kept as `answers.html.txt`.
"""

from __future__ import annotations

import contextlib
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.course.store.sources import earlier_folder, read_sources
from grader.files.writing import update_file
from grader.model import Document, DocumentReader, Result
from grader.reports.html.documents import StoredDocument
from grader.reports.html.extracting import document_text

FOLDER = "documents"

_UNSAFE = re.compile(r"[^\w .,()+=-]|^[ .]|(?i:^(?=(con|prn|aux|nul|com\d|lpt\d)\b))")


def stored_documents(out: Path, result: Result) -> Iterator[StoredDocument]:
    """Yield a student's documents. None is read until its `read` is called."""
    for document, name in _file_names(result).items():
        path = f"{FOLDER}/{result.file_stem}/{name}"
        yield StoredDocument(
            document, path, _reader(out / path, document), not (out / path).is_file()
        )


def commentable(out: Path, result: Result) -> dict[str, bytes]:
    """Read every file that has lines to comment on: the sources, and the documents' texts."""
    texts = {
        stored.document.name: text.encode()
        for stored in stored_documents(out, result)
        if (text := document_text(stored.document.kind, stored.read)) is not None
    }
    return texts | read_sources(out, result)


def write_documents(
    out: Path, result: Result, offered: Mapping[str, DocumentReader], was: Result | None
) -> None:
    """Store a student's documents, and keep under earlier/ the files that they replace.

    `offered` reads this run's documents by digest. The others are among those that there `was`.
    """
    before = list(stored_documents(out, was)) if was else []
    now = list(stored_documents(out, result))
    readers = {each.document.digest: each.read for each in before} | dict(offered)
    absent = [each for each in now if not each.read()]
    # All are read first, because one may be about to take another's place.
    fresh = {each.path: readers.get(each.document.digest, bytes)() for each in absent}
    kept = result.documents.digests
    if was and before and was.source_digest != result.source_digest:
        _keep_whole(out, was, before)
        kept |= was.documents.digests
    for path in {each.path for each in before} - {each.path for each in now} | fresh.keys():
        with contextlib.suppress(FileNotFoundError):
            data = (out / path).read_bytes()
            if (digest := hashlib.sha256(data).hexdigest()) not in kept:
                update_file(earlier_folder(out, result, digest) / Path(path).name, data)
            (out / path).unlink()
    for path, data in fresh.items():
        if data:
            update_file(out / path, data)


def _keep_whole(out: Path, was: Result, documents: Sequence[StoredDocument]) -> None:
    """Keep a replaced attempt's sources and documents together, so that it can be checked again."""
    folder = earlier_folder(out, was, was.source_digest)
    for name, data in read_sources(out, was).items():
        update_file(folder / name, data)
    for document in documents:
        if data := document.read():
            update_file(folder / Path(document.path).name, data)


def _reader(path: Path, document: Document) -> DocumentReader:
    def read() -> bytes:
        """Read the document, or nothing if the file is gone or is another, as after a kill."""
        with contextlib.suppress(OSError):
            data = path.read_bytes() if path.stat().st_size == document.size else b""
            if hashlib.sha256(data).hexdigest() == document.digest:
                return data
        return b""

    return read


def _file_names(result: Result) -> dict[Document, str]:
    """Give each document a file name that is safe, and its own, on any file system."""
    found: dict[Document, str] = {}
    for at, document in enumerate(result.documents.files):
        name = _UNSAFE.sub("_", document.name).encode()[:150].decode(errors="ignore")
        if not name.lower().endswith(f".{document.ending}"):
            name += f".{_UNSAFE.sub('_', document.ending)}"
        is_taken = name.casefold() in map(str.casefold, found.values())
        found[document] = f"{at + 1}~{name}" if is_taken else name
    return found
