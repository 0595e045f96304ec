"""Each file reaches its own student, or is listed. The downloads go through the real intake."""

import io
import subprocess
import tarfile
import zipfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from grader.course.feedback import pack, summary
from grader.course.intake import gather
from grader.errors import InputError
from grader.model import FileFate, Finding, Wanted
from tests.course.gradebook import exports
from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, OTHER_MARA, ZOE, Upload, tarred, write_zip, zipped
from tests.support import with_fields

CODE = b"int main() {}\n"
CLASSMATES = {"reedbo_4102_88002_queens.cpp": CODE, "valecy_4103_88003_queens.cpp": CODE}
TWO = [Upload(MARA, CODE), Upload(ZOE, CODE)]


def graded(*paths, **fields):
    intake = gather(paths, Wanted(("queens.cpp",)))
    results = [
        exports.result(**vars(each.student) | vars(each.attempt) | fields)
        for each in intake.submissions
    ]
    return replace(exports.class_of(*results), entries=intake.entries)


@pytest.fixture
def download(tmp_path):
    return lambda entries, **fields: graded(write_zip(tmp_path / "all.zip", entries), **fields)


def changed(results, student, **fields):
    each = (with_fields(r, **fields) if r.id == student else r for r in results.submissions)
    return replace(results, submissions=tuple(each))


