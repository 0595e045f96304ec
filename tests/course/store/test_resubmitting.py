"""What a second upload, or the wrong download, may do to a grade that is stored."""

import csv

import pytest

from tests.course.intake.downloads import write_folder, zipped
from tests.support import cli, stored, unwrapped

pytestmark = pytest.mark.usefixtures("local")
OK = b'extern "C" int puts(const char *);\nint main() { puts("ok"); }\n'
SILENT = b"int main() {}\n"
OTHER = b'#include <cstdio>\nlong moves = 7;\nauto main() -> int { std::printf("%ld", moves); }\n'
CASE = '[[cases]]\nname = "{0}"\nprogram = "{0}"\nexpected = "ok\\n"\npoints = {1}\n'
RULES = 'build.sources = ["one.cpp", "two.cpp"]\n' + CASE.format("one", 2) + CASE.format("two", 8)
LATE = "[late]\ndue = 2026-03-02T23:59:00-06:00\nper_day = 0.1\nzero_after_days = 2\n"


@pytest.fixture
def check(tmp_path):
    def run(name, files=None, *options, late="", exits=0):
        """Each student's score, marked if it is in review."""
        rules = {"assignment.toml": (RULES + late).encode(), "Makefile": b""}
        write_folder(tmp_path / "rules", rules)
        if files:
            write_folder(tmp_path / name, files)
        fixed = ("--assignment=rules", "--sandbox=local", "--out=out", "--fail-under=0")
        done = cli("check", name, *fixed, *options, cwd=tmp_path, exits=exits)
        run.said = unwrapped(done.stdout + done.stderr)
        return {
            student: f"{each['score']:g}" + "?" * (each["status"] == "review")
            for student, each in stored(tmp_path / "out").items()
        }

    return run


def both(prefix, one=OK, two=OK):
    return {f"{prefix}one.cpp": one, f"{prefix}two.cpp": two}


def blackboard(who, day, hour=12):
    return f"Lab_{who}_attempt_2026-03-{day:02}-{hour}-00-00_"


def late_column(out):
    rows = csv.DictReader((out / "scores.csv").read_text("utf-8-sig").splitlines())
    return [row["late"] for row in rows]


@pytest.mark.parametrize("days", [("mon", "tue", "tue"), ("tue", "mon")])
def test_an_attempt_that_lacks_a_source_waits_for_a_person(days, check):
    uploads = {
        "mon": both("quill_4101_88001_", one=SILENT),
        "tue": {"quill_4101_88005_one-1.cpp": OK},
    }
    assert [check(day, uploads[day]) for day in days][-1] == {"4101": "2?"}
    assert check("wed", {"quill_4101_88007_one-2.cpp": OK + b"//"}) == {"4101": "2?"}
    assert check("thu", both("quill_4101_88009_")) == {"4101": "10"}


def test_a_replaced_attempt_can_be_brought_back_from_the_results(check, tmp_path):
    check("mon", both("quill_4101_88001_"))
    assert check("tue", both("quill_4101_88005_", two=SILENT)) == {"4101": "2"}
    (kept,) = (tmp_path / "out/earlier/4101").iterdir()
    assert check(str(kept), None, "--id=quill") == {"4101": "10"}


@pytest.mark.parametrize("again", [both(""), {"report.pdf": b"%PDF-1.4"}], ids=["same", "pdf"])
def test_an_upload_that_changes_no_graded_file_keeps_its_time(again, check, tmp_path):
    later = {blackboard("ada", 4) + name: data for name, data in again.items()}
    later |= {f"reed_LATE_4102_88009_{name}": data for name, data in again.items()}
    first = both(blackboard("ada", 3)) | both("reed_4102_88002_")
    for name, files in (("mon", first), ("tue", later), ("mon", None), ("tue", None)):
        assert check(name, files, late=LATE) == {"4102": "10", "ada": "9"}
    assert late_column(tmp_path / "out") == ["false", "true"]


def test_moodles_time_moves_only_with_the_graded_files(check, tmp_path):
    def handed_in(day, source):
        row = f'Participant 52,Ada Quill,"{day} March 2026, 9:00 AM"\n'
        (tmp_path / "sheet.csv").write_text(
            f"Identifier,Full name,Last modified (submission)\n{row}"
        )
        files = both("Ada Quill_52_assignsubmission_file/", source)
        return check("moodle", files, "--times=sheet.csv", late=LATE)["52"]

    assert [handed_in(2, OK), handed_in(3, OK), handed_in(3, OK + b"//")] == ["10", "10", "9"]


