"""An execution says how one command went. It holds no verdict and no points."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from posixpath import basename

from grader.sandbox.runner.protocol import Ending

_SIGKILL = 9


@dataclass(frozen=True)
class Start:
    """One start of a student's program by a shell line."""

    program: str
    pid: int
    place: str
    """The path of each file that our libraries wrote for it is this, and then the usual name."""
    reports: bool
    """It ran with what the run asked for, and not only because the line needs it."""
    prints_directly: bool
    """Its stdout is the line's own."""
    ending: Ending | None = None
    """This is None if it was not seen to end."""
    status: int = 0


@dataclass(frozen=True)
class Execution:
    """These fields are the runner's report on one command (see runner/protocol.py)."""

    ending: Ending
    status: int
    stdout: bytes
    stderr: bytes
    read_stdin: bool
    peak_memory_bytes: int
    refused: list[str]
    fetched: dict[str, bytes]
    unfetched: dict[str, str]
    written: list[str]
    opened: list[str]
    program_head: bytes | None
    threaded: bool
    seconds: float = field(default=0.0, compare=False)
    # The grader adds these to the report on a shell line.
    starts: tuple[Start, ...] = ()
    program: str | None = None
    """One start of this program decided the outcome, and `fetched` has the records of that."""

    def each_start(self) -> list[tuple[Start, Execution]]:
        """Return a line's run once for each start, with the records of that start."""
        whole = replace(self)  # whose outputs are in memory, and so are read only once
        records: dict[str, dict[str, bytes]] = {each.place: {} for each in self.starts}
        for path, data in whole.fetched.items():
            name = basename(path).lstrip("-0123456789")
            records.get(path.removesuffix(name), {})[name] = data
        return [(each, replace(whole, fetched=records[each.place])) for each in self.starts]

    @property
    def succeeded(self) -> bool:
        return self.ending == "exited" and self.status == 0

    @property
    def was_stopped(self) -> bool:
        """Say whether the command neither exited nor died of a signal, as at a limit."""
        return self.ending not in ("exited", "signalled")

    @property
    def out_of_time(self) -> bool:
        return self.ending in ("cpu", "wall")

    @property
    def disturbed(self) -> bool:
        """Say whether the command was starved or killed from outside, as when memory is short."""
        return self.ending == "starved" or (self.ending, self.status) == ("signalled", _SIGKILL)
