"""Open a container's standard streams as one socket, however the engine is reached."""

from __future__ import annotations

import contextlib
import errno
import socket
from collections.abc import Iterator
from typing import Any, cast

from grader.sandbox import base
from grader.sandbox.docker.engine import connect

_PIPE_CLOSED = (109, 232, 233)  # Windows's ERROR_BROKEN_PIPE, _NO_DATA and _PIPE_NOT_CONNECTED


@contextlib.contextmanager
def attached(version: str, container: str) -> Iterator[socket.socket]:
    """Attach to a container. The socket has only `sendall`, `recv`, `settimeout` and `shutdown`."""
    with contextlib.ExitStack() as cleanup:
        # A client of its own: sshd allows ten channels to each, and a busy one keeps nine open.
        client = cleanup.enter_context(connect(version))
        wanted = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
        stream = client.attach_socket(container, wanted)
        cleanup.callback(_close, stream)
        connection = getattr(stream, "_sock", stream)  # a real socket's wrapper is read-only
        if client.base_url.endswith("npipe"):
            connection = _NamedPipe(stream)
        connection.settimeout(base.SILENCE_SECONDS)
        yield cast(socket.socket, connection)


def _close(stream: Any) -> None:
    with contextlib.suppress(Exception):
        stream._response.close()
    with contextlib.suppress(Exception):
        stream.close()


class _NamedPipe:
    """The SDK's own `recv` ignores the timeout, and its errors are no `OSError`s."""

    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe
        self.settimeout = pipe.settimeout

    def sendall(self, data: bytes) -> None:
        with _as_socket_errors():
            self._pipe.sendall(data)

    def recv(self, most: int) -> bytes:
        data = bytearray(most)
        with contextlib.suppress(BrokenPipeError), _as_socket_errors():
            return bytes(data[: self._pipe.recv_into(data)])
        return b""

    def shutdown(self, how: int) -> None:
        with _as_socket_errors():
            self._pipe.shutdown(how)


@contextlib.contextmanager
def _as_socket_errors() -> Iterator[None]:
    try:
        yield
    except OSError:
        raise
    except Exception as error:
        closed = getattr(error, "winerror", None) in _PIPE_CLOSED
        raise OSError(errno.EPIPE if closed else errno.EIO, str(error)) from None
