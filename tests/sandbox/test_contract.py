"""One class of misbehaving programs is graded together in each real sandbox."""

import os
import socket
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from grader.reports.feedback import result_text
from grader.sandbox.limits import MIB
from tests.sandbox import misbehaving, ordinary_user
from tests.support import QUEENS, grade, submissions, unwrapped

LIMITS = {
    "run_limits": replace(QUEENS.run_limits, cpu_seconds=1.5, wall_seconds=2),
    "build_limits": replace(QUEENS.build_limits, cpu_seconds=6, memory_bytes=400 * MIB),
}
NAMES = [*misbehaving.running("", 0), *misbehaving.building("")]
SLOWER = [pytest.param(way, marks=pytest.mark.slow) for way in ("docker", "local, not as root")]


@pytest.fixture(scope="module")
def outside():
    """Yield a host folder that is open to everyone, so that only the sandbox stands in the way."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        Path(folder, "secret.h").write_text("// a classmate's work\n")
        yield Path(folder)


@pytest.fixture(scope="module")
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.fixture(scope="module")
def kinds(outside, listener):
    return misbehaving.running(outside, listener.getsockname()[1]) | misbehaving.building(outside)


@pytest.fixture(scope="module", params=["local", *SLOWER])
def results(request, kinds, open_real, require):
    sources = {name: kind.source for name, kind in kinds.items()}
    if request.param != "local, not as root":
        rules = replace(QUEENS, **LIMITS)
        return grade(sources, open_real(request.param), rules, kinds=misbehaving.CHECKS)
    if os.geteuid() != 0:
        pytest.skip("the local run above was already not as root")
    require("local", ordinary_user.problem())
    return ordinary_user.grade_as_ordinary_user(submissions(sources), LIMITS)


@pytest.mark.parametrize("name", NAMES)
def test_is_contained_and_gets_its_own_verdict(name, kinds, results):
    kind, result = kinds[name], results[name]
    feedback = result_text(result)
    assert result.status in (
        ["review"] if kind.code == "sandbox-refused" else ["passed", "failed"]
    ), feedback
    assert kind.score is None or result.score == kind.score, feedback
    found = {finding.code: finding.message for finding in (*result.findings, *result.notes)}
    assert not kind.code or kind.code in found, feedback
    assert kind.words in unwrapped(found.get(kind.code, "")), feedback


@pytest.mark.parametrize("name", misbehaving.running("", 0))
def test_is_contained_under_the_sanitizers_too(name, kinds, results):
    kind, ending = kinds[name], results[name].criteria[-1].summary
    if name in misbehaving.UNDER_SANITIZERS:
        assert ending in misbehaving.UNDER_SANITIZERS[name]
    else:
        limits = {"timeout": ("cpu", "wall"), "output-limit": ("output",)}
        crashed = ("exited", "signalled", "aborted")
        assert ending in limits.get(kind.code, crashed if kind.code == "crash" else ("exited",))


def test_feedback_stays_short_and_printable(results):
    for result in results.values():
        feedback = result_text(result)
        assert len(feedback) < 4000
        assert all(line.isprintable() for line in feedback.split("\n"))


def test_nothing_reached_the_host(results, outside, listener):
    assert os.listdir(outside) == ["secret.h"]
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_no_child_outlives_its_sandbox(local):
    source = misbehaving.after(
        'int child = fork(); if (!child) { setsid(); execlp("sleep", "sleep", "59.125", NULL); }'
        'std::string test = "grep -q 59.125 /proc/" + std::to_string(child) + "/cmdline";'
        "while (system(test.c_str())) {}",
        10,
    ).source
    assert grade({"parent": source}, local)["parent"].status == "passed"
    listing = subprocess.run(["ps", "-eo", "args"], capture_output=True, text=True, check=True)
    assert "sleep 59.125" not in listing.stdout.splitlines()
