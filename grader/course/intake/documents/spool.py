"""Hold a class's documents on disk until they are stored, so that memory does not grow."""

from __future__ import annotations

import hashlib
import tempfile
import weakref
from functools import cached_property, partial
from io import SEEK_END
from typing import IO

from grader.errors import GraderFault
from grader.model import DocumentReader


class DocumentSpool:
    """A spool is a nameless file, which lasts as long as any of its readers."""

    def __init__(self) -> None:
        self._places: dict[str, tuple[int, int]] = {}

    def keep(self, data: bytes) -> str:
        """Keep some bytes, and return the digest by which `reader` finds them."""
        if (digest := hashlib.sha256(data).hexdigest()) not in self._places:
            try:
                self._places[digest] = self._file.seek(0, SEEK_END), self._file.write(data)
                self._file.flush()
            except OSError as error:
                raise GraderFault(
                    f"cannot write a temporary file while reading documents ({error.strerror})",
                    "free some disk space, or set TMPDIR to a folder that has some",
                ) from error
        return digest

    def reader(self, digest: str) -> DocumentReader:
        return partial(self._read, *self._places[digest])

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def _read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)
