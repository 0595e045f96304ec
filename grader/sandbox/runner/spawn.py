"""Start a command with its limits, and with nothing inherited from the runner."""

from __future__ import annotations

import os
import struct

from . import kernel, seccomp, tracer
from .kernel import signal, socket
from .namespaces import become, log_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .machine import Machine
    from .protocol import Observing, Setup, Step
    from .rlimits import Rlimits

_RIGHTS = (socket.SOL_SOCKET, socket.SCM_RIGHTS)
_filters: dict[tuple[tuple[str, ...], bool, bool], seccomp.Filter] = {}


def spawn(
    step: Step,
    setup: Setup,
    machine: Machine,
    limits: Rlimits,
    streams: tuple[int, int, int],
    observing: Observing,
) -> tuple[int, int | None]:
    """Return the command's pid, and its filter's listener. Failing to start it is our fault."""
    environment = {**machine.environment(), **step["environment"]}
    calls = _filter(step, machine, bool(observing))
    ours, its = socket.socketpair()  # closed by a successful exec
    pid = os.fork()
    if pid == 0:
        try:
            if observing == "descendants":
                tracer.begin()
            _detach(setup, streams)
            listener = _install(calls)
            rights = [] if listener is None else [(*_RIGHTS, struct.pack("i", listener))]
            its.sendmsg([b"\0"], rights)
            limits.apply()
            _execute(step["command"], environment)
        except BaseException as error:
            its.send(b"\0" + (str(error).encode("ascii", "replace") or b"out of memory"))
        finally:
            os._exit(127)
    its.close()
    handed = ours.recvmsg(1, socket.CMSG_SPACE(4))[1]
    failure = ours.recv(4096).lstrip(b"\0")
    ours.close()
    if failure:
        raise OSError(f"could not start {step['command'][0]}: {failure.decode()}")
    return pid, struct.unpack("i", handed[0][2])[0] if handed else None


def _execute(command: list[str], environment: dict[str, str]) -> None:
    # os.execvpe imports a module, and the local sandbox no longer has Python's library.
    path = command[0]
    if "/" not in path:
        candidates = (f"{folder}/{path}" for folder in environment["PATH"].split(":"))
        path = next((found for found in candidates if os.access(found, os.X_OK)), "/" + path)
    os.execve(path, command, environment)


def _detach(setup: Setup, streams: tuple[int, int, int]) -> None:
    os.setsid()
    for target, descriptor in enumerate(streams):
        os.dup2(descriptor, target)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores these two
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    kernel.prctl(kernel.SET_DUMPABLE, 1)  # or /proc/self would belong to root
    # When memory runs out, the kernel should take the command, not the runner or the desktop.
    kernel.try_write("/proc/self/oom_score_adj", "1000")
    if setup["user"]:
        become(setup["user"])
    else:
        log_in(os.getuid())
    kernel.prctl(kernel.SET_PDEATHSIG, signal.SIGKILL)
    kernel.prctl(kernel.SET_NO_NEW_PRIVS, 1)


def _filter(step: Step, machine: Machine, observed: bool) -> seccomp.Filter:
    withheld = machine.withheld if step["may_trace"] else [*machine.withheld, "ptrace"]
    kind = (tuple(withheld), step["streams"] == "terminal", observed)
    if kind not in _filters:
        _filters[kind] = seccomp.Filter(*kind)
    return _filters[kind]


def _install(calls: seccomp.Filter) -> int | None:
    try:
        return calls.install()
    except OSError:
        if os.getppid() == 1:  # `none` promises limits only, and must work without seccomp
            raise
        return None
