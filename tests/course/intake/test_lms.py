"""Each LMS's download, zipped or unpacked, and one student's part of it."""

from datetime import datetime
from functools import partial

import pytest

from grader.errors import InputError
from tests.course.intake import downloads
from tests.course.intake.downloads import (
    MARA,
    OTHER_MARA,
    OTTO,
    ZOE,
    Upload,
    unpacked,
    write_folder,
    write_zip,
    zipped,
)
from tests.course.intake.programs import PDF, A, B, C, outcomes, program, read

BUILDERS = {
    "Canvas": (downloads.canvas, "user_id"),
    "Blackboard": (partial(downloads.blackboard, title="Week_2 Queens"), "login"),
    "Moodle": (downloads.moodle, "participant"),
    "Moodle older": (partial(downloads.moodle, separator="_/"), "participant"),
    "Moodle flat": (partial(downloads.moodle, separator="_"), "participant"),
    "Brightspace": (downloads.brightspace, "name"),
    "Brightspace flat": (partial(downloads.brightspace, separator=" - "), "name"),
    "Gradescope": (downloads.gradescope, "number"),
}
WITH_HEADER = {"queens-1.cpp": program("a", '#include "board.h"'), "board-1.h": b"int n;\n"}
UPLOADS = [
    Upload(MARA, WITH_HEADER),
    Upload(ZOE, {"work.zip": zipped({"work/queens.cpp": B})}),
    Upload(OTTO, {"essay.pdf": PDF}),
]
MORNING, NOON, EVENING = (datetime(2026, 3, 2, hour, 5) for hour in (9, 12, 22))


@pytest.mark.parametrize("form", [lambda path: path, unpacked], ids=["zipped", "unpacked"])
@pytest.mark.parametrize("lms", BUILDERS)
def test_a_download_is_recognised_and_keyed_like_its_gradebook(tmp_path, lms, form):
    build, key = BUILDERS[lms]
    mara, zoe, otto = (str(getattr(student, key)) for student in (MARA, ZOE, OTTO))

    intake = read(form(build(tmp_path / "a2.zip", UPLOADS)))

    assert not intake.single
    assert intake.layout.startswith(lms.split()[0])
    assert outcomes(intake) == {mara: WITH_HEADER["queens-1.cpp"], zoe: B, otto: "source-missing"}
    by_id = {submission.id: submission for submission in intake.submissions}
    assert sorted(by_id[mara].files) == ["board.h", "queens.cpp"]
    assert by_id[zoe].student.name == ("inkwellzoë" if lms == "Canvas" else "Zoë Inkwell")
    assert len({submission.attempt.origin for submission in intake.submissions}) == 3
    graded = [entry.submission for entry in intake.entries if entry.fate == "graded"]
    assert sorted(graded) == sorted([mara, mara, zoe])


@pytest.mark.parametrize("lms", BUILDERS)
def test_one_student_taken_from_a_download_keeps_their_id_and_files(tmp_path, lms):
    folder = unpacked(BUILDERS[lms][0](tmp_path / "a2.zip", UPLOADS))
    in_class = {one.id: one.files for one in read(folder).submissions}
    [source], [archive] = folder.rglob("*queens-1.cpp"), folder.rglob("*work.zip")

    for path in {source, source.parent, archive, archive.parent} - {folder}:
        intake = read(path)
        [alone] = intake.submissions
        assert intake.single
        assert alone.files == in_class[alone.id]


@pytest.mark.parametrize("lms", BUILDERS)
def test_a_download_of_one_student_is_a_class(tmp_path, lms):
    build, key = BUILDERS[lms]

    intake = read(build(tmp_path / "a2.zip", [Upload(ZOE, A)]))

    assert (intake.single, outcomes(intake)) == (False, {str(getattr(ZOE, key)): A})
    assert intake.submissions[0].notes == ()


@pytest.mark.parametrize("lms", ["Canvas", "Blackboard", "Moodle", "Brightspace flat"])
def test_strays_in_a_download_are_listed_and_work_added_by_hand_is_graded(tmp_path, lms):
    folder = unpacked(BUILDERS[lms][0](tmp_path / "a2.zip", UPLOADS))
    expected = outcomes(read(folder))
    assert outcomes(read(*folder.iterdir())) == expected
    write_folder(folder, {"queens.cpp": A, "rubric.pdf": PDF, "emailed.cpp": C})

    intake = read(folder)

    assert outcomes(intake) == {**expected, "emailed": C}
    strays = {entry.path for entry in intake.entries if entry.submission is None}
    assert strays >= {str(folder / "queens.cpp"), str(folder / "rubric.pdf")}


