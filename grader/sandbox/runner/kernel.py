"""Make the Linux calls that Python does not wrap, and refuse some system calls to commands."""

from __future__ import annotations

import ctypes
import errno
import os
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as signal
else:
    import _signal as signal  # noqa: F401 - the same without enums, which take 5 ms to import

LINUX = sys.platform == "linux"

SET_PDEATHSIG, SET_DUMPABLE, SET_SECCOMP, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVS = 1, 4, 22, 36, 38

NEW_MOUNTS, NEW_HOSTNAME, NEW_IPC = 0x20000, 0x4000000, 0x8000000
NEW_USERS, NEW_PIDS, NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000

_COLUMN = {"x86_64": 0, "aarch64": 1}.get(os.uname().machine)
CAN_FILTER = LINUX and _COLUMN is not None
_AUDIT_ARCH = (0xC000003E, 0xC00000B7)
_PIVOT_ROOT, _PRLIMIT, _CLONE, _PTRACE = (155, 41), (302, 261), (56, 220), (101, 117)
_CLONE3 = 435
_CLOSE_ON_EXEC = 1
_REFUSED = {
    # The network, even where there is no namespace to take it away.
    "socket": (41, 198),
    "io_uring_setup": (425, 425),
    # Memory that no process would be charged for.
    "memfd_create": (319, 279),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    # Slowing the runner down, or making a program look starved.
    "setpriority": (141, 140),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
    # Parts of the kernel that coursework has no use for.
    "unshare": (272, 97),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}

_libc = ctypes.CDLL(None, use_errno=True)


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
    answer: int = getattr(_libc, name)(*converted)
    if answer == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return answer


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
    if _COLUMN is None:
        call("pivot_root", new, old)
    else:
        call("syscall", _PIVOT_ROOT[_COLUMN], new, old)


def refuse_system_calls(may_trace: bool) -> None:
    """Install the seccomp filter, on the two architectures whose numbers we know."""
    if not LINUX or _COLUMN is None:
        return
    load, if_equal, if_at_least, if_any_bit, answer = 0x20, 0x15, 0x35, 0x45, 0x06
    number, architecture, first_argument = 0, 4, 16
    allow = (answer, 0, 0, 0x7FFF0000)
    refuse = (answer, 0, 0, 0x50000 | errno.EPERM)
    unknown = (answer, 0, 0, 0x50000 | errno.ENOSYS)
    # Each instruction is (operation, skip if true, skip if false, operand).
    rules = [(load, 0, 0, architecture), (if_equal, 1, 0, _AUDIT_ARCH[_COLUMN]), unknown]
    rules += [(load, 0, 0, number), (if_at_least, 0, 1, 0x40000000), unknown]  # the x32 table
    for numbers in _REFUSED.values():
        rules += [(if_equal, 0, 1, numbers[_COLUMN]), refuse]
    # A filter cannot read clone3's flags; the C library then falls back to clone.
    rules += [(if_equal, 0, 1, _CLONE3), unknown]
    rules += [(if_equal, 0, 4, _CLONE[_COLUMN]), (load, 0, 0, first_argument)]
    rules += [(if_any_bit, 0, 1, NEW_USERS), refuse, allow]
    # Request 0 would make the runner its tracer.
    rules += [(if_equal, 0, 4, _PTRACE[_COLUMN]), (load, 0, 0, first_argument)]
    rules += [(if_equal, 1, 0, 0), allow if may_trace else refuse, refuse]
    # With a pid, prlimit could lower the limits of a runner that has the same uid.
    rules += [(if_equal, 0, 3, _PRLIMIT[_COLUMN]), (load, 0, 0, first_argument)]
    rules += [(if_equal, 1, 0, 0), refuse, allow]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    call("prctl", SET_SECCOMP, 2, struct.pack("HP", len(rules), ctypes.addressof(code)), 0, 0)
