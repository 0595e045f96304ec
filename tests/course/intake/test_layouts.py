"""One student or a class, and under which ids, where no LMS has named anything."""

import os
import random
import resource
import unicodedata

import pytest

from grader.course.intake import OTHER_SOURCE
from grader.course.intake.files import limits
from grader.errors import InputError
from tests.course.intake.downloads import tarred, write_folder, write_zip, zipped
from tests.course.intake.programs import BINARY, PDF, A, B, C, outcomes, program, read

EXERCISES = {
    f"{name}.cpp": program(name) for name in ("hanoi", "maze", "dice", "zoo", "pi", "sums")
}
ONE_STUDENT = {
    "beside many programs": {"queens.cpp": A, **EXERCISES},
    "beside folders of programs": {"queens.cpp": A} | {f"{n[:-4]}/{n}": B for n in EXERCISES},
    "in src, beside programs": {"src/queens.cpp": A, "lectures/one.cpp": B, **EXERCISES},
    "a repository of the term": {"chess/queens.cpp": A, "towers/hanoi.cpp": B, ".gitignore": b""},
    "beside numbered data": {"queens.cpp": A, "case_1_1_in.txt": b"", "case_2_1_in.txt": b""},
    "alone": {"queens.cpp": A},
    "beside old attempts": {"queens.cpp": A, "queens_old.cpp": B, "queens_fast.cpp": C},
    "beside scratch programs": {"queens.cpp": A, "test.cpp": B, "main.cpp": C, "hello.cpp": B},
    "beside exercises, with a makefile": {
        "queens.cpp": A,
        "hello.cpp": B,
        "hanoi.cpp": C,
        "Makefile": b"",
    },
    "beside its subfolders": {
        "queens.cpp": A,
        "backup/queens.cpp": B,
        "build/queens.cpp": C,
        "first-try/queens.cpp": B,
        "monday/queens.cpp": C,
    },
    "beside archives": {
        "queens.cpp": A,
        "slides.zip": zipped({"a.pdf": PDF}),
        "photos.zip": zipped({"b.pdf": PDF}),
    },
    "beside lecture code": {"queens.cpp": A, "class/hanoi.cpp": B, "class/hello.cpp": C},
    "a repository": {"src/queens.cpp": A, "tests/test.cpp": B, ".git/HEAD": b"", "README.md": b""},
    "a project in a repository": {"Chessy/queens.cpp": A, ".git/HEAD": b""},
    "nested": {"CSCI501/Assign2/queens.cpp": A},
    "another name": {"solver.cpp": A, "report.pdf": PDF},
    "their own zip": {"queens.zip": zipped({"queens.cpp": A})},
    "a photograph named like an upload": {"queens.cpp": A, "img_2026_1101_1.png": b""},
    "after --out .": {
        "queens.cpp": A,
        "results.json": b"{}",
        "feedback/ada.txt": b"",
        "sources/ada/queens.cpp": B,
    },
}


@pytest.mark.parametrize("files", ONE_STUDENT.values(), ids=ONE_STUDENT)
def test_a_students_folder_is_graded_alike_alone_and_in_a_class(tmp_path, files):
    folder = write_folder(tmp_path / "term" / "ada", files)
    write_folder(tmp_path / "term" / "bob", {"queens.cpp": B})

    alone = read(folder)

    assert (alone.single, outcomes(alone)) == (True, {"ada": A})
    assert outcomes(read(folder.parent)) == {"ada": A, "bob": B}


