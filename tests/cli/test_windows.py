"""The commands, with what Windows lacks taken away."""

from functools import partial
from pathlib import Path

from tests.course.gradebook.exports import as_csv
from tests.support import ROOT, cli, queens, scores, unwrapped, write_class

windows = partial(cli, PYTHONPATH=f"{Path(__file__).with_name('windows')}:{ROOT}")
NOBODY = dict.fromkeys(("LOGNAME", "USER", "LNAME", "USERNAME", "SUDO_USER"), "")


def test_a_stored_class_can_be_marked_and_handed_back(local, tmp_path):
    write_class(tmp_path / "class", {"ann": queens(), "ben": queens(row_end=" ")})
    cli("check", "class", "--sandbox=local", cwd=tmp_path)
    (tmp_path / "book.csv").write_bytes(
        as_csv([["Username", "Queens [Total Pts: 10 Score] |55012"], ["ann", ""], ["ben", ""]])
    )
    for command in (
        "show ann",
        "mark ben format --score 2",
        "adjust ann --by -1 --reason late",
        "override ben --score 5 --reason copied",
        "withdraw ann",
        "assign al",
        "report",
        "export book.csv --to filled.csv",
        "feedback --to back.zip",
    ):
        windows(*command.split(), cwd=tmp_path, **NOBODY)
    assert scores(tmp_path / "grader-results") == {"ann": 9, "ben": 5}


def test_an_author_can_start_and_pack_an_assignment(tmp_path):
    for command in ("init mine", "handout --to check.pyz", "gradescope --to bundle.zip"):
        windows(*command.split(), cwd=tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"mine", "check.pyz", "bundle.zip"}


def test_verify_takes_the_line_ends_that_a_right_program_prints_there():
    printed = windows("expected").stdout.replace("\n", "\r\n").encode()
    assert "The output is right" in windows("verify", stdin=printed).stdout
    assert "line-ending" in cli("verify", stdin=printed, exits=1).stdout


def test_without_docker_it_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
    monkeypatch.setenv("GRADER_CACHE_DIR", str(tmp_path / "cache"))
    folder = write_class(tmp_path, {"ann": queens()}) / "ann"
    said = unwrapped(windows("check", cwd=folder, exits=2).stderr)
    assert "start Docker Desktop, with Linux containers, or run the grader inside WSL" in said
    assert "WSL" in windows("check", "--sandbox=none", cwd=folder, exits=3).stderr
    assert windows("doctor", exits=3).stdout.count("does not work") == 3
    assert "Nothing to remove" in windows("clean", "--all").stdout


def test_check_uses_docker(engine, tmp_path, empty_cache):
    folder = write_class(tmp_path, {"ann": queens()}) / "ann"
    done = windows("check", "--explain=never", cwd=folder)
    assert "sandbox: docker" in done.stderr
    assert "Score: 10/10" in done.stdout
