"""Provide a command's stdin, stdout and stderr."""

from __future__ import annotations

import os
import termios

from .kernel import LINUX, memory_file

_EAGER_PULLS = 8
"""A program that prints only a few lines is not worth a pause."""


class Input:
    """This gives a command its input: from a file, or through a pipe if it is `typed`."""

    def __init__(self, data: bytes, typed: bool) -> None:
        self.writers: list[int] = []
        """This holds our end of the pipe for as long as there is more to `feed` into it."""
        self._is_empty, self._rest = not data, memoryview(data)
        if typed and data:
            self.descriptor, writer = os.pipe()
            os.set_blocking(writer, False)
            _let_anyone_open(writer)
            self.writers.append(writer)
            self.feed()
            return
        if LINUX:
            self.descriptor = memory_file("stdin")
        else:
            self.descriptor = os.open(".stdin", os.O_RDWR | os.O_CREAT)
        os.pwrite(self.descriptor, data, 0)
        os.utime(self.descriptor, (0, 0))

    def feed(self) -> None:
        try:
            self._rest = self._rest[os.write(self.writers[0], self._rest) :]
        except BlockingIOError:  # the command has filled the pipe itself
            return
        if not self._rest:
            os.close(self.writers.pop())

    def was_missed(self) -> bool:
        """Say whether the command read from empty input, which still moves the access time."""
        return self._is_empty and os.fstat(self.descriptor).st_atime > 0

    def close(self) -> None:
        for descriptor in (self.descriptor, *self.writers):
            os.close(descriptor)


def _let_anyone_open(descriptor: int) -> None:
    """Let another uid open a stream by its name, such as /dev/stdout."""
    if os.geteuid() == 0:
        os.fchmod(descriptor, 0o666)


class Capture:
    """A capture keeps one output stream, up to a cap."""

    def __init__(self, cap: int, kind: str) -> None:
        self.live = kind != "file"
        """A live stream must be read while the command runs."""
        if self.live:
            self.reader, self.writer = os.openpty() if kind == "terminal" else os.pipe()
        else:
            self.reader = memory_file("stdout")
            self.writer = os.open(f"/proc/self/fd/{self.reader}", os.O_WRONLY | os.O_APPEND)
        if kind == "terminal":
            # On a terminal the C library flushes each line, so a crash loses only what it would
            # lose on the student's screen. Output processing is off, or LF would become CRLF.
            modes = termios.tcgetattr(self.writer)
            modes[1] &= ~termios.OPOST
            termios.tcsetattr(self.writer, termios.TCSANOW, modes)
        _let_anyone_open(self.writer)
        os.set_blocking(self.reader, False)
        self.cap = cap
        self.data, self._pulls = bytearray(), 0
        self.overflowed = self.trickling = self.muted = False

    def pull(self) -> bool:
        """Take what is waiting, and say whether there was anything."""
        try:
            chunk = os.read(self.reader, 1 << 16)
        except BlockingIOError:
            return False
        room = self.cap - len(self.data)
        self.overflowed |= len(chunk) > room
        self._pulls += 1
        self.trickling = len(chunk) < 1024 and self._pulls > _EAGER_PULLS
        self.data += chunk[:room]
        return bool(chunk)

    def drain(self) -> None:
        while not (self.overflowed or self.muted) and self.pull():
            pass

    def mute(self) -> None:
        """Ignore whatever the command prints from now on."""
        self.drain()
        self.muted = True

    def close(self) -> None:
        os.close(self.reader)
        os.close(self.writer)