TWO = {"ada/queens.cpp": A, "bob/queens.cpp": B}
BOTH = {"ada": A, "bob": B}
EMPTY = b"int main() {\n  // TODO\n}\n"
SKELETON = b"void solve() {}\nint main() { solve(); }\n"
FILLED = SKELETON.replace(b"{}", b"{ for (int row = 0; row < 8; row++) place(row, 0); }")
CLASSES = {
    "folders": (TWO, BOTH),
    "of one": ({"ada/queens.cpp": A}, {"ada": A}),
    "with a starter and papers": ({**TWO, "queens.cpp": C, "README.md": b"", "a2.pdf": PDF}, BOTH),
    "with a makefile": ({**TWO, "Makefile": b""}, BOTH),
    "in wrappers": ({f"fall/a2/{name}": data for name, data in TWO.items()}, BOTH),
    "among the instructor's own files": (
        {f"submissions/{name}": data for name, data in TWO.items()}
        | {"grades.csv": b"", "queens.cpp": C, "starter/queens.cpp": C},
        BOTH,
    ),
    "in sections": ({"section1/ada/queens.cpp": A, "section2/bob/queens.cpp": B}, BOTH),
    "with a student's file named like an export's": (
        {**TWO, "ada/submission_metadata.yml": b"["},
        BOTH,
    ),
    "repositories": (
        {"queens-ada/src/queens.cpp": A, "queens-ada/.git/x.cpp": C, "queens-bob/queens.cpp": B},
        {"queens-ada": A, "queens-bob": B},
    ),
    "with nothing from some": (
        {"ada/queens.cpp": A, "bob/": b"", "cy/essay.pdf": PDF},
        {"ada": A, "bob": "source-missing", "cy": "source-missing"},
    ),
    "with essays from all": (
        {"ada/essay.pdf": PDF, "bob/essay.docx": b""},
        {"ada": "source-missing", "bob": "source-missing"},
    ),
    "with students named like a project's folders": (
        {"ada/queens.cpp": A, "old/queens.cpp": B, "test/queens.cpp": C},
        {"ada": A, "old": B, "test": C},
    ),
    "with everyone named like one": (
        {f"sample{n}/queens.cpp": A for n in range(5)},
        {f"sample{n}": A for n in range(5)},
    ),
    "with a late file dropped in": ({**TWO, "cy.cpp": C}, {**BOTH, "cy": C}),
    "flat": ({"ada.cpp": A, "bob.cpp": B, "ada": BINARY, "README.txt": b"", "x.csv": b""}, BOTH),
    "flat, with an empty starter": (
        {"ada.cpp": A, "bob.cpp": B, "queens.cpp": EMPTY},
        {**BOTH, "queens": EMPTY},
    ),
    "flat, with the starter that they filled in": (
        {"ada.cpp": FILLED, "bob.cpp": FILLED, "cy.cpp": C, "queens.cpp": SKELETON},
        {"ada": FILLED, "bob": FILLED, "cy": C, "queens": SKELETON},
    ),
    "of one, with an empty starter": ({"ada/queens.cpp": A, "queens.cpp": EMPTY}, {"ada": A}),
    "archives, with a starter": (
        {"ada.zip": zipped({"queens.cpp": A}), "bob.tgz": tarred({"x/queens.cpp": B})}
        | {"queens.cpp": C},
        BOTH,
    ),
    "in a wrapper beside the starter": (
        {f"students/{name}": data for name, data in TWO.items()} | {"queens.cpp": C},
        BOTH,
    ),
    "in a repository": ({**TWO, ".git/HEAD": b""}, BOTH),
    "flat, with an essay": (
        {"ada.cpp": A, "bob.cpp.txt": B, "cy.docx": b"", "handout.pdf": PDF},
        {**BOTH, "cy": "source-missing"},
    ),
    "archives": (
        {
            "ada.zip": zipped({"x/queens.cpp": A}),
            "bob.tar.gz": tarred({"queens.cpp": B}),
            "cy.rar": b"Rar!",
        },
        {**BOTH, "cy": "source-missing"},
    ),
    "archives unpacked in place": ({**TWO, "ada.zip": zipped({"queens.cpp": A})}, BOTH),
    "with earlier results": (
        {
            **TWO,
            "grader-results/sources/ada/queens.cpp": A,
            "run1/results.json": b"{}",
            "run1/feedback/ada.txt": b"",
            "__MACOSX/ada/._queens.cpp": b"\0\5",
        },
        BOTH,
    ),
}


@pytest.mark.parametrize(("files", "expected"), CLASSES.values(), ids=CLASSES)
def test_a_class_is_recognised_and_every_file_is_accounted_for(tmp_path, files, expected):
    intake = read(write_folder(tmp_path / "term", files))

    assert (intake.single, outcomes(intake)) == (False, expected)
    listed = [os.path.relpath(entry.path, tmp_path / "term") for entry in intake.entries]
    assert len(listed) == len(set(listed))
    for name in files:
        assert any(f"{name}/".startswith(f"{p}/") or p.startswith(f"{name}/") for p in listed)


@pytest.mark.parametrize(("files", "expected"), CLASSES.values(), ids=CLASSES)
def test_a_zipped_class_is_read_like_its_folder(tmp_path, files, expected):
    intake = read(write_zip(tmp_path / "class.zip", files))

    assert (intake.single, outcomes(intake)) == (False, expected)


def test_a_repository_is_one_student_in_an_archive_and_among_other_paths(tmp_path):
    sources = ["list.c", "sort.c"]
    files = dict.fromkeys(sources, A) | dict.fromkeys(["demo/sort.c", "bench/sort.c"], B)
    files |= {name.removesuffix("pp"): data for name, data in EXERCISES.items()}
    paths = [
        write_folder(tmp_path / "ada", files),
        write_zip(tmp_path / "bob.zip", files),
        write_zip(tmp_path / "cy.zip", {f"sorting-main/{n}": data for n, data in files.items()}),
    ]

    together = read(*paths, sources=sources).submissions

    assert {one.id: one.files for one in together} == dict.fromkeys(
        ["ada", "bob", "cy"], dict.fromkeys(sources, A)
    )
    assert all(read(path, sources=sources).single for path in paths)


