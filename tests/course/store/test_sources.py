"""The kept sources, among whatever else comes to lie in their folder."""

import json

import pytest

from grader.course.store.folder import OutFolder
from tests.course.marking.classroom import hand_in, page_data, source
from tests.course.store.desk import contents, run

STRAYS = ("desktop.ini", "Thumbs.db", "main.cpp~", "main (conflicted copy).cpp", "obj/a.out")


@pytest.fixture(params=["named", "format 1"])
def out(tmp_path, request):
    out = hand_in(tmp_path / "out", "ada").path
    (out / "sources/ada/obj").mkdir()
    for name in STRAYS:
        (out / "sources/ada" / name).write_text("stray")
    if request.param == "format 1":
        results = json.loads((out / "results.json").read_text())
        del results["submissions"][0]["source_names"]
        (out / "results.json").write_text(json.dumps(results))
    return out


def test_stray_files_hide_nothing_from_a_marker_or_a_regrade(out):
    run(out, "assign", "ann")
    (shown,) = page_data(out / "marking/ann.html")["students"]
    assert [file["name"] for file in shown["files"]] == ["main.cpp"]
    folder = OutFolder(out)
    assert folder.submission_of(folder.student("ada")).files == {"main.cpp": source("ada").encode()}


def test_only_a_replaced_attempt_is_kept_as_earlier(out):
    hand_in(out, "ada")
    assert not (out / "earlier").exists()
    hand_in(out, "ada", text="// new\n")
    assert [*contents(out / "earlier").values()] == [source("ada").encode()]
    assert {*contents(out / "sources/ada")} == {"main.cpp", *STRAYS}
