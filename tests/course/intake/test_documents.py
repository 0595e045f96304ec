"""Which files are taken for written answers, in the forms that students hand them in."""

import os
from datetime import datetime

import pytest

from grader.course.intake import gather
from grader.course.intake.files import limits
from grader.model import Wanted
from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, ZOE, Upload, tarred, write_folder, zipped

CODE = b"int main() { return 1; }\n"
PDF = b"%PDF-1.4\r\n\0" + bytes(range(256)) * 6000


def wanted(*patterns, **more):
    return Wanted(("main.cpp",), documents=patterns or ("answers.*",), **more)


@pytest.fixture
def hand_in(tmp_path):
    def read(files, *patterns, **more):
        folder = write_folder(tmp_path / "ada", {"main.cpp": CODE, **files})
        return gather([folder], wanted(*patterns, **more), layout="student").submissions[0]

    return read


def kept(submission):
    return {each.name: submission.readers[each.digest]() for each in submission.documents.files}


def codes(submission):
    return [note.code for note in (*submission.notes, *(d.note for d in submission.doubts))]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"Answers.PDF": PDF}, "Answers.PDF"),
        ({"answers (2).pdf": PDF}, "answers (2).pdf"),
        ({"written/part 1/answers.pdf": PDF}, "answers.pdf"),
        ({"answers.zip": zipped({"hw/answers.pdf": PDF})}, "answers.pdf"),
        ({"hw.tar.gz": tarred({"hw/answers.pdf": PDF})}, "answers.pdf"),
        ({"Quill_hw1_answers.pdf": PDF, "handout.pdf": b"%PDF-1.7"}, "Quill_hw1_answers.pdf"),
        ({"answers.pdf": PDF, "old/answers.pdf": PDF}, "answers.pdf"),
        ({"answers.pdf": PDF, "answers.aux": b"x", "answers.md~": b"x"}, "answers.pdf"),
        ({"answers.pdf": PDF, "__MACOSX/._answers.pdf": b"x"}, "answers.pdf"),
    ],
)
def test_a_pdf_is_kept_whole_and_without_remark(hand_in, files, name):
    work = hand_in(files)
    assert (kept(work), work.files, codes(work)) == ({name: PDF}, {"main.cpp": CODE}, [])


@pytest.mark.parametrize("lms", ["canvas", "blackboard", "moodle", "brightspace", "gradescope"])
def test_each_download_gives_each_student_their_own(lms, tmp_path):
    uploads = [
        Upload(MARA, {"main.cpp": CODE, "answers.pdf": PDF}),
        Upload(ZOE, {"answers.md": b"only words\n"}),
    ]
    intake = gather([getattr(downloads, lms)(tmp_path / "all.zip", uploads)], wanted())
    mara, zoe = intake.submissions
    assert (kept(mara), kept(zoe)) == ({"answers.pdf": PDF}, {"answers.md": b"only words\n"})
    assert zoe.problem.code == "source-missing"
    assert [each.fate for each in intake.entries if "answers" in each.path] == ["graded"] * 2


def test_canvas_numbers_are_dropped_unless_they_tell_files_apart(tmp_path):
    names = ("main-1.cpp", "answers-1.md", "page-1.txt", "page-2.txt")
    files = {f"quill_4101_8800{at}_{name}": name.encode() for at, name in enumerate(names)}
    (work,) = gather([write_folder(tmp_path, files)], wanted("answers.md", "*.txt")).submissions
    assert list(kept(work)) == ["answers.md", "page-1.txt", "page-2.txt"]


def test_a_class_of_loose_files_names_documents_after_students(tmp_path):
    files = {"ada.cpp": CODE, "ada.pdf": PDF, "bob.cpp": CODE, "answers.md": b"the key"}
    ada, bob = gather([write_folder(tmp_path, files)], wanted()).submissions
    assert (list(kept(ada)), kept(bob)) == (["ada.pdf"], {})


@pytest.mark.parametrize("typed", [["main.cpp"], ["main.cpp", "answers.pdf"]])
def test_a_lone_source_brings_named_documents_but_not_every_pdf(typed, tmp_path):
    write_folder(tmp_path, {"main.cpp": CODE, "answers.pdf": PDF, "taxes.pdf": b"%PDF-1.7"})
    paths = [tmp_path / name for name in typed]
    (work,) = gather(paths, wanted("answers.*", "*.pdf")).submissions
    assert list(kept(work)) == ["answers.pdf"]


def test_loose_answers_go_only_with_the_source_that_they_are_named_after(tmp_path):
    files = {f"{who}.cpp": CODE for who in ("al", "al_b")}
    files |= {f"{who}_answers.md": who.encode() for who in ("al", "al_b")}
    folder, asked = write_folder(tmp_path, files), wanted("*answers.*")
    alone, (al, other) = (gather([path], asked).submissions for path in (folder / "al.cpp", folder))
    assert kept(alone[0]) == kept(al) == {"al_answers.md": b"al"}
    assert list(kept(other)) == ["al_b_answers.md"]


