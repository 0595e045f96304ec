"""Fill in the parts that every step shares."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from grader.sandbox.execution import Execution
from grader.sandbox.limits import Limits
from grader.sandbox.runner.protocol import Step
from grader.sandbox.toolchain import Toolchain

Execute = Callable[[Step], Execution]


def step(
    command: Sequence[str],
    toolchain: Toolchain,
    limits: Limits,
    environment: Mapping[str, str] | None = None,
) -> Step:
    """Make a step that runs in an empty folder, with no input.

    The environment is fixed: a makefile's `CXXFLAGS+=` would inherit from the user's, and
    their locale would change the compiler's messages.
    """
    fixed = {"LC_ALL": "C", "TMPDIR": "."}
    return Step(
        command=list(command),
        environment={**toolchain.environment, **fixed, **(environment or {})},
        files={},
        executable=[],
        restore={},
        beside=None,
        linked=[],
        depth=0,
        keep=None,
        fetch=[],
        watched=[],
        stdin=b"",
        typed=False,
        streams="pipe",
        cpu_seconds=limits.cpu_seconds,
        wall_seconds=limits.wall_seconds,
        memory_bytes=limits.memory_bytes,
        reserve_bytes=0,
        stack_bytes=limits.stack_bytes,
        output_bytes=limits.output_bytes,
        file_bytes=limits.file_bytes,
        processes=limits.processes,
        may_trace=False,
        parting_signal=0,
        graded=False,
    )
