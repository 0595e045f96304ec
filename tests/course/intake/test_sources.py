"""Which of a student's files are built, and what they are told about it."""

import os
import shutil
import subprocess

import pytest

from grader.course.intake.files import limits
from tests.course.intake.downloads import tarred, write_folder, zipped
from tests.course.intake.programs import BINARY, PDF, A, B, C, program, read

HEADER = b"#pragma once\nstruct Board {};\n"


@pytest.fixture
def hand_in(tmp_path):
    def submission(files, **options):
        folder = write_folder(tmp_path / "ada", files)
        return read(folder, layout="student", **options).submissions[0]

    return submission


def codes(submission):
    return [note.code for note in submission.notes]


@pytest.mark.parametrize(
    "name",
    [
        "Queens.cpp",
        "QUEENS.CPP",
        "queens-1.cpp",
        "queens (2).cpp",
        "queens - Copy.cpp",
        "queens.cpp.txt",
        "queens.cpp.cpp",
        "queens.cc",
        "queens.txt",
        "queens",
        "8queens.cpp",
        "work/main.cpp",
    ],
)
def test_a_source_of_another_name_is_graded_with_a_note(hand_in, name):
    submission = hand_in({name: A, "notes.txt": b"solution 1"})

    assert (submission.files, codes(submission)) == ({"queens.cpp": A}, ["source-renamed"])
    assert submission.paths["queens.cpp"].endswith(name)


CHOICES = {
    "the exact name": {"queens.cpp": A, "Queens (2).cpp": B, "main.cpp": C},
    "a near name over another": {"Queens.cpp": A, "main.cpp": B},
    "the upper folder": {"x/queens.cpp": A, "x/y/queens.cpp": B},
    "what is not set aside": {"src/queens.cpp": A, "old/queens.cpp": B},
    "a near name over a backup": {"Queens.cpp": A, "backup/queens.cpp": B},
    "a backup when there is no other": {"backup/queens.cpp": A},
    "either of two copies": {"one/queens.cpp": A, "two/queens.cpp": A.replace(b"\n", b"\r\n")},
    "text over an empty file": {"queens.cpp": b"", "main.cpp": A},
    "no debris": {"main.cpp": A, "._queens.cpp": b"\0", "CMakeFiles/id.cpp": B, "queens": BINARY},
    "from a zip": {"a.zip": zipped({"x/queens.cpp": A, "__MACOSX/x/._queens.cpp": b"\0"})},
    "from a tar in a zip": {"a.zip": zipped({"b.tar.xz": tarred({"./queens.cpp": A}, "xz")})},
    "from a zip with the wrong ending": {"a.tar.gz": zipped({"queens.cpp": A})},
    "despite a broken archive": {"Queens.cpp": A, "extra.zip": b"PK\3\4"},
}


@pytest.mark.parametrize("files", CHOICES.values(), ids=CHOICES)
def test_the_likeliest_source_is_chosen(hand_in, files):
    assert hand_in(files).files == {"queens.cpp": A}


@pytest.mark.parametrize(
    "rivals",
    [
        ("one.cpp", "two.cpp"),
        ("queens (1).cpp", "queens (2).cpp"),
        ("v1/queens.cpp", "v2/queens.cpp"),
        ("Queens.cpp", "final/queens.cpp"),
        ("old/queens.cpp", "main.cpp"),
    ],
)
def test_two_plausible_sources_go_to_review(hand_in, rivals):
    submission = hand_in(dict(zip(rivals, (A, B), strict=True)))

    problem = submission.problem
    assert (problem.code, problem.review, submission.files) == ("source-ambiguous", True, {})
    assert sorted(problem.detail) == sorted(f"found {name}" for name in rivals)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"queens.docx": b"PK\3\4", "queens": BINARY}, "found queens.docx"),
        ({"queens.txt": b"solution 1\nX - - -\n"}, "found queens.txt"),
        ({"queens.rar": b"Rar!\x1a"}, "only zip and tar"),
        ({"queens.cpp": PDF}, "queens.cpp is a PDF"),
        ({"queens.cpp": b"{\\rtf1 int main}"}, "is rich text"),
        ({"queens.cpp": BINARY, "old.cpp": A}, "is a compiled program"),
        ({"final.zip": b"PK\3\4", "test.cpp": A, "old/queens.cpp": A}, "final.zip is damaged"),
        ({}, "found no files"),
    ],
)
def test_without_a_usable_source_the_cause_is_named(hand_in, files, cause):
    problem = hand_in(files).problem

    assert (problem.code, problem.review) == ("source-missing", True)
    assert cause in "\n".join((problem.message, *problem.detail))


