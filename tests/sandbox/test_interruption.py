"""Ctrl-C and kill -9 leave nothing running, spoil no report, and lose no finished work."""

import signal
import subprocess
from pathlib import Path

import pytest

from grader.sandbox.docker.engine import OWNER_LABEL
from tests.support import GRADER, cli, edit, environment, eventually, queens, scores, write_class


def running(program):
    listing = subprocess.run(["ps", "-eo", "args"], capture_output=True, text=True, check=True)
    return listing.stdout.splitlines().count(f"./{program}")


@pytest.mark.parametrize(
    ("sandbox", "number"),
    [
        ("local", signal.SIGINT),
        ("local", signal.SIGKILL),
        ("docker", signal.SIGTERM),  # handled as SIGINT is
        ("docker", signal.SIGKILL),
    ],
    indirect=["sandbox"],
    scope="session",
)
def test_an_interrupted_run_leaves_nothing_and_resumes(
    number, sandbox, tmp_path, empty_cache, request
):
    program = f"interrupted_{sandbox.name}_{int(number)}"
    assignment, out = tmp_path / "assignment", tmp_path / "out"
    cli("init", assignment, "--from", "queens")
    edit(assignment / "assignment.toml", ('["queens.cpp"]', f'["{program}.cpp"]'))
    options = ["--assignment", assignment, "--sandbox", sandbox.name, "--out", out, "--jobs", "1"]
    options += ["--time-limit", "200"]
    folder = write_class(tmp_path / "class", {"ann": queens()})
    cli("check", folder, *options)
    reports = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}

    entries = Path(empty_cache.folder, "entries")
    with_ben = len(list(entries.iterdir())) + 6  # a build, four runs and the verdict
    stuck = queens(last="sleep(250);")
    write_class(folder, {"ben": queens(top="// ben"), "cy": stuck, "dee": stuck + "// dee"})
    with subprocess.Popen(
        [*GRADER, "check", folder, *options], env=environment(), stderr=subprocess.PIPE
    ) as grader:
        try:
            eventually(lambda: len(list(entries.glob("[!.]*"))) == with_ben and running(program))
            grader.send_signal(number)
            _, stderr = grader.communicate(timeout=30)
        finally:
            grader.kill()  # or a failure would wait for the stuck programs

    def leftovers():
        if sandbox.name == "local":
            return running(program)
        mine = {"label": f"{OWNER_LABEL}={grader.pid}"}
        return running(program) + len(
            request.getfixturevalue("engine").containers(all=True, filters=mine)
        )

    if number == signal.SIGKILL:
        eventually(lambda: not leftovers())
    else:
        assert (grader.returncode, leftovers()) == (130, 0)
        assert b"Interrupted" in stderr
        assert b"Traceback" not in stderr
    assert reports == {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}

    finished = {path: path.stat().st_ino for path in entries.iterdir()}
    write_class(folder, {"cy": queens(), "dee": queens()})
    cli("check", folder, *options)
    assert scores(out) == dict.fromkeys(("ann", "ben", "cy", "dee"), 10)
    assert finished == {path: path.stat().st_ino for path in entries.iterdir()}, (
        "nothing was rebuilt"
    )
