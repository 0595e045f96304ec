"""The instructor's week: grade, review, override, regrade, export."""

import errno

import pytest

from grader.course.store import folder as folder_module
from grader.course.store.folder import OutFolder
from grader.errors import GraderFault
from tests.course.gradebook import exports
from tests.course.intake import downloads
from tests.support import SAMPLES, cli, edit, queens, scores, stored, unwrapped, write_class

pytestmark = pytest.mark.usefixtures("local")
TABLE = (SAMPLES / "tabitha_table" / "queens.cpp").read_bytes()


class Course:
    def __init__(self, home):
        self.home, self.out = home, home / "grader-results"

    def __call__(self, *arguments, **options):
        return cli(*arguments, cwd=self.home, **options)

    def check(self, path="class", *arguments, **options):
        return self("check", path, "--sandbox=local", *arguments, **options)


@pytest.fixture
def course(tmp_path):
    write_class(tmp_path / "class", {"ann": queens(), "ben": queens(row_end=" "), "tab.by": TABLE})
    course = Course(tmp_path)
    course.check()
    return course


def test_show_prints_the_feedback_file(course):
    assert course("show", "ben").stdout == (course.out / "feedback" / "ben.txt").read_text()
    assert "did you mean ben?" in course("show", "benn", exits=2).stderr
    assert "run `grader check` first" in course("show", "ben", "--out", "elsewhere", exits=2).stderr


def test_an_override_settles_a_review_in_every_report_and_survives_a_regrade(course):
    assert stored(course.out)["tab.by"]["status"] == "review"
    course(
        "override",
        "tab.by",
        "--score",
        "4.5",
        "--reason",
        "a stored table",
        "--author",
        "Prof. Made-Up",
    )
    for _ in range(2):
        entry = stored(course.out)["tab.by"]
        assert (entry["status"], entry["score"], entry["rubric_score"]) == ("failed", 4.5, 8)
        assert entry["override"]["author"] == "Prof. Made-Up"
        assert entry["override"]["time"].startswith("20")
        for name in (
            "scores.csv",
            "junit.xml",
            "report.html",
            "feedback/tab.by.txt",
            "overrides.toml",
        ):
            assert "a stored table" in (course.out / name).read_text()
        assert "No earlier score changed" in course.check("class", "--no-cache").stdout
    course("override", "tab.by", "--remove")
    assert stored(course.out)["tab.by"]["status"] == "review"


@pytest.mark.parametrize("by_hand", [False, True])
def test_an_override_is_flagged_once_the_source_changes(course, by_hand):
    if by_hand:
        with (course.out / "overrides.toml").open("a") as file:
            file.write('[overrides.ben]\nscore = 10\nreason = "agreed"\n')
    else:
        course("override", "ben", "--score=10", "--reason=agreed")
    write_class(course.home / "class", {"ben": queens(header="Board")})
    for _ in range(2):
        assert "the source or total of ben has changed since its override" in course.check().stderr
        entry = stored(course.out)["ben"]
        assert (entry["status"], entry["score"], entry["override"]["stale"]) == ("review", 10, True)
    course("override", "ben", "--score=10", "--reason=still agreed")
    assert stored(course.out)["ben"]["status"] == "passed"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_hand_edit_takes_effect_and_its_comments_are_kept(course, encoding):
    text = '# asked by Zoë\n[overrides.ben]\nscore = 9.5\nreason = "café"\ntime = 2026-03-02\n'
    (course.out / "overrides.toml").write_text(text, encoding=encoding, newline="\r\n")
    course("report")
    assert scores(course.out)["ben"] == 9.5
    course("override", "ann", "--score=0", "--reason=copied")
    assert "# asked by Zoë" in (course.out / "overrides.toml").read_text()
    assert scores(course.out) == {"ann": 0, "ben": 9.5, "tab.by": 8}


