"""What an upload would do besides entering our grades is said first."""

from dataclasses import replace

import pytest

from grader.course.gradebook import summary
from grader.errors import InputError
from tests.course.gradebook.exports import (
    CLASS,
    EXPORTS,
    IVO,
    MARA,
    ZOE,
    as_csv,
    blackboard,
    canvas,
    class_of,
    downloaded,
    fill,
    fill_whole,
    result,
    table,
)

ONLY_MARA = class_of(result("mquill"))


def says(filled, words):
    return any(words in line for line in summary(filled))


@pytest.mark.parametrize("missing_zero", [False, True])
@pytest.mark.parametrize("lms", EXPORTS)
def test_canvas_alone_is_warned_of_zeroing_a_group(lms, missing_zero):
    filled = fill_whole(EXPORTS[lms](), class_of(downloaded(lms, MARA)), missing_zero=missing_zero)
    assert says(filled, "whole group") == (lms == "canvas" and missing_zero)


@pytest.mark.parametrize("students", [[MARA], [MARA, replace(ZOE, grade="7")]])
def test_there_is_no_word_of_groups_when_no_zero_is_given(students):
    assert not says(fill_whole(canvas(students), ONLY_MARA, missing_zero=True), "whole group")


@pytest.mark.parametrize("lms", EXPORTS)
def test_canvas_alone_is_warned_of_reverting_marks(lms):
    filled = fill_whole(EXPORTS[lms](), class_of(downloaded(lms, MARA)))
    assert says(filled, "reverts marks made since") == (lms == "canvas")


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    ("column", "header"),
    [
        ("Queens Final Grade (7301)", "Queens final grade (7301)"),
        ("Final Grades: Queens (7301)", "final grades: Queens (7301)"),
        ("Current Points, Override Status (7301)", "current points, override status (7301)"),
        ("Final: Queens (7301)", "Final: Queens (7301)"),
    ],
)
def test_a_title_that_canvas_would_ignore_is_written_as_it_takes_it(column, header, whole):
    filled = fill(canvas(columns=[column]), ONLY_MARA, column="7301", whole=whole)
    assert table(filled.data)[0][5] == header


def test_an_ignored_title_with_no_id_is_refused():
    with pytest.raises(InputError, match="Canvas would ignore it"):
        fill(canvas(columns=["Final Score for Queens"]), ONLY_MARA, column="Queens")


def test_moodles_drafts_are_named():
    statuses = ["Submitted for grading", "Draft (not submitted) - 2 days late", "No submission"]
    rows = [["Identifier", "Full name", "Status", "Grade", "Last modified (grade)"]]
    for student, status in zip(CLASS, statuses, strict=True):
        rows.append([f"Participant {student.moodle_id}", student.name, status, "", "-"])
    filled = fill_whole(
        as_csv(rows), class_of(downloaded("moodle", MARA), downloaded("moodle", ZOE))
    )
    assert summary(filled)[2:] == [
        "drafts, never submitted (1); empty their cells unless drafts count:",
        "  Zoë Thistledown (5208)",
        "no submission, not filled (1); --missing-zero gives them 0:",
        f"  {IVO.name} (5209)",
    ]


@pytest.mark.parametrize("identity", ["Username", "Email address"])
@pytest.mark.parametrize(
    "columns",
    [
        ["Assignment: Queens (Real)", "Course total (Real)", "Last downloaded from this course"],
        ["Queens", "Last downloaded from this course"],
        ["Assignment: Queens (Percentage)"],
    ],
)
def test_moodles_course_export_is_refused_for_the_worksheet(identity, columns):
    rows = [["First name", "Last name", identity, *columns], ["Mara", "Quill", "mquill"]]
    with pytest.raises(InputError, match="Moodle's export of the course") as raised:
        fill_whole(as_csv(rows), ONLY_MARA)
    assert "Download grading worksheet" in raised.value.hint


def test_a_blackboard_column_may_be_titled_like_moodles():
    column = "Assignment: Queens (Real) [Total Pts: 10 Score] |55012"
    assert fill_whole(blackboard(column=column), ONLY_MARA, column="55012").lms == "Blackboard"


def test_brightspace_without_points_is_not_taken_for_blackboard():
    gradebook = b"Username,Queens Scheme Symbol,End-of-Line Indicator\n#mquill,,#\n"
    with pytest.raises(InputError, match="Brightspace gradebook has no column"):
        fill_whole(gradebook, ONLY_MARA)