@pytest.mark.parametrize("theirs", [["ada.c", "bob.c"], ["ada/queens.c"]])
def test_work_beside_a_finished_source_is_graded_in_a_class_and_else_named(tmp_path, theirs):
    files = {"queens.c": C} | dict.fromkeys(theirs, A)

    one = read(write_folder(tmp_path / "term", files), sources=["queens.c"])
    named = read(write_folder(tmp_path / "submissions", files), sources=["queens.c"])

    left = [entry.path for entry in one.entries if entry.reason == OTHER_SOURCE]
    assert (one.single, left) == (True, [str(tmp_path / "term" / name) for name in theirs])
    assert (named.single, named.submissions[0].id) == (False, "ada")


def test_a_repository_that_is_named_like_a_class_is_still_one_student(tmp_path):
    folder = write_folder(tmp_path / "ada-section2", {"queens.cpp": A, ".git/": b"", **EXERCISES})

    assert outcomes(read(folder)) == {"ada-section2": A}


def test_files_named_together_take_in_no_classmates_source(tmp_path):
    files = {"ada.cpp": b"int a;", "bob.cpp": b"int b;"}

    intake = read(*sorted(write_folder(tmp_path, files).iterdir()), patterns=("*.cpp",))

    assert [list(one.files) for one in intake.submissions] == [["queens.cpp"]] * 2


def test_archives_named_one_by_one_are_not_all_kept_open(tmp_path):
    paths = [write_zip(tmp_path / f"s{n}.zip", {"queens.cpp": A}) for n in range(60)]
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/dev/fd")) + 30, limit[1]))
    try:
        intake = read(*paths)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limit)

    assert list(outcomes(intake).values()) == [A] * 60


def test_the_only_student_of_a_class_may_have_two_programs(tmp_path):
    folder = write_folder(tmp_path / "class", {"ada/one.cpp": A, "ada/two.cpp": B})

    assert outcomes(read(folder)) == {"ada": "source-ambiguous"}


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("ada/queens.cpp", "ada"),
        ("ada/Queens (2).cpp", "ada"),
        ("ada/src/queens.cpp", "ada"),
        ("ada/main.cpp", "ada"),
        ("late/ada.cpp", "ada"),
    ],
)
def test_a_lone_file_gets_the_id_that_it_has_in_a_class(tmp_path, name, key):
    intake = read(write_folder(tmp_path, {name: A}) / name)

    assert (intake.single, outcomes(intake)) == (True, {key: A})


@pytest.mark.parametrize("inside", ["queens.cpp", "Chessy/queens.cpp", "Chessy/src/main.cpp"])
def test_a_students_archive_is_named_by_its_stem(tmp_path, inside):
    intake = read(write_zip(tmp_path / "ada.zip", {inside: A}))

    assert (intake.single, outcomes(intake)) == (True, {"ada": A})


def test_the_current_folder_gives_its_name_and_relative_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path / "ada", {"queens.cpp": A}))

    [submission] = read(type(tmp_path)()).submissions

    assert (submission.id, submission.paths) == ("ada", {"queens.cpp": "queens.cpp"})


def test_everything_in_a_class_named_by_a_shell_wildcard_is_still_that_class(tmp_path):
    files = {**TWO, "cy/essay.pdf": PDF, "README.md": b"", "grader-results/results.json": b""}

    intake = read(*sorted(write_folder(tmp_path, files).iterdir()))

    assert (intake.single, outcomes(intake)) == (False, {**BOTH, "cy": "source-missing"})


def test_namesakes_in_two_paths_keep_their_ids_in_either_order(tmp_path):
    first = write_folder(tmp_path / "monday", TWO)
    second = write_folder(tmp_path / "friday", {"ada/queens.cpp": C, "cy/queens.cpp": C})
    expected = {"ada (monday)": A, "ada (friday)": C, "bob": B, "cy": C}

    assert outcomes(read(first, second)) == outcomes(read(second, first)) == expected


def test_a_student_named_twice_is_graded_once(tmp_path):
    folder = write_folder(tmp_path / "term", TWO)

    assert outcomes(read(folder, folder / "ada", folder)) == BOTH


def test_names_that_look_the_same_stay_two_students(tmp_path):
    twins = {
        f"{unicodedata.normalize(form, 'zoë')}/queens.cpp": program(form) for form in ("NFC", "NFD")
    }

    intake = read(write_zip(tmp_path / "term.zip", twins))

    assert sorted(outcomes(intake).values()) == sorted(twins.values())
    assert all(key.startswith("zoë (") for key in outcomes(intake))


