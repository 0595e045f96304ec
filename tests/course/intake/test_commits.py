"""Hand-in times from real repositories, whole, broken and hostile."""

import os
import shutil
import subprocess
import zlib
from contextlib import closing

import pytest

from grader.course.intake import commits, gather
from grader.model import Wanted

TIME = "2026-03-10T18:00:00+00:00"


def git(folder, *words, time="2026-03-10T12:00:00-06:00"):
    who = ["-c", "user.name=Invented", "-c", "user.email=invented@example.org"]
    dates = {"GIT_COMMITTER_DATE": time, "GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z"}
    variables = {**os.environ, **dates, "GIT_CONFIG_GLOBAL": os.devnull}
    subprocess.run(
        ["git", *who, *words], cwd=folder, env=variables, check=True, capture_output=True
    )


def commit(folder, text="int main() {}\n", **time):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "main.cpp").write_text(text)
    for words in (["init"], ["add", "."], ["commit", "-m", "work"]):
        git(folder, *words, **time)
    return folder


def times(folder):
    """Each student's time, and the warnings."""
    with closing(commits.CommitTimes()) as reader:
        intake = gather([folder], Wanted(("main.cpp",)), dated=reader.dated)
    found = {each.id: each.attempt.download_time for each in intake.submissions}
    return found, " ".join(problem for problem, _ in reader.warnings())


def test_the_last_commit_of_any_clone(tmp_path):
    origin = commit(commit(tmp_path / "origin", "// first\n", time="2026-03-01T00:00:00Z"))
    (clones := tmp_path / "clones").mkdir()
    git(clones, "clone", "--no-local", origin, "packed")
    git(clones, "clone", "--depth=1", origin.as_uri(), "shallow")
    git(clones, "clone", origin, "nested/repository")
    git(shutil.copytree(origin, clones / "detached"), "checkout", "--detach")
    assert times(clones) == (dict.fromkeys(["detached", "nested", "packed", "shallow"], TIME), "")


def test_the_instructors_own_repository_dates_nobody(tmp_path):
    for name in ("ada", "bo"):
        shutil.rmtree(commit(tmp_path / "submissions" / name) / ".git")
    git(tmp_path / "submissions", "init")
    git(tmp_path / "submissions", "commit", "--allow-empty", "-m", "downloaded")
    found, said = times(tmp_path / "submissions")
    assert (found, "it is not a repository" in said) == ({"ada": "", "bo": ""}, True)


def replaced(name, make):
    def spoil(folder):
        path = folder / ".git" / name
        shutil.rmtree(path) if path.is_dir() else path.unlink()
        make(path)

    return spoil


def bomb(folder):
    packer, path = zlib.compressobj(1), folder / ".git/objects/aa" / ("a" * 38)
    pieces = [
        packer.compress(b"commit 1\0"),
        packer.compress(bytes(1 << 24)) + packer.flush(zlib.Z_FULL_FLUSH),
    ]
    pieces += [packer.compress(bytes(1 << 24)) + packer.flush(zlib.Z_FULL_FLUSH)] * 100
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"".join(pieces))
    (folder / ".git/HEAD").write_text("a" * 40)


BROKEN = {
    "garbage": replaced("HEAD", lambda path: path.write_bytes(b"\xff\0")),
    "no objects": replaced("objects", lambda path: path.mkdir()),
    "no commit": replaced("refs", lambda path: path.mkdir()),
    "a pipe": replaced("HEAD", os.mkfifo),
    "a link": replaced("", lambda path: path.symlink_to("../bo/.git")),
    "a pointer": replaced("", lambda path: path.write_text("gitdir: ../bo/.git\n")),
    "a bomb": bomb,
}


@pytest.mark.parametrize("spoil", BROKEN.values(), ids=BROKEN)
def test_a_broken_one_costs_nobody_else(spoil, tmp_path, monkeypatch):
    monkeypatch.setattr(commits, "MOST_SECONDS", 3)
    spoil(commit(tmp_path / "ada"))
    commit(tmp_path / "bo")
    found, said = times(tmp_path)
    assert (found, f"no commit time for {tmp_path / 'ada'}" in said) == (
        {"ada": "", "bo": TIME},
        True,
    )


def test_nothing_in_one_runs(tmp_path):
    ada, ran = commit(tmp_path / "class/ada"), tmp_path / "ran"
    commit(tmp_path / "class/bo")
    for key in ("core.fsmonitor", "core.pager", "core.sshCommand", "gpg.program", "filter.x.clean"):
        git(ada, "config", key, f"touch {ran}")
    (ada / ".gitattributes").write_text("* filter=x\n")
    assert (times(tmp_path / "class")[0]["ada"], ran.exists()) == (TIME, False)
