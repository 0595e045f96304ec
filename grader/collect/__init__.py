"""Collecting evidence: the slow stage, and the only one that runs student code."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping

from grader import __version__
from grader.assignment.definition import Assignment
from grader.collect.build import Builder
from grader.collect.run import PROBE_HEADROOM_BYTES, Runner
from grader.evidence import FORMAT_VERSION, Evidence
from grader.sandbox.base import Room, Sandbox


def collect(files: Mapping[str, bytes], assignment: Assignment, sandbox: Sandbox) -> Evidence:
    """Build and run one submission in a sandbox of its own. Our failures raise `GraderFault`."""
    build_limits, run_limits = assignment.build_limits, assignment.run_limits
    room = Room(
        max(build_limits.memory_bytes, run_limits.memory_bytes + PROBE_HEADROOM_BYTES),
        max(build_limits.processes, run_limits.processes),
    )
    with sandbox.session(room) as session:
        builder = Builder(session, sandbox.toolchain, assignment, files)
        strict, lenient = builder.build()
        build = lenient or strict
        if not build.succeeded:
            return Evidence(strict, lenient)
        runner = Runner(session, sandbox.toolchain, assignment, build.threaded)
        runs = tuple(runner.run(graded.case) for graded in assignment.cases)
        return Evidence(strict, lenient, runs, runner.probe_all(runs, build, builder))


def evidence_key(source_digest: str, assignment: Assignment, sandbox: Sandbox) -> str:
    """Covers all that `collect` depends on, and nothing that only judging does."""
    inputs = (
        (FORMAT_VERSION, __version__, sandbox.name, sandbox.toolchain.identity),
        (source_digest, assignment.sources, assignment.program, assignment.makefile),
        sorted(assignment.provided.items()),
        (assignment.build_limits, assignment.run_limits, assignment.recursion is None),
        [(graded.case.arguments, graded.case.stdin) for graded in assignment.cases],
    )
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()
