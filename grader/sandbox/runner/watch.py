"""Run one command to its end or to a limit."""

from __future__ import annotations

import os
import select
import time

from . import channel, parting, processes, tracer
from .kernel import LINUX, signal
from .network import NameServer
from .rlimits import Rlimits
from .seccomp import Listener
from .spawn import spawn
from .streams import Capture, Input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .machine import Machine
    from .protocol import Ending, Observing, Report, Setup, Step

SAMPLE_SECONDS = 0.1
BATCH_SECONDS = 0.001
"""Reading a terminal line by line costs more than the program that prints them."""
STARVATION_FACTOR = 5
"""We stop waiting for a busy machine after this many times the wall limit."""
_MOST_REAPED = 64


class Meter:
    """A meter counts what a command and its descendants have used so far.

    Time spent waiting for a processor counts towards no limit, so a verdict does not depend
    on load: the wall limit is spent only by computing and by sleeping.
    """

    def __init__(self, step: Step, setup: Setup, machine: Machine, pid: int) -> None:
        self.step, self.pid = step, pid
        self._user, self._machine = setup["user"], machine
        self.status: int | None = None
        self.started = self.sampled = time.monotonic()
        self.reaped_cpu_seconds = self.idle_seconds = 0.0
        self.peak_memory_bytes = self._room = 0
        self.crowded = False
        """This is set once the command has had all the threads and processes that it may."""
        self.filter_killed = False

    def starting(self, parent: int) -> None:
        """Count a thread or a process that is about to start."""
        step = self.step
        if self._room <= 0 and not self.crowded:
            self._room = step["processes"] - processes.Usage().tasks
            self.crowded = self._room <= 0
        self._room -= 1
        if step["reserve_bytes"]:  # an ended thread keeps its stack until it is joined
            needed = processes.address_space(parent) + step["stack_bytes"]
            self.crowded |= needed > step["memory_bytes"] + step["reserve_bytes"]

    def reap(self) -> None:
        """Hear of processes that have ended or stopped, a few at a time between samples."""
        for _ in range(_MOST_REAPED):
            pid, status, usage = os.wait4(-1, os.WNOHANG)
            if not pid:
                return
            if os.WIFSTOPPED(status):  # only the processes of a traced run report this
                tracer.resume(pid, status)
                continue
            self.filter_killed |= os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGSYS
            self.reaped_cpu_seconds += usage.ru_utime + usage.ru_stime
            resident = usage.ru_maxrss * (1024 if LINUX else 1)
            # A command starts with the runner's own peak, which says nothing of it.
            if resident > processes.own_peak():
                self.peak_memory_bytes = max(self.peak_memory_bytes, resident)
            if pid == self.pid:
                self.status = status
                return
        signal.raise_signal(signal.SIGCHLD)  # to come back for the rest

    def sample(self) -> Ending | None:
        """Name the limit that has been passed, if any."""
        processes.hold_back_a_crowd(self.pid, self._user)
        usage = processes.Usage()
        now = time.monotonic()
        if not usage.is_runnable():
            # A long gap means that the runner itself was held up, and saw nothing.
            self.idle_seconds += min(now - self.sampled, 3 * SAMPLE_SECONDS)
        self.sampled = now
        self.crowded |= usage.tasks >= self.step["processes"]
        cpu_seconds = self.reaped_cpu_seconds + usage.cpu_seconds
        if usage.exceeds(self.step["memory_bytes"], self._machine.object_bytes(), self._user):
            return "memory"
        if cpu_seconds >= self.step["cpu_seconds"]:
            return "cpu"
        if cpu_seconds + self.idle_seconds >= self.step["wall_seconds"]:
            return "wall"
        if now - self.started >= STARVATION_FACTOR * self.step["wall_seconds"]:
            return "starved"
        return None


def run(
    step: Step, setup: Setup, machine: Machine, child_ended: int, observing: Observing
) -> tuple[Report, bool]:
    """Run a step's command and report on it. `child_ended` becomes readable on SIGCHLD.

    Also say whether it may have reached its limit on processes between two samples, which
    an observed run would settle. That kind of run is fit only to tell what was refused.
    """
    log = step["streams"] == "log"
    stdin = Input(step["stdin"], step["typed"])
    stdout = Capture(step["output_bytes"], step["streams"])
    stderr = Capture(step["output_bytes"], "pipe")
    streams = (stdin.descriptor, stdout.writer, (stdout if log else stderr).writer)
    listeners: list[Listener | NameServer] = [NameServer()] if machine.has_network else []
    limits = Rlimits(step, setup)
    pid, descriptor = spawn(step, setup, machine, limits, streams, observing)
    meter = Meter(step, setup, machine, pid)
    if descriptor is not None:
        listeners.append(Listener(descriptor, meter.starting, limits))
    try:
        ending = _follow(meter, stdin, (stdout, stderr), listeners, child_ended)
        if step["parting_signal"] and meter.status is None and ending in ("cpu", "wall", "output"):
            stdout.mute()
            stderr.mute()
            parting.signal_and_wait(meter.pid, step["parting_signal"], ending)
    finally:
        processes.end_all(meter.pid)
    stdout.drain()
    stderr.drain()
    status = meter.status or 0
    if not log and (stdout.overflowed or stderr.overflowed):
        ending = "output"  # even if it happened to end before we had read that far
    refused = machine.refused().union(*(listener.refused for listener in listeners))
    if meter.crowded:
        refused.add("processes")
    if observing and meter.filter_killed:
        refused.add("call")
    report: Report = {
        "ending": ending,
        "status": os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status),
        "stdout": bytes(stdout.data),
        "stderr": bytes(stderr.data),
        "read_stdin": stdin.was_missed(),
        "peak_memory_bytes": meter.peak_memory_bytes,
        "refused": sorted(refused),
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
    for listener in listeners:
        listener.close()
    can_tell = descriptor is not None and not meter.crowded
    return report, can_tell and processes.may_have_started(pid, step["processes"])


def _follow(
    meter: Meter,
    stdin: Input,
    captures: tuple[Capture, ...],
    listeners: list[Listener | NameServer],
    child_ended: int,
) -> Ending:
    asking = {listener.descriptor: listener for listener in listeners}
    readers = {capture.reader: capture for capture in captures if capture.live}
    last_heartbeat = meter.started
    while meter.status is None:
        wait = max(0.0, meter.sampled + SAMPLE_SECONDS - time.monotonic())
        sources = [0, child_ended, *readers, *asking]
        readable, writable, _ = select.select(sources, stdin.writers, [], wait)
        if writable:
            stdin.feed()
        for ready in readable:
            if ready == 0:  # the grader sends nothing during a step, so this is its end
                raise channel.Hangup
            if ready == child_ended:
                os.read(child_ended, 4096)
                meter.reap()
                continue
            if ready in asking:
                if not asking[ready].answer():
                    del asking[ready]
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
