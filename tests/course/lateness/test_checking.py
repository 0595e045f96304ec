"""Lateness from a download to a stored score, through the command line."""

import subprocess
from datetime import datetime

import pytest

from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, ZOE, Upload
from tests.reports.test_html_report import Page, browser  # noqa: F401
from tests.support import GRADER, cli, edit, environment, one_case, stored, unwrapped, write_class

pytestmark = pytest.mark.usefixtures("local")
LATE = "[late]\ndue = 2026-03-02T23:59:00-06:00\nper_day = 0.1\n"
FIRST = {"main.cpp": b'extern "C" int puts(const char *);\nint main() { puts("1"); }\n'}
SECOND = {"main.cpp": FIRST["main.cpp"] + b"// again\n"}


@pytest.fixture
def check(tmp_path):
    one_case(tmp_path / "rules", f'expected = "1\\n"\n{LATE}')

    def run(path, *options, times=None):
        """What it said, and each score, marked if it is in review."""
        if times:
            (tmp_path / "times.csv").write_text(f"id,time\n{times}")
            options += ("--times=times.csv",)
        fixed = ("--assignment=./rules", "--sandbox=local", "--out=out", "--fail-under=0")
        done = cli("check", path, *fixed, *options, cwd=tmp_path)
        results = stored(tmp_path / "out").values()
        scores = [f"{each['score']:g}" + "?" * (each["status"] == "review") for each in results]
        return unwrapped(done.stdout + done.stderr), " ".join(scores)

    return run


@pytest.mark.parametrize(
    ("lms", "scores"), [("blackboard", "9 8"), ("brightspace", "9 8"), ("gradescope", "10 9")]
)
def test_a_downloads_times_are_in_its_own_zone(lms, scores, check, tmp_path):
    uploads = [Upload(who, FIRST, datetime(2026, 3, day, 5)) for who, day in ((MARA, 3), (ZOE, 4))]
    said, found = check(getattr(downloads, lms)(tmp_path / "all.zip", uploads))
    assert (found, "warning" in said) == (scores, False)


def test_canvas_marks_wait_for_a_time_which_stays_with_its_attempt(check, tmp_path):
    uploads = [Upload(MARA, FIRST, late=True), Upload(ZOE, FIRST)]
    said, scores = check(first := downloads.canvas(tmp_path / "first.zip", uploads))
    assert (scores, "a second time" in said) == ("10? 10", False)
    said, scores = check(first, times="4101,2026-03-04 09:00")
    assert (scores, "the late penalty changed" in said) == ("8 10", True)
    assert check(first)[1] == "8 10"
    uploads[0] = Upload(MARA, SECOND, late=True)
    assert check(downloads.canvas(tmp_path / "again.zip", uploads[::-1]))[1] == "10? 10"
    said, scores = check(first, times="4101,2026-03-03 09:00")
    assert (scores, "not used for 4101" in said) == ("10? 10", True)
    cli("mark", "4101", "--accept=late-unclear", "--out", tmp_path / "out")
    assert check("again.zip")[1] == "10 10"


def test_times_for_only_the_late_do_not_put_the_due_date_in_doubt(check, tmp_path):
    names = ("quill_LATE_4101_88001", "reed_LATE_4102_88002", "vale_4103_88003")
    downloads.write_folder(tmp_path / "all", {f"{n}_main.cpp": FIRST["main.cpp"] for n in names})
    assert check("all", times="4101,2026-03-20 09:00\n4102,2026-03-21 09:00")[1] == "0 0 10"


def test_a_canvas_quiz_does_not_say_that_work_was_in_time(check, tmp_path):
    names = ("quill4101_question_7701_88001", "reed4102_question_7701_88002")
    downloads.write_folder(tmp_path / "all", {f"{n}_main.cpp": FIRST["main.cpp"] for n in names})
    assert check("all", times="4102,2026-03-03 09:00")[1] == "10? 9"


def test_nobody_is_charged_for_when_moodle_reopened_their_work(check, tmp_path):
    write_class(tmp_path / "all", {"Ada Quill_7_assignsubmission_file": FIRST})
    (tmp_path / "sheet.csv").write_text(
        "Identifier,Full name,Status,Last modified (submission)\n"
        'Participant 7,Ada Quill,Reopened - 7 days late -  - ,"9 March 2026, 9:00 AM"\n'
    )
    assert check("all", "--times=sheet.csv")[1] == "10?"


def test_what_remains_comes_after_the_warnings(check, tmp_path):
    downloads.canvas(tmp_path / "all.zip", [Upload(MARA, FIRST, late=True), Upload(ZOE, FIRST)])
    command = [*GRADER, "check", "all.zip", "--assignment=./rules", "--sandbox=local"]
    said = subprocess.check_output(
        command, cwd=tmp_path, env=environment(), stderr=subprocess.STDOUT, text=True
    )
    assert said.rindex("warning: ") < said.index("1 to review. ")
    assert said.endswith("  grader check DOWNLOAD --times times.csv --out grader-results\n")