def files(packed):
    with zipfile.ZipFile(io.BytesIO(packed.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def headings(packed):
    """The line that says whose feedback each file holds."""
    return {
        name: next(line for line in lines if line and not line.startswith("This is"))
        for name, data in files(packed).items()
        for lines in [[line.lstrip("/ ") for line in data.decode().splitlines()]]
    }


def reasons(packed):
    return {result.id: reason for result, reason in packed.left_out}


@pytest.mark.parametrize(
    ("upload", "entry"),
    [
        ("quillmara_4101_88001_queens.cpp", "quillmara_4101_88001"),
        ("quillmara_LATE_4101_88001_linkedqueens.cpp", "quillmara_4101_88001"),
        ("LATE_anon_x7Kq2_88001_queens.cpp", "anon_x7Kq2_88001"),
        ("team_3_4101_88001_queens.cpp", "team3_4101_88001"),
        ("101_4101_88001_queens.cpp", "student101_4101_88001"),
        ("quill_mara4101_question_7701_88001_queens.cpp", "quillmara_4101_88001"),
        ("quillmara_4101_88001_4102_88002_queens.cpp", "quillmara_4101_88001"),
        ("quillmara_4101_88001_reedbo_4102_88002_queens.cpp", "quillmara_4101_88001"),
        ("quill_4101_88001_x_4101_assignsubmission_file_queens.cpp", "quill_4101_88001"),
    ],
)
def test_canvas_gets_the_users_number_and_the_uploads_and_no_other(upload, entry, download):
    sent = headings(pack(download({upload: CODE, **CLASSMATES})))
    assert entry.split("_")[1] in sent.pop(f"{entry}_feedback.txt")
    assert sent == {
        "reedbo_4102_88002_feedback.txt": "reedbo (4102)",
        "valecy_4103_88003_feedback.txt": "valecy (4103)",
    }


@pytest.mark.parametrize(
    ("upload", "reason"),
    [
        ("quillmara_4101_text.html", "uploaded no file"),
        ("quillmara_4101_88001_essay.png", "as essay.png, which would not open"),
        ("lab_2026_4101_88001_queens.cpp", "more than one way"),
    ],
)
def test_what_canvas_could_not_show_or_might_misread_is_listed(upload, reason, download):
    packed = pack(download({upload: b"%PDF", **CLASSMATES}))
    assert reason in reasons(packed)["4101"]
    assert len(files(packed)) == 2


def test_of_several_uploads_one_that_opens_carries_the_feedback(download):
    work = {"quill_4101_88000_essay.pdf": b"%PDF", "quill_4101_88001_notes.txt": b"hello"}
    sent = files(pack(download(work | CLASSMATES), ["4101"]))
    assert list(sent) == ["quill_4101_88001_feedback.txt"]


def test_an_archive_gets_an_archive_whatever_names_it_held(download):
    inner = {"reedbo_4102_88002_queens.cpp": CODE}
    work = {"quill_4101_88001_w.zip": zipped(inner), "fen_4104_88004_w.tar.gz": tarred(inner)}
    sent = files(pack(download(work | CLASSMATES)))
    with zipfile.ZipFile(io.BytesIO(sent["quill_4101_88001_feedback.zip"])) as archive:
        assert archive.read("feedback.txt").startswith(b"quill (4101)")
    with tarfile.open(None, "r:gz", io.BytesIO(sent["fen_4104_88004_feedback.tgz"])) as archive:
        assert archive.extractfile("feedback.txt").read().startswith(b"fen (4104)")
    assert b"reedbo (4102)" in sent["reedbo_4102_88002_feedback.txt"]


def test_under_a_sources_name_the_feedback_is_nothing_but_comments(download):
    note = Finding("odd", "ends */ here \\", detail=("a trigraph ??/", "/* open"))
    data, _ = files(pack(download(CLASSMATES, notes=(note,)))).values()
    command = ["g++", "-std=c++11", "-Wall", "-Werror", "-E", "-P", "-xc++", "-"]
    assert not subprocess.run(command, input=data, capture_output=True, check=True).stdout.strip()
    assert b"ends */ here \\" in data


def test_canvas_gets_the_later_attempts_upload_even_if_the_earlier_counts(tmp_path):
    first = write_zip(tmp_path / "1.zip", CLASSMATES)
    second = write_zip(tmp_path / "2.zip", {"reedbo_LATE_4102_88050_queens-1.cpp": CODE})
    wanted = ["reedbo_4102_88050_feedback.txt"]
    assert list(files(pack(graded(first, second), ["4102"]))) == wanted
    results = changed(graded(first), "4102", by_hand=True)
    later = FileFate(graded(second).submissions[0].attempt.origin, "superseded", "", "4102")
    assert list(files(pack(replace(results, entries=(later,)), ["4102"]))) == wanted


@pytest.mark.parametrize(
    ("origin", "reason"),
    [
        ("mail/queens.cpp", "not from a Canvas download"),
        ("all.zip/valecy_4103_88003_queens.cpp", "named for another id"),
        ("fen_4104_88004_w.zip/reedbo_4102_88002_queens.cpp", "named for another id"),
    ],
)
def test_work_that_was_replaced_by_hand_is_listed(origin, reason, download):
    packed = pack(changed(download(CLASSMATES), "4102", origin=origin, by_hand=True))
    assert headings(packed) == {"valecy_4103_88003_feedback.txt": "valecy (4103)"}
    assert reason in reasons(packed)["4102"]


def test_a_folder_above_the_download_may_be_named_like_an_upload(tmp_path):
    results = graded(write_zip(tmp_path / "csci_501_2026_fall" / "all.zip", CLASSMATES))
    assert len(pack(results).sent) == 2


def test_two_systems_get_a_zip_each(tmp_path):
    results = graded(
        write_zip(tmp_path / "1.zip", CLASSMATES), downloads.moodle(tmp_path / "2.zip", TWO[:1])
    )
    assert "from Moodle" in reasons(pack(results))["5207"]
    assert [pack(results, only).lms for only in ([], ["5207"])] == ["Canvas", "Moodle"]


@pytest.mark.parametrize("separator", ["/", "_/", "_"])
def test_moodle_gets_its_folders_and_namesakes_their_own(separator, tmp_path):
    uploads = [*TWO, Upload(OTHER_MARA, {"Mara Quill_5207_assignsubmission_file_queens.cpp": CODE})]
    assert headings(pack(graded(downloads.moodle(tmp_path / "all.zip", uploads, separator)))) == {
        "Mara Quill_5207_assignsubmission_file/feedback.txt": "Mara Quill (5207)",
        "Mara Quill_5210_assignsubmission_file/feedback.txt": "Mara Quill (5210)",
        "Zoë Inkwell_5208_assignsubmission_file/feedback.txt": "Zoë Inkwell (5208)",
    }


def from_moodle(*prefixes):
    return {f"{prefix}_assignsubmission_file/queens.cpp": CODE for prefix in prefixes}


@pytest.mark.parametrize("has_worksheet", [False, True])
def test_moodles_groups_get_their_feedback_under_their_own_numbers(has_worksheet, download):
    members = [replace(exports.MARA, group="Team 3"), replace(exports.ZOE, group="R&D")]
    worksheet = exports.moodle([*members, replace(exports.IVO, group="Default group")])
    results = download(from_moodle("Team 3_61", "Ramp;D_62", "Default group"))
    packed = pack(results, worksheet=worksheet if has_worksheet else None)
    folders = [name.removesuffix("_assignsubmission_file/feedback.txt") for name in files(packed)]
    assert folders == ["Ramp;D_62", "Team 3_61"]
    assert "has no number" in reasons(packed)["Default group"]


def test_who_is_not_in_the_worksheet_is_left_out(download):
    results = download(from_moodle("Mara_5207", "The Rockets_5208", "Far Away_77"))
    assert list(headings(pack(results, worksheet=exports.moodle())).values()) == ["Mara (5207)"]
    of_groups = exports.moodle([replace(exports.MARA, group="The Rockets")])
    assert [result.id for result in pack(results, worksheet=of_groups).sent] == ["5208"]
    with pytest.raises(InputError, match="not a Canvas gradebook"):
        pack(results, worksheet=exports.canvas())


@pytest.mark.parametrize("separator", ["/", " - "])
def test_brightspace_gets_the_latest_attempts_name_and_namesakes_their_own(separator, tmp_path):
    uploads = [*TWO, Upload(OTHER_MARA, CODE), Upload(ZOE, CODE, datetime(2026, 3, 4, 8, 5))]
    results = graded(downloads.brightspace(tmp_path / "all.zip", uploads, separator))
    sent = headings(pack(results))
    assert {name.removesuffix(f"{separator}feedback.txt"): sent[name] for name in sent} == {
        "70311-9042 - Mara Quill - Mar 2, 2026 915 PM": "Mara Quill (Mara Quill (70311))",
        "70314-9042 - Mara Quill - Mar 2, 2026 915 PM": "Mara Quill (Mara Quill (70314))",
        "70312-9042 - Zoë Inkwell - Mar 4, 2026 805 AM": "Zoë Inkwell",
    }


def test_a_namesakes_folder_given_with_id_reaches_neither(tmp_path):
    uploads = [*TWO, Upload(OTHER_MARA, CODE)]
    results = graded(downloads.brightspace(tmp_path / "all.zip", uploads))
    mixed = changed(results, "Mara Quill (70314)", origin=results.submissions[0].attempt.origin)
    assert list(headings(pack(mixed)).values()) == ["Zoë Inkwell"]
    by_hand = changed(results, "Mara Quill (70314)", by_hand=True)
    assert list(reasons(pack(by_hand))) == ["Mara Quill (70314)"]


@pytest.mark.parametrize(
    ("build", "ids"),
    [(downloads.blackboard, ["mquill", "z_inkwell"]), (downloads.gradescope, ["004101", "004102"])],
)
def test_other_systems_get_plain_files(build, ids, tmp_path):
    results = graded(build(tmp_path / "all.zip", TWO))
    each = (replace(result, file_stem=result.id) for result in results.submissions)
    packed = pack(replace(results, submissions=tuple(each)))
    assert list(files(packed)) == [f"{id}.txt" for id in ids]
    assert "not for upload" in summary(packed, Path())[-1]


def test_what_is_unsettled_is_held_back(download):
    results = download(CLASSMATES, review=True)
    broken = exports.result("4103", None)
    results = changed(results, "4103", criteria=broken.criteria, error=broken.error)
    assert summary(pack(results), Path())[1:] == [
        "in review, held back (1); mark them, or --include-review:",
        "  reedbo (4102)",
        "ungraded, held back (1); grade them again:",
        "  valecy (4103)",
        "The zip is empty, so there is nothing to upload.",
    ]
    (data,) = files(pack(results, include_review=True)).values()
    assert b"provisional" in data


def test_nothing_hidden_or_for_staff_is_sent(download):
    notes = (Finding("odd", "SECRET", hidden=True), Finding("seen", "this", private="SECRET"))
    sent = b"".join(files(pack(download(CLASSMATES, notes=notes))).values())
    assert (b"seen: this" in sent, b"SECRET" in sent) == (True, False)
