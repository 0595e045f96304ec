"""Running a built program: once as it is, for the verdict, and once more under the probe."""

from __future__ import annotations

import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.assignment.definition import Assignment
from grader.calls import Flag, read_calls
from grader.collect.build import Builder
from grader.evidence import Execution
from grader.executable import fills_memory
from grader.limits import MIB, Limits
from grader.model import Case
from grader.sandbox.base import Session, Toolchain
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import step

PROBE_HEADROOM_BYTES = 128 * MIB
PROBE_SLOWDOWN = 3
"""A program that finished gets this many times its time limits under the probe."""


@dataclass(frozen=True)
class Runner:
    session: Session
    toolchain: Toolchain
    assignment: Assignment
    threaded: bool

    def run(self, case: Case) -> Execution:
        run = self._step(case, self.assignment.run_limits, {})
        run["streams"] = "terminal"
        execution = self.session.execute(run)
        if execution.ending == "exited" and b"\x1b" in execution.stdout:
            # It may colour only on a terminal, and a course's checker reads from a pipe.
            run["streams"] = "pipe"
            return self.session.execute(run)
        return execution

    def probe_all(
        self, runs: Sequence[Execution], build: Execution, builder: Builder
    ) -> tuple[Execution | None, ...]:
        """Probe where recursion counts, and after a segmentation fault, to learn its cause."""
        possible = self.toolchain.has_probe and not fills_memory(build, self.assignment.run_limits)
        probes: list[Execution | None] = []
        instrumented = False
        patch = not (self.assignment.recursion and builder.misleads_patching)
        for graded, run in zip(self.assignment.cases, runs, strict=True):
            segfault = (run.ending, run.status) == ("signalled", signal.SIGSEGV)
            if not (possible and (self.assignment.recursion or segfault)):
                probes.append(None)
                continue
            probe = self.probe(graded.case, run, instrumented) if patch or instrumented else None
            if probe is None or Flag.NEEDS_REBUILD in read_calls(probe).flags:
                rebuild = builder.build_instrumented()
                instrumented = possible = rebuild.succeeded
                probe = self.probe(graded.case, run, True) if instrumented else rebuild
            probes.append(replace(probe, stderr=b""))
        return tuple(probes)

    def probe(self, case: Case, run: Execution, instrumented: bool) -> Execution:
        limits = self.assignment.run_limits
        slowdown = 1 if run.ending in ("cpu", "wall") else PROBE_SLOWDOWN
        limits = replace(
            limits,
            cpu_seconds=limits.cpu_seconds * slowdown,
            wall_seconds=limits.wall_seconds * slowdown,
            memory_bytes=limits.memory_bytes + PROBE_HEADROOM_BYTES,
            file_bytes=2 * MIB + limits.output_bytes
            if run.ending == "output"
            else limits.file_bytes,
        )
        environment = {"LD_PRELOAD": "./probe.so"} | (
            {"PROBE_INSTRUMENTED": "1"} if instrumented else {}
        )
        probe = self._step(case, limits, environment)
        probe["restore"].append("probe.so")
        probe["streams"] = "file"
        probe["fetch"] = ".probe-table"
        return self.session.execute(probe)

    def _step(self, case: Case, limits: Limits, environment: dict[str, str]) -> Step:
        program = self.assignment.program
        # One arena, or each thread would reserve 64 MiB of the limit on address space.
        environment = {"MALLOC_ARENA_MAX": "1", **self.toolchain.locale, **environment}
        run = step([f"./{program}", *case.arguments], self.toolchain, limits, environment)
        run["files"] = dict(self.assignment.provided)
        run["restore"] = [program]
        run["stdin"] = case.stdin
        if self.threaded:  # each thread maps a whole stack, and touches little of it
            run["reserve_bytes"] = limits.processes * limits.stack_bytes
        return run