def test_an_emailed_file_is_accepted_or_dated_by_the_commands_offered(check, tmp_path):
    check(downloads.canvas(tmp_path / "all.zip", [Upload(who, FIRST) for who in (MARA, ZOE)]))
    write_class(tmp_path, {"FILE": SECOND})
    said, scores = check("FILE", "--id=4101")
    command = "check FILE --id=4101 --times times.csv --out out"
    assert (scores, command in said) == ("10? 10", True)
    said = cli("mark", "Mara Quill", "--accept=late-unclear", "--out=out", cwd=tmp_path).stdout
    assert said.startswith("quillmara (4101): ")
    feedback = (tmp_path / "out/feedback/4101.txt").read_text()
    assert "staff accepted this work without a penalty" in feedback
    (tmp_path / "times.csv").write_text("id,time\n4101,2026-03-04 09:00")
    cli(*command.split(), "--sandbox=local", "--fail-under=0", cwd=tmp_path)
    assert stored(tmp_path / "out")["4101"]["score"] == 8


def test_the_report_and_the_feedback_tell_of_lateness_alike(check, browser, tmp_path):  # noqa: F811
    def told(student):
        browser.get("about:blank")
        browser.get((tmp_path / "out/report.html").as_uri() + f"#student={student}")
        why, taken = Page(browser).texts(".sum tr:nth-child(2) td")
        feedback = (tmp_path / f"out/feedback/{student}.txt").read_text()
        assert f"late penalty {taken} {why}" in " ".join(feedback.split())
        return taken, why

    uploads = [Upload(who, FIRST, late=True) for who in (MARA, ZOE)]
    check(downloads.canvas(tmp_path / "all.zip", uploads), times="4102,2026-03-04 09:00")
    taken, why = told("4102")
    assert (taken, why.startswith("2 days late: handed in 2026-03-04 09:00")) == ("-2", True)
    assert told("4101")[0] == "?"
    cli("mark", "4101", "--accept=late-unclear", "--out", tmp_path / "out")
    assert told("4101")[0] == "0"


def test_a_plain_copy_does_not_lose_a_late_mark(check, tmp_path):
    uploads = [Upload(MARA, FIRST, late=True), Upload(ZOE, FIRST)]
    check(downloads.canvas(tmp_path / "all.zip", uploads))
    write_class(tmp_path / "mail", {"same": FIRST, "other": SECOND})
    said, scores = check("mail/same", "--id=4101")
    assert (scores, "is marked late" in said) == ("10? 10", True)
    for copy in ("other", "other", "same"):
        said, scores = check(f"mail/{copy}", "--id=4101")
        assert (scores, "attempt that was late" in said) == ("10? 10", True)
    assert check("mail/same", "--id=4101", times="4101,2026-03-04 09:00")[1] == "8 10"


def test_changed_work_does_not_inherit_a_time(check, tmp_path):
    write_class(tmp_path / "class", {"ada": FIRST, "bo": FIRST})
    assert check("class")[1] == "10? 10?"
    said, scores = check("class", times=(old := "ada,2026-03-03 09:00"))
    assert (scores, "left to review, for bo" in said) == ("9 10?", True)
    assert check("class", times="bo,2026-03-02 09:00")[1] == "9 10"
    write_class(tmp_path / "class", {"ada": SECOND})
    assert check("class")[1] == "10? 10"
    assert check("class", times=old)[1] == "9? 10"
    assert check("class", times="ada,2026-03-05 09:00")[1] == "7 10"
    assert check("class/bo", times=old)[1] == "7 10"


def test_the_policy_reaches_the_whole_class_and_no_self_check(check, tmp_path):
    uploads = [Upload(who, FIRST, datetime(2026, 3, 4, 9)) for who in (MARA, ZOE)]
    assert check(downloads.blackboard(tmp_path / "all.zip", uploads))[1] == "8 8"
    name = "Queens_mquill_attempt_2026-03-04-09-00-00_main.cpp"
    (tmp_path / name).write_bytes(FIRST["main.cpp"])
    alone = ("check", name, "--assignment=./rules", "--sandbox=local")
    assert "Score: 10" in cli(*alone, cwd=tmp_path).stdout
    assert "--out" in cli(*alone, "--times=times.csv", cwd=tmp_path, exits=2).stderr
    edit(tmp_path / "rules/assignment.toml", ("due = 2026", "due = 2025"))
    said, scores = check(name)
    assert (scores, "other settings" in said, "nobody was in time" in said) == (
        "10? 10?",
        False,
        True,
    )
    one_case(tmp_path / "rules", 'expected = "1\\n"')
    assert check(name)[1] == "10 10"
