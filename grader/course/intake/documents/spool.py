"""Hold a class's documents on disk until they are stored, so that memory does not grow."""

from __future__ import annotations

import hashlib

from grader.errors import GraderFault
from grader.files.spooling import NamelessFile
from grader.model import DocumentReader


class DocumentSpool:
    """A spool is a nameless file, which lasts as long as any of its readers."""

    def __init__(self) -> None:
        self._file = NamelessFile()
        self._readers: dict[str, DocumentReader] = {}

    def keep(self, data: bytes) -> str:
        """Keep some bytes, and return the digest by which `reader` finds them."""
        if (digest := hashlib.sha256(data).hexdigest()) not in self._readers:
            try:
                self._readers[digest] = self._file.append(data)
            except OSError as error:
                raise GraderFault(
                    f"cannot write a temporary file while reading documents ({error.strerror})",
                    "free some disk space, or set TMPDIR to a folder that has some",
                ) from error
        return digest

    def reader(self, digest: str) -> DocumentReader:
        return self._readers[digest]
