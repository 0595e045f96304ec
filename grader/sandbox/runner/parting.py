"""Give a command that has passed a limit the time to write down where it was."""

from __future__ import annotations

import time

from . import channel, processes
from .kernel import signal

GRACE_SECONDS = 1.0
"""The command may compute or sleep for this long. Waiting for a processor does not count."""
_MOST_SECONDS = 60.0
_STEP_SECONDS = 0.01
_BUSY_SHARE = 0.1
_FLOOD_WAITS = 8
"""A program that floods a slower reader takes little time, but waits whenever the pipe is full."""


def signal_and_wait(leader: int, number: int, ending: str) -> None:
    """Send the parting signal, and wait until its receiver has ended or has used its grace."""
    usage = processes.Usage()
    if not (pid := _receiver(usage, leader, number, ending)):
        return
    if pid != leader:  # or the shell would go on to its next command
        for other in set(usage.pids) - {pid}:
            processes.send(other, signal.SIGSTOP)
    cpu_before, idle_seconds = usage.cpu_seconds, 0.0
    started = last_heartbeat = time.monotonic()
    processes.send(pid, number)
    while processes.is_alive(pid):
        time.sleep(_STEP_SECONDS)
        usage, now = processes.Usage(), time.monotonic()
        if not usage.is_runnable():
            idle_seconds += _STEP_SECONDS
        used = usage.cpu_seconds - cpu_before + idle_seconds
        if used >= GRACE_SECONDS or now - started >= _MOST_SECONDS:
            return
        if now - last_heartbeat >= 1:
            last_heartbeat = now
            channel.heartbeat()


def _receiver(usage: processes.Usage, leader: int, number: int, ending: str) -> int | None:
    """Choose the command, or else the first program of its shell line that has a part in the stop.

    In a pipe, the later ones only keep up with the first.
    """
    ready = [pid for pid in sorted(usage.pids) if processes.catches(pid, number)]
    if leader in ready or not ready:
        return leader
    seconds = {pid: processes.own_seconds(pid) for pid in usage.pids}
    least = _BUSY_SHARE * max(usage.cpu_seconds, sum(seconds.values()))
    for pid in ready:
        has_flooded = ending == "output" and processes.waits(pid) >= _FLOOD_WAITS
        if ending == "wall" or seconds[pid] >= least or has_flooded:
            return pid
    return None
