"""Run one command to its end or to a limit."""

from __future__ import annotations

import os
import select
import time

from . import channel, processes
from .kernel import LINUX
from .spawn import spawn
from .streams import Capture, Input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .protocol import Ending, Report, Setup, Step

SAMPLE_SECONDS = 0.1
BATCH_SECONDS = 0.001
"""Reading a terminal line by line costs more than the program that prints them."""
STARVATION_FACTOR = 5
"""We stop waiting for a busy machine after this many times the wall limit."""
PARTING_SECONDS = 1.0


class Meter:
    """A meter counts what a command and its descendants have used so far.

    Time spent waiting for a processor counts towards no limit, so a verdict does not depend
    on load: the wall limit is spent only by computing and by sleeping.
    """

    def __init__(self, step: Step, pid: int) -> None:
        self.step = step
        self.pid = pid
        self.status: int | None = None
        self.started = self.sampled = time.monotonic()
        self.reaped_cpu_seconds = self.idle_seconds = 0.0
        self.peak_memory_bytes = self.peak_processes = 0

    def reap(self) -> None:
        while self.status is None:
            pid, status, usage = os.wait4(-1, os.WNOHANG)
            if not pid:
                return
            self.reaped_cpu_seconds += usage.ru_utime + usage.ru_stime
            resident = usage.ru_maxrss * (1024 if LINUX else 1)
            self.peak_memory_bytes = max(self.peak_memory_bytes, resident)
            if pid == self.pid:
                self.status = status

    def sample(self) -> Ending | None:
        """Name the limit that has been passed, if any."""
        usage = processes.measure()
        now = time.monotonic()
        if not usage.runnable:
            # A long gap means that the runner itself was held up, and saw nothing.
            self.idle_seconds += min(now - self.sampled, 3 * SAMPLE_SECONDS)
        self.sampled = now
        self.peak_processes = max(self.peak_processes, usage.tasks)
        cpu_seconds = self.reaped_cpu_seconds + usage.cpu_seconds
        if usage.memory_bytes > self.step["memory_bytes"]:
            return "memory"
        if cpu_seconds >= self.step["cpu_seconds"]:
            return "cpu"
        if cpu_seconds + self.idle_seconds >= self.step["wall_seconds"]:
            return "wall"
        if now - self.started >= STARVATION_FACTOR * self.step["wall_seconds"]:
            return "starved"
        return None


def run(step: Step, setup: Setup, child_ended: int) -> Report:
    """Run a step's command and report on it. `child_ended` becomes readable on SIGCHLD."""
    log = step["streams"] == "log"
    stdin = Input(step["stdin"])
    stdout = Capture(step["output_bytes"], step["streams"])
    stderr = Capture(step["output_bytes"], "pipe")
    streams = (stdin.descriptor, stdout.writer, (stdout if log else stderr).writer)
    meter = Meter(step, spawn(step, setup, streams))
    try:
        ending = _follow(meter, (stdout, stderr), child_ended)
        if step["parting_signal"] and meter.status is None and ending in ("cpu", "wall", "output"):
            stdout.mute()
            stderr.mute()
            os.kill(meter.pid, step["parting_signal"])
            select.select([0, child_ended], [], [], PARTING_SECONDS)
    finally:
        processes.end_all(meter.pid)
    stdout.drain()
    stderr.drain()
    status = meter.status or 0
    if not log and (stdout.overflowed or stderr.overflowed):
        ending = "output"  # even if it happened to end before we had read that far
    report: Report = {
        "ending": ending,
        "status": os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status),
        "stdout": bytes(stdout.data),
        "stderr": bytes(stderr.data),
        "read_stdin": stdin.was_read(),
        "peak_memory_bytes": meter.peak_memory_bytes,
        "peak_processes": meter.peak_processes,
        "fetched": {},
        "unfetched": {},
        "written": [],
        "opened": [],
        "program_head": None,
        "threaded": False,
        "seconds": time.monotonic() - meter.started,
    }
    for stream in (stdin, stdout, stderr):
        stream.close()
    return report


def _follow(meter: Meter, captures: tuple[Capture, ...], child_ended: int) -> Ending:
    readers = {capture.reader: capture for capture in captures if capture.live}
    last_heartbeat = meter.started
    while meter.status is None:
        wait = max(0.0, meter.sampled + SAMPLE_SECONDS - time.monotonic())
        for ready in select.select([0, child_ended, *readers], [], [], wait)[0]:
            if ready == 0:  # the grader sends nothing during a step, so this is its end
                raise channel.Hangup
            if ready == child_ended:
                os.read(child_ended, 4096)
                meter.reap()
                continue
            readers[ready].pull()
            if readers[ready].overflowed and meter.step["streams"] != "log":
                return "output"
            if readers[ready].trickling:
                time.sleep(BATCH_SECONDS)
        if not wait and meter.status is None:
            if ending := meter.sample():
                return ending
            if meter.sampled - last_heartbeat >= 1:
                last_heartbeat = meter.sampled
                channel.heartbeat()
    if meter.reaped_cpu_seconds >= meter.step["cpu_seconds"]:
        return "cpu"
    if meter.step["reserve_bytes"] and meter.peak_memory_bytes > meter.step["memory_bytes"]:
        return "memory"  # however briefly, so that the verdict does not depend on when we sample
    return "signalled" if os.WIFSIGNALED(meter.status) else "exited"