def test_a_source_may_be_one_mebibyte_and_no_more(hand_in):
    largest = A.ljust(limits.SOURCE_BYTES)

    assert hand_in({"queens.cpp": largest}).files == {"queens.cpp": largest}
    assert hand_in({"queens.cpp": largest + b" "}).problem.code == "source-too-large"


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to("../secret.cpp")])
@pytest.mark.parametrize("name", ["queens.cpp", "board.h"])
def test_pipes_and_links_are_never_opened(hand_in, tmp_path, make, name):
    files = {"queens.cpp": program(top='#include "board.h"'), "board.h": HEADER}
    del files[name]
    make(write_folder(tmp_path, {"secret.cpp": A, "ada/": b""}) / "ada" / name)

    problem = hand_in(files).problem

    assert problem.code == "source-missing"
    assert f"{name} is " in problem.message


def test_an_unreadable_source_names_the_cause(hand_in, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "open", refuse)  # permissions do not stop root

    problem = hand_in({"queens.cpp": A}).problem

    assert problem.message == "queens.cpp cannot be read (permission denied)"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_however_it_was_saved_only_utf16_and_line_ends_are_converted(hand_in, encoding, ending):
    clean = program("by Zoë")

    submission = hand_in({"queens.cpp": clean.decode().replace("\n", ending).encode(encoding)})

    built = clean.decode().encode(encoding) if encoding == "latin-1" else clean
    assert submission.files == {"queens.cpp": built}
    assert codes(submission) == ([] if encoding == "utf-8" else ["source-encoding"])


def including(*names):
    return program(top="\n".join(f'#include "{name}"' for name in names))


INCLUDES = {
    "beside it": {"queens.cpp": including("board.h"), "board.h": HEADER},
    "through another": {
        "queens.cpp": including("lib/all.h"),
        "lib/all.h": b'#include "board.h"\n#include "../top.h"\n',
        "lib/board.h": HEADER,
        "top.h": b'#pragma once\n#include "lib/board.h"\n',
    },
    "above it": {"src/queens.cpp": including("../include/board.h"), "include/board.h": HEADER},
    "on an include path": {"src/queens.cpp": including("board.h"), "include/board.h": HEADER},
    "in two letter cases": {"queens.cpp": including("Board.h", "BOARD.H"), "board.h": HEADER},
    "with a backslash": {"queens.cpp": including("lib\\board.h"), "lib/board.h": HEADER},
    "renamed on upload": {"queens-1.cpp": including("board.h"), "board-1.h": HEADER},
    "a second source": {"main.cpp": including("board.cpp"), "board.cpp": b"struct Board {};\n"},
    "named like the program": {"queens.cpp": including("queens/board.h"), "queens/board.h": HEADER},
    "named like a rival source": {"queens.cpp": including("queens.c"), "queens.c": HEADER},
}


