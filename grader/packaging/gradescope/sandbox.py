"""Run programs on Gradescope, where all steps share the machine's temporary folders.

A hidden case could leave its input in one, for a later run to print. So the runner removes all that
appears there during a step, and setup.sh closes every other folder.
"""

from __future__ import annotations

import threading
from pathlib import Path

from grader.sandbox.base import SessionLimits
from grader.sandbox.host import HostSandbox
from grader.sandbox.host.tools import find_tools, prepare_runtime
from grader.sandbox.runner import account
from grader.sandbox.runner.protocol import Setup


class GradescopeSandbox(HostSandbox):
    """This is the `none` sandbox for root. TMPDIR holds the sessions, and must not be shared."""

    def __init__(self, cache: Path) -> None:
        tools = find_tools()
        super().__init__(tools, prepare_runtime(tools, cache, print), None, [])
        self._adding_user = threading.Lock()

    def _setup(self, limits: SessionLimits, uid: int) -> Setup:
        setup = super()._setup(limits, uid)
        setup["dedicated"] = True
        with self._adding_user:
            for name, entry in account.entries(uid, uid, setup["home"]).items():
                # First, since an earlier session's user had the same name, and perhaps this uid.
                table, draft = Path("/etc", name), Path("/etc", f"{name}+")
                draft.write_bytes(entry.encode() + table.read_bytes())
                draft.chmod(0o644)
                draft.replace(table)
        return setup
