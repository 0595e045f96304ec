"""Keep a folder of the cache from being removed while a grader works from it."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

if sys.platform != "win32":
    import fcntl

_LOCK = ".in-use"


@contextlib.contextmanager
def held(folder: Path) -> Iterator[None]:
    """Take a shared lock on a folder. Where that fails, we could not remove the folder either."""
    with contextlib.ExitStack() as opened:
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            lock = opened.enter_context((folder / _LOCK).open("a+b"))
            if sys.platform != "win32":
                fcntl.flock(lock, fcntl.LOCK_SH)
        yield


@contextlib.contextmanager
def unheld(folder: Path) -> Iterator[None]:
    """Take an exclusive lock on a folder. Raises `BlockingIOError` if someone holds it."""
    if sys.platform == "win32":  # which by itself refuses to move a folder with an open file
        yield
    else:
        with (folder / _LOCK).open("a+b") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield
