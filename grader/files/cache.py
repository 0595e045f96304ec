"""Store things that can be made again. Trouble with the cache costs time, never a grade."""

from __future__ import annotations

import contextlib
import hashlib
import os
import zlib
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from grader.files.writing import replace_file


def cache_folder() -> Path:
    if chosen := os.environ.get("GRADER_CACHE_DIR"):
        return Path(chosen).absolute()
    # Imported by name, so that it is not packed into a handout, which always sets that variable.
    return Path(import_module("platformdirs").user_cache_dir("queens-grader"))


@dataclass(frozen=True)
class Cache:
    folder: Path

    def read(self, key: str) -> bytes | None:
        """Return an entry, or None if it is missing or damaged."""
        try:
            entry = (self.folder / "entries" / key).read_bytes()
        except OSError:
            return None
        checksum, packed = entry[:32], entry[32:]
        return zlib.decompress(packed) if checksum == _checksum(key, packed) else None

    def write(self, key: str, data: bytes) -> None:
        packed = zlib.compress(data, 1)
        with contextlib.suppress(OSError):
            # Private, since entries hold what students' programs printed.
            (self.folder / "entries").mkdir(0o700, parents=True, exist_ok=True)
            replace_file(self.folder / "entries" / key, _checksum(key, packed) + packed)


def _checksum(key: str, packed: bytes) -> bytes:
    return hashlib.sha256(key.encode() + packed).digest()
