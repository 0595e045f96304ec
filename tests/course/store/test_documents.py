"""Written answers through attempts, regrades and marks, with a real compiler."""

import itertools
import shutil
import subprocess
import sys
import zipfile

import pytest

from grader.assignment.load import load_assignment
from grader.course.store.documents import stored_documents
from grader.course.store.folder import OutFolder
from grader.errors import InputError
from grader.reports import gradescope
from tests.course.intake.downloads import write_folder
from tests.course.store.desk import assert_in_line, run
from tests.course.store.test_resubmitting import LATE, OK, blackboard
from tests.support import cli

RULES = """\
build.sources = ["main.cpp"]
{key}
[[cases]]
name = "ok"
expected = "{expected}\\n"
points = 6
[criteria.essay]
check = "manual"
points = 4
"""
KEY = 'build.documents = ["answers.*"]'


class Course:
    def __init__(self, home):
        self.home, self.out = home, home / "out"

    def rules(self, key=KEY, expected="ok"):
        text = RULES.format(key=key, expected=expected) + LATE
        return write_folder(
            self.home / "rules", {"assignment.toml": text.encode(), "Makefile": b""}
        )

    def check(self, day, files=None, *options, prefix=None, **rules):
        """Check the download of a day in March. The work is due on the 2nd."""
        prefix = blackboard("ada", day) if prefix is None else prefix
        files = {prefix + name: data for name, data in (files or {}).items()}
        folder = write_folder(self.home / f"day {day}", files)
        fixed = ("--assignment", self.rules(**rules), "--sandbox=local", "--fail-under=0")
        run(self.out, "check", folder, *fixed, *options)
        return self.standing

    def mark(self, student="ada"):
        run(self.out, "mark", student, "essay", "--score=4")
        return self.standing

    @property
    def result(self):
        return OutFolder(self.out).load().submissions[0]

    @property
    def standing(self):
        """The score, marked if it is in review, and the documents' contents."""
        score = str(self.result.score) + "?" * (self.result.status == "review")
        return score, *(each.read() for each in stored_documents(self.out, self.result))

    @property
    def notes(self):
        return [note.code for note in self.result.notes]


@pytest.fixture
def course(local, tmp_path):
    return Course(tmp_path)


def test_new_answers_alone_are_a_new_attempt(course):
    course.check(2, {"main.cpp": OK, "answers.md": b"first"})
    assert course.mark() == ("10", b"first")
    assert course.check(3, {"answers.md": b"first"}) == ("10", b"first")
    assert course.check(4, {"Answers.txt": b"second"}) == ("8?", b"second")
    assert course.notes == []
    assert {path.read_bytes() for path in course.out.glob("earlier/ada/*/*")} == {OK, b"first"}
    assert [path.name for path in course.out.glob("documents/ada/*")] == ["Answers.txt"]
    assert course.mark() == course.check(2) == course.check(4) == ("8", b"second")


def test_new_code_alone_keeps_the_answers_and_says_so(course):
    course.check(1, {"main.cpp": b"int main() {}", "answers.md": b"first"})
    assert course.check(2, {"main.cpp": OK}) == ("6?", b"first")
    assert course.notes == ["document-earlier"]
    assert course.mark() == course.check(3, {"main.cpp": OK}) == ("10", b"first")


def test_going_back_brings_back_the_answers_too(course):
    course.check(1, {"main.cpp": OK, "answers.md": b"first"})
    course.check(4, {"main.cpp": OK + b"// again", "answers.md": b"second"})
    (earlier,) = course.out.glob("earlier/ada/*")
    run(course.out, "check", earlier, "--id=ada", "--sandbox=local", "--fail-under=0")
    assert (course.standing[1:], course.notes) == ((b"first",), [])


def test_a_part_or_a_figure_replaces_nothing(course):
    rules = {"key": 'build.documents = ["*.txt", "answers.*"]'}
    first = {"main.cpp": OK, "part-1.txt": b"one", "answers.md": b"see the figure"}
    course.check(1, first, prefix="quill_4101_88001_", **rules)
    later = {"part-2.txt": b"two", "answers.png": b"\x89PNG"}
    assert len(course.check(2, later, prefix="quill_4101_88002_", **rules)[1:]) == 4


def test_new_words_leave_the_figure_that_came_with_the_old(course):
    course.check(1, {"main.cpp": OK, "answers.md": b"first", "answers.pdf": b"%PDF-1.4"})
    assert course.check(2, {"answers.md": b"second"}) == ("6?", b"second", b"%PDF-1.4")


def test_canvas_feedback_goes_on_the_last_upload_though_it_is_a_pdf(course):
    files = {"4101_88001_main.cpp": OK, "LATE_4101_88007_answers.pdf": b"%PDF-1.4"}
    course.check(2, files, prefix="quill_")
    run(
        course.out, "mark", "4101", "essay", "--score=4", "--accept=late-unclear", "--comment=Fine."
    )
    run(course.out, "feedback", "--to", course.home / "back.zip")
    with zipfile.ZipFile(course.home / "back.zip") as archive:
        assert archive.namelist() == ["quill_4101_88007_feedback.pdf"]
        assert b"Fine.".hex().encode() in archive.read("quill_4101_88007_feedback.pdf")


@pytest.mark.parametrize(
    ("first", "second"),
    [*itertools.permutations([{"main.cpp": OK}, {"answers.md": b"words"}])],
    ids=["code first", "answers first"],
)
@pytest.mark.parametrize("days", [(2, 3), (3, 2)])
def test_the_order_of_checking_changes_nothing(course, first, second, days):
    if "main.cpp" in second and days == (2, 3):
        assert course.check(2, first) == ("0?", b"words")
        assert course.result.open_questions == ["build", "essay"]
        assert course.mark() == ("4?", b"words")
    for day in days:
        course.check(day, {2: first, 3: second}[day])
    assert course.mark() == course.check(2) == course.check(3) == ("9", b"words")


