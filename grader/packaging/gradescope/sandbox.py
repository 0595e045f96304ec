"""Run programs on Gradescope, where all steps share the machine's temporary folders.

A hidden case could leave its input in one, for a later run to print. So nothing that a step made
there outlives it. setup.sh closes every other folder, and the runner ends every process.
"""

from __future__ import annotations

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from grader.sandbox.base import SessionLimits
from grader.sandbox.execution import Execution
from grader.sandbox.host import HostSandbox
from grader.sandbox.host.tools import find_tools, prepare_runtime
from grader.sandbox.runner.protocol import Step
from grader.sandbox.session import Session

_SHARED = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")


class GradescopeSandbox(HostSandbox):
    """This is the `none` sandbox for root. TMPDIR holds the sessions, and must not be shared."""

    def __init__(self, cache: Path) -> None:
        tools = find_tools()
        super().__init__(tools, prepare_runtime(tools, cache, print), None, [])

    @contextlib.contextmanager
    def _launch(self, limits: SessionLimits) -> Iterator[Session]:
        with super()._launch(limits) as session:
            execute = session.execute

            def execute_afresh(step: Step) -> Execution:
                _remove_leftovers(session.user)
                return execute(step)

            session.execute = execute_afresh  # type: ignore[method-assign]
            yield session


def _remove_leftovers(uid: int | None) -> None:
    entries = [path for folder in _SHARED for path in Path(folder).glob("*")]
    if left := [path for path in entries if _is_leftover(path)]:
        subprocess.run(["xargs", "-0", "rm", "-rf"], input=b"\0".join(map(bytes, left)), check=True)
    for folder in Path(tempfile.gettempdir()).iterdir():
        if folder.lstat().st_uid == uid:  # the runner empties it, but it can carry notes itself
            os.utime(folder)
            with contextlib.suppress(OSError):  # not every file system has these
                for attribute in os.listxattr(folder):
                    os.removexattr(folder, attribute)


def _is_leftover(path: Path) -> bool:
    """Tell whether a step left a path. A link to root's file belongs to root, whoever made it."""
    details = path.lstat()
    return details.st_uid != 0 or (details.st_nlink > 1 and not path.is_dir())
