"""Whatever a student handed in is built, or named, and reviewed if it may have mattered."""

from datetime import datetime

import pytest

from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, OTTO, ZOE, Upload, write_folder, zipped
from tests.support import cli, queens, stored

RIGHT, FLAWED = queens().encode(), queens(row_end=" ").encode()
SEARCH = RIGHT.partition(b"int main")[0]
CALLER = b"void extend(int, unsigned, unsigned, unsigned);\nint main() { extend(0, 0, 0, 0); }\n"
INCLUDER = b'#include "search.h"\n' + CALLER
HELLO = b'#include <iostream>\nint main() { std::cout << "Hello, world!\\n"; }\n'
STARTER = b"#include <iostream>\nusing namespace std;\nint main() {\n  // TODO\n  return 0;\n}\n"

QUEENS = {
    "second-file": ({"queens.cpp": CALLER, "search.cpp": SEARCH}, 0, "review", "search.cpp"),
    "main-elsewhere": ({"queens.cpp": SEARCH, "test.cpp": CALLER}, 0, "review", "test.cpp"),
    "starter": ({"queens.cpp": STARTER, "mine.cpp": RIGHT}, 10, "passed", "queens.cpp"),
    "zipped": (
        {"queens.cpp": STARTER, "a.zip": zipped({"queens.cpp": RIGHT})},
        10,
        "passed",
        "queens.cpp",
    ),
    "hello-first": ({"queens.cpp": HELLO, "old/queens.cpp": RIGHT}, 2, "review", "old/queens.cpp"),
    "hello-beside": ({"queens.cpp": FLAWED, "hello.cpp": HELLO}, 9, "failed", "hello.cpp"),
    "second-try": ({"queens.cpp": FLAWED, "queens (1).cpp": RIGHT}, 9, "review", "queens (1).cpp"),
    "first-try": ({"queens.cpp": RIGHT, "queens (1).cpp": FLAWED}, 10, "passed", "queens (1).cpp"),
    "kept-aside": ({"queens.cpp": FLAWED, "queens_old.cpp": RIGHT}, 9, "failed", "queens_old.cpp"),
    "locked": ({"queens.cpp": FLAWED, "final.rar": b"Rar!"}, 9, "review", "final.rar"),
    "runner": (
        {"main.cpp": FLAWED, "tempCodeRunnerFile.cpp": RIGHT},
        9,
        "failed",
        "tempCodeRunnerFile.cpp",
    ),
    "studio": (
        {"Hw.cpp": RIGHT, "pch.cpp": b'#include "pch.h"\n', "targetver.h": b""},
        10,
        "passed",
        "pch.cpp",
    ),
    "as-text": ({"queens.cpp": STARTER, "queens.txt": RIGHT}, 10, "passed", "queens.cpp"),
    "hello-over-c": ({"queens.cpp": HELLO, "queens.C": RIGHT}, 2, "review", "queens.C"),
    "typo": ({"queens.cpp": RIGHT[:-2], "hello.cpp": HELLO}, 0, "failed", "hello.cpp"),
}


def graded(home, *options, path="class"):
    cli("check", path, "--out=out", "--sandbox=local", "--fail-under=0", *options, cwd=home)
    return stored(home / "out")


def standings(results):
    return {key: (result["score"], result["status"]) for key, result in results.items()}


@pytest.fixture(scope="module")
def queens_class(local, tmp_path_factory):
    home = tmp_path_factory.mktemp("queens")
    for student, (files, *_) in QUEENS.items():
        write_folder(home / "class" / student, files)
    return home, graded(home)


@pytest.mark.parametrize("student", QUEENS)
def test_a_source_that_was_not_built_is_named(queens_class, student):
    home, results = queens_class
    _, score, status, name = QUEENS[student]
    assert standings(results)[student] == (score, status)
    assert f"{name} was not built" in (home / "out" / "feedback" / f"{student}.txt").read_text()


def course(home, build, makefile, students, **provided):
    toml = f'[build]\n{build}\n[[cases]]\nname = "only"\npoints = 1\nexpected = "4"\n'
    given = {f"{name}.cpp": data for name, data in provided.items()}
    write_folder(home / "rules", {"assignment.toml": toml.encode(), "Makefile": makefile, **given})
    for student, files in students.items():
        write_folder(home / "class" / student, files)
    return graded(home, "--assignment=rules")


MAIN = b'#include <cstdio>\nint four();\nint main() { printf("%d", four()); }\n'
FOUR = b"int four() { return 4; }\n"


