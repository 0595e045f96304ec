"""See which of some files a command opens, by whatever path."""

from __future__ import annotations

import os
import struct

from . import kernel

_OPENED_ONCE = 0x20 | 0x80000000
_EVENT = struct.Struct("iIII")


class Opens:
    """This watches files from now on. Outside Linux, all of them count as opened."""

    def __init__(self, names: list[str]) -> None:
        self._names = [name for name in names if os.path.exists(name)]
        self._watches: list[int] = []
        if self._names and kernel.LINUX:
            self._events = kernel.call("inotify_init1", os.O_NONBLOCK | os.O_CLOEXEC)
            for name in self._names:
                watch = kernel.call("inotify_add_watch", self._events, name, _OPENED_ONCE)
                self._watches.append(watch)

    def close(self) -> list[str]:
        """Stop watching, and list the files that were opened."""
        if not self._watches:
            return self._names
        with open(self._events, "rb", buffering=0) as stream:
            seen = {event[0] for event in _EVENT.iter_unpack(stream.read() or b"")}
        return [name for at, name in enumerate(self._names) if self._watches[at] in seen]
