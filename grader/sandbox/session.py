"""This is the grader's end of its connection to a runner."""

from __future__ import annotations

import ast
import contextlib
import marshal
import socket
import threading
from collections.abc import Iterator, Mapping

from grader.errors import GraderFault
from grader.sandbox.execution import Execution
from grader.sandbox.runner.protocol import Setup, Step
from grader.text.shown import clip

_LONGEST_REPORT_BYTES = 1 << 29


class Session:
    """A session is a conversation with one runner. Any trouble with it is a `GraderFault`."""

    def __init__(self, connection: socket.socket, chunks: Iterator[bytes]) -> None:
        self._connection = connection
        self._chunks = chunks
        self._unsent = b""
        self.user: int | None = None
        self._talking = threading.Lock()

    def begin(self, setup: Setup) -> None:
        self._unsent, self.user = _packed(setup), setup["user"]

    def execute(self, step: Step) -> Execution:
        line = self._ask(step)
        try:
            report = ast.literal_eval(line.decode("ascii"))
            if isinstance(report, str):
                raise GraderFault(f"the sandbox failed: {report}")
            return Execution(**report)
        except (ValueError, SyntaxError, TypeError):
            raise GraderFault(f"the sandbox failed: {clip(line.strip()[-200:], 200)}") from None

    def end(self) -> bool:
        """End the session, and say whether the runner has cleared everything away."""
        try:
            return self._ask({}) == b"{}\n"
        except GraderFault:
            return False

    def _ask(self, message: Mapping[str, object]) -> bytes:
        try:
            # A runner that has failed has said why, and that is worth more than a broken pipe.
            with self._talking:
                with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                    self._connection.sendall(self._unsent + _packed(message))
                self._unsent = b""
                return self._next_line()
        except TimeoutError:
            raise GraderFault("the sandbox stopped answering") from None
        except OSError as error:
            raise GraderFault(f"lost the connection to the sandbox: {error}") from None

    def _next_line(self) -> bytes:
        line = bytearray()
        for chunk in self._chunks:
            line += chunk if line else chunk.lstrip(b"\n")
            if len(line) > _LONGEST_REPORT_BYTES or (line[:1] in b"{'\"" and line[-1:] == b"\n"):
                break
        if not line:
            raise GraderFault("the sandbox ended unexpectedly")
        return bytes(line)

    def reassure(self) -> None:
        """Tell a runner that is between steps that more will come. Any thread may call this."""
        if self._talking.acquire(blocking=False):
            with contextlib.suppress(OSError):
                self._connection.sendall(bytes(8))
            self._talking.release()

    def hang_up(self) -> None:
        """Make the runner kill what it started and exit. Any thread may call this."""
        with contextlib.suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)


def _packed(message: Mapping[str, object]) -> bytes:
    data = marshal.dumps(dict(message), 4)
    return len(data).to_bytes(8, "big") + data
