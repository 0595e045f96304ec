"""Building and running a known-good program, before any student is blamed for a failure."""

from __future__ import annotations

from grader.assignment.definition import Assignment
from grader.assignment.targets import Target
from grader.build.inspection import HINT
from grader.build.log import messages
from grader.build.stubs import stub_step
from grader.errors import GraderFault
from grader.sandbox.base import Sandbox, SessionLimits
from grader.sandbox.limits import ALL_ADDRESSES, RUN_LIMITS
from grader.sandbox.packages import lacking
from grader.sandbox.steps import step
from grader.text.shown import clip


class SmokeTestFailed(GraderFault):
    """The sandbox answers, but the known-good program does not build or run in it."""


def smoke_test(assignment: Assignment, sandbox: Sandbox) -> None:
    """Raise a `GraderFault` unless each target can be built of stubs, and then runs."""
    for target in assignment.targets.values():
        if problem := _problem(assignment, target, sandbox):
            problem = f"{target.name}: {problem}" if len(assignment.targets) > 1 else problem
            raise with_packages(SmokeTestFailed(problem, HINT), assignment, sandbox)


def lacking_in(sandbox: Sandbox, assignment: Assignment) -> tuple[str, str] | None:
    """Name the assignment's packages that a sandbox may lack, and give a hint."""
    return None if sandbox.name == "docker" else lacking(assignment.packages)


def with_packages(fault: GraderFault, assignment: Assignment, sandbox: Sandbox) -> GraderFault:
    """Put any missing package ahead of a build's fault, since it is the likely cause."""
    lack = lacking_in(sandbox, assignment)
    return type(fault)(f"{lack[0]}; {fault}", lack[1]) if lack else fault


def _problem(assignment: Assignment, target: Target, sandbox: Sandbox) -> str | None:
    toolchain, limits = sandbox.toolchain, assignment.run_limits
    provided, flags = assignment.all_provided, ("-DGRADER_SMOKE_TEST",)
    build = stub_step(assignment, target, provided, toolchain, ["--version"], flags=flags)
    run = step([f"./{target.output}"], toolchain, limits, {"ASAN_OPTIONS": "detect_leaks=0"})
    run["restore"], run["beside"] = {target.output: "stubs"}, "stubs"
    run["cpu_seconds"], run["wall_seconds"] = RUN_LIMITS.cpu_seconds, RUN_LIMITS.wall_seconds
    run["reserve_bytes"] = ALL_ADDRESSES if target.has_sanitizer else 0
    memory = max(build["memory_bytes"], run["memory_bytes"])
    processes = max(build["processes"], run["processes"])
    with sandbox.session(SessionLimits(memory, processes)) as session:
        built = session.execute(build)
        if built.program_head is None:
            said = messages(built.stderr) or built.ending.encode()
            return f"a program known to be good does not build: {clip(said, 2000)}"
        ran = session.execute(run)
    if ran.succeeded and ran.stdout.endswith(b"ok\n"):
        return None
    cause = clip(ran.stderr.strip() or f"{ran.ending} with status {ran.status}", 2000)
    return f"a program known to be good does not run: {cause}"
