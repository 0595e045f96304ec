"""List what the cache holds, and keep that within its limit."""

from __future__ import annotations

import atexit
import contextlib
import functools
import math
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.files.holding import held, unheld

_DEFAULT_MIB = 1024
_BETWEEN_TRIMS_SECONDS = 3600
_BLOCK_BYTES = 4096
_DRAFT = r"\.[0-9a-f]{16}\.tmp"
_NAMES = {
    "entries": r"[0-9a-f]{16}|[0-9a-f]{64}|build-[0-9a-f]{32}|prebuilt-[0-9a-f]{16}-\S+",
    "runtimes": r"[0-9a-f]{16}-[0-9a-f]{16}|tmp[a-z0-9_]{8}",
    "handouts": r"[0-9a-f]{32}",
}
"""GRADER_CACHE_DIR may name a folder with other things in it. Only these are ours."""


@dataclass(frozen=True, slots=True)
class Stored:
    path: Path
    size: int
    used: float
    """This is when it was last read, as far as the file system records that, or else written."""

    @property
    def kind(self) -> str:
        return self.path.parent.name

    def guard(self) -> contextlib.AbstractContextManager[None]:
        """Lock the item, or raise `BlockingIOError` if it is in use, as an entry never is."""
        if self.kind == "entries":
            return contextlib.nullcontext()
        return unheld(self.path.parent if self.kind == "runtimes" else self.path)

    def remove(self) -> None:
        with contextlib.suppress(FileNotFoundError):  # another grader was quicker
            if self.kind == "entries":
                self.path.unlink()
                return
            with self.guard():  # moved first, so that it is never half there
                moved = self.path.rename(self.path.with_name(f".{os.urandom(8).hex()}.tmp"))
            shutil.rmtree(moved)


def contents(cache: Path) -> Iterator[Stored]:
    for kind, pattern in _NAMES.items():
        ours = re.compile(f"{pattern}|{_DRAFT}")
        if not (cache / kind).is_dir():
            continue
        for entry in os.scandir(cache / kind):
            if ours.fullmatch(entry.name) and not entry.is_symlink():
                with contextlib.suppress(OSError):
                    yield _measured(entry, kind)


def _measured(entry: os.DirEntry[str], kind: str) -> Stored:
    size, used = 0, 0.0
    for file in _files(entry):
        details = file.stat(follow_symlinks=False)
        size += math.ceil(details.st_size / _BLOCK_BYTES) * _BLOCK_BYTES
        # Not a lock, nor a runtime's sources, which cleaning itself reads.
        if details.st_size and (kind != "runtimes" or file.name == "toolchain.txt"):
            used = max(used, details.st_atime, details.st_mtime)
    return Stored(Path(entry.path), size, used)


def _files(entry: os.DirEntry[str]) -> Iterator[os.DirEntry[str]]:
    if entry.is_dir(follow_symlinks=False):
        for inner in os.scandir(entry):
            yield from _files(inner)
    else:
        yield entry


def size_limit() -> int:
    given = os.environ.get("GRADER_CACHE_MIB") or str(_DEFAULT_MIB)
    if not re.fullmatch(r"[0-9]{1,12}", given):
        hint = f"give the cache's limit in MiB, such as {_DEFAULT_MIB}"
        raise InputError(f"GRADER_CACHE_MIB is {given!r}, which is not a whole number", hint)
    return int(given) << 20


def trim(cache: Path, limit: int) -> None:
    """Remove what has gone unused for longest, until the rest fits."""
    everything = sorted(contents(cache), key=lambda stored: stored.used)
    size = sum(stored.size for stored in everything)
    for stored in everything:
        if size <= limit:
            break
        with contextlib.suppress(OSError):
            stored.remove()
            size -= stored.size


@functools.cache
def trim_at_exit(cache: Path) -> None:
    atexit.register(_trim_if_due, cache, size_limit())


@functools.cache
def hold_runtimes(cache: Path) -> None:
    """Hold the runtimes until exit: one that vanished could pass for a student's mistake."""
    holding = contextlib.ExitStack()
    holding.enter_context(held(cache / "runtimes"))
    atexit.register(holding.close)


def _trim_if_due(cache: Path, limit: int) -> None:
    """Trim the cache, but since measuring is slow, only rarely and after entries were added."""
    stamp = cache / ".trimmed"
    with contextlib.suppress(OSError):
        last = stamp.stat().st_mtime if stamp.exists() else 0
        if (cache / "entries").stat().st_mtime > last + _BETWEEN_TRIMS_SECONDS:
            stamp.touch()
            trim(cache, limit)
