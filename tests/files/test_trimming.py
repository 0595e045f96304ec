"""The cache's limit, and `grader clean` on the cache. No engine is within its reach here."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from grader.files.cache import Cache
from grader.files.holding import held
from grader.files.trimming import contents, trim
from grader.sandbox.base import FOLDER
from tests.support import cli, environment, eventually, queens, unwrapped, write_class

KIB, DAY = 1024, 24 * 3600


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
    monkeypatch.setenv("GRADER_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def aged(path, days):
    for each in (path, *path.rglob("*")):
        os.utime(each, (time.time() - days * DAY,) * 2)
    return path


def entry(cache, digit, days=0):
    Cache(cache).write(digit * 64, os.urandom(99 * KIB))
    return aged(cache / "entries" / (digit * 64), days)


def runtime(cache, digit, days=0):
    made = shutil.copytree(
        FOLDER.parent / "cpp/runtime", cache / "runtimes" / f"{digit * 16}-{'0' * 16}"
    )
    (made / "toolchain.txt").write_text("g++")
    return aged(made, days)


def stored(cache):
    return {each.path for each in contents(cache)}


def test_what_has_gone_unused_for_longest_goes_first(cache):
    runtime(cache, "a", days=5)
    made = [entry(cache, str(days), days) for days in (4, 3, 2, 1)]
    os.utime(made[0], (time.time(), made[0].stat().st_mtime))  # as reading it does
    trim(cache, 250 * KIB)
    assert stored(cache) == {made[0], made[3]}


def test_trimming_passes_over_what_is_in_use(cache):
    busy = runtime(cache, "a", days=5)
    entry(cache, "1")
    with held(cache / "runtimes"):
        trim(cache, 0)
    assert stored(cache) == {busy}


def test_clean_removes_the_old_and_then_all_that_is_ours(cache, tmp_path):
    current = {entry(cache, "1", days=29), runtime(cache, "a")}
    entry(cache, "2", days=31)
    runtime(cache, "b", days=31)
    (runtime(cache, "c") / "Makefile").write_text("another version's")
    theirs = [cache / "notes", cache / "entries" / "notes", tmp_path / "elsewhere" / "notes"]
    for path in theirs:
        path.parent.mkdir(exist_ok=True)
        path.write_text("not ours")
        aged(path, 99)
    (cache / "runtimes" / f"{'d' * 16}-{'0' * 16}").symlink_to(tmp_path / "elsewhere")
    before = stored(cache)

    listed = cli("clean", "--dry-run")
    assert stored(cache) == before
    assert "Would remove 1 of the cache's entries" in listed.stdout
    assert "Images and volumes are left as they are (cannot" in unwrapped(listed.stderr)
    assert cli("clean").stdout == listed.stdout.replace("Would remove", "Removed")
    assert stored(cache) == current
    cli("clean", "--all")
    assert stored(cache) == set()
    assert all(path.exists() for path in theirs)


def test_clean_makes_no_cache_where_there_is_none(cache):
    assert cli("clean", "--all").stdout == "Nothing to remove.\n"
    assert not cache.exists()


def test_a_limit_that_is_no_number_is_refused(tmp_path):
    folder = write_class(tmp_path, {"ann": queens()}) / "ann"
    said = cli("check", folder, exits=2, GRADER_CACHE_MIB="2G").stderr
    assert "GRADER_CACHE_MIB is '2G', which is not a whole number" in said


@pytest.mark.slow
def test_a_run_that_adds_to_the_cache_trims_it_at_most_once_an_hour(cache, tmp_path):
    def check(source):
        write_class(tmp_path, {"ann": source})
        cli("check", tmp_path / "ann", "--sandbox=none", "--explain=never", GRADER_CACHE_MIB=5)

    def overfill():
        Cache(cache).write("f" * 64, os.urandom(6 * KIB * KIB))
        return aged(cache / "entries" / ("f" * 64), 9)

    large = overfill()
    check(queens())
    assert not large.exists()
    overfill()
    check(queens(top="// within the hour"))
    assert large.exists()
    aged(cache / ".trimmed", 1)
    aged(cache / "entries", 1)
    aged(large, 9)
    check(queens())
    assert large.exists(), "a regrade adds nothing, so it measures nothing"
    check(queens(top="// a day later"))
    assert not large.exists()


@pytest.mark.slow
def test_a_running_handout_keeps_its_files_and_its_runtime(cache, tmp_path):
    cli("handout", "--to", tmp_path / "check.pyz")
    cli("clean", "--all")
    folder = write_class(tmp_path, {"ann": queens(last="sleep(15);")}) / "ann"
    command = [sys.executable, tmp_path / "check.pyz", "--sandbox=none"]
    with subprocess.Popen(command, cwd=folder, env=environment()) as running:
        eventually(lambda: {each.kind for each in contents(cache)} >= {"runtimes", "handouts"})
        said = cli("clean", "--all").stdout
        running.terminate()
    assert "Kept runtime" in said
    assert "Kept unpacked handout" in said
    assert "Removed unpacked handout" in cli("clean", "--all").stdout
    assert stored(cache) == set()
