"""`grader similar`, as staff run it on stored results."""

import csv
import shutil

import pytest

from grader.course.store.remembered import graded_with
from tests.course.similarity.programs import classmates, disguised, program, store
from tests.support import cli, one_case, unwrapped, write_class

STARTER = program("starter", 12)


def pairs(out, *options, **more):
    cli("similar", "--out", out, *options, **more)
    rows = csv.DictReader((out / "similar.csv").read_text().splitlines())
    assert rows.fieldnames == ["a", "b", "score"]
    return [(row["a"], row["b"]) for row in rows if int(row["score"]) >= 50]


def files_in(out):
    return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


def test_it_adds_two_files_and_changes_none(tmp_path):
    out = store(tmp_path / "out", classmates(6) | {"=bo": disguised("s2")})
    before = files_in(out)
    assert pairs(out, PATH="") == [("'=bo", "s0002")]
    after = files_in(out)
    assert {path.name for path in after.keys() - before.keys()} == {"similar.html", "similar.csv"}
    assert before.items() <= after.items()
    assert (
        "belongs to" in cli("feedback", "--to", out / "similar.csv", "--out", out, exits=2).stderr
    )


def test_teammates_are_no_pair_but_each_is_listed_with_a_copy(tmp_path):
    works = classmates(6) | {"ada": program(1), "bo": program(1), "cy": program(1)}
    out = store(tmp_path / "out", works, origins={"ada": "upload 7", "bo": "upload 7"})
    assert pairs(out) == [("ada", "cy"), ("bo", "cy")]


def test_only_code_is_compared(tmp_path):
    works = {id: {"main.cpp": text} for id, text in classmates(6).items()}
    for id in ("s0000", "s0001"):
        works[id]["answers.txt"] = STARTER
    assert pairs(store(tmp_path / "out", works)) == []


def test_starter_code_comes_from_the_assignment_or_an_option(tmp_path):
    folder = one_case(tmp_path / "lab", 'expected = ""').folder
    known = graded_with(folder, ("main.cpp",), tmp_path / "out")
    out = store(tmp_path / "out", classmates(2, STARTER), graded_with=known)
    assert pairs(out) == [("s0000", "s0001")]
    (folder / "main.cpp").write_text(STARTER)
    assert pairs(out) == []

    moved = folder.rename(tmp_path / "moved")
    assert "which is gone" in unwrapped(cli("similar", "--out", out).stderr)
    assert pairs(out, "--starter", moved) == []


def test_a_solution_in_the_starters_place_does_not_hide_its_copies(tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/main.cpp").write_text(program("solution"))
    folder = one_case(
        tmp_path / "lab", 'expected = ""\n[[examples]]\npath = "main.cpp"\nscore = 10'
    ).folder
    works = classmates(6) | {"ada": program("solution"), "bo": disguised("solution")}
    known = graded_with(folder, ("main.cpp",), tmp_path / "out")
    assert pairs(store(tmp_path / "out", works, graded_with=known)) == [("ada", "bo")]


def test_earlier_terms_are_results_or_downloads(tmp_path):
    out = store(tmp_path / "out", classmates(6))
    store(tmp_path / "spring", {"s0001": disguised("s4"), "x": program(1), "y": program(1)})
    old = {"zed": {"main.cpp": program("s5")}, "yan": {"main.cpp": program(2)}}
    shutil.make_archive(tmp_path / "fall", "zip", write_class(tmp_path / "unzipped", old))
    assert pairs(out, "--also", "spring", "--also", "fall.zip", cwd=tmp_path) == [
        ("s0005", "earlier: fall.zip: zed"),
        ("s0004", "earlier: spring: s0001"),
    ]


def test_a_solution_from_the_web_may_have_any_name(tmp_path):
    out = store(tmp_path / "out", classmates(6))
    write_class(tmp_path, {"web": {"a.cpp": program("s5"), "b.cpp": program(2)}})
    assert [a for a, _ in pairs(out, "--also", "web/a.cpp", cwd=tmp_path)] == ["s0005"]


def test_a_source_that_changed_on_disk_is_named(tmp_path):
    out = store(tmp_path / "out", classmates(6))
    (out / "sources/s0003/main.cpp").write_text("")
    done = cli("similar", "--out", out)
    assert "no longer has what was graded: s0003" in unwrapped(done.stderr)
    assert "Compared 5 submissions" in done.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out empty", "there are no results in empty"),
        ("--out out --also out", "--also out is this class"),
        ("--out out --also absent", "--also absent: "),
        ("--out out --also empty", "--also empty"),
        ("--out out --starter absent", "--starter absent does not exist"),
        ("--out out --starter empty", "--starter empty is no C or C++ file"),
    ],
)
def test_a_bad_path_is_named_and_nothing_is_written(tmp_path, options, message):
    out = store(tmp_path / "out", classmates(2))
    (tmp_path / "empty").mkdir()
    assert message in unwrapped(cli("similar", *options.split(), cwd=tmp_path, exits=2).stderr)
    assert not list(out.glob("similar.*"))
