"""Keep bytes on disk until they are wanted, so that memory does not grow with them."""

from __future__ import annotations

import tempfile
import weakref
from collections.abc import Callable
from functools import cached_property, partial
from io import SEEK_END
from typing import IO


class NamelessFile:
    """This is one thread's temporary file, which lasts as long as any of its readers."""

    def append(self, data: bytes) -> Callable[[], bytes]:
        """Write `data` out, and return what reads it back."""
        start = self._file.seek(0, SEEK_END)
        self._file.write(data)
        self._file.flush()
        return partial(self._read, start, len(data))

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def _read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)