@pytest.mark.parametrize(("answers", "is_late"), [(b"first", False), (b"second", True)])
@pytest.mark.parametrize("days", [(2, 3), (3, 2)])
def test_canvas_marks_late_only_answers_that_changed(course, days, answers, is_late):
    files = {
        2: {"4101_88001_main.cpp": OK, "4101_88002_answers.md": b"first"},
        3: {"LATE_4101_88007_answers-1.md": answers},
    }
    for day in (*days, *days):
        course.check(day, files[day], prefix="quill_")
    assert (course.result.is_late, course.standing) == (is_late, ("6?", answers))
    assert bool(course.result.lateness) == is_late


def test_a_regrade_from_the_results_keeps_answers_and_marks(course):
    course.check(1, {"main.cpp": b"int main() {}"})
    course.check(2, {"main.cpp": OK, "answers.md": b"words"})
    course.mark()
    shutil.rmtree(course.home / "day 2")
    assert course.check(1, expected="other") == ("4", b"words")


@pytest.mark.parametrize("prefix", [None, "ada/"], ids=["dated", "folder"])
def test_adding_the_key_upsets_nothing(course, prefix):
    course.check(2, {"main.cpp": OK, "answers.md": b"words"}, prefix=prefix, key="")
    course.mark()
    before = course.result
    for key in (KEY, KEY, 'build.documents = ["*.md", "*.pdf"]', ""):
        assert course.check(2, key=key)[1:] == (b"words",)
        after = course.result
        assert (after.criteria, after.score) == (before.criteria, before.score)
        assert (after.attempt, after.history) == (before.attempt, before.history)
    course.check(2, {"answers.md": b"edited"}, prefix=prefix)
    assert "essay" in course.result.open_questions


def test_adding_the_key_charges_nothing_for_answers_that_came_later(course):
    course.check(2, {"main.cpp": OK, "answers.md": b"first"}, key="")
    course.check(4, {"answers.pdf": b"%PDF-1.4"}, key="")
    assert course.mark() == ("10",)
    course.check(2)
    assert course.check(4) == course.check(2) == ("10", b"%PDF-1.4")
    assert course.notes == []


@pytest.mark.parametrize("later", [{}, {"answers.md": b"second"}], ids=["code", "both"])
def test_adding_the_key_and_checking_the_last_download_first_upsets_nothing(course, later):
    course.check(2, {"main.cpp": OK, "answers.md": b"first"}, key="")
    course.check(4, {"main.cpp": OK, **later}, key="")
    course.mark()
    course.check(4)
    assert course.check(2) == course.check(4) == ("10", later.get("answers.md", b"first"))


def test_adding_the_key_keeps_an_attempt_that_a_person_chose(course):
    course.check(2, {"main.cpp": OK, "answers.md": b"first"}, key="")
    course.check(4, {"main.cpp": b"int main() {}", "answers.md": b"second"}, key="")
    course.check(2, None, "--id=ada", key="")
    assert course.mark() == course.check(4) == ("10",)


def test_a_comment_goes_on_a_line_of_the_answers(course):
    text = "Q1\r\nIt is Θ(n).\r\n".encode("utf-16")
    course.check(2, {"main.cpp": OK, "answers.md": text, "answers.pdf": b"%PDF-1.4"})
    run(course.out, "mark", "ada", "--at=answers.md:2", "--comment=It is quadratic.")
    feedback = (course.out / "feedback/ada.txt").read_text()
    assert all(words in feedback for words in ("answers.md", "It is Θ(n).", "It is quadratic."))
    assert_in_line(course.out)
    with pytest.raises(InputError, match="has no lines"):
        run(course.out, "mark", "ada", "--at=answers.pdf:1", "--comment=No.")


def test_checking_again_restores_a_document_and_keeps_what_was_there(course):
    course.check(2, {"main.cpp": OK, "answers.html": b"<p>words"})
    (course.out / "documents/ada/answers.html.txt").write_bytes(b"a marker's notes")
    assert course.standing == ("6?", b"")
    assert course.check(2) == ("6?", b"<p>words")
    assert [path.read_bytes() for path in course.out.glob("earlier/*/*/*")] == [b"a marker's notes"]


def test_the_handout_and_gradescope_tell_a_student_that_none_was_found(course):
    handout = course.home / "check.pyz"
    cli("handout", "--assignment", course.rules(), "--to", handout, "--sandbox=local")
    work = write_folder(course.home / "work", {"main.cpp": OK, "essay.pdf": b"%PDF-1.4"})
    command = [sys.executable, "-I", "-S", handout, "--sandbox=local"]
    said = subprocess.run(command, cwd=work, capture_output=True, text=True, check=True).stdout
    assert "no document named answers.* was found" in said
    assert "found essay.pdf" in said
    course.check(2, {"main.cpp": OK})
    assert "no document named answers.* was found" in str(gradescope.render(course.result))


def test_the_key_is_no_part_of_the_assignments_digest(tmp_path):
    course = Course(tmp_path)
    assert load_assignment(course.rules()).digest == load_assignment(course.rules("")).digest


@pytest.mark.parametrize("glob", ["*", "*.*", "../a.md", "**/a.md", "main.cpp", "*.h", "", "a/"])
def test_a_pattern_that_cannot_work_is_refused(glob, tmp_path):
    with pytest.raises(InputError, match=r"build\.documents"):
        load_assignment(Course(tmp_path).rules(f'build.documents = ["{glob}"]'))
