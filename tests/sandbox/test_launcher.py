"""A command starts in the same state whether the runtime's library or a fork launches it."""

import shutil
from dataclasses import replace

import pytest

from grader.errors import GraderFault
from grader.sandbox.base import SessionLimits
from grader.sandbox.host import HostSandbox
from grader.sandbox.limits import MIB, RUN_LIMITS
from grader.sandbox.steps import step

STATE = """ls /proc/self/fd; cat /proc/self/limits /proc/self/oom_score_adj
grep -E '^(SigIgn|SigBlk|CapEff|NoNewPrivs|Seccomp|Groups):' /proc/self/status
cat /proc/1/environ 2>&1"""


@pytest.fixture
def forking(local, tmp_path):
    left_out = shutil.ignore_patterns("launcher.so", "*.gch", "private")
    runtime = shutil.copytree(local._runtime, tmp_path / "runtime", ignore=left_out)
    return HostSandbox(local._tools, runtime, local._show, local._hide)


def test_both_ways_confine_a_command_alike(local, forking):
    assert "launcher.so" in local.toolchain.libraries
    quick, forked = (each.run(["sh", "-c", STATE], RUN_LIMITS) for each in (local, forking))
    assert quick.stdout == forked.stdout
    assert quick.stdout.startswith(b"0\n1\n2\n3\nLimit")
    for wanted in (b"\n1000\n", b"NoNewPrivs:\t1", b"Seccomp:\t2", b"environ: Permission denied"):
        assert wanted in quick.stdout


def test_a_command_that_cannot_start_is_our_fault_either_way(local, forking):
    for each in (local, forking):
        with pytest.raises(GraderFault, match="could not start absent: execve: No such file"):
            each.run(["absent"], RUN_LIMITS)


def test_a_brief_peak_is_seen_however_large_the_grader_has_been(open_real):
    unisolated = open_real("none")
    assert len(b"x" * 200 * MIB)
    script = "head -c 30000000 /dev/zero | tail -n 1 > /dev/null"
    assert unisolated.run(["sh", "-c", script], RUN_LIMITS).peak_memory_bytes > 25 * MIB


def test_the_runners_memory_is_not_counted_as_a_commands(sandbox):
    large = step(["true"], sandbox.toolchain, RUN_LIMITS)
    large["files"] = {"data": bytes(60 * MIB)}
    small = step(["true"], sandbox.toolchain, replace(RUN_LIMITS, memory_bytes=16 * MIB))
    small["reserve_bytes"] = 64 * MIB  # as for threads, whose peak is then judged
    with sandbox.session(SessionLimits(RUN_LIMITS.memory_bytes, RUN_LIMITS.processes)) as session:
        for asked in (large, small):
            done = session.execute(asked)
            assert done.succeeded
            assert done.peak_memory_bytes < 16 * MIB
