"""Give a command that has passed a limit the time to write down where it was."""

from __future__ import annotations

import os
import time

from . import channel, processes

GRACE_SECONDS = 1.0
"""The command may compute or sleep for this long. Waiting for a processor does not count."""
_MOST_SECONDS = 60.0
_STEP_SECONDS = 0.01


def signal_and_wait(pid: int, number: int) -> None:
    """Send the parting signal, and wait until the command has ended or has used its grace."""
    cpu_before, idle_seconds = processes.Usage().cpu_seconds, 0.0
    started = last_heartbeat = time.monotonic()
    os.kill(pid, number)
    while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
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