def test_a_folder_of_downloads_gives_a_source_no_answers(tmp_path):
    write_folder(tmp_path, {"main.cpp": CODE, "answers.md": b"a", "answers (1).md": b"b"})
    (work,) = gather([tmp_path / "main.cpp"], wanted()).submissions
    assert (kept(work), codes(work)) == ({}, ["document-missing"])


@pytest.mark.parametrize("folder", ["downloads", "src"])
def test_a_document_that_is_typed_with_a_source_is_always_kept(folder, tmp_path):
    files = {"main.cpp": CODE, "answers.md": b"a", "answers (1).md": b"b"}
    home = write_folder(tmp_path / folder, files)
    (work,) = gather([home / "main.cpp", home / "answers.md"], wanted()).submissions
    assert kept(work) == {"answers.md": b"a"}


def test_a_template_hides_no_real_answers(hand_in):
    assert "ada_answers.pdf" in kept(hand_in({"answers.md": b"Q1: TODO", "ada_answers.pdf": PDF}))


def test_a_folder_of_only_answers_is_taken(tmp_path):
    (work,) = gather([write_folder(tmp_path / "ada", {"answers.md": b"a"})], wanted()).submissions
    assert (work.id, kept(work)) == ("ada", {"answers.md": b"a"})


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8-sig"])
def test_text_is_kept_as_utf_8(hand_in, encoding):
    work = hand_in({"answers.txt": "It is Θ(n²).\r\n".encode(encoding)})
    assert kept(work) == {"answers.txt": "It is Θ(n²).\n".encode()}


def test_a_pasted_control_character_leaves_it_text(hand_in):
    (document,) = hand_in({"answers.md": b"It printed \0\b."}).documents.files
    assert document.kind == "text"


def test_code_is_never_a_document(hand_in, tmp_path):
    program = b"#include <cstdio>\n" + CODE
    write_folder(tmp_path / "bo", {"main.txt": program, "CMakeLists.txt": b"x", "a.txt": b"a"})
    (work,) = gather([tmp_path / "bo"], wanted("*.txt"), layout="student").submissions
    assert (work.files, list(kept(work))) == ({"main.cpp": program}, ["a.txt"])
    assert not kept(hand_in({"answers.cpp": b"int f();"}))


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"essay.pdf": PDF}, "essay.pdf"),
        ({"answers.md": b" \n"}, "answers.md: it is empty"),
        ({"answers.md": b"Q1:\r\n"}, "answers.md: it is the assignment's own file, unchanged"),
        ({"old/answers.md": b"words"}, "old/answers.md: the assignment ignores it"),
        ({"answers.zip": b"PK broken"}, "answers.zip: it is damaged or incomplete"),
    ],
)
def test_a_missing_document_is_noted_with_what_was_found(hand_in, files, said):
    work = hand_in(files, provided={"answers.md": b"Q1:\n"}, ignore=("old/",))
    (note,) = work.notes
    assert (note.code, note.review, note.detail) == ("document-missing", False, (f"found {said}",))


def test_a_document_that_cannot_be_kept_asks_for_review(hand_in, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MIB)
    (tmp_path / "ada").mkdir()
    os.symlink("main.cpp", tmp_path / "ada/answers.md")
    work = hand_in({"answers.pdf": PDF, "x.tar": tarred({"answers.png": PDF}, "")})
    (note,) = work.notes
    assert (note.code, note.review, kept(work)) == ("document-unreadable", True, {})
    assert note.message.startswith("answers.md is a link")
    assert note.detail == (
        "answers.pdf is larger than 1 MiB",
        "x.tar/answers.png is too large to take from a tar archive",
    )


def test_the_time_is_that_of_the_upload_which_last_changed_anything(tmp_path):
    sent = [
        {"main.cpp": CODE, "q1.txt": b"one", "q2.txt": b"draft"},
        {"answers.zip": zipped({"q2.txt": b"two"})},
        {"q2.txt": b"two"},
        {"main.cpp": CODE},
    ]
    uploads = [Upload(MARA, files, datetime(2026, 3, day)) for day, files in enumerate(sent, 1)]
    intake = gather([downloads.blackboard(tmp_path / "all.zip", uploads)], wanted("q?.txt"))
    (work,) = intake.submissions
    assert (kept(work), work.files) == ({"q1.txt": b"one", "q2.txt": b"two"}, {"main.cpp": CODE})
    assert (work.attempt.download_time[:10], codes(work)) == ("2026-03-02", ["document-earlier"])
    graded = [each.path[-21:] for each in intake.entries if each.fate == "graded"]
    assert graded == ["03-01-00-00-00_q1.txt", "03-03-00-00-00_q2.txt", "-04-00-00-00_main.cpp"]
