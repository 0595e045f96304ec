"""Collecting evidence: the slow stage, and the only one that runs student code.

Each step's outcome is cached under a hash of that step and all before it. So the key covers
exactly what was asked for, and a change of points alone builds nothing.
"""

from __future__ import annotations

import hashlib
import marshal
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import fields, replace

from grader.assignment.definition import Files
from grader.build.step import do_build
from grader.files.cache import Cache
from grader.grading import line_runs
from grader.grading.bench import Bench
from grader.grading.contract.check import Plan, Trial
from grader.grading.contract.evidence import Evidence
from grader.grading.contract.requests import Build, Command, Run
from grader.grading.spool import Spool
from grader.sandbox.base import Sandbox
from grader.sandbox.execution import Execution
from grader.sandbox.limits import ALL_ADDRESSES, OWN_SANITIZER, SANITIZER_BYTES
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import Execute, step

_FIELDS = [each.name for each in fields(Execution)]


class _NotCached(Exception):
    pass


def collect(
    files: Files,
    plan: Plan,
    sandbox: Sandbox,
    entries: MutableMapping[str, Execution] | None = None,
    earlier: Trial | None = None,
    bench: Bench | None = None,
) -> Evidence:
    """Gather evidence in a sandbox of its own. `entries` gains the outcomes to `store`.

    The evidence of an `earlier` trial is added to, and a program of its is rebuilt to be run.
    """
    key, spool = _keys(sandbox), Spool()
    with bench or Bench(plan, sandbox) as opened:

        def execute(asked: Step) -> Execution:
            done = spool.keep(opened.execute(asked))
            if entries is not None:
                entries[key(asked)] = done
            return done

        return _gather(files, plan, sandbox, execute, earlier)


def store(entries: Mapping[str, Execution], cache: Cache) -> None:
    """Put the outcomes of steps where `recall` looks for them."""
    for key, done in entries.items():
        cache.write(key, marshal.dumps([getattr(done, name) for name in _FIELDS]))


def recall(
    files: Files, plan: Plan, sandbox: Sandbox, cache: Cache, earlier: Trial | None = None
) -> Evidence | None:
    """Return what `collect` would, if the cache has every step."""
    key, spool = _keys(sandbox), Spool()

    def execute(asked: Step) -> Execution:
        if stored := cache.read(key(asked)):
            return spool.keep(Execution(*marshal.loads(stored)))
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
    gone = {name: each for name, each in requests.items() if isinstance(each, Build)}
    spool = Spool()

    def restore(build: str) -> None:
        """Make a program of the earlier trial's again, since that had another sandbox."""
        if build in gone:
            do_build(gone.pop(build), trial.toolchain, execute)

    for request in (request for check in plan.checks for request in check.gather(trial)):
        if isinstance(request, Build):
            gone.pop(request.id, None)
            executions[request.id] = do_build(request, trial.toolchain, execute)
            if request.graded:
                builds[request.program or request.target.name] = request.id
        elif isinstance(request, Command):
            executions[request.id] = execute(_command_step(request, trial))
        elif (case := request.case) and case.command:
            members = line_runs.members(request, case, trial)
            for each in members:
                restore(each.build.id)
            asked = _run_step(request, trial, [each.build for each in members[1:]])
            line_runs.as_line(asked, case, members, trial)
            executions[request.id] = spool.keep(line_runs.outcome(execute(asked), case, members))
        else:
            restore(request.build)
            executions[request.id] = execute(_run_step(request, trial))
        requests[request.id] = request
    return trial.evidence


def _command_step(command: Command, trial: Trial) -> Step:
    environment = {**trial.toolchain.locale, **command.environment}
    asked = step(command.words, trial.toolchain, command.limits, environment)
    asked["files"], asked["executable"] = dict(command.files), list(command.executable)
    asked["streams"], asked["fetch"] = "log", list(command.wanted_files)
    asked["reserve_bytes"] = ALL_ADDRESSES
    return asked


def _run_step(run: Run, trial: Trial, others: Sequence[Build] = ()) -> Step:
    """Make the step of a run, with room for any `others` that it may start."""
    build = trial.evidence.requests[run.build]
    assert isinstance(build, Build)
    program, limits = build.target.output, run.limits
    # One arena, or each thread would reserve 64 MiB of the limit on address space.
    environment = {"MALLOC_ARENA_MAX": "1", **trial.toolchain.locale, **run.environment}
    builds = (build, *others)
    if has_own_sanitizer := any(each.graded and each.target.has_sanitizer for each in builds):
        environment.setdefault("ASAN_OPTIONS", OWN_SANITIZER)
        limits = replace(limits, memory_bytes=limits.memory_bytes + SANITIZER_BYTES)
    command = [*run.through, f"./{program}", *run.arguments]
    asked = step(command, trial.toolchain, limits, environment)
    asked["files"] = {name: data for name, data in run.files.items() if name != program}
    asked["restore"], asked["beside"] = {program: build.id, **build.library_paths}, build.id
    asked["watched"] = [*trial.assignment.watched] if run.case else []
    if run.graded and run.case and trial.assignment.program_named(run.case.program).serves_shown:
        asked["watched"].append(program)  # it holds the text of its hidden tests
    asked["linked"], asked["depth"] = build.target.homes, program.count("/")
    if run.preload:
        asked["restore"][run.preload] = run.preload
        asked["environment"]["LD_PRELOAD"] = f"./{run.preload}"
    asked["stdin"], asked["streams"], asked["fetch"] = run.stdin, run.streams, [*run.wanted_files]
    asked["parting_signal"], asked["may_trace"] = run.parting_signal, run.sanitized
    asked["typed"] = bool(run.case and not run.case.stdin_file)
    asked["executable"] = list(trial.assignment.executable_in(run.case))
    asked["graded"] = run.graded
    if run.sanitized or has_own_sanitizer:
        asked["reserve_bytes"] = ALL_ADDRESSES
    elif any(trial.evidence[each.id].threaded for each in builds):
        # Each thread maps a whole stack, and touches little
        asked["reserve_bytes"] = limits.processes * limits.stack_bytes
    return asked
