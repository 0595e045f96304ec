"""Measure and end everything that a command started, however it has detached itself."""

from __future__ import annotations

import os

from .kernel import LINUX, read, signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
_RUNNABLE = ([b"R"], [b"D"])
_CROWD = 64


class As:
    """In this context a runner that is root has the rights of the commands' user instead.

    Root in a container lacks the capabilities that would stand in for those rights.
    """

    def __init__(self, user: int | None) -> None:
        self._user, self._group = user, os.getegid()

    def __enter__(self) -> None:
        if self._user:
            os.setegid(self._user)
            os.seteuid(self._user)

    def __exit__(self, *failure: object) -> None:
        if self._user:
            os.seteuid(0)
            os.setegid(self._group)


class Usage:
    """This adds up what the living descendants use."""

    def __init__(self) -> None:
        self._stats = _descendants()
        self.pids, rows = list(self._stats), self._stats.values()
        self.cpu_seconds = (
            sum(int(ticks) for row in rows for ticks in row[11:15]) / _TICKS_PER_SECOND
        )
        self.tasks = sum(int(row[17]) for row in rows)

    def is_runnable(self) -> bool:
        """Say whether any descendant wants a processor or the disk, even if it must wait."""
        tasks = (
            f"/proc/{pid}/task/{n}" for pid in self._stats for n in _numbered(f"/proc/{pid}/task")
        )
        return any(_stat(task)[:1] in _RUNNABLE for task in tasks)

    def exceeds(self, memory_bytes: int, object_bytes: int, user: int | None) -> bool:
        """Say whether they use more than `memory_bytes`, with their System V objects."""
        sizes = {pid: _sizes(f"/proc/{pid}/status") for pid in self._stats}
        if _total(sizes.values(), object_bytes) <= memory_bytes:
            return False
        # That counted a page once for each process that shares it. This is slower, and does not.
        with As(user):
            for pid in sizes:  # status again, for a process that has ended meanwhile
                sizes[pid] = {
                    **_sizes(f"/proc/{pid}/smaps_rollup"),
                    **_sizes(f"/proc/{pid}/status"),
                }
        return _total(sizes.values(), object_bytes) > memory_bytes


def _total(sizes: Collection[dict[str, int]], object_bytes: int) -> int:
    own = sum(its.get("Pss_Anon", its.get("RssAnon", 0)) + its.get("VmPTE", 0) for its in sizes)
    mapped = sum(its.get("Pss_Shmem", its.get("RssShmem", 0)) for its in sizes)
    return own + max(mapped, object_bytes)


def _sizes(path: str) -> dict[str, int]:
    rows = (line.split() for line in read(path).split(b"\n")[1:] if line.endswith(b" kB"))
    return {row[0][:-1].decode(): int(row[1]) * 1024 for row in rows}


def _stat(folder: str) -> list[bytes]:
    """Read a process's fields from its state on, since its name is the program's own choice."""
    return read(folder + "/stat").rpartition(b")")[2].split()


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


def is_alive(pid: int) -> bool:
    row = _stat(f"/proc/{pid}")
    return bool(row) and (row[0] != b"Z" or int(row[17]) > 1)  # only its first thread has ended


def catches(pid: int, number: int) -> bool:
    """Say whether a process has a handler for a signal."""
    caught = read(f"/proc/{pid}/status").rpartition(b"\nSigCgt:")[2].split()[:1]
    return bool(caught) and bool(int(caught[0], 16) >> number - 1 & 1)


def own_seconds(pid: int) -> float:
    """Return a process's own processor time, more finely than in ticks where the kernel can."""
    ticks = sum(map(int, _stat(f"/proc/{pid}")[11:13]))
    nanoseconds = int(read(f"/proc/{pid}/schedstat").partition(b" ")[0] or 0)
    return max(ticks / _TICKS_PER_SECOND, nanoseconds / 1e9)


def waits(pid: int) -> int:
    """Count the times that a process has had to wait for something other than a processor."""
    after = read(f"/proc/{pid}/status").partition(b"\nvoluntary_ctxt_switches:")[2]
    return int(after.partition(b"\n")[0] or 0)


def own_peak() -> int:
    """Return the most memory that the runner has had since it last launched a command."""
    after = read("/proc/self/status").partition(b"\nVmHWM:")[2]
    return int(after.partition(b"kB")[0] or 0) * 1024


def address_space(pid: int) -> int:
    return int(read(f"/proc/{pid}/statm").partition(b" ")[0] or 0) * _PAGE_BYTES


def may_have_started(leader: int, count: int) -> bool:
    """Say whether as many as `count` pids have been handed out, from a command's own on."""
    return not 0 <= _load()[2] - leader < count - 1


def tasks_on_machine() -> int:
    return _load()[1]


def _load() -> list[int]:
    """Read how many tasks are runnable, how many there are, and the latest pid."""
    return [int(word) for word in read("/proc/loadavg").replace(b"/", b" ").split()[3:]] or [0] * 3


def hold_back_a_crowd(leader: int, user: int | None) -> None:
    """Lower the priority of a command with so many busy tasks that the runner would starve."""
    if _load()[0] > _CROWD and may_have_started(leader, _CROWD):
        try:
            with As(user):
                os.setpriority(os.PRIO_PGRP, leader, 19)
        except OSError:
            return


def have_mapped(file: os.stat_result) -> bool:
    """Say whether any process that we can see has a file in its memory."""
    entry = b" %02x:%02x %d " % (os.major(file.st_dev), os.minor(file.st_dev), file.st_ino)
    return any(entry in read(f"/proc/{pid}/maps") for pid in _numbered("/proc"))


def end_all(leader: int) -> None:
    """Kill and reap the command and all its descendants."""
    while True:
        try:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            # Only in a PID namespace of our own does -1 mean "what we started".
            for target in [-1] if os.getpid() == 1 else [-leader, *_descendants()]:
                send(target, signal.SIGKILL)
            os.waitpid(-1, 0)
        except ChildProcessError:
            if not LINUX:  # no subreaper: orphans are known only by their process group
                send(-leader, signal.SIGKILL)
            return


def send(target: int, number: int) -> None:
    try:
        os.kill(target, number)
    except (ProcessLookupError, PermissionError):
        return