@pytest.mark.parametrize("lms", ["Blackboard", "Brightspace", "Brightspace flat", "Gradescope"])
def test_the_latest_attempt_counts_and_the_others_are_superseded(tmp_path, lms):
    uploads = [Upload(MARA, B, NOON), Upload(MARA, A, EVENING), Upload(MARA, C, MORNING)]

    intake = read(BUILDERS[lms][0](tmp_path / "a2.zip", uploads))

    [submission] = intake.submissions
    assert submission.files == {"queens.cpp": A}
    assert submission.attempt.date.startswith("2026-03-02 22:05")
    fates = sorted(entry.fate for entry in intake.entries if entry.path.endswith(".cpp"))
    assert fates == ["graded", "superseded", "superseded"]


def test_a_latest_attempt_without_a_source_points_to_an_earlier_one(tmp_path):
    uploads = [Upload(MARA, A, MORNING), Upload(MARA, {"a.out": b"\x7fELF\0"}, EVENING)]

    [submission] = read(downloads.brightspace(tmp_path / "a2.zip", uploads)).submissions

    assert submission.problem.code == "source-missing"
    assert "an earlier attempt (2026-03-02 09:05) has" in submission.problem.message


@pytest.mark.parametrize("lms", ["Canvas", "Blackboard", "Moodle", "Moodle flat", "Gradescope"])
def test_a_student_who_uploaded_no_file_is_not_lost(tmp_path, lms):
    path = BUILDERS[lms][0](tmp_path / "a2.zip", [Upload(MARA, A), Upload(ZOE, {})])

    assert list(outcomes(read(path)).values()) == [A, "source-missing"]


@pytest.mark.parametrize(
    ("name", "key", "late"),
    [
        ("quillmara_LATE_4101_88002_queens-1.cpp", "4101", True),
        ("quillmara_late_4101_88002_queens.cpp", "4101", True),
        ("quillmara_4101_88002_8_queens.cpp", "4101", False),
        ("quillmara_7_12_queens-3f2b8c1e-0a4d-4b6f-9c3e-5d7a1b2c3d4e.cpp", "7", False),
        ("team_3_4101_88004_queens.cpp", "4101", False),
        ("team_101_4101_88004_queens.cpp", "4101", False),
        ("team_101_LATE_4101_88004_queens.cpp", "4101", True),
        ("team_4101_88004_8_queens.cpp", "4101", False),
        ("quillmara_4101_88004_1234567_queens.cpp", "4101", False),
        ("quill_mara4101_question_7701_88002_queens.cpp", "4101", False),
        ("7-9 - N0700101 - Mara Quill- 2 March, 2026 915 PM - queens.cpp", "Mara Quill", False),
        ("anon_x7Kq2_88003_queens.cpp", "x7Kq2", False),
        ("LATE_anon_x7Kq2_88003_queens.cpp", "x7Kq2", True),
        ("Participant_5207_assignsubmission_file/queens.cpp", "5207", False),
        ("Default group_assignsubmission_file/queens.cpp", "Default group", False),
        (". Quill_5207_assignsubmission_file/deep/queens.cpp", "5207", False),
        ("Queens_mquill_attempt_2026-03-02-21-15-07_queens.cpp", "mquill", False),
        ("7-9 - Mara Quill-Ink - 2 March 2026 2115/queens.cpp", "Mara Quill-Ink", False),
        ("7-9 - A00123456_Mara_Quill_Mar 2, 2026 915 PM_queens.cpp", "Mara Quill", False),
    ],
)
def test_each_form_of_name_gives_the_same_id_zipped_or_alone(tmp_path, name, key, late):
    for path in (
        write_zip(tmp_path / "a2.zip", {name: A}),
        write_folder(tmp_path, {name: A}) / name,
    ):
        intake = read(path)
        assert (outcomes(intake), intake.submissions[0].attempt.late) == ({key: A}, late)


@pytest.mark.parametrize("lms", ["Canvas", "Blackboard", "Moodle flat", "Brightspace flat"])
@pytest.mark.parametrize(
    "name",
    [
        "4101_88001_queens.cpp",
        "quill_mara4101_question_7701_88002_queens.cpp",
        "4101_attempt_2026-03-02-23-15-07_queens.cpp",
        "mquill_attempt_2026-03-02-23-15-07_queens.cpp",
        "Mara Quill_5207_assignsubmission_file_queens.cpp",
        "70311-9042 - Mara Quill - Mar 2, 2026 1115 PM - queens.cpp",
    ],
)
def test_a_students_own_file_name_claims_no_other_id(tmp_path, lms, name):
    build, key = BUILDERS[lms]

    intake = read(build(tmp_path / "a2.zip", [Upload(MARA, A), Upload(OTTO, {name: B})]))

    assert outcomes(intake) == {str(getattr(MARA, key)): A, str(getattr(OTTO, key)): B}


@pytest.mark.parametrize("group", ["rooks_7", "rooks_101", "rooks_2026", "team_101"])
def test_the_rest_of_a_download_shows_where_a_groups_name_ends(tmp_path, group):
    files = {f"{group}_4101_88001_queens.cpp": A, "pawns_4102_88002_queens.cpp": B}

    assert outcomes(read(write_zip(tmp_path / "a2.zip", files))) == {"4101": A, "4102": B}


@pytest.mark.parametrize(
    "prefixes",
    [
        ("room_101_51001", "room_102_51002"),
        ("cs_101_51001", "math_101_51002"),
        ("team_1_51001", "quill_51002"),
        ("queens_51001", "quill_51002"),
        ("lee_2nd_bo51001_question_7701", "quill_mara51002_question_7701"),
    ],
)
def test_canvas_ids_are_found_among_other_numbers(tmp_path, prefixes):
    files = {f"{prefix}_8800{n}_queens.cpp": A for n, prefix in enumerate(prefixes)}

    assert list(outcomes(read(write_zip(tmp_path / "a2.zip", files)))) == ["51001", "51002"]


@pytest.mark.parametrize("own", ["4101_attempt_2026-03-02-21-15-07", "4101_assignsubmission_file"])
def test_a_late_file_alone_claims_no_other_id(tmp_path, own):
    name = f"pretend_4103_88100_{own}_queens.cpp"

    assert outcomes(read(write_folder(tmp_path, {name: A}) / name)) == {"4103": A}


def test_a_stated_layout_overrules_the_names(tmp_path):
    files = {"ada_41_88_queens.cpp": A, "bo_42_89_queens.cpp": B}
    path = write_zip(tmp_path / "a2.zip", {f"wrapper/{name}": data for name, data in files.items()})

    assert outcomes(read(path, layout="canvas")) == outcomes(read(path)) == {"41": A, "42": B}
    assert list(outcomes(read(path, layout="class"))) == ["ada_41_88_queens", "bo_42_89_queens"]
    assert outcomes(read(path, layout="student")) == {"a2": "source-ambiguous"}
    with pytest.raises(InputError, match="named as Moodle names it"):
        read(path, layout="moodle")


def test_canvas_numbers_do_not_say_which_of_two_uploads_is_meant(tmp_path):
    uploads = [Upload(MARA, {"queens.cpp": A, "queens-1.cpp": B})]

    assert outcomes(read(downloads.canvas(tmp_path / "a.zip", uploads))) == {
        "4101": "source-ambiguous"
    }


def test_a_later_canvas_download_supersedes_an_earlier_one(tmp_path):
    first = downloads.canvas(tmp_path / "a.zip", [Upload(MARA, A), Upload(ZOE, B)])
    second = downloads.canvas(tmp_path / "b.zip", [Upload(MARA, C, late=True)])

    assert outcomes(read(second, first)) == {"4101": C, "4102": B}


def test_a_folder_of_downloads_holds_all_their_students(tmp_path):
    downloads.canvas(tmp_path / "monday.zip", [Upload(MARA, A), Upload(ZOE, B)])
    unpacked(downloads.canvas(tmp_path / "friday.zip", [Upload(OTTO, C), Upload(OTHER_MARA, A)]))

    assert outcomes(read(tmp_path)) == {"4101": A, "4102": B, "4103": C, "4104": A}


def test_names_that_only_look_like_canvas_uploads_are_not_read_as_such(tmp_path):
    folders = {f"{name}/queens.cpp": A for name in ("ada", "bob", "cy")}
    dated = {f"{name}_2026_11_queens.cpp": A for name in ("ada", "bob")}

    assert list(outcomes(read(write_zip(tmp_path / "csci_501_2026_fall.zip", folders)))) == [
        "ada",
        "bob",
        "cy",
    ]
    assert list(outcomes(read(write_zip(tmp_path / "a2.zip", dated)))) == [
        "ada_2026_11_queens",
        "bob_2026_11_queens",
    ]


