"""Start a command with its limits, and with nothing inherited from the runner."""

from __future__ import annotations

import os
import resource

from . import kernel
from .kernel import signal
from .namespaces import become

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .protocol import Setup, Step


def spawn(step: Step, setup: Setup, streams: tuple[int, int, int]) -> int:
    """Return the command's pid. Failing to start it is our fault, so that raises."""
    reader, writer = os.pipe()  # closed by a successful exec
    pid = os.fork()
    if pid == 0:
        try:
            _confine(step, setup, streams)
            _execute(step["command"], step["environment"])
        except BaseException as error:
            os.write(writer, str(error).encode("ascii", "replace") or b"out of memory")
        finally:
            os._exit(127)
    os.close(writer)
    failure = os.read(reader, 4096)
    os.close(reader)
    if failure:
        raise OSError(f"could not start {step['command'][0]}: {failure.decode()}")
    return pid


def _execute(command: list[str], environment: dict[str, str]) -> None:
    # os.execvpe imports a module, and the local sandbox no longer has Python's library.
    path = command[0]
    if "/" not in path:
        candidates = (f"{folder}/{path}" for folder in environment["PATH"].split(":"))
        path = next((found for found in candidates if os.access(found, os.X_OK)), "/" + path)
    os.execve(path, command, environment)


def _confine(step: Step, setup: Setup, streams: tuple[int, int, int]) -> None:
    os.setsid()
    for target, descriptor in enumerate(streams):
        os.dup2(descriptor, target)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores these two
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    _volunteer_for_oom_killer()
    if setup["user"]:
        become(setup["user"])
    kernel.prctl(kernel.SET_PDEATHSIG, signal.SIGKILL)
    kernel.prctl(kernel.SET_NO_NEW_PRIVS, 1)
    try:
        kernel.refuse_system_calls(step["may_trace"])
    except OSError:
        if os.getppid() == 1:  # `none` promises limits only, and must work without seccomp
            raise
    limits = {
        # The runner stops a command at its CPU limit; this is for when it cannot.
        resource.RLIMIT_CPU: int(step["cpu_seconds"]) + 2,
        resource.RLIMIT_FSIZE: step["file_bytes"],
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 256,
    }
    if kernel.LINUX:
        others = 2 if setup["private"] else _other_tasks()
        limits[resource.RLIMIT_NPROC] = step["processes"] + others
        limits[resource.RLIMIT_MSGQUEUE] = 0
        limits[resource.RLIMIT_STACK] = step["stack_bytes"]
        limits[resource.RLIMIT_AS] = step["memory_bytes"] + step["reserve_bytes"]
    for kind, wanted in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        allowed = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (allowed, allowed))


def _other_tasks() -> int:
    """Return more tasks than the user's other programs have, which count towards the limit."""
    with open("/proc/loadavg", "rb") as stream:
        return int(stream.read().split()[3].partition(b"/")[2]) + 512


def _volunteer_for_oom_killer() -> None:
    """When memory runs out, the kernel should take the command, not the runner or the desktop."""
    kernel.prctl(kernel.SET_DUMPABLE, 1)  # or /proc/self would belong to root
    try:
        with open("/proc/self/oom_score_adj", "wb", buffering=0) as stream:
            stream.write(b"1000")
    except OSError:
        return
