"""This is the runner's end of its connection to the grader, which no command inherits."""

from __future__ import annotations

import marshal
import os
import select

PATIENCE_SECONDS = 120
"""A grader that says nothing for this long is gone, even if its connection stays open."""


class Hangup(Exception):
    """The grader has finished with us, or has died."""


def receive() -> object:
    size = 0
    while not size:
        size = int.from_bytes(_read(8), "big")
    return marshal.loads(_read(size))


def _read(size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        ready = select.select([0], [], [], PATIENCE_SECONDS)[0]
        chunk = os.read(0, min(size - len(data), 1 << 20)) if ready else b""
        if not chunk:
            raise Hangup
        data += chunk
    return bytes(data)


def send(message: object) -> None:
    _write(ascii(message).encode() + b"\n")


def heartbeat() -> None:
    _write(b"\n")


def _write(data: bytes) -> None:
    rest = memoryview(data)
    try:
        while rest:
            rest = rest[os.write(1, rest) :]
    except BrokenPipeError:
        raise Hangup from None
