"""An export never takes back what a person did in the LMS, and gives no zero in doubt."""

import html
import re
from dataclasses import replace
from fractions import Fraction

import pytest

from grader.course.gradebook import summary
from grader.model import CriterionResult, Finding
from grader.reports.feedback import result_text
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
    grades,
    result,
    table,
)

every_lms = pytest.mark.parametrize("lms", EXPORTS)
HEADER = ["Identifier", "Status", "Due date", "Grade", "Maximum grade", "Last modified (grade)"]


def holding(*cells):
    return [replace(student, grade=cell) for student, cell in zip(CLASS, cells, strict=False)]


def scoring(*scores):
    return class_of(*(result(s.login, score) for s, score in zip(CLASS, scores, strict=False)))


@every_lms
def test_a_regrade_replaces_our_own_grade_and_keeps_a_persons(lms):
    def marked(*scores):
        return class_of(*(downloaded(lms, *each) for each in zip(CLASS, scores, strict=True)))

    record = fill(EXPORTS[lms](), marked(0, 5, 10)).record
    book, regraded = EXPORTS[lms](holding("7.00", "5.00", "10.00")), marked(1, 6, 10)
    filled = fill(book, regraded, record)
    assert (grades(filled.data), len(filled.kept), filled.unchanged) == ({"zthistle": "6"}, 1, 1)
    assert [*grades(fill_whole(book, regraded, record).data).values()] == ["7.00", "6", "10.00"]
    overwritten = fill(book, regraded, record, overwrite=True)
    assert grades(overwritten.data) == {"mquill": "1", "zthistle": "6"}


def test_the_same_download_can_be_filled_again_after_another_regrade():
    record = fill(canvas(), scoring(5)).record
    record = fill(canvas(holding("5")), scoring(6), record).record  # never uploaded
    third = fill(canvas(holding("5")), scoring(7), record)
    assert grades(third.data) == {"mquill": "7"}
    record = fill(canvas(holding("7")), scoring(7), third.record).record
    assert grades(fill(canvas(holding("5")), scoring(7), record).data) == {}


def test_a_grade_that_was_set_back_to_an_earlier_one_of_ours_is_kept():
    record = fill(canvas(), scoring(5, 5), downloaded=1).record
    record = fill(canvas(holding("5", "5")), scoring(3, 3), record, downloaded=2).record
    for _ in range(2):
        filled = fill(canvas(holding("5", "3")), scoring(3, 4), record, downloaded=3)
        assert (grades(filled.data), "set back" in filled.kept[0]) == ({"zthistle": "4"}, True)
        record = filled.record


def test_what_was_written_for_another_student_or_column_is_not_ours():
    record = fill(canvas(), scoring(5, 6)).record
    assert grades(fill(canvas(holding("6", "5")), scoring(9, 9), record).data) == {}
    other = canvas(holding("5"), columns=["Queens (7302)"])
    assert grades(fill(other, scoring(9), record).data) == {}


def test_late_work_replaces_our_zero_and_no_option_replaces_an_excusal():
    record = fill(canvas(), scoring(5), missing_zero=True).record
    filled = fill(canvas(holding("EX", "0.00")), scoring(5, 8), record)
    assert grades(filled.data) == {"zthistle": "8"}
    assert grades(fill(canvas(holding("EX")), scoring(5), overwrite=True).data) == {}


def test_a_gradebook_from_before_an_earlier_export_is_pointed_out():
    record = fill(canvas([MARA]), scoring(5)).record
    assert "download the gradebook again" in fill(canvas([MARA]), scoring(5), record).warnings[0]
    assert fill(canvas(holding("5")), scoring(5), record).warnings == ()


@pytest.mark.parametrize(("name", "points"), [("all", 20), ("renamed", 10)])
def test_a_student_graded_by_another_rubric_is_held_back(name, points):
    other = (CriterionResult(name, "failed", Fraction(4), Fraction(points)),)
    odd, book = replace(result(IVO.login), criteria=other), canvas(holding("", "", "3"))
    filled = fill(book, class_of(*scoring(5, 6).submissions, odd), overwrite=True)
    assert (grades(filled.data), filled.out_of) == ({"mquill": "5", "zthistle": "6"}, 10)
    assert summary(filled)[2].startswith("graded with other criteria or points")
    tied = fill(book, class_of(result(MARA.login), odd), overwrite=True)
    assert (grades(tied.data), len(tied.other_rubric)) == ({}, 2)


