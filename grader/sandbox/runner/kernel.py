"""Make the Linux calls that Python does not wrap, and use the kernel's own files."""

from __future__ import annotations

import ctypes
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as signal
    import socket as socket
else:
    import _signal as signal  # noqa: F401 - the same without enums, which take 5 ms to import
    import _socket as socket  # noqa: F401

LINUX = sys.platform == "linux"

SET_PDEATHSIG, SET_DUMPABLE, SET_SECCOMP, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVS = 1, 4, 22, 36, 38

NEW_MOUNTS, NEW_HOSTNAME, NEW_IPC = 0x20000, 0x4000000, 0x8000000
NEW_USERS, NEW_PIDS, NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000

COLUMN = {"x86_64": 0, "aarch64": 1}.get(os.uname().machine)
"""This picks from a system call's two numbers, on the architectures whose numbers we know."""
CAN_FILTER = LINUX and COLUMN is not None
_PIVOT_ROOT = (155, 41)
_CLOSE_ON_EXEC = 1

LIBC = ctypes.CDLL(None, use_errno=True)


def call(name: str, *arguments: object) -> int:
    """Call a C library function. Strings are paths, and integers are passed at full width."""
    converted = [
        os.fsencode(value)
        if isinstance(value, str)
        else ctypes.c_ulong(value)
        if isinstance(value, int)
        else value
        for value in arguments
    ]
    answer: int = getattr(LIBC, name)(*converted)
    if answer == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return answer


def address(data: object) -> int:
    """Return where bytes or a ctypes object lie, for as long as they live."""
    return ctypes.cast(data, ctypes.c_void_p).value or 0  # type: ignore[arg-type]


def memory_file(name: str) -> int:
    """Make a file in memory, even on conda's Python, which lacks `os.memfd_create`."""
    return call("memfd_create", name, _CLOSE_ON_EXEC)


def prctl(option: int, value: int) -> None:
    if LINUX:
        call("prctl", option, value, 0, 0, 0)


def mount_points() -> list[str]:
    with open("/proc/self/mountinfo", "rb") as table:
        return [os.fsdecode(line.split()[4].replace(b"\\040", b" ")) for line in table]


def pivot_root(new: str, old: str) -> None:
    if COLUMN is None:
        call("pivot_root", new, old)
    else:
        call("syscall", _PIVOT_ROOT[COLUMN], new, old)


def read(path: str) -> bytes:
    """Read a file of /proc. It is empty if its process has just ended, or this kernel lacks it."""
    try:
        descriptor = os.open(path, os.O_RDONLY)  # `open` would make twice as many calls
    except OSError:
        return b""
    try:
        return b"".join(iter(lambda: os.read(descriptor, 1 << 14), b""))
    except OSError:
        return b""
    finally:
        os.close(descriptor)


def write(path: str, text: str) -> None:
    with open(path, "wb", buffering=0) as stream:
        stream.write(os.fsencode(text))


def try_write(path: str, text: str) -> None:
    """Write a setting that not every machine has, or lets us change."""
    try:
        write(path, text)
    except OSError:
        return
