"""What every sandbox offers: a toolchain, and fresh sessions with a runner."""

from __future__ import annotations

import ast
import contextlib
import hashlib
import marshal
import os
import random
import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import GraderFault
from grader.evidence import Execution
from grader.sandbox.runner.protocol import Setup, Step
from grader.text import clip

FOLDER = Path(__file__).parent
SILENCE_SECONDS = 30.0
"""A working runner speaks every second, and an engine answers sooner than this."""

_SPARE_UIDS = range(60578, 61184)  # the stretch that neither Debian nor systemd hands out
_LONGEST_REPORT_BYTES = 1 << 29

Notify = Callable[[str], None]
"""Tells the user about slow work, such as building an image."""


@dataclass(frozen=True)
class Toolchain:
    compiler: str
    """Such as "g++ 12.2.0"."""
    machine: str
    identity: str
    """Changes whenever anything in the sandbox that could change evidence does."""
    environment: Mapping[str, str]
    """What a command needs in order to find the compiler and its libraries."""
    has_probe: bool
    precompiled: tuple[str, ...]
    """The kit's precompiled headers, named as in its Makefile: "c++11", "c++11_vector".

    With none, as under `none`, builds take no shortcut at all.
    """
    locale: Mapping[str, str] = field(default_factory=dict)
    """The variables that give a run a UTF-8 locale."""


@dataclass(frozen=True)
class Room:
    """The most that any step of a session may need."""

    memory_bytes: int
    processes: int


def read_toolchain(
    toolchain_text: str,
    kit: str,
    kit_files: Collection[str],
    identity: str,
    environment: Mapping[str, str],
) -> Toolchain:
    """From the kit's toolchain.txt, where commands find the kit, and the names of its files."""
    banner, version, machine, locale_name = toolchain_text.splitlines()[:4]
    locale = {"LC_ALL": locale_name, "LANG": locale_name}
    if "locales" in kit_files:
        locale["LOCPATH"] = f"{kit}/locales"
    compiler = f"{'clang' if 'clang' in banner else 'g++'} {version}"
    precompiled = [name.removesuffix(".h.gch") for name in kit_files if name.endswith(".h.gch")]
    return Toolchain(
        compiler,
        machine,
        identity,
        environment,
        "probe.so" in kit_files,
        tuple(precompiled),
        locale,
    )


def definition(*folders: str) -> dict[str, bytes]:
    """Our own files that go into a sandbox, by their names under this package."""
    paths = (path for folder in folders for path in sorted((FOLDER / folder).iterdir()))
    return {
        f"{path.parent.name}/{path.name}": path.read_bytes() for path in paths if path.is_file()
    }


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def runner_arguments(parent: str) -> list[str]:
    """What makes Python start the runner that lies in the folder `parent`."""
    code = f"import sys; sys.path.append({parent!a}); from runner.serve import main; main()"
    return ["-I", "-S", "-c", code]


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Session:
    """A conversation with one runner. Any trouble with it is a `GraderFault`."""

    def __init__(self, connection: socket.socket, chunks: Iterator[bytes], setup: Setup) -> None:
        self._connection = connection
        self._chunks = chunks
        self._unsent = self._packed(setup)

    @staticmethod
    def _packed(message: Setup | Step) -> bytes:
        data = marshal.dumps(dict(message), 4)
        return len(data).to_bytes(8, "big") + data

    def execute(self, step: Step) -> Execution:
        try:
            # A runner that has failed has said why, and that is worth more than a broken pipe.
            with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                self._connection.sendall(self._unsent + self._packed(step))
            self._unsent = b""
            line = self._next_line()
        except TimeoutError:
            raise GraderFault("the sandbox stopped answering") from None
        except OSError as error:
            raise GraderFault(f"lost the connection to the sandbox: {error}") from None
        try:
            report = ast.literal_eval(line.decode("ascii"))
            if isinstance(report, str):
                raise GraderFault(f"the sandbox failed: {report}")
            return Execution(**report)
        except (ValueError, SyntaxError, TypeError):
            raise GraderFault(f"the sandbox failed: {clip(line.strip()[-200:], 200)}") from None

    def _next_line(self) -> bytes:
        line = bytearray()
        for chunk in self._chunks:
            line += chunk if line else chunk.lstrip(b"\n")
            if len(line) > _LONGEST_REPORT_BYTES or (line[:1] in b"{'\"" and line[-1:] == b"\n"):
                break
        if not line:
            raise GraderFault("the sandbox ended unexpectedly")
        return bytes(line)

    def hang_up(self) -> None:
        """Make the runner kill what it started and exit. Safe from any thread."""
        with contextlib.suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)


class Sandbox(ABC):
    name: str
    toolchain: Toolchain
    default_jobs: int

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._sessions: dict[int, Session | None] = {}
        self._stopped = False

    @abstractmethod
    def _launch(self, room: Room, uid: int) -> contextlib.AbstractContextManager[Session]:
        """Start a runner, and clear it away on exit. No other open session has `uid`."""

    @contextlib.contextmanager
    def session(self, room: Room) -> Iterator[Session]:
        """A fresh sandbox, which no other submission has touched or will."""
        with self._lock:
            self._refuse_if_stopped()
            uid = random.choice([uid for uid in _SPARE_UIDS if uid not in self._sessions])
            self._sessions[uid] = None
        try:
            with self._launch(room, uid) as session:
                try:
                    with self._lock:
                        self._refuse_if_stopped()
                        self._sessions[uid] = session
                    yield session
                finally:
                    session.hang_up()
        finally:
            with self._lock:
                del self._sessions[uid]

    def stop(self) -> None:
        """End every session, and start no more."""
        with self._lock:
            self._stopped = True
            for session in filter(None, self._sessions.values()):
                session.hang_up()

    def _refuse_if_stopped(self) -> None:
        if self._stopped:
            raise GraderFault("grading was interrupted")