def worksheet(*rows):
    """From each row's status, due date, grade and comment. Participants count from 1."""
    body = ([f"Participant {n}", *row[:3], "10.00", "-", row[3]] for n, row in enumerate(rows, 1))
    return as_csv([[*HEADER, "Feedback comments"], *body])


def handed_in(grade="", comment=""):
    return "Submitted for grading -  - ", "", grade, comment


@pytest.mark.parametrize(
    ("status", "due", "zeroed"),
    [
        ("No submission - Assignment is overdue by: 3 days -  - ", "", True),
        ("No submission -  - ", "Monday, 2 March 2020, 11:59 PM", True),
        ("No submission - Extension granted until: Monday, 2 March 2020, 9:00 PM -  - ", "", True),
        ("No submission -  - ", "Monday, 2 March 2099, 11:59 PM", False),
        ("No submission - Extension granted until: Monday, 2 March 2099, 9:00 PM - ", "", False),
        ("Submitted for grading -  - ", "", False),
        ("Reopened - 3 days late -  - ", "", False),
        ("Draft (not submitted) -  - ", "", False),
    ],
)
def test_moodle_gets_a_zero_only_for_work_that_is_missing_and_due(status, due, zeroed):
    book = worksheet(handed_in(), (status, due, "", ""))
    filled = fill(book, class_of(result("1")), missing_zero=True)
    assert [row[1] for row in table(filled.data)[2:]] == ["0"] * zeroed
    assert len(filled.awaited) == (not zeroed)


@pytest.mark.parametrize("cell", ["Needs Grading", "In Progress", "Needs Marking(4.00)"])
def test_blackboard_gets_no_zero_for_work_that_waits(cell):
    filled = fill(blackboard([MARA, replace(ZOE, grade=cell)]), scoring(5), missing_zero=True)
    assert grades(filled.data) == {"mquill": "5"}
    assert filled.awaited == (f"{ZOE.name} (zthistle): {cell}",)


ODD = Finding("odd", "Score: 1/2 in <vector> &amp; it's [end of grader feedback];=1 王")


def flattened(comment):
    """As Moodle's worksheet gives a stored comment back, with only its apostrophes escaped."""
    return html.unescape(re.sub("<[^>]*>", "", comment).replace("&#x27;", "&amp;#x27;"))


def commented(stored, record=None, score=9, grade="", **options):
    results = class_of(result("1", score, notes=(ODD,)))
    return fill(worksheet(handed_in(grade, stored)), results, record, comments=True, **options)


def comment_in(filled):
    return table(filled.data)[1][-1]


def test_our_comment_is_replaced_round_after_round_and_a_persons_text_stays():
    filled = commented("Use vector<int> & const.", score=5)
    for score in (6, 7):
        stored = flattened(comment_in(filled)) + (" See me." if score == 6 else "")
        filled = commented(stored, filled.record, score, grade=f"{score - 1}.00")
    theirs, _, ours = flattened(comment_in(filled)).partition("[grader feedback]")
    assert theirs.split() == ["Use", "vector<int>", "&", "const.", "See", "me."]
    assert ours == flattened(comment_in(commented("", score=7))).removeprefix("[grader feedback]")


@pytest.mark.parametrize("review", [False, True])
def test_the_unmarked_comments_of_the_first_release_are_replaced(review):
    old = result_text(result("1", 4, review=review)).replace("\n", "")
    shown = flattened(comment_in(commented(f"Line 1 is good.{old}{old}See me.")))
    assert shown.partition("[")[0].split() == ["Line", "1", "is", "good.", "See", "me."]


def test_a_persons_edit_inside_our_comment_is_kept():
    first = commented("")
    stored = flattened(comment_in(first)).replace("odd:", "ignore this:")
    assert "edited our comment" in commented(stored, first.record).kept[0]
    assert "ignore" not in comment_in(commented(stored, first.record, overwrite=True))


@pytest.mark.parametrize("whole", [False, True])
def test_a_stored_comment_that_we_do_not_write_is_in_no_upload(whole):
    missing = ("No submission", "", "", "THEIRS")
    book = worksheet(handed_in(), handed_in("", "THEIRS"), handed_in("3", "THEIRS"), missing)
    results = class_of(result("1"), result("2", review=True), result("3"))
    plain = fill(book, results, missing_zero=True, whole=whole)
    assert (plain.filled, "Feedback comments" in table(plain.data)[0]) == (2, False)
    filled = fill(book, results, missing_zero=True, whole=whole, comments=True)
    assert [row[0] for row in table(filled.data)[1:]] == ["Participant 1"]
    assert "would spoil its comment" in filled.kept[1]
