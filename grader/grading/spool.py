"""Keep large outputs on disk, so that memory does not grow with the number of runs."""

from __future__ import annotations

import marshal
import zlib
from collections.abc import Callable

from grader.files.spooling import NamelessFile
from grader.sandbox.execution import Execution
from grader.sandbox.limits import MIB

HELD_BYTES = 4 * MIB
"""One spool leaves this much output in memory, which is all that most submissions have."""

_OUTPUTS = ("stdout", "stderr", "fetched")


class _Spooled(Execution):
    """This execution reads an output from disk each time that it is asked for."""

    readers: dict[str, Callable[[], object]]

    def __getattr__(self, name: str) -> object:
        if name not in _OUTPUTS:
            raise AttributeError(name)
        return self.readers[name]()


class Spool:
    """A spool is one thread's nameless file, which lasts as long as any execution kept in it."""

    def __init__(self) -> None:
        self._room, self._file = HELD_BYTES, NamelessFile()

    def keep(self, done: Execution) -> Execution:
        """Return an execution with the same fields, whose outputs may be on disk."""
        size = sum(map(len, (done.stdout, done.stderr, *done.fetched.values())))
        if size <= self._room:
            self._room -= size
            return done
        kept = _Spooled(**vars(done))
        vars(kept)["readers"] = {name: self._write(vars(kept).pop(name)) for name in _OUTPUTS}
        return kept

    def _write(self, output: bytes | dict[str, bytes]) -> Callable[[], object]:
        read = self._file.append(zlib.compress(marshal.dumps(output), 1))
        return lambda: marshal.loads(zlib.decompress(read()))
