"""Set a command's resource limits, and tell whether it asks to raise one."""

from __future__ import annotations

import resource
import struct

from . import kernel, processes
from .launcher import must

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .launcher import Call
    from .protocol import Setup, Step

_SETRLIMIT = (160, 164)
_SOFT_AND_HARD = struct.Struct("QQ")


class Rlimits:
    """These are the limits that the kernel holds one command to, each both soft and hard."""

    def __init__(self, step: Step, setup: Setup) -> None:
        self._user = setup["user"]
        self._most = {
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
            self._most[resource.RLIMIT_NPROC] = step["processes"] + others
            self._most[resource.RLIMIT_MSGQUEUE] = 819200  # the kernel's default
            self._most[resource.RLIMIT_STACK] = step["stack_bytes"]
            self._most[resource.RLIMIT_AS] = step["memory_bytes"] + step["reserve_bytes"]
        for kind, wanted in self._most.items():
            if (ceiling := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
                self._most[kind] = min(wanted, ceiling)

    def calls(self) -> list[Call]:
        """List the calls that hold a process to the limits."""
        limits = [(kind, _SOFT_AND_HARD.pack(most, most)) for kind, most in self._most.items()]
        if not kernel.CAN_FILTER:
            return [
                must("setrlimit64" if kernel.LINUX else "setrlimit", *limit) for limit in limits
            ]
        # The C library would call prlimit, which the filter may hold up.
        return [must("syscall", _SETRLIMIT[kernel.COLUMN or 0], *limit) for limit in limits]

    def are_exceeded_by(self, pid: int, kind: int, address: int) -> bool:
        """Say whether the `struct rlimit` at an address in a process asks for more than it may."""
        if not (address and kind in self._most):
            return False
        try:
            with processes.As(self._user), open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
                memory.seek(address)
                asked: int = max(_SOFT_AND_HARD.unpack(memory.read(_SOFT_AND_HARD.size)))
        except (OSError, OverflowError, struct.error):  # the kernel will judge the call
            return False
        return asked > self._most[kind]
