"""--minimal and --comments, and scores that people's decisions have moved."""

import html
import re
from dataclasses import replace
from fractions import Fraction

import pytest

from grader.errors import InputError
from grader.model import Decision, Finding, Lateness, Override, Signature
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
    moodle,
    result,
    table,
)

NASTY = Finding("odd", '<b>"x"</b>;=1+1,@SUM(A1); -2 <=3 & 王', private="for staff")
COLUMN = "Queens [Total Pts: 10 Score] |55012"
BESIDE = ["Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"]


def as_shown(comment):
    shown = html.unescape(re.sub("<[^>]*>", "", comment.replace("<br>", "\n")))
    return re.sub(r"\[(end of )?grader feedback]\n?", "", shown)


def worksheet(*comments):
    header, *rows = table(moodle())
    return as_csv([header, *([*row[:-1], said] for row, said in zip(rows, comments, strict=True))])


def test_minimal_canvas_holds_only_the_grades_that_we_give():
    results = class_of(downloaded("canvas", MARA, 7), downloaded("canvas", ZOE), result("x"))
    filled = fill(canvas([MARA, replace(ZOE, grade="EX"), IVO]), results)
    assert table(filled.data) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Queens (7301)"],
        ["    Points Possible", "", "", "", "", "10.00"],
        ["Quill, Mara", "4101", "009001", "mquill", "Lab 1", "7"],
    ]
    assert not any("reverts" in warning for warning in filled.warnings)


def test_minimal_canvas_keeps_the_zeros_that_were_asked_for():
    filled = fill(canvas(), class_of(result("mquill")), missing_zero=True)
    assert [row[-1] for row in table(filled.data)[2:]] == ["10", "0", "0"]


@pytest.mark.parametrize(
    ("lms", "dropped"),
    [
        ("blackboard", {"Last Access", "Availability", "Total [Total Pts: up to 10 Score] |55001"}),
        ("moodle", {"Grade can be changed", "Feedback comments"}),
        ("brightspace", set()),
    ],
)
def test_minimal_is_the_full_file_less_what_the_lms_does_not_need(lms, dropped):
    header, *rows = table(EXPORTS[lms]())
    other = "Essay Points Grade <Numeric MaxPoints:5>" if lms == "brightspace" else "Essay |7"
    book = as_csv([[*header[:2], other, *header[2:]], *([*r[:2], "4", *r[2:]] for r in rows)])
    results = class_of(*(downloaded(lms, student, 7) for student in CLASS))
    columns = zip(*table(fill_whole(book, results).data), strict=True)
    kept = [column for column in columns if column[0] not in {other, *dropped}]
    assert list(zip(*table(fill(book, results).data), strict=True)) == kept


def test_minimal_keeps_the_encoding_and_drops_what_a_spreadsheet_added():
    text = "Grades;;;;\r\nStudent;ID;Section;Queens (1);Essay (2)\r\n;;;;\r\nZoë;4102;A"
    filled = fill(text.encode("utf-16"), class_of(result("4102", "7.5")))
    assert filled.data == "Student;ID;Section;Queens (1)\r\nZoë;4102;A;7,5\r\n".encode("utf-16")


@pytest.mark.parametrize("minimal", [False, True])
@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
@pytest.mark.parametrize(("lms", "at"), [("moodle", -1), ("blackboard", -2)])
def test_a_comment_shows_as_the_feedback_and_is_no_formula(lms, at, encoding, delimiter, minimal):
    students = (MARA, ZOE)
    graded = [downloaded(lms, student, 7, notes=(NASTY,)) for student in students]
    book = EXPORTS[lms](students, encoding=encoding, delimiter=delimiter)
    filled = fill(book, class_of(*graded), comments=True, whole=not minimal)
    header, *rows = table(filled.data, encoding, delimiter)
    assert {len(row) for row in rows} == {len(header)}
    assert [as_shown(row[at]) for row in rows] == list(map(result_text, graded))
    assert not re.search(r"(^|[;,\t\n]) *[=+@-]|<b>|for staff", rows[0][at])


