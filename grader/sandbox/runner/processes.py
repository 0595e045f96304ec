"""Measure and end everything that a command started, however it has detached itself."""

from __future__ import annotations

import os

from .kernel import LINUX, signal

_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")


class Usage:
    """This adds up what the living descendants use."""

    cpu_seconds = 0.0
    memory_bytes = 0
    tasks = 0
    runnable = False
    """This is set if any descendant wants a processor or the disk, even if it is not getting it."""


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.read()
    except OSError:  # it has just ended
        return b""


def _stat(folder: str) -> list[bytes]:
    """Read a process's fields from its state on, since its name is the program's own choice."""
    return _read(folder + "/stat").rpartition(b")")[2].split()


def _numbered(folder: str) -> list[int]:
    try:
        return [int(name) for name in os.listdir(folder) if name.isdigit()]
    except OSError:
        return []


def _descendants() -> dict[int, list[bytes]]:
    """List the descendants, with orphans, since the runner is process 1 or a subreaper."""
    stats = {pid: _stat(f"/proc/{pid}") for pid in _numbered("/proc")}
    children: dict[int, list[int]] = {}
    for pid, fields in stats.items():
        if fields:
            children.setdefault(int(fields[1]), []).append(pid)
    family = children.pop(os.getpid(), [])
    for pid in family:
        family.extend(children.pop(pid, ()))
    return {pid: stats[pid] for pid in family}


def measure() -> Usage:
    usage = Usage()
    for pid, fields in _descendants().items():
        usage.cpu_seconds += sum(map(int, fields[11:15])) / _TICKS_PER_SECOND
        for line in _read(f"/proc/{pid}/status").split(b"\n"):
            if line.startswith((b"RssAnon:", b"RssShmem:", b"VmPTE:")):
                usage.memory_bytes += int(line.split()[1]) * 1024
        for task in _numbered(f"/proc/{pid}/task"):
            usage.tasks += 1
            usage.runnable |= _stat(f"/proc/{pid}/task/{task}")[:1] in ([b"R"], [b"D"])
    return usage


def end_all(leader: int) -> None:
    """Kill and reap the command and all its descendants."""
    while True:
        try:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            # Only in a PID namespace of our own does -1 mean "what we started".
            for target in [-1] if os.getpid() == 1 else [-leader, *_descendants()]:
                _kill(target)
            os.waitpid(-1, 0)
        except ChildProcessError:
            if not LINUX:  # no subreaper: orphans are known only by their process group
                _kill(-leader)
            return


def _kill(target: int) -> None:
    try:
        os.kill(target, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return
