"""Make a list of C library calls in a new process, the last of which is execve."""

from __future__ import annotations

import ctypes
import errno
import os
import struct

from . import kernel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    Call = tuple[str, bool, tuple[object, ...]]
    """A call is a function's name, whether it must succeed, and five arguments."""

_LIBRARY = "launcher.so"
_CALL, _FAILURE = struct.Struct("PL5L"), struct.Struct("ii")  # as in cpp/runtime/launcher.cpp
_functions: dict[str, int] = {}


class CallFailed(OSError):
    """A required call failed, and the new process has been reaped."""

    def __init__(self, call: Call, number: int) -> None:
        super().__init__(f"{call[0]}: {os.strerror(number)}")
        self.call = call


def must(name: str, *arguments: object) -> Call:
    return name, True, (*arguments, 0, 0, 0, 0, 0)[:5]


def may(name: str, *arguments: object) -> Call:
    """Describe a call that not every machine has, or allows."""
    return name, False, (*arguments, 0, 0, 0, 0, 0)[:5]


class Launcher:
    """A launcher uses the runtime's library if that works here, and otherwise forks.

    A cross compiler's cannot be loaded, and under an emulator it cannot report a failure.
    """

    def __init__(self, runtime: str) -> None:
        try:
            self._library = ctypes.CDLL(f"{runtime}/{_LIBRARY}", use_errno=True)
            pid, _, number = self._vfork([must("chdir", b"")])
            os.waitpid(pid, 0)
        except OSError:
            number = 0
        self._start = self._vfork if number else _fork

    def launch(self, calls: Sequence[Call]) -> int:
        """Return the pid of a process that has made all the calls."""
        pid, index, number = self._start(calls)
        if number:
            os.waitpid(pid, 0)
            raise CallFailed(calls[index], number)
        return pid

    def _vfork(self, calls: Sequence[Call]) -> tuple[int, int, int]:
        packed = b"".join(
            _CALL.pack(_function(name), required, *map(_word, given))
            for name, required, given in calls
        )
        failure = (ctypes.c_int * 2)()
        if (pid := self._library.launch(packed, failure)) == -1:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return pid, failure[0], failure[1]


def _fork(calls: Sequence[Call]) -> tuple[int, int, int]:
    reader, writer = os.pipe()  # closed by a successful exec
    if not (pid := os.fork()):
        try:
            for index, (name, required, given) in enumerate(calls):
                try:
                    kernel.call(name, *given)
                except BaseException as error:  # the limit on memory holds for Python too
                    if required:
                        number = getattr(error, "errno", None) or errno.ENOMEM
                        os.write(writer, _FAILURE.pack(index, number))
                        break
        finally:
            os._exit(127)
    os.close(writer)
    with open(reader, "rb") as stream:
        index, number = _FAILURE.unpack(stream.read() or bytes(_FAILURE.size))
    return pid, index, number


def _function(name: str) -> int:
    if name not in _functions:
        _functions[name] = _word(getattr(kernel.LIBC, name))
    return _functions[name]


def _word(argument: object) -> int:
    """Return an integer as it is, and the address of anything else."""
    return argument if isinstance(argument, int) else kernel.address(argument)
