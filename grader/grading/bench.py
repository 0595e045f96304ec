"""The sandbox in which one stage of one submission is worked."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from grader.build.precompiled import Precompiled
from grader.grading.contract.check import Plan
from grader.sandbox.base import Sandbox, SessionLimits
from grader.sandbox.execution import Execution
from grader.sandbox.limits import SANITIZER_BYTES
from grader.sandbox.runner.protocol import Step
from grader.sandbox.session import Session
from grader.sandbox.steps import Execute


class Shortcut(Protocol):
    """A quicker way to the same outcome."""

    def widened(self, limits: SessionLimits) -> SessionLimits:
        """Return a student's limits, with room for what `execute` may add to a step."""

    def execute(self, asked: Step, execute: Execute) -> Execution:
        """Do any step, in the student's sandbox."""


class Bench(contextlib.ExitStack):
    """A session that opens at its first step, so that a stage which asks nothing costs nothing."""

    def __init__(
        self, plan: Plan, sandbox: Sandbox, shortcuts: Sequence[Shortcut] | None = None
    ) -> None:
        super().__init__()
        self._plan, self._sandbox = plan, sandbox
        self._shortcuts = (
            [Precompiled(plan.assignment, sandbox)] if shortcuts is None else shortcuts
        )
        self._session = functools.cache(self._open)
        self._early: threading.Thread | None = None
        self._done_early: list[tuple[Step, Execution]] = []

    def start_early(self, work: Callable[[Execute], object]) -> None:
        """Begin work in the background, so that its steps are done when `execute` is asked."""

        def execute(asked: Step) -> Execution:
            self._done_early.append((asked, self._do(asked)))
            return self._done_early[-1][1]

        def quietly() -> None:
            with contextlib.suppress(Exception):  # it is met again, if the step is ever needed
                work(execute)

        self._early = threading.Thread(target=quietly, daemon=True)
        self._early.start()

    def execute(self, asked: Step) -> Execution:
        self._wait()
        if self._done_early and self._done_early[0][0] == asked:
            return self._done_early.pop(0)[1]
        self._done_early.clear()
        return self._do(asked)

    def __exit__(self, *failure: Any) -> None:
        self._wait()
        super().__exit__(*failure)

    def _do(self, asked: Step) -> Execution:
        execute: Execute = self._directly
        for shortcut in reversed(self._shortcuts):
            execute = functools.partial(shortcut.execute, execute=execute)
        return execute(asked)

    def _directly(self, asked: Step) -> Execution:
        return self._session().execute(asked)

    def _open(self) -> Session:
        build, run = self._plan.assignment.build_limits, self._plan.assignment.run_limits
        headroom = max(check.headroom_bytes for check in self._plan.checks)
        if any(target.has_sanitizer for target in self._plan.assignment.targets.values()):
            headroom += SANITIZER_BYTES
        memory = max(build.memory_bytes, run.memory_bytes + headroom)
        limits = SessionLimits(memory, max(build.processes, run.processes))
        for shortcut in self._shortcuts:
            limits = shortcut.widened(limits)
        return self.enter_context(self._sandbox.session(limits))

    def _wait(self) -> None:
        if self._early:
            self._early.join()