def test_an_override_can_be_added_beside_one_pasted_with_no_break_spaces(course):
    text = '[overrides.ben]\nscore = 9.5\nreason = "as agreed"\n'
    (course.out / "overrides.toml").write_text(text.replace(" ", "\xa0"))
    course("override", "ann", "--score=0", "--reason=copied")
    assert scores(course.out) == {"ann": 0, "ben": 9.5, "tab.by": 8}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('[overrides.ben]\nscroe = 9\nreason = "x"', "did you mean score?"),
        ('[overrides.ben]\nscore = 85\nreason = "x"', "85 is above the maximum"),
        ('[overrides.ben]\nscore = 8,5\nreason = "x"', "line 2"),
        ('[overrides.tab.by]\nscore = 8\nreason = "x"', "put an id with a dot in quotes"),
        ("format_version = 2", "upgrade"),
    ],
)
def test_a_bad_overrides_file_stops_everything_and_changes_nothing(course, entry, cause):
    (course.out / "overrides.toml").write_text(entry)
    before = (course.out / "results.json").read_bytes()
    assert cause in unwrapped(course.check(exits=2).stderr)
    assert (course.out / "results.json").read_bytes() == before


def test_a_bad_override_is_refused(course):
    assert "from 0 to 10" in course("override", "ben", "--score=11", "--reason=x", exits=2).stderr
    assert "a reason" in course("override", "ben", "--score=9", "--reason= ", exits=2).stderr
    assert "has no override" in course("override", "ben", "--remove", exits=2).stderr


def test_losing_the_overrides_file_does_not_silently_undo_them(course):
    course("override", "ben", "--score=10", "--reason=agreed")
    (course.out / "overrides.toml").unlink()
    assert "overrides.toml is missing" in course.check(exits=2).stderr


def test_a_regrade_says_whose_score_changed_and_why(course):
    write_class(course.home / "class", {"ben": queens(top="// mended")})
    said = unwrapped(course.check().stdout)
    assert (
        "1 score changed: ben: 9/10 -> 10/10, the source changed; no longer trailing-blank" in said
    )


def test_a_rubric_change_is_named_as_the_cause(course):
    course("init", "rules/queens", "--from=queens")
    edit(course.home / "rules/queens/assignment.toml", ("deduction = 0.5", "deduction = 0.25"))
    said = unwrapped(course.check("class", "--assignment=rules/queens").stdout)
    assert "ben: 9/10 -> 9.5/10, the assignment or its limits changed; format 1 to 1.5" in said


def test_one_late_student_joins_the_class_and_a_copy_is_noted_for_instructors_only(course):
    write_class(
        course.home / "late", {"cy": "// all my own work\n" + queens().replace("    ", "\t")}
    )
    assert "ann" not in course.check("late/cy", "--out=grader-results").stdout
    assert scores(course.out) == {"ann": 10, "ben": 9, "cy": 10, "tab.by": 8}
    noted = [key for key, entry in stored(course.out).items() if entry["notes"]]
    assert noted == ["ann", "cy"]
    shown = course("show", "ann")
    assert "identical-source" not in shown.stdout
    assert "the same as cy" in shown.stderr
    assert "the same as cy" in (course.out / "report.html").read_text()
    assert "identical-source" not in (course.out / "junit.xml").read_text()
    assert (course.out / "sources" / "ann" / "queens.cpp").read_text() == queens()


def test_regrading_the_old_download_keeps_late_work(course):
    write_class(course.home / "mail", {"attachment": queens(top="// late")})
    course.check("mail/attachment/queens.cpp", "--out=grader-results", "--id=ben")
    for _ in range(2):
        assert "ben is graded on the later work" in course.check().stderr
        assert scores(course.out) == {"ann": 10, "ben": 10, "tab.by": 8}
    course.check("class/ben", "--out=grader-results", exits=1)
    course.check()
    assert scores(course.out)["ben"] == 9


def test_a_source_that_is_edited_back_in_place_is_graded_as_it_is(course):
    for source, score in ((queens(top="// mended"), 10), (queens(row_end=" "), 9)):
        write_class(course.home / "class", {"ben": source})
        course.check()
        assert scores(course.out)["ben"] == score