def test_a_name_that_is_not_utf8_gives_text_that_is(tmp_path):
    try:
        folder = write_folder(tmp_path / "term", {**TWO, os.fsdecode(b"zo\xeb/queens.cpp"): C})
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")

    intake = read(folder)

    assert outcomes(intake) == {**BOTH, "zoë": C}
    assert "\\udc" not in repr(intake)


def test_skipped_folders_are_listed_and_never_read(tmp_path):
    folder = write_folder(tmp_path / "term", {**TWO, "marks/queens.cpp": C})

    intake = read(folder, skip=[folder / "marks"])

    assert outcomes(intake) == BOTH
    assert [e.fate for e in intake.entries if e.path.endswith("marks")] == ["ignored"]


def test_one_student_overrules_what_looks_like_a_class(tmp_path):
    intake = read(write_folder(tmp_path / "upload", TWO), layout="student")

    assert (intake.single, outcomes(intake)) == (True, {"upload": "source-ambiguous"})


def test_one_student_who_sent_nothing_is_still_a_submission(tmp_path):
    intake = read(write_folder(tmp_path / "upload", {}), layout="student")

    assert outcomes(intake) == {"upload": "source-missing"}


def test_a_linked_student_folder_goes_to_review_but_a_typed_link_is_followed(tmp_path):
    folder = write_folder(tmp_path / "term", TWO)
    (folder / "cy").symlink_to(write_folder(tmp_path / "elsewhere", {"queens.cpp": C}))

    intake = read(folder)

    assert outcomes(intake) == {**BOTH, "cy": "source-missing"}
    assert "links are never followed" in intake.submissions[2].problem.message
    assert outcomes(read(folder / "cy")) == {"cy": C}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "is empty"),
        ({".DS_Store": b""}, "is empty"),
        ({"essay.pdf": PDF, "pictures/cat.gif": b""}, "holds essay.pdf, pictures"),
    ],
)
def test_a_folder_without_work_is_refused_with_what_it_holds(tmp_path, files, cause):
    with pytest.raises(InputError, match=f"no submissions found.*{cause}"):
        read(write_folder(tmp_path / "here", files))


def test_a_missing_path_and_a_pipe_are_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe.cpp")

    with pytest.raises(InputError, match="nowhere does not exist"):
        read(tmp_path / "nowhere")
    with pytest.raises(InputError, match="is not a file or a folder"):
        read(tmp_path / "pipe.cpp")


def test_a_home_folder_is_never_taken_for_a_class(tmp_path, monkeypatch):
    home = write_folder(tmp_path / "ada", {"Desktop/a.cpp": A, "Documents/b.cpp": B})
    monkeypatch.setenv("HOME", str(home))

    with pytest.raises(InputError, match="too broad"):
        read(home)
    assert outcomes(read(write_folder(home, {"queens.cpp": C}))) == {"ada": C}


def test_a_tree_too_large_for_a_class_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DISK_ENTRIES", 50)
    folder = write_folder(tmp_path / "term", {f"s{n}/queens.cpp": A for n in range(40)})

    with pytest.raises(InputError, match="too many files"):
        read(folder)


def test_no_mixture_of_names_crashes_or_leaves_a_file_unaccounted_for(tmp_path):
    folders = ["ada", "bob", "src", "old", "submissions", "queens", "submission_1", ".git"]
    folders += ["Mara_5_assignsubmission_file", "7-9 - Mara - Mar 2, 2026 915 PM"]
    files = ["queens.cpp", "Queens (2).cpp", "cy.cpp", "main.cpp", "board.h", "Makefile", "di.pdf"]
    files += ["ed.zip", "quill_41_88_queens.cpp", "Q_mq_attempt_2026-03-02-21-15-07.txt"]
    chance, graded = random.Random(8), 0
    for number in range(300):
        tree = {}
        for _ in range(chance.randint(1, 6)):
            name = "/".join(
                [*chance.choices(folders, k=chance.randint(0, 2)), chance.choice(files)]
            )
            source = program(name, '#include "board.h"')
            tree[name] = zipped({"queens.cpp": source}) if name.endswith(".zip") else source
        path = write_zip(tmp_path / f"{chance.choice(['class', 'x'])}{number}.zip", tree)
        try:
            intake = read(path)
        except InputError:
            assert not any(name.endswith(".cpp") and ".git" not in name for name in tree), tree
            continue
        graded += 1
        assert len(outcomes(intake)) == len(intake.submissions)
        listed = [f"{entry.path}/" for entry in intake.entries]
        for name in (f"{path}/{name}/" for name in tree):
            assert any(name.startswith(p) or p.startswith(name) for p in listed), (name, tree)
    assert graded > 200
