"""Files that earlier releases wrote. Users have such files, so the fixtures are never regenerated.

format_1/ and format_1_dated/ come from the first build of 1.0.0. format_1_marked/ comes from its
last, and holds decisions, shares, and the files that two marking pages saved: bo's is imported,
and ann's is not. So does format_1_canvas/, a Canvas class under a late policy: 4104's work was
given by hand in place of work in time, and 4106 is late only by --times.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import cli, edit, stored

FIRST = Path(__file__).parent / "format_1"
DATED = Path(__file__).parent / "format_1_dated"
MARKED = Path(__file__).parent / "format_1_marked"
CANVAS = Path(__file__).parent / "format_1_canvas"
GRADES = {
    "ada": (9.5, "failed"),
    "ben": (5.75, "failed"),
    "cleo": (7, "review"),
    "dev": (6, "failed"),
    "eve": (10, "review"),
    "fay": (9.25, "failed"),
}


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(MARKED / "out", tmp_path / "out")


def grades(out):
    return {student: (each["score"], each["status"]) for student, each in stored(out).items()}


def holds(new, old):
    """Whether every field of `old` has the same value in `new`, at any depth."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize(
    "original", [FIRST, DATED, MARKED / "out", CANVAS], ids=lambda path: path.name
)
def test_every_stored_field_is_kept(original, tmp_path):
    out = shutil.copytree(original, tmp_path / "out")
    cli("report", "--out", out)
    old, new = (json.loads((each / "results.json").read_bytes()) for each in (original, out))
    del old["format_version"]
    assert holds(new, old)
    for name in ("overrides.toml", "decisions.json", "shares.json"):
        if (original / name).exists():
            assert (out / name).read_bytes() == (original / name).read_bytes()


def test_an_attempt_s_date_gives_its_order_and_a_time_unless_its_zone_was_lost(tmp_path):
    out = shutil.copytree(DATED, tmp_path / "out")
    cli("report", "--out", out)
    date = "2026-03-02 21:15:07"
    migrated = {key: (each["order"], each["download_time"]) for key, each in stored(out).items()}
    assert migrated == {"mquill": (date, date), "004102": (date, "")}


def test_results_are_rewritten_in_a_format_that_earlier_releases_refuse(out):
    cli("mark", "cleo", "style", "--score=2", "--out", out)
    assert json.loads((out / "results.json").read_bytes())["format_version"] == 2


@pytest.mark.parametrize("name", ["results.json", "decisions.json", "shares.json"])
def test_a_file_of_a_later_release_is_refused_and_left_alone(out, name):
    edit(out / name, ('"format_version": 1', '"format_version": 99'))
    before = (out / name).read_bytes()
    assert "upgrade the grader" in cli("assign", "--out", out, exits=2).stderr
    assert (out / name).read_bytes() == before


def test_the_first_assignment_still_passes_its_selftest(local):
    assert "twice.cpp" in cli("selftest", FIRST / "assignment", "--sandbox=local").stdout


def test_a_withdrawn_mark_is_still_on_record(out):
    assert "withdrawn" in cli("withdraw", "ben", "--out", out).stdout


def test_saved_marks_are_imported_once(out):
    assert "Nothing new" in cli("import", MARKED / "sums-bo.json", "--out", out).stdout
    assert grades(out) == GRADES
    said = cli("import", MARKED / "sums-ann.json", "--out", out).stdout
    assert "Imported 2 marks, 1 comment." in said
    assert grades(out) == GRADES | {"cleo": (8, "failed"), "eve": (10, "passed")}
    assert "Initialise these" in (out / "feedback" / "cleo.txt").read_text()


def test_markers_keep_their_students(out):
    cli("assign", "--out", out)
    old, new = (json.loads((each / "shares.json").read_bytes()) for each in (MARKED / "out", out))
    assert new == old | {"format_version": 2, "by": "student", "sections": {}}
    assert {page.name for page in (out / "marking").iterdir()} == {"ann.html", "bo.html"}


def test_a_regrade_keeps_the_decisions_and_the_times(local, out, tmp_path):
    shutil.copytree(out / "sources", tmp_path / "class")
    options = ("--assignment", MARKED / "assignment", "--sandbox=local", "--out=out")
    assert "No earlier score changed" in cli("check", "class", *options, cwd=tmp_path).stdout
    assert grades(out) == GRADES
