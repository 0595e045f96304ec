"""Lend a uid to each session, since two with the same would share its limit on processes."""

from __future__ import annotations

import collections
import contextlib
import errno
import random
import socket
import sys
from collections.abc import Iterator

_SPARE = range(60578, 61184)  # the stretch that neither Debian nor systemd hands out


class SpareUids:
    def __init__(self) -> None:
        self._free = collections.deque(random.sample(_SPARE, len(_SPARE)))

    @contextlib.contextmanager
    def one(self) -> Iterator[int]:
        """Lend the uid that has gone unused for longest, and that no other grader here is using."""
        with contextlib.ExitStack() as held:
            for _ in range(len(self._free)):
                uid = self._free.popleft()
                held.callback(self._free.append, uid)
                if _claim(uid, held):
                    break
            yield uid


def _claim(uid: int, held: contextlib.ExitStack) -> bool:
    """Claim a uid by an abstract socket's name, a lock that all users share until we end."""
    if sys.platform == "linux":
        try:
            held.enter_context(socket.socket(socket.AF_UNIX)).bind(f"\0queens-grader-{uid}")
        except OSError as error:
            return error.errno != errno.EADDRINUSE
    return True