@pytest.mark.skipif(not (shutil.which("g++") and shutil.which("make")), reason="needs g++ and make")
@pytest.mark.parametrize("files", INCLUDES.values(), ids=INCLUDES)
def test_the_students_includes_resolve_in_the_build(hand_in, tmp_path, files):
    submission = hand_in({**files, "unused.h": b"#error"})
    build = write_folder(tmp_path / "build", submission.files)

    done = subprocess.run(["make", "queens"], cwd=build, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert not any(".." in name for name in submission.files)
    lines = sorted(data.count(b"\n") for data in submission.files.values())
    assert lines == sorted(data.count(b"\n") for data in files.values())


def test_includes_reach_nothing_outside_the_students_own_files(hand_in, tmp_path):
    write_folder(tmp_path, {"bob/board.h": HEADER})
    source = including("../bob/board.h", "/dev/zero", "Makefile") + b'// #include "zero"\n'

    submission = hand_in({"queens.cpp": source, "Makefile": b"all:", "zero": b""})

    assert submission.files == {"queens.cpp": source}


def test_a_lone_file_brings_its_headers_but_no_classmates_program(tmp_path):
    source = including("board.h", "bob.cpp", "grades.txt", "secret.h")
    files = {"board.h": HEADER, "bob.cpp": B, "grades.txt": b"", "cy/secret.h": HEADER}
    folder = write_folder(tmp_path / "term", {"ada.cpp": source, **files})

    for path in (folder / "ada.cpp", folder):
        assert read(path).submissions[0].files == {"queens.cpp": source, "board.h": HEADER}


def test_a_students_copy_of_a_provided_file_is_ignored(hand_in):
    files = {"queens.cpp": including("Board.h"), "Board.h": HEADER, "driver.cpp": B}

    submission = hand_in(files, provided={"board.h": b"", "driver.cpp": b""})

    assert submission.files == {"queens.cpp": including("board.h")}


@pytest.mark.parametrize(
    ("written", "provided", "built"),
    [
        (["tree/node.h"], ["in/list/node.h", "in/tree/node.h"], ["in/tree/node.h"]),
        (["node.h"], ["in/node.h", "tests/node.h"], ["node.h"]),
        (["String.h", "string.h"], ["String.h"], ["String.h", "string.h"]),
    ],
)
def test_an_include_is_never_led_to_a_namesake(written, provided, built, hand_in):
    files = {"queens.cpp": including(*written)}

    submission = hand_in(files, provided=dict.fromkeys(provided, b""))

    assert submission.files == {"queens.cpp": including(*built)}


def test_an_include_takes_the_header_beside_it_before_a_source_of_that_name(hand_in):
    files = {"main.cpp": including("config.h"), "lib/config.h": HEADER, "config.h": HEADER * 2}

    assert hand_in(files, sources=["main.cpp", "lib/config.h"]).files == files


def test_a_source_may_share_its_name_with_a_provided_file(hand_in):
    files = {"main.cpp": including("utils.h"), "include/utils.h": HEADER}

    submission = hand_in(files, sources=list(files), provided={"tests/utils.h": b""})

    assert submission.files == files


def test_an_assignment_may_ask_for_several_files(hand_in, tmp_path):
    sources = ["list.cpp", "list.h", "main.cpp"]
    files = {"List.cpp": including("List.h"), "List.h": HEADER, "driver.cpp": B}

    submission = hand_in(files, sources=sources)

    assert submission.files == {"list.cpp": including("list.h"), "list.h": HEADER, "main.cpp": B}
    (tmp_path / "ada" / "driver.cpp").unlink()
    assert hand_in({}, sources=sources).problem.message == "main.cpp was not found"


@pytest.mark.parametrize(
    "sent",
    [
        {"part1.cpp": "part_1.cpp", "part2.cpp": "Part 2.cpp"},
        {"stack.c": "my_stack.c", "queue.c": "qeue.c"},
        {"stack.cpp": "ada_stack.cpp", "queue.cpp": "line.cpp"},
        {"list.cpp": "List.cpp", "list_2.cpp": "List_2.cpp"},
        {"list.cpp": "lists.cpp", "dlist.cpp": "d_list.cpp", "list.h": "a.h"},
    ],
)
def test_several_misnamed_sources_are_each_given_their_name(tmp_path, sent):
    code = {source: f"int n = {at};".encode() for at, source in enumerate(sent)}
    folder = write_folder(tmp_path / "ada", {sent[source]: code[source] for source in sent})

    [submission] = read(folder, sources=list(sent)).submissions

    assert (submission.files, codes(submission)) == (code, ["source-renamed"])


@pytest.mark.parametrize(
    "sent", [("part3.cpp", "part4.cpp"), ("test_part1.cpp", "test_part2.cpp"), ("a.cpp", "b.cpp")]
)
def test_files_that_are_near_to_no_source_are_not_guessed_at(hand_in, sent):
    submission = hand_in(dict(zip(sent, (A, B), strict=True)), sources=["part1.cpp", "part2.cpp"])

    assert submission.problem.message == "part1.cpp and part2.cpp were not found"


def test_one_of_several_sources_finds_the_others_beside_it(tmp_path):
    files = {"list.cpp": A, "list.h": HEADER}
    folder = write_folder(tmp_path / "ada", files)

    assert read(folder / "list.cpp", sources=list(files)).submissions[0].files == files


def test_a_numbered_file_is_not_taken_for_a_copy_of_its_neighbour(hand_in):
    submission = hand_in({"part-1.cpp": A}, sources=["part-1.cpp", "part-2.cpp"])

    assert submission.problem.message == "part-2.cpp was not found"


def test_a_great_many_stray_files_are_counted_rather_than_listed(tmp_path):
    files = {"queens.cpp": A} | {f"data/{n:03}.dat": b"" for n in range(250)}

    entries = read(write_folder(tmp_path / "ada", files)).entries

    assert len(entries) == 202
    assert [entry.reason for entry in entries if entry.path.endswith("data")] == [
        "50 more files: not part of the program"
    ]
