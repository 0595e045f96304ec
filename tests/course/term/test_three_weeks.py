"""A term as an instructor plays it: downloads, clones, real builds, and the gradebook."""

import csv
from datetime import datetime

import pytest

from tests.course.gradebook.exports import as_csv
from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, OTTO, ZOE, Upload
from tests.course.intake.test_commits import commit
from tests.support import cli, edit, one_case, scores, stored, unwrapped, write_class

pytestmark = pytest.mark.usefixtures("local")
LOGINS = {MARA: "mara-q", ZOE: "inky", OTTO: "otto"}


def prints(text):
    return f'extern "C" int puts(const char *);\nint main() {{ puts("{text}"); }}\n'


def upload(student, text, day):
    return Upload(student, {"main.cpp": prints(text).encode()}, datetime(2026, 3, day, 12))


@pytest.fixture
def term(tmp_path):
    """Three assignments, due on 7, 14 and 21 March at a point a day, and a roster."""
    for week in (1, 2, 3):
        late = f"[late]\ndue = 2026-03-{7 * week:02}T23:59:00Z\nper_day = 0.1\n"
        one_case(tmp_path / f"hw{week}", f'expected = "ok\\n"\n{late}')
    rows = [[s.user_id, s.name, s.login, s.email, LOGINS[s], int(s is OTTO)] for s in LOGINS]
    header = ["id", "name", "login", "email", "github_username", "extra_days"]
    (tmp_path / "roster.csv").write_bytes(as_csv([header, *rows]))

    def grader(*words, exits=0):
        more = ["--sandbox=local", "--fail-under=0"] if words[0] == "check" else []
        done = cli(*words, *more, cwd=tmp_path, exits=exits)
        return unwrapped(done.stdout + done.stderr)

    return grader


def test_three_weeks(term, tmp_path):
    listed = '["results/hw1", "results/hw2", "results/hw3"]'
    (tmp_path / "course.toml").write_text(
        f'roster = "roster.csv"\nslip_days = 2\nresults = {listed}\n'
    )
    book = {str(student.user_id): ["", "", ""] for student in LOGINS}

    def exported():
        """Download the gradebook, fill it, upload it, and return what the LMS then has."""
        rows = [
            [student.name, student.user_id, "A", *book[str(student.user_id)]] for student in LOGINS
        ]
        header = ["Student", "ID", "Section", "hw1 (71)", "hw2 (72)", "hw3 (73)"]
        (tmp_path / "book.csv").write_bytes(as_csv([header, *rows]))
        term("export", "book.csv", "--course=.", "--to=filled.csv")
        for row in csv.DictReader((tmp_path / "filled.csv").read_text().splitlines()):
            book[row["ID"]] = [
                row.get(*pair) for pair in zip(header[3:], book[row["ID"]], strict=True)
            ]
        return [" ".join(cell or "-" for cell in cells) for cells in book.values()]

    first = [upload(MARA, "ok", 9), upload(ZOE, "OK", 7), upload(OTTO, "ok", 8)]
    term(
        "check",
        downloads.blackboard(tmp_path / "1.zip", first),
        "--assignment=./hw1",
        "--out=results/hw1",
    )
    assert exported() == ["10 - -", "0 - -", "10 - -"]

    second = [upload(MARA, "ok", 15), upload(ZOE, "no", 14)]
    said = term(
        "check",
        downloads.gradescope(tmp_path / "2.zip", second),
        "--assignment=./hw2",
        "--out=results/hw2",
    )
    assert "No work from 1 student on the roster: Otto Van Pretend (4103)" in said

    # Zoë sends a fix a day late, in a folder named by her GitHub login.
    write_class(tmp_path / "mail", {"inky": {"main.cpp": prints("ok")}})
    (tmp_path / "times.csv").write_text(f"id,time\n{ZOE.login},2026-03-15 12:00\n")
    term("check", "mail/inky", "--times=times.csv", "--out=results/hw2")
    assert scores(tmp_path / "results/hw2") == {MARA.number: 9, ZOE.number: 10}

    for student, day in ((MARA, 22), (ZOE, 23), (OTTO, 24)):
        commit(
            tmp_path / f"clones/hw3-{LOGINS[student]}",
            prints("ok"),
            time=f"2026-03-{day}T12:00:00Z",
        )
    term("check", "clones", "--commit-times", "--assignment=./hw3", "--out=results/hw3")
    assert exported() == ["10 9 9", "0 10 9", "10 - 10"]

    term("adjust", MARA.email, "--extend=2", "--reason=illness", "--out=results/hw1")
    edit(tmp_path / "hw1/assignment.toml", ('"ok\\n"', '"ok\\n"\nignore_case = true'))
    assert "z_inkwell: 0/10 -> 10/10" in term("check", "1.zip", "--out=results/hw1")
    assert exported() == ["10 10 10", "10 10 9", "10 - 10"]
    assert "4103 Otto Van Pretend 10 - 10* 0" in term("course")


def test_a_roster_without_a_course_is_remembered_and_read_afresh(term, tmp_path):
    for login in ("mara-q", "inky"):
        commit(tmp_path / f"clones/hw1-{login}", prints("ok"), time="2026-03-09T12:00:00Z")
    term("check", "clones", "--commit-times", "--roster=roster.csv", "--assignment=./hw1")
    edit(tmp_path / "roster.csv", ("inky,0", "inky,1"))
    assert "Score: 9/10" in term("show", ZOE.email)

    # A commit's time is the student's to set, so the staff's outranks it.
    (tmp_path / "times.csv").write_text("id,time\n4101,2026-03-10 12:00\n")
    term("check", "clones", "--commit-times", "--times=times.csv")
    term("check", "clones", "--commit-times")
    found = stored(tmp_path / "grader-results")
    assert [(each["score"], each["status"]) for each in found.values()] == [
        (9, "failed"),
        (7, "failed"),
    ]

    (tmp_path / "roster.csv").unlink()
    assert "Score: 9/10" in term("show", ZOE.email)
    assert "which is gone" in term("check", "clones", exits=2)


def test_clones_count_by_their_commits_and_another_weeks_are_refused(term, tmp_path):
    for folder, week, text, day in (
        ("now", 1, "ok", 7),
        ("then", 1, "no", 6),
        ("next", 2, "2", 14),
    ):
        for login in ("mara-q", "inky"):
            commit(
                tmp_path / f"{folder}/hw{week}-{login}",
                prints(text),
                time=f"2026-03-{day:02}T12:00:00Z",
            )
    term("check", "now", "--commit-times", "--roster=roster.csv", "--assignment=./hw1")
    assert "graded on the later work" in term("check", "then", "--commit-times")
    assert "looks like another assignment's" in term("check", "next", "--commit-times", exits=2)
    assert scores(tmp_path / "grader-results") == {"hw1-inky": 10, "hw1-mara-q": 10}


def test_work_by_hand_never_takes_the_id_of_anothers(term, tmp_path):
    edit(tmp_path / "roster.csv", (str(ZOE.user_id), str(MARA.participant)))
    download = downloads.moodle(tmp_path / "1.zip", [upload(MARA, "ok", 1), upload(OTTO, "ok", 1)])
    term("check", download, "--roster=roster.csv", "--assignment=./hw1", "--out=out")
    write_class(tmp_path, {"mail": {"main.cpp": prints("no")}})
    term("check", "mail", "--id", ZOE.email, "--out=out")
    assert scores(tmp_path / "out") == {"5207": 10, "5209": 10, ZOE.email: 0}