def test_peoples_comments_stay_and_ours_is_replaced_after_a_regrade():
    book = worksheet("=Well done", 'See "me",\nplease', "<p>Held</p>")
    held = downloaded("moodle", IVO, review=True)
    once = fill_whole(book, class_of(downloaded("moodle", MARA, 7), held), comments=True)
    regraded = class_of(downloaded("moodle", MARA, 9), held)
    twice = fill_whole(once.data, regraded, once.record, comments=True).data
    (mara,) = (row[-1] for row in table(twice)[1:])
    assert mara.startswith("<div>=Well done</div><pre")
    assert re.findall("Score: [^<]*", mara) == ["Score: 9/10"]


def test_a_zero_for_nothing_and_a_locked_grade_get_no_comment():
    book = moodle([replace(MARA, locked=True), ZOE])
    filled = fill_whole(
        book, class_of(downloaded("moodle", MARA)), comments=True, missing_zero=True
    )
    assert [row[-1] for row in table(filled.data)[1:]] == ["", ""]


def test_blackboards_columns_are_added_only_for_the_students_whom_we_fill():
    book = as_csv([["Username", COLUMN, "Essay |7"], *([s.login, "", "4"] for s in CLASS)])
    header, row = table(fill_whole(book, class_of(result("zthistle", 7)), comments=True).data)
    assert header == ["Username", COLUMN, *BESIDE, "Essay |7"]
    assert (row[:4], row[5:]) == (["zthistle", "7", "", ""], ["HTML", "4"])


def test_blackboards_own_columns_are_used_and_their_notes_kept():
    theirs = ["", "ask Bo", "PLAIN_TEXT", "a <vector>", "PLAIN_TEXT"]
    book = as_csv([["Username", COLUMN, *BESIDE], ["mquill", *theirs], ["zthistle", *theirs]])
    _, mara, zoe = table(fill_whole(book, class_of(result("mquill", 7)), comments=True).data)
    assert (mara[:4], mara[5], zoe[1:]) == (["mquill", "7", *theirs[1:3]], "HTML", theirs)
    assert as_shown(mara[4]).startswith("a <vector>mquill")


@pytest.mark.parametrize(
    ("book", "words"),
    [
        (canvas(), "a Canvas gradebook has no column for comments"),
        (EXPORTS["brightspace"](), "a Brightspace gradebook has no column for comments"),
        (as_csv(row[:-1] for row in table(moodle())), 'no "Feedback comments" column'),
        (as_csv([["Username", COLUMN, BESIDE[0]], ["mquill"]]), 'but not "Feedback to Learner"'),
        (as_csv([["Username", COLUMN, "Essay |7", *BESIDE], ["mquill"]]), "another assignment's"),
    ],
)
def test_comments_are_refused_where_they_have_no_place(book, words):
    with pytest.raises(InputError, match=words):
        fill_whole(book, class_of(result("mquill")), comments=True)


@pytest.mark.parametrize(
    ("book", "fields", "warned"),
    [
        (canvas(), {}, True),
        (blackboard(), {}, False),
        (canvas(), {"review": True}, False),
        (canvas(), {"override": Override(Fraction(10), "forgiven")}, False),
    ],
)
def test_canvas_is_warned_of_charging_an_exported_penalty_again(book, fields, warned):
    late = result("mquill", lateness=Lateness(1, Fraction(1)), **fields)
    filled = fill_whole(book, class_of(late, result("zthistle")))
    assert any("deduct a second time" in warning for warning in filled.warnings) == warned


@pytest.mark.parametrize(
    ("lms", "cell", "capped", "warned"),
    [("moodle", "10", 1, 0), ("canvas", "12", 0, 0), ("brightspace", "12", 0, 1)],
)
def test_a_bonus_is_capped_only_where_it_would_be_skipped(lms, cell, capped, warned):
    bonus = Decision("adjust", Signature("ann", ""), "bonus", points=Fraction(2))
    filled = fill(EXPORTS[lms]([MARA]), class_of(downloaded(lms, MARA, decisions=(bonus,))))
    assert grades(filled.data) == {"mquill": cell}
    assert filled.capped == ("Mara Quill (5207): 10, not 12",) * capped
    assert ["over the maximum" in each for each in filled.warnings] == [True] * warned


def test_canvas_is_warned_of_charging_for_lateness_that_was_excused():
    excused = result("mquill", late=True, lateness=Lateness())
    filled = fill_whole(canvas(), class_of(excused, result("zthistle")))
    assert any("marks 1 submission late" in warning for warning in filled.warnings)
