"""Slip days and standing extensions, across a course's folders."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError
from tests.course.term.courses import Course, run
from tests.support import edit


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path / "term")


def test_they_are_spent_after_extensions_and_before_the_penalty(course):
    course.grade(1, {"4101": 2, "4102": 0, "4103": 2})
    course.grade(2, {"4101": 2, "4103": 6})
    assert course.on_disk(2) == {"4101": "9", "4103": "9"}
    said = course.do(2, "show", "aquill")
    assert "late penalty -1 2 days late, less 1 slip day" in said
    assert "Slip days: 1 spent on this assignment, and 0 of 3 left after it." in said
    assert "0 spent on this assignment, and 3 of 3 left" in course.do(1, "show", "Cy Vale")


@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.integers(0, 3), min_size=3, max_size=3),
    st.permutations([7, 14, 21]),
    st.permutations([1, 2, 3]),
    st.integers(1, 3),
)
def test_any_order_of_listing_grading_and_extending_gives_the_same(late, due, order, extended):
    with tempfile.TemporaryDirectory() as home:
        course = Course(Path(home))
        for number in order:
            course.grade(number, {"4101": late[number - 1], "4102": 0}, due[number - 1])
        course.do(extended, "adjust", "ada@example.org", "--extend", "1", "--reason", "ill")
        left = 3
        for number in sorted(order, key=lambda number: due[number - 1]):
            days = max(late[number - 1] - (number == extended), 0)
            assert course.on_disk(number)["4101"] == str(10 - max(days - left, 0))
            left = max(left - days, 0)
            feedback = (course.out(number) / "feedback/4101.txt").read_text()
            assert f"{left} of 3 left" in feedback
        assert course.table()["4101"]["slip_days_left"] == str(left)


def test_an_extension_names_the_scores_that_it_moves_elsewhere(course):
    course.grade(1, {"4101": 3})
    course.grade(2, {"4101": 2})
    said = course.do(1, "adjust", "4101", "--extend", "2", "--reason", "ill")
    assert "results/hw2, 4101: 8/10 -> 10/10, the late penalty changed" in said
    course.do(1, "withdraw", "4101", "1")
    assert course.on_disk(2) == {"4101": "8"}


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("course.toml", "slip_days = 3", "slip_days = 5"), ("roster.csv", "aquill,A,", "aquill,A,1")],
)
def test_no_command_uses_a_penalty_from_before_an_edit(course, file, old, new):
    course.grade(1, {"4101": 3})
    course.grade(2, {"4101": 2})
    edit(course.folder / file, (old, new))
    assert "Score: 10/10" in course.do(2, "show", "4101")
    assert course.export("--out", course.out(2))[0] == {"4101": ["10"]}
    assert "10/10 -> 9/10" in course.do(2, "adjust", "4101", "--by", "-1", "--reason", "no name")


def test_the_course_remakes_reports_that_an_edit_outdated(course):
    course.grade(1, {"4101": 4})
    edit(course.folder / "course.toml", ("= 3", "= 4"))
    assert "4101: 9/10 -> 10/10" in run("course", course.folder)
    assert course.on_disk(1) == {"4101": "10"}


def test_the_cut_off_counts_the_days_that_are_charged(course):
    course.grade(1, {"4101": 4, "4102": 5, "4103": 0}, zero_after_days=1)
    assert course.on_disk(1) == {"4101": "9", "4102": "0", "4103": "10"}


def test_earlier_lateness_that_is_unclear_holds_only_the_grades_that_hang_on_it(course):
    course.grade(1, {"4101": None, "4102": None})
    course.grade(2, {"4101": 1, "4102": 0})
    assert course.on_disk(2) == {"4101": "10?", "4102": "10"}
    assert course.table()["4102"]["slip_days_left"] == "0 to 3"
    assert "at most 3 of 3 left" in course.do(2, "show", "4102")
    course.do(1, "mark", "4101", "--accept", "late-unclear")
    assert course.on_disk(2) == {"4101": "10", "4102": "10"}


def test_late_work_of_nobodys_waits_and_so_do_those_whose_it_may_be(course):
    course.grade(1, {"ada-laptop": 3, "4102": 0})
    course.grade(2, {"4101": 1, "4102": 1})
    assert course.on_disk(1)["ada-laptop"] == "10?"
    assert course.on_disk(2) == {"4101": "10?", "4102": "10"}
    edit(course.folder / "roster.csv", ("aquill,A,,", "aquill,A,,ada-laptop"))
    assert [course.table()["4101"][week] for week in ("hw1", "hw2")] == ["10", "9"]
    assert course.on_disk(2) == {"4101": "9", "4102": "10"}


def test_an_override_gives_no_slip_days_back(course):
    course.grade(1, {"4101": 3})
    course.grade(2, {"4101": 1})
    course.do(1, "override", "4101", "--score", "7", "--reason", "agreed")
    assert course.table()["4101"]["hw2"] == "9"


def test_results_taken_out_of_their_course_are_not_charged_unasked(course, tmp_path):
    course.grade(1, {"4101": 2, "4102": 0})
    copy = shutil.copytree(course.out(1), tmp_path / "copy")
    grades, said = course.export("--out", copy, "--column", "hw1")
    assert grades == {"4102": ["10"]}
    assert "no course.toml above it lists it now" in said


def test_a_course_may_move_whole(course, tmp_path):
    course.grade(1, {"4101": 4})
    course.folder = shutil.move(course.folder, tmp_path / "elsewhere")
    assert "warning" not in course.do(1, "report")
    assert course.on_disk(1) == {"4101": "9"}


def test_a_lost_or_damaged_cache_changes_nothing(course):
    course.grade(1, {"4101": 3})
    course.grade(2, {"4101": 1})
    before = course.table()
    edit(course.out(1) / ".summary.json", ("3, 3", "0, 0"))
    (course.out(2) / ".summary.json").unlink()
    assert course.table() == before


def test_lost_results_refund_nothing(course):
    course.grade(1, {"4101": 3})
    course.grade(2, {"4101": 1})
    (course.out(1) / "results.json").unlink()
    with pytest.raises(InputError, match=r"there are no results in .*hw1"):
        course.do(2, "show", "4101")


def test_a_student_with_no_work_is_told_from_a_stranger(course):
    course.grade(1, {"4101": 0})
    with pytest.raises(InputError, match="4102 is on the roster, but has no work"):
        course.do(1, "adjust", "bo-reed", "--extend", "1", "--reason", "ill")


def test_a_namesake_who_drops_leaves_nobody_their_work(course):
    roster, other = course.folder / "roster.csv", "4109,Ada Quill,,,A,,5300\n"
    roster.write_text(roster.read_text() + other)
    course.grade(1, {"5300 Ada Quill": 3, "5301 Bo Reed": 0})
    with pytest.raises(InputError, match="could be 4101 or 4109"):
        course.do(1, "show", "Ada Quill")
    edit(roster, (other, ""))
    course.grade(1, {"5302 Cy Vale": 0})
    assert course.table()["4101"]["hw1 status"] == "missing"
    assert "a namesake has left the roster" in course.do(1, "report")


def test_an_id_that_is_two_peoples_is_refused(course):
    course.grade(1, {"4102 Ada Quill": 0, "5301 Bo Reed": 0})
    with pytest.raises(InputError, match="4102 is Ada Quill in these results, but Bo Reed on"):
        course.do(1, "override", "4102", "--score", "1", "--reason", "agreed")
    course.do(1, "override", "bo@example.org", "--score", "1", "--reason", "agreed")
    assert course.on_disk(1) == {"4102": "10", "5301": "1"}
