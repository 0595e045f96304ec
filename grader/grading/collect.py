"""Collecting evidence: the slow stage, and the only one that runs student code.

Each step's outcome is cached under a hash of that step and all before it. So the key covers
exactly what was asked for, and a change of points alone builds nothing.
"""

from __future__ import annotations

import hashlib
import marshal
from collections.abc import Callable, Mapping, MutableMapping
from dataclasses import astuple, replace

from grader.build.builds import do_build
from grader.files.cache import Cache
from grader.grading.bench import Bench
from grader.grading.contract.check import Plan, Trial
from grader.grading.contract.evidence import Evidence
from grader.grading.contract.requests import Build, Run
from grader.sandbox.base import Sandbox
from grader.sandbox.execution import Execution
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import Execute, step

Files = Mapping[str, bytes]

_ALL_ADDRESSES = 1 << 48


class _NotCached(Exception):
    pass


def collect(
    files: Files,
    plan: Plan,
    sandbox: Sandbox,
    entries: MutableMapping[str, bytes] | None = None,
    earlier: Trial | None = None,
    bench: Bench | None = None,
) -> Evidence:
    """In a sandbox of its own. `entries` gains what `recall` would need to find in the cache.

    The evidence of an `earlier` trial is added to, but its programs are gone.
    """
    key = _keys(sandbox)
    with bench or Bench(plan, sandbox) as opened:

        def execute(asked: Step) -> Execution:
            done = opened.execute(asked)
            if entries is not None:
                entries[key(asked)] = marshal.dumps(astuple(done))
            return done

        return _gather(files, plan, sandbox, execute, earlier)


def recall(
    files: Files, plan: Plan, sandbox: Sandbox, cache: Cache, earlier: Trial | None = None
) -> Evidence | None:
    """The same from the cache, if it has every step."""
    key = _keys(sandbox)

    def execute(asked: Step) -> Execution:
        if stored := cache.read(key(asked)):
            return Execution(*marshal.loads(stored))
        raise _NotCached

    try:
        return _gather(files, plan, sandbox, execute, earlier)
    except _NotCached:
        return None


def _keys(sandbox: Sandbox) -> Callable[[Step], str]:
    so_far = hashlib.sha256(f"{sandbox.name} {sandbox.toolchain.identity}".encode())

    def key(asked: Step) -> str:
        so_far.update(marshal.dumps(dict(asked), 2))  # later versions depend on reference counts
        return so_far.hexdigest()

    return key


def _gather(
    files: Files, plan: Plan, sandbox: Sandbox, execute: Execute, earlier: Trial | None
) -> Evidence:
    trial = earlier or Trial(plan.assignment, files, sandbox.toolchain, Evidence({}, {}))
    requests, executions = dict(trial.evidence.requests), dict(trial.evidence.executions)
    builds = dict(trial.evidence.builds)
    trial = replace(trial, evidence=Evidence(requests, executions, builds=builds))
    for request in (request for check in plan.checks for request in check.gather(trial)):
        if isinstance(request, Build):
            executions[request.id] = do_build(request, trial, execute)
            if request.graded:
                builds[request.program or request.target] = request.id
        else:
            executions[request.id] = execute(_run_step(request, trial))
        requests[request.id] = request
    return trial.evidence


def _run_step(run: Run, trial: Trial) -> Step:
    build = trial.evidence.requests[run.build]
    assert isinstance(build, Build)
    # One arena, or each thread would reserve 64 MiB of the limit on address space.
    environment = {"MALLOC_ARENA_MAX": "1", **trial.toolchain.locale, **run.environment}
    command = [*run.through, f"./{build.target}", *run.arguments]
    asked = step(command, trial.toolchain, run.limits, environment)
    asked["files"] = dict(run.files)
    asked["restore"] = {build.target: build.id}
    if run.preload:
        asked["restore"][run.preload] = run.preload
        asked["environment"]["LD_PRELOAD"] = f"./{run.preload}"
    asked["stdin"], asked["streams"], asked["fetch"] = run.stdin, run.streams, [*run.wanted_files]
    asked["parting_signal"], asked["may_trace"] = run.parting_signal, run.sanitized
    if run.sanitized:
        asked["reserve_bytes"] = _ALL_ADDRESSES
    elif trial.evidence[build.id].threaded:  # each thread maps a whole stack, and touches little
        asked["reserve_bytes"] = run.limits.processes * run.limits.stack_bytes
    return asked
