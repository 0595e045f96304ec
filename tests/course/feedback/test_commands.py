"""`feedback` and `export`, from a real download to what the LMS is given."""

import shutil
import zipfile

import pytest

from tests.course.gradebook import exports
from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, OTTO, ZOE, Upload
from tests.support import ROOT, cli, queens, unwrapped


def files(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_a_canvas_class_gets_its_feedback_back(local, tmp_path):
    def run(*arguments, **options):
        return cli(*arguments, cwd=tmp_path, **options)

    source, back = queens(row_end=" ").encode(), tmp_path / "back.zip"
    downloads.canvas(tmp_path / "all.zip", [Upload(who, source) for who in (MARA, ZOE, OTTO)])
    run("check", "all.zip", "--sandbox=local")
    (tmp_path / "mailed.cpp").write_text(queens())
    run("check", "mailed.cpp", "--id=4103", "--out=grader-results", "--sandbox=local")

    said = unwrapped(run("feedback", "--to", back).stdout)
    assert "(4103): the work is from mailed.cpp, not from a Canvas download" in said
    assert "only once" in said
    first, sent = back.read_bytes(), files(back)
    mara = sent.pop("quillmara_4101_88001_feedback.txt")
    assert ("// trailing-blank" in mara, "inkwell" in mara) == (True, False)
    run("feedback", "4102", "--to", back)
    assert files(back) == sent
    run("feedback", "--to", back)
    assert back.read_bytes() == first

    (tmp_path / "book.csv").write_bytes(exports.canvas())
    run("export", "book.csv", "--to=filled.csv")
    assert "Warm-up" not in (tmp_path / "filled.csv").read_text()
    refused = run("export", "book.csv", "--to=filled.csv", "--comments", exits=2)
    assert "grader feedback" in unwrapped(refused.stderr)


@pytest.fixture
def released(tmp_path):
    shutil.copytree(ROOT / "tests/cli/format_1", tmp_path / "grader-results")
    return tmp_path


def test_results_that_the_first_release_stored_are_sent(released):
    stored = released / "grader-results/results.json"
    cli("feedback", "--to=back.zip", cwd=released)
    assert "ada_twin" not in files(released / "back.zip")["ada_example.txt"]
    text = stored.read_text().replace('"ada_twin", "name": null', '"4102", "name": "twin"')
    stored.write_text(text.replace("class/ada_twin/", "all.zip/twin_4102_88002_"))
    cli("feedback", "4102", "--to=back.zip", cwd=released)
    assert list(files(released / "back.zip")) == ["twin_4102_88002_feedback.txt"]


def test_exports_remember_what_they_wrote(released):
    def exported(cell, *options):
        (released / "book.csv").write_text(f"Username,Queens |1\nada_example,{cell}\n")
        cli("export", "book.csv", "--to=up.csv", *options, cwd=released)
        return [row[1] for row in exports.table((released / "up.csv").read_bytes())[1:]]

    cli("override", "ada_example", "--score=6", "--reason=first", cwd=released)
    assert exported("", "--minimal") == ["6"]
    cli("override", "ada_example", "--score=8", "--reason=second", cwd=released)
    assert (exported("7"), exported("7", "--whole"), exported("6.00")) == ([], ["7"], ["8"])
    assert exported("7", "--overwrite") == ["8"]


def test_a_gradebook_past_the_limit_is_refused(released):
    with (released / "book.csv").open("wb") as file:
        file.truncate(1 << 30)
    refused = cli("export", "book.csv", "--to=up.csv", cwd=released, exits=2)
    assert "larger than 64 MiB" in unwrapped(refused.stderr)


@pytest.mark.parametrize(
    ("to", "words"),
    [("grader-results/results.json", "belongs to the results"), ("all.zip", "not a zip of feed")],
)
def test_neither_the_results_nor_the_download_is_overwritten(to, words, released):
    downloads.canvas(released / "all.zip", [Upload(MARA, b"")])
    before = (released / to).read_bytes()
    assert words in unwrapped(cli("feedback", "--to", to, cwd=released, exits=2).stderr)
    assert (released / to).read_bytes() == before
