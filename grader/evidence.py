"""What happened when a submission was built and run. It holds no verdict and no points."""

from __future__ import annotations

import marshal
from dataclasses import astuple, dataclass

from grader.sandbox.runner.protocol import Ending

FORMAT_VERSION = 2
"""Part of every cache key. Raise it when these classes, or the way they are filled, change."""

_SIGKILL = 9


@dataclass(frozen=True)
class Execution:
    """One command, as the runner reported it (see runner/protocol.py)."""

    ending: Ending
    status: int
    stdout: bytes
    stderr: bytes
    read_stdin: bool
    peak_memory_bytes: int
    peak_processes: int
    fetched: bytes | None
    threaded: bool

    @property
    def succeeded(self) -> bool:
        return self.ending == "exited" and self.status == 0

    @property
    def disturbed(self) -> bool:
        """Starved, or killed by someone else, who may be a machine that is short of memory."""
        return self.ending == "starved" or (self.ending, self.status) == ("signalled", _SIGKILL)


@dataclass(frozen=True)
class Evidence:
    strict: Execution
    """The build with the assignment's own flags."""
    lenient: Execution | None = None
    """The build without -Werror, where that may be all that stopped the first."""
    runs: tuple[Execution, ...] = ()
    """One for each case, if there is a program."""
    probes: tuple[Execution | None, ...] = ()
    """For each case, the run under the probe, if one was made."""
    doubt: str = ""
    """Why the failure of the build may not be the student's."""

    @property
    def build(self) -> Execution:
        """The last build: if it succeeded, the one whose program ran."""
        return self.lenient or self.strict

    @property
    def executions(self) -> list[Execution]:
        return list(filter(None, (self.strict, self.lenient, *self.runs, *self.probes)))

    @property
    def faultless(self) -> bool:
        """It built under the assignment's own flags, and every run ended with status 0."""
        return all(execution.succeeded for execution in (self.strict, *self.runs))

    @property
    def repeatable(self) -> bool:
        """Nothing in it could be due to the state of the machine, so it may be cached."""
        return not self.doubt and not any(
            done.disturbed or done.ending == "wall" for done in self.executions
        )

    def to_bytes(self) -> bytes:
        return marshal.dumps(astuple(self))

    @staticmethod
    def from_bytes(data: bytes) -> Evidence:
        strict, lenient, runs, probes, doubt = marshal.loads(data)
        return Evidence(
            Execution(*strict),
            lenient and Execution(*lenient),
            tuple(Execution(*run) for run in runs),
            tuple(probe and Execution(*probe) for probe in probes),
            doubt,
        )