def test_brightspace_namesakes_stay_apart_and_keep_their_plain_name(tmp_path):
    path = downloads.brightspace(tmp_path / "a2.zip", [Upload(MARA, A), Upload(OTHER_MARA, B)])

    intake = read(path)

    assert outcomes(intake) == {"Mara Quill (70311)": A, "Mara Quill (70314)": B}
    assert all("Mara Quill" in submission.student.aliases for submission in intake.submissions)
    assert outcomes(read(next(unpacked(path).glob("70314-*")))) == {"Mara Quill (70314)": B}


def test_brightspace_attempts_that_cannot_be_ordered_go_to_review(tmp_path):
    files = {
        "7-9 - Mara Quill - 28 févr. 2026 2115/queens.cpp": A,
        "7-9 - Mara Quill - 2 mars 2026 915/queens.cpp": B,
    }

    assert outcomes(read(write_zip(tmp_path / "a.zip", files))) == {
        "Mara Quill": "source-ambiguous"
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_translated_receipt_names_the_student_and_a_mangled_file(tmp_path, encoding):
    receipt = (
        "Naam: Zoë Inkwell (z_inkwell)\r\nOpdracht: Week_2\r\n\r\nBestanden:\r\n"
        "\tOorspronkelijke bestandsnaam: queens.cpp\r\n\tBestandsnaam: Week_2_z_i81f3.cpp\r\n"
    )
    files = {
        "Week_2_z_inkwell_poging_2026-03-02-21-15-07.txt": receipt.encode(encoding),
        "Week_2_z_i81f3.cpp": A,
    }

    [submission] = read(write_zip(tmp_path / "a2.zip", files)).submissions

    assert (submission.id, submission.student.name) == ("z_inkwell", "Zoë Inkwell")
    assert (submission.files, submission.notes) == ({"queens.cpp": A}, ())


def test_a_receipt_cannot_claim_a_classmates_file(tmp_path):
    theirs = "Queens_mquill_attempt_2026-03-02-21-15-07_queens.cpp"
    comment = f"Files:\n\tOriginal filename: queens.cpp\n\tFilename: {theirs}"
    receipt = downloads.receipt(Upload(OTTO, {}), "Queens", {}, comment).rpartition("Files:")[0]
    files = {theirs: A, "Queens_opretend_attempt_2026-03-02-21-15-07.txt": receipt.encode()}

    assert outcomes(read(write_zip(tmp_path / "a2.zip", files))) == {
        "mquill": A,
        "opretend": "source-missing",
    }


def test_a_gradescope_group_credits_each_member_from_one_origin(tmp_path):
    uploads = [Upload(MARA, A, partners=(ZOE,)), Upload(OTTO, B)]

    mara, zoe, otto = read(downloads.gradescope(tmp_path / "a2.zip", uploads)).submissions

    assert mara.files == zoe.files == {"queens.cpp": A}
    assert mara.attempt.origin == zoe.attempt.origin != otto.attempt.origin
    assert zoe.student.aliases == (ZOE.email, ZOE.number)


def test_gradescope_metadata_may_be_sparse_or_repeat_itself_by_reference(tmp_path):
    metadata = b"""
submission_1:
  :history:
  - :submitters: &1
    - {":name": Mara Quill, ":sid": 004101}
  :submitters: *1
submission_2:
  :submitters:
  - :name: Otto
    :sid:
    :email: otto@example.edu
submission_3:
  :submitters: ~
"""
    files = {f"submission_{n}/queens.cpp": A for n in range(1, 5)}

    intake = read(write_folder(tmp_path / "a2", {**files, "submission_metadata.yml": metadata}))

    assert list(outcomes(intake)) == ["004101", "otto@example.edu", "submission_3", "submission_4"]


def test_broken_gradescope_metadata_is_refused_rather_than_losing_the_names(tmp_path):
    files = {"submission_1/queens.cpp": A, "submission_metadata.yml": b"submission_1:\n  - [\n"}

    with pytest.raises(InputError, match=r"submission_metadata\.yml is not valid YAML at line"):
        read(write_folder(tmp_path / "a2", files))