def test_the_late_column_follows_the_policy(check, tmp_path):
    (tmp_path / "times.csv").write_text("id,time\n4102,2026-03-03 09:00\n")
    check("all", both("reed_LATE_4102_88009_"), "--times=times.csv", late=LATE)
    assert late_column(tmp_path / "out") == ["true"]
    cli("adjust", "4102", "--extend=1", "--reason=illness", "--out", tmp_path / "out")
    assert late_column(tmp_path / "out") == ["false"]
    assert "late" not in (tmp_path / "out/feedback/4102.txt").read_text()


def test_a_cut_off_zeroes_one_student_but_not_a_class_or_work_that_was_in_time(check):
    work = both(blackboard("ada", 9)) | both(blackboard("bo", 9))
    assert check("all", work, late=LATE) == {"ada": "10?", "bo": "10?"}
    work = both(blackboard("cy", 2)) | both(blackboard("cy", 9), OK + b"//")
    work |= both(blackboard("di", 2))
    assert check("more", work, late=LATE) == {"ada": "0", "bo": "0", "cy": "0?", "di": "10"}


@pytest.mark.parametrize(
    "names",
    [
        ("{}_41{}_88001_", "{}_41{}_99001_"),
        ("{} Example_52{}_assignsubmission_file/", "{} Example_77{}_assignsubmission_file/"),
    ],
    ids=["Canvas", "Moodle"],
)
def test_next_weeks_download_is_refused_unless_it_is_asked_for(names, check):
    def download(name, source):
        first, second = (name.format(who, n) for n, who in enumerate(("ada", "bo"), 10))
        return both(first, source, source) | both(second, source, source)

    before = check("week1", download(names[0], OK))
    assert check("week2", download(names[1], SILENT), exits=2) == before
    assert "another assignment's download" in check.said
    assert "0" in check("week2", None, "--replace-attempts").values()


def test_one_students_other_program_waits_for_a_person(check):
    check("week1", both("quill_4101_88001_") | both("reed_4102_88002_"))
    week2 = {"quill_4101_99001_hanoi.zip": zipped(both("", OTHER, OTHER))}
    for name, files in (("week2", week2), ("week2/quill_4101_99001_hanoi.zip", None)):
        assert check(name, files) == {"4101": "0?", "4102": "10"}
    assert check("week1") == {"4101": "0?", "4102": "10"}
    assert check("mail", both(""), "--id=4101") == {"4101": "10", "4102": "10"}
    assert check("week2") == {"4101": "10", "4102": "10"}


def test_a_class_of_other_programs_is_refused_however_little_it_loses(check):
    def download(upload, one, two):
        return both(f"quill_4101_{upload}1_", one, two) | both(f"reed_4102_{upload}2_", one, two)

    before = check("week1", download(8800, OK, OK))
    prints_ok = OTHER.replace(b"%ld", b"ok\\n")
    assert check("week2", download(9900, OTHER, prints_ok), exits=2) == before


@pytest.mark.parametrize(("worse", "again"), [(SILENT, "0?"), (OK + b"{", "0")])
def test_a_worse_revision_counts_unless_the_earlier_work_comes_back(worse, again, check):
    check("week1", both(blackboard("ada", 1)))
    assert check("week2", both(blackboard("ada", 8), worse, worse)) == {"ada": "0"}
    assert check("week1") == {"ada": again}


def test_a_name_from_the_table_means_that_student(check):
    check("all", both("quill_4101_88001_", SILENT) | both("reed_4102_88002_", SILENT))
    assert check("mail", both(""), "--id=Quill") == {"4101": "10", "4102": "8"}
    assert check("reed", both("")) == {"4101": "10", "4102": "10"}


def test_a_students_own_results_are_not_held_for_a_time(check):
    for _ in range(2):
        assert check("ada", both(""), late=LATE) == {"ada": "10"}
    assert check("bo", both(""), late=LATE) == {"ada": "10?", "bo": "10?"}
