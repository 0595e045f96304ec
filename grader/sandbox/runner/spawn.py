"""Start a command with its limits, and with nothing inherited from the runner."""

from __future__ import annotations

import os
import resource
import struct

from . import kernel, processes, seccomp
from .kernel import signal, socket
from .namespaces import become, log_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .machine import Machine
    from .protocol import Setup, Step

_RIGHTS = (socket.SOL_SOCKET, socket.SCM_RIGHTS)


def spawn(
    step: Step, setup: Setup, machine: Machine, streams: tuple[int, int, int], counting: bool
) -> tuple[int, int | None]:
    """Return the command's pid, and its filter's listener. Failing to start it is our fault."""
    ours, its = socket.socketpair()  # closed by a successful exec
    pid = os.fork()
    if pid == 0:
        try:
            environment = {**machine.environment(), **step["environment"]}
            _detach(setup, streams)
            listener = _filter(step, machine, counting)
            rights = [] if listener is None else [(*_RIGHTS, struct.pack("i", listener))]
            its.sendmsg([b"\0"], rights)
            _limit(step, setup)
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


def _filter(step: Step, machine: Machine, counting: bool) -> int | None:
    withheld = machine.withheld if step["may_trace"] else [*machine.withheld, "ptrace"]
    try:
        return seccomp.install(
            withheld, on_terminal=step["streams"] == "terminal", counting=counting
        )
    except OSError:
        if os.getppid() == 1:  # `none` promises limits only, and must work without seccomp
            raise
        return None


def _limit(step: Step, setup: Setup) -> None:
    limits = {
        # The runner stops a command at its CPU limit; this is for when it cannot.
        resource.RLIMIT_CPU: int(step["cpu_seconds"]) + 2,
        resource.RLIMIT_FSIZE: step["file_bytes"],
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 1024,
    }
    if kernel.LINUX:
        others = setup["other_tasks"]
        if others is None:  # more than the user's other programs can have
            others = processes.tasks_on_machine() + 512
        limits[resource.RLIMIT_NPROC] = step["processes"] + others
        limits[resource.RLIMIT_MSGQUEUE] = 819200  # the kernel's default
        limits[resource.RLIMIT_STACK] = step["stack_bytes"]
        limits[resource.RLIMIT_AS] = step["memory_bytes"] + step["reserve_bytes"]
    for kind, wanted in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        allowed = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (allowed, allowed))
