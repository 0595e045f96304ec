"""Scores do not depend on how busy the machine is."""

import contextlib
import os
import subprocess
from dataclasses import replace

import pytest

from grader.sandbox.session import Session
from tests.support import QUEENS, SPIN, cli, grade, queens, scores, with_criteria, write_class

THINKS = queens(top="#include <ctime>", first="while (clock() < 0.6 * CLOCKS_PER_SEC) {}")


@contextlib.contextmanager
def busy(count):
    command = ["timeout", "200", "sh", "-c", "while :; do :; done"]
    burners = [subprocess.Popen(command, start_new_session=True) for _ in range(count)]
    try:
        yield
    finally:
        for burner in burners:
            burner.terminate()
            burner.wait()


@pytest.mark.slow
def test_one_job_and_sixteen_beside_busy_cores_give_the_same_scores(sandbox, tmp_path):
    sources = {f"thinks{n}": f"{THINKS}// {n}" for n in range(6)}
    sources |= {"loops": queens(last=SPIN), "sleeps": queens(last="sleep(100);")}
    sources |= {"naps": queens(first="usleep(900000);"), "warns": queens(first="int unused;")}
    folder = write_class(tmp_path / "class", sources)
    options = ("--sandbox", sandbox.name, "--time-limit", "1", "--no-cache")
    cli("check", folder, *options, "--jobs", "1", "--out", tmp_path / "quiet")
    with busy(len(os.sched_getaffinity(0))):
        cli("check", folder, *options, "--jobs", "16", "--out", tmp_path / "busy")
    expected = dict.fromkeys(sources, 10) | {"loops": 9, "sleeps": 9, "warns": 9}
    assert scores(tmp_path / "quiet") == scores(tmp_path / "busy") == expected


def test_a_program_that_is_starved_even_alone_is_ungraded_not_timed_out(
    local, empty_cache, monkeypatch
):
    """Only the run is crowded: the build would take too long on a fifteenth of a core."""
    run, runs = Session.execute, []

    def crowded(session, step):
        if step["command"] != ["./queens"]:
            return run(session, step)
        with busy(15):
            runs.append(run(session, step))
        return runs[-1]

    monkeypatch.setattr(Session, "execute", crowded)
    limits = replace(QUEENS.run_limits, cpu_seconds=0.3, wall_seconds=0.3)
    assignment = with_criteria(replace(QUEENS, run_limits=limits), recursion=None)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        result = grade({"slow": THINKS}, local, assignment, empty_cache)["slow"]
    finally:
        os.sched_setaffinity(0, cores)
    assert [execution.ending for execution in runs] == ["starved", "starved"]
    assert (result.status, result.score) == ("ungraded", None)
    assert "too busy" in result.error