@pytest.mark.parametrize(
    "makefile",
    [b"main: $(wildcard *.cpp)\n", b"main:\n\t$(CXX) *.cpp -o main\n"],
)
def test_a_wildcard_gets_every_part_and_no_second_program(local, makefile, tmp_path):
    students = {
        "parts": {"main.cpp": MAIN, "my four.cpp": FOUR},
        "copies": {"main.cpp": MAIN, "a.cpp": FOUR, "a (1).cpp": FOUR + b"\n", "try.cpp": HELLO},
        "twins": {"main.cpp": MAIN, "a.cpp": FOUR, "backup.cpp": FOUR},
        "stub": {"main.cpp": MAIN, "a.cpp": FOUR.replace(b"4", b"0"), "a (1).cpp": FOUR},
        "elsewhere": {"main.cpp": MAIN, "lib/four.cpp": FOUR},
    }
    assert standings(course(tmp_path, 'sources = ["main.cpp"]', makefile, students)) == {
        "parts": (1, "passed"),
        "copies": (1, "passed"),
        "twins": (1, "passed"),
        "stub": (0, "review"),
        "elsewhere": (0, "review"),
    }
    alone = graded(tmp_path, "--assignment=rules", path="class/parts/main.cpp")
    assert alone["parts"]["score"] == 1


DRIVER = b'#include <cstdio>\n#include "Box.h"\nint main() { printf("%d", four<int>()); }\n'
DECLARED, BODY = b"template <class T> T four();\n", b"template <class T> T four() { return 4; }\n"


@pytest.mark.parametrize("sources", ['"Box.h"', '"Box.h", "Box.cpp"'])
def test_a_template_body_is_built_through_its_header(local, sources, tmp_path):
    students = {
        "ann": {"Box.h": DECLARED + b'#include "Box.cpp"\n', "Box.cpp": BODY},
        "ben": {"Box.h": DECLARED, "Box.cpp": BODY},
    }
    build = f'sources = [{sources}]\nprovided = ["main.cpp"]\nprogram = "main"'
    results = course(tmp_path, build, b"", students, main=DRIVER)
    assert standings(results) == {"ann": (1, "passed"), "ben": (0, "review")}
    assert results["ann"]["notes"] == []


def test_an_unchanged_copy_of_a_long_provided_file_is_not_named(local, tmp_path):
    long = DRIVER + b"// and so on\n" * 6000
    build = 'sources = ["Box.h"]\nprovided = ["main.cpp"]\nprogram = "main"'
    work = {"ann": {"Box.h": BODY, "given/copy.cpp": long}, "ben": {"Box.h": DECLARED}}
    assert course(tmp_path, build, b"", work, main=long)["ann"]["notes"] == []


def test_a_header_alone_is_a_submission(local, tmp_path):
    students = {"ann": {"Box.h": BODY}, "ben": {"MyBox.h": BODY, "targetver.h": b"#error\n"}}
    build = 'sources = ["Box.h"]\nprovided = ["main.cpp"]\nprogram = "main"'
    course(tmp_path, build, b"", students, main=DRIVER)
    (tmp_path / "class").rename(tmp_path / "week9")
    write_folder(tmp_path / "flat", {"cy.h": BODY, "di.h": BODY})
    graded(tmp_path, "--assignment=rules", path="week9")
    results = graded(tmp_path, "--assignment=rules", path="flat")
    assert standings(results) == dict.fromkeys(["ann", "ben", "cy", "di"], (1, "passed"))


@pytest.mark.parametrize("separator", ["/", " - "])
def test_brightspace_uploads_minutes_apart_are_one_attempt(local, separator, tmp_path):
    def at(student, files, hour, minute):
        return Upload(student, files, datetime(2026, 3, 2, hour, minute))

    uploads = [
        *(at(MARA, {"queens.cpp": INCLUDER}, 20, 58), at(MARA, {"search.h": SEARCH}, 21, 1)),
        *(at(ZOE, {"queens.cpp": FLAWED}, 21, 0), at(ZOE, {"queens.cpp": RIGHT}, 21, 2)),
        at(ZOE, {"hello.cpp": HELLO}, 21, 3),
        *(at(OTTO, {"search.h": SEARCH}, 9, 0), at(OTTO, {"queens.cpp": INCLUDER}, 21, 0)),
    ]
    downloads.brightspace(tmp_path / "all.zip", uploads, separator)
    assert standings(graded(tmp_path, path="all.zip")) == {
        MARA.name: (10, "passed"),
        ZOE.name: (10, "passed"),
        OTTO.name: (0, "review"),
    }
