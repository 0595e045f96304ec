"""Start a command with its limits, and with nothing inherited from the runner."""

from __future__ import annotations

import ctypes
import os
import struct

from . import kernel, seccomp, tracer
from .kernel import signal, socket
from .launcher import CallFailed, may, must

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .launcher import Call
    from .machine import Machine
    from .protocol import Observing, Setup, Step
    from .rlimits import Rlimits

_filters: dict[tuple[tuple[str, ...], bool, bool], seccomp.Filter] = {}
_ONE_DESCRIPTOR = struct.Struct("Niii0N")  # a cmsghdr and its data


def spawn(
    step: Step,
    setup: Setup,
    machine: Machine,
    limits: Rlimits,
    streams: tuple[int, int, int],
    observing: Observing,
) -> tuple[int, int | None]:
    """Return the command's pid, and its filter's listener. Failing to start it is our fault."""
    ours, its = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
    # This is the lowest free number, so whatever the new process opens gets it, once that has
    # closed it. We must close no descriptor meanwhile.
    spare = os.dup(0)
    before = [tracer.BEGIN] if observing == "descendants" else []
    before += [must("close", spare), *_detaching(streams), *_confining(setup["user"], spare)]
    after = [*limits.calls(), _executing(step, {**machine.environment(), **step["environment"]})]
    try:
        if not kernel.CAN_FILTER:
            return machine.launcher.launch([*before, *after]), None
        rules = _filter(step, machine, bool(observing))
        listening = [rules.heard, _sending(spare, its.fileno())]
        pid, way = _launch_filtered(machine, before, [listening, [rules.unheard]], after)
        if way:
            return pid, None
        handed = ours.recvmsg(1, socket.CMSG_SPACE(4), socket.MSG_DONTWAIT)[1]
        return pid, struct.unpack("i", handed[0][2])[0]
    except CallFailed as failure:
        raise OSError(f"could not start {step['command'][0]}: {failure}") from None
    finally:
        os.close(spare)
        ours.close()
        its.close()


def _launch_filtered(
    machine: Machine, before: list[Call], ways: list[list[Call]], after: list[Call]
) -> tuple[int, int]:
    """Launch a command with the first way to filter it that works here, and say which that is."""
    if os.getpid() != 1:  # `none` promises limits only, and must work without seccomp
        ways = [*ways, []]
    for number, way in enumerate(ways[:-1]):
        try:
            return machine.launcher.launch([*before, *way, *after]), number
        except CallFailed as failure:
            if failure.call is not way[0]:
                raise
    return machine.launcher.launch([*before, *ways[-1], *after]), len(ways) - 1


def _detaching(streams: tuple[int, int, int]) -> list[Call]:
    return [
        must("setsid"),
        *(must("dup2", descriptor, target) for target, descriptor in enumerate(streams)),
        may("signal", signal.SIGPIPE, 0),  # Python ignores these two
        may("signal", signal.SIGXFSZ, 0),
    ]


def _confining(user: int | None, spare: int) -> list[Call]:
    """List the calls that make a process the user's, and one that cannot outlive the runner."""
    becoming = [must("setgroups", 0, 0), must("setgid", user), must("setuid", user)] if user else []
    if not kernel.LINUX:
        return becoming

    def setting(name: bytes, value: bytes) -> list[Call]:
        opening = may("open", b"/proc/self/" + name, os.O_WRONLY)
        return [opening, may("write", spare, value, len(value)), may("close", spare)]

    return [
        must("prctl", kernel.SET_DUMPABLE, 1),  # or /proc/self would belong to root
        # When memory runs out, the kernel should take the command, not the runner or the desktop.
        *setting(b"oom_score_adj", b"1000"),
        *setting(b"loginuid", b"%d" % (user or os.getuid())),  # which getlogin() reads
        *setting(b"clear_refs", b"5"),  # its peak of memory would start at the runner's
        must("prctl", kernel.SET_DUMPABLE, 0),  # since it may share this flag with the runner
        *becoming,
        must("prctl", kernel.SET_PDEATHSIG, signal.SIGKILL),
        must("prctl", kernel.SET_NO_NEW_PRIVS, 1),
    ]


def _sending(descriptor: int, through: int) -> Call:
    """Describe the call that sends a descriptor through a socket, in a datagram with no text."""
    rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, descriptor)
    control = _ONE_DESCRIPTOR.pack(socket.CMSG_LEN(4), *rights)
    message = struct.pack("PIPNPNi0N", 0, 0, 0, 0, kernel.address(control), len(control), 0)
    return must("sendmsg", through, message, 0, control)  # the last only keeps that alive


def _executing(step: Step, environment: dict[str, str]) -> Call:
    path = step["command"][0]
    if "/" not in path:
        candidates = (f"{folder}/{path}" for folder in environment["PATH"].split(":"))
        path = next((found for found in candidates if os.access(found, os.X_OK)), "/" + path)
    variables = (f"{name}={value}" for name, value in environment.items())
    return must("execve", os.fsencode(path), _strings(step["command"]), _strings(variables))


def _strings(words: Iterable[str]) -> object:
    encoded = [*map(os.fsencode, words)]
    if b"\0" in b"".join(encoded):
        raise ValueError("an argument or a variable holds a null byte")
    return (ctypes.c_char_p * (len(encoded) + 1))(*encoded)


def _filter(step: Step, machine: Machine, observed: bool) -> seccomp.Filter:
    withheld = machine.withheld if step["may_trace"] else [*machine.withheld, "ptrace"]
    kind = (tuple(withheld), step["streams"] == "terminal", observed)
    if kind not in _filters:
        _filters[kind] = seccomp.Filter(*kind)
    return _filters[kind]
