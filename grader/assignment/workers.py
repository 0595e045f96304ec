"""Calling a function in another process, which ends itself if the call does not return.

A thread cannot be stopped, and one that is stuck in a regular expression holds up all others.
"""

from __future__ import annotations

import atexit
import contextlib
import faulthandler
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from typing import IO, TypeVar, cast

PATIENCE_SECONDS = 30.0

T = TypeVar("T")


class Lost(Exception):
    """A call gave no answer. Its message ends a sentence, and `said` is its stderr."""

    def __init__(self, message: str, said: str) -> None:
        super().__init__(message)
        self.said = said


class _Worker:
    def __init__(self, module: str) -> None:
        import subprocess
        import tempfile

        code = f"import sys; sys.path[:] = {sys.path!a}; import {module}; {__name__}.serve()"
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        variables = {name: value for name, value in os.environ.items() if name[:6] != "PYTHON"}
        self.process = subprocess.Popen(
            [sys.executable, "-s", "-S", "-c", code],
            env={**variables, "PYTHONHASHSEED": "0"},  # so a set has the same order in every run
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            start_new_session=True,  # Ctrl-C is ours to handle
        )
        self.questions = cast(IO[bytes], self.process.stdin)
        self.answers = cast(IO[bytes], self.process.stdout)
        atexit.register(self.close)

    def kill(self) -> None:
        """Kill the worker and whatever it has started, which would hold its pipe open."""
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL)

    def close(self) -> None:
        atexit.unregister(self.close)
        self.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            self.questions.close()
        self.log.close()


class Workers:
    """A pool that has as many processes as there are calls at once."""

    def __init__(self, patience_seconds: float | None = None) -> None:
        self.started = False
        self._patience_seconds = patience_seconds
        self._idle: list[_Worker] = []

    def start(self, module: str) -> None:
        """Have one ready, with the functions' `module` imported, by the time that it is needed."""
        if not self.started:
            self.started = True
            self._idle.append(_Worker(module))

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = _Worker(__name__)
        seconds = self._patience_seconds or PATIENCE_SECONDS
        backstop = threading.Timer(seconds + 5, worker.kill)
        backstop.daemon = True
        backstop.start()
        try:
            pickle.dump((seconds, function, arguments), worker.questions)
            worker.questions.flush()
            answer, error = pickle.load(worker.answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            worker.log.seek(max(0, worker.log.seek(0, os.SEEK_END) - (1 << 16)))
            _, timed_out, said = worker.log.read().decode(errors="replace").rpartition("Timeout (")
            worker.close()
            late = f"had not answered after {seconds:g} s"
            raise Lost(late if timed_out else "ended its own process", said) from None
        finally:
            backstop.cancel()
        self._idle.append(worker)
        if error:
            raise error
        return cast(T, answer)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


def serve() -> None:
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the function prints must not be taken for its answer
    faulthandler.enable()
    while questions.peek(1):
        seconds, function, arguments = pickle.load(questions)
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            answer = pickle.dumps((function(*arguments), None))
        except Exception as error:
            answer = pickle.dumps((None, error))
        faulthandler.cancel_dump_traceback_later()
        answers.write(answer)
        answers.flush()
