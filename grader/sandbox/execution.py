"""An execution says how one command went. It holds no verdict and no points."""

from __future__ import annotations

from dataclasses import dataclass, field

from grader.sandbox.runner.protocol import Ending

_SIGKILL = 9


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

    @property
    def succeeded(self) -> bool:
        return self.ending == "exited" and self.status == 0

    @property
    def out_of_time(self) -> bool:
        return self.ending in ("cpu", "wall")

    @property
    def disturbed(self) -> bool:
        """Say whether the command was starved or killed from outside, as when memory is short."""
        return self.ending == "starved" or (self.ending, self.status) == ("signalled", _SIGKILL)