def test_late_files_in_homework_folders_keep_their_owners(course):
    for student in ("cy", "dee"):
        write_class(course.home / student, {"hw2": queens()})
        assert (
            f"Adding {student}"
            in course.check(f"{student}/hw2/queens.cpp", "--out=grader-results").stderr
        )


def test_an_override_returns_to_review_when_the_total_changes(course):
    course("override", "ben", "--score=10", "--reason=agreed")
    course("init", "rules/queens", "--from=queens")
    edit(course.home / "rules/queens/assignment.toml", ("points = 4", "points = 14"))
    course.check("class", "--assignment=rules/queens", exits=3, PATH="")
    assert scores(course.out) == {"ann": 10, "ben": 10, "tab.by": 8}, "nobody could be regraded"
    assert (
        "ben: 10/10 -> 10/20 (review)" in course.check("class", "--assignment=rules/queens").stdout
    )


def test_a_late_namesake_neither_replaces_nor_doubles_a_classmate(tmp_path):
    first = downloads.Upload(downloads.MARA, queens().encode())
    late = downloads.Upload(downloads.OTHER_MARA, queens(row_end=" ").encode())
    course = Course(tmp_path)
    for number, uploads in enumerate(([first], [late], [first, late])):
        download = downloads.brightspace(tmp_path / f"{number}.zip", uploads)
        course.check(download, "--out=grader-results", "--fail-under=0")
        assert list(scores(course.out).values()) == [10, 9][: number + 1]


def test_results_that_cannot_be_joined_are_left_alone(course):
    assert (
        "holds the results of queens" in course.check("class", "--assignment=hanoi", exits=2).stderr
    )
    (course.out / "results.json").write_text('{"format_version": 1, "submissions": [')
    assert "results.json is damaged" in course.check(exits=2).stderr
    assert (course.out / "results.json").read_text().endswith("[")


def test_a_full_disk_is_our_fault_and_leaves_the_reports_whole(course, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = {path: path.read_bytes() for path in course.out.rglob("*") if path.is_file()}
    monkeypatch.setattr(folder_module.os, "fsync", full)
    with pytest.raises(GraderFault, match="No space left"):
        OutFolder(course.out).refresh()
    assert before == {path: path.read_bytes() for path in course.out.rglob("*") if path.is_file()}


@pytest.mark.parametrize("lms", ["canvas", "blackboard", "moodle", "brightspace", "gradescope"])
def test_from_download_to_gradebook(lms, tmp_path):
    mara, zoe, otto = downloads.MARA, downloads.ZOE, downloads.OTTO
    uploads = [
        downloads.Upload(mara, {"Queens (2).cpp": queens().encode("utf-16")}),
        downloads.Upload(zoe, queens(row_end=" ").encode(), late=True),
        downloads.Upload(otto, {"essay.pdf": b"%PDF-1.4"}),
    ]
    getattr(downloads, lms)(tmp_path / "download.zip", uploads)
    roster = [
        exports.Student(s.first, s.last, s.login, str(s.user_id), str(s.participant), s.number)
        for s in (mara, zoe, otto)
    ] + [exports.Student("Abe", "Sent", "absent", "4199", "5299", "004199")]
    (tmp_path / "book.csv").write_bytes(exports.EXPORTS.get(lms, exports.canvas)(roster))
    course = Course(tmp_path)

    def exported():
        said = course("export", "book.csv", "--to", "filled.csv", "--whole").stdout
        cells = exports.grades((tmp_path / "filled.csv").read_bytes(), roster)
        return said, [float(cell) if cell else None for cell in cells.values()]

    course.check("download.zip")
    said, cells = exported()
    assert cells == [10, 9, None, None]
    assert "Sent" in said
    (reviewed,) = (key for key, entry in stored(course.out).items() if entry["status"] == "review")
    course("override", reviewed, "--score=7", "--reason=sent by email")
    assert exported()[1] == [10, 9, 7, None]
    assert "gradebook itself" in course("export", "book.csv", "--to", "book.csv", exits=2).stderr
