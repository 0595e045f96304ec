from dataclasses import replace
from fractions import Fraction

import pytest

from grader.course.gradebook import summary
from grader.errors import InputError
from grader.model import Override
from tests.course.gradebook.exports import (
    EXPORTS,
    IVO,
    MARA,
    ZOE,
    Student,
    blackboard,
    brightspace,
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

every_lms = pytest.mark.parametrize("lms", EXPORTS)
ONLY_MARA = class_of(result("mquill", "8.5"))


def names(people):
    return [person.name for person in people]


@every_lms
def test_only_the_filled_cells_differ(lms):
    results = class_of(downloaded(lms, MARA, "8.5"), downloaded(lms, ZOE, 10))
    filled = fill_whole(EXPORTS[lms](), results)
    assert filled.data == EXPORTS[lms]([replace(MARA, grade="8.5"), replace(ZOE, grade="10"), IVO])
    assert (filled.lms.lower(), filled.maximum, filled.filled) == (lms.removesuffix("-xls"), 10, 2)
    assert [person.row.line for person in filled.no_submission] == [6 if lms == "canvas" else 4]


@every_lms
def test_filling_again_changes_nothing(lms):
    results = class_of(downloaded(lms, MARA, "8.5"))
    once = fill_whole(EXPORTS[lms](), results, missing_zero=True)
    twice = fill_whole(once.data, results, missing_zero=True)
    assert (twice.data, twice.filled, twice.changed, twice.kept) == (once.data, 3, (), ())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["", "", ""]),
        ({"include_review": True}, ["7", "", ""]),
        ({"ungraded_zero": True}, ["", "0", ""]),
        ({"missing_zero": True}, ["", "", "0"]),
    ],
)
def test_each_kind_of_gap_stays_empty_until_its_own_option_is_given(options, expected):
    results = class_of(result("4101", 7, review=True), result("4102", None))
    assert list(grades(fill_whole(canvas(), results, **options).data).values()) == expected


def test_an_override_settles_a_review_unless_it_is_stale():
    results = class_of(
        result("4101", 7, review=True, override=Override(Fraction(9), "seen")),
        result("4102", 7, override=Override(Fraction(9), "seen", source_digest="older")),
    )
    filled = fill_whole(canvas(), results)
    assert grades(filled.data) == {"mquill": "9", "zthistle": "", "imarrow": ""}
    assert names(filled.in_review) == ["Thistledown, Zoë"]


@pytest.mark.parametrize(
    ("maximum", "cell"),
    [("100.00", "99.99"), ("2.50", "2.49"), ("1,000.00", "999.9"), ("1.000,00", "999,9")],
)
def test_scaled_scores_round_down(maximum, cell):
    filled = fill_whole(canvas(maximum=maximum), class_of(result("4101", "9.999")))
    assert grades(filled.data)["mquill"] == cell
    assert "are scaled to the column's" in summary(filled)[1]


def test_a_column_with_no_maximum_gets_unscaled_scores_and_says_so():
    filled = fill_whole(brightspace(column="Queens Points Grade"), ONLY_MARA)
    assert (filled.maximum, grades(filled.data)["mquill"]) == (None, "8.5")
    assert "not scaled" in summary(filled)[1]


@pytest.mark.parametrize(("neighbour", "cell"), [("", "85"), ("70.00", "85"), ("70.00%", "85%")])
def test_a_percentage_column_gets_percentages(neighbour, cell):
    column = "Queens [Total Pts: 20 Percentage] |55012"
    filled = fill_whole(blackboard([MARA, replace(ZOE, grade=neighbour)], column=column), ONLY_MARA)
    assert grades(filled.data)["mquill"] == cell
    assert "percentages" in summary(filled)[1]
    assert "check one grade" in filled.warnings[0]


def test_a_column_with_the_rubrics_maximum_is_not_said_to_be_scaled():
    assert "not scaled: the column has the same" in summary(fill_whole(canvas(), ONLY_MARA))[1]


@pytest.mark.parametrize(
    "total", ["Term [Total Pts: up to 10 Score] |5", "Overall Grade [Total Pts: 10 Score] |5"]
)
def test_a_blackboard_total_is_never_filled(total):
    with pytest.raises(InputError, match="no column that takes grades"):
        fill_whole(blackboard(column=total), ONLY_MARA)


@pytest.mark.parametrize(
    ("gradebook", "cause"),
    [
        (canvas(maximum="0.00"), "scaled to nothing"),
        (canvas(maximum="1,000"), "not clearly one number"),
        (blackboard(column="Queens [Total Pts: 10 Letter] |55012"), "shown as Letter"),
        (moodle().replace(b"Maximum grade", b"Scale"), "on a scale"),
        (moodle().replace(b"10.00", b"20.00", 1), "more than one maximum"),
        (brightspace(column="Queens Points Grade <PassFail MaxPoints:10>"), "not a numeric"),
    ],
)
def test_a_column_that_cannot_take_points_is_refused(gradebook, cause):
    with pytest.raises(InputError, match=cause):
        fill_whole(gradebook, ONLY_MARA)


@pytest.mark.parametrize("cell", ["EX", "ex", "Exempt", "N/A", "A-", "=B2*2"])
def test_a_cell_that_is_not_a_number_is_kept_and_listed(cell):
    gradebook = canvas([replace(MARA, grade=cell)])
    filled = fill_whole(gradebook, ONLY_MARA)
    assert (filled.data, filled.filled) == (gradebook, 0)
    assert [f": {cell}, not 8.5 (" in kept for kept in filled.kept] == [True]


@pytest.mark.parametrize(
    ("cell", "changes"),
    [("Needs Grading", 0), ("-", 0), ("Needs Grading(7.00)", 1), ("7.00", 1), ("0", 1)],
)
def test_a_replaced_grade_is_listed_and_a_placeholder_is_not(cell, changes):
    filled = fill_whole(blackboard([replace(MARA, grade=cell)]), ONLY_MARA, overwrite=True)
    assert (grades(filled.data)["mquill"], len(filled.changed)) == ("8.5", changes)


def test_a_zero_for_want_of_a_score_never_replaces_a_grade():
    gradebook = canvas(
        [replace(MARA, grade="6.00"), replace(ZOE, grade="EX"), replace(IVO, grade="3")]
    )
    filled = fill_whole(
        gradebook, class_of(result("4101", None)), missing_zero=True, ungraded_zero=True
    )
    assert (filled.data, filled.zeroed, len(filled.kept)) == (gradebook, (), 3)


@pytest.mark.parametrize(
    ("gradebook", "reason"),
    [
        (moodle([replace(MARA, locked=True)]), "locked"),
        (blackboard([replace(MARA, login="")]), "no username"),
    ],
)
def test_a_row_that_the_lms_would_skip_is_listed_and_not_written(gradebook, reason):
    filled = fill(gradebook, class_of(result("Mara Quill")))
    assert (table(filled.data)[1:], reason in filled.kept[0]) == ([], True)
    assert not filled.edit.rows


@pytest.mark.parametrize(
    ("gradebook", "warning"),
    [
        (blackboard(column="Queens"), "new text column"),
        (canvas(columns=["Queens"]), "new assignment"),
        (moodle().replace(b"Last modified (grade)", b"When"), "Last modified (grade)"),
        (brightspace().replace(b"End-of-Line Indicator", b""), "End-of-Line Indicator"),
    ],
)
def test_a_file_that_may_not_upload_as_meant_is_filled_with_a_warning(gradebook, warning):
    filled = fill_whole(gradebook, class_of(result("Mara Quill")))
    assert filled.filled == 1
    assert warning in filled.warnings[0]


@pytest.mark.parametrize(
    ("columns", "asked", "chosen"),
    [
        (["Lab (1)", "8-queens (7301)"], None, 1),
        (["Lab (1)", "Assignment 2: 8 Queens (7301)"], "queens", 1),
        (["Lab1 Quiz (1)", "Lab 01 (2)"], "lab1", 1),
        (["QUEENS (1)", "Queens quiz (2)"], None, 0),
        (["Queens", "Queens (2)"], None, 1),
        (["Queens (1)", "Queens (2)"], "2", 1),
        (["Queens (1)", "Queens (2)"], "Queens (1)", 0),
        (["Lab 1 (5)", "Lab 12 (6)"], "lab 1", 0),
        (["Queens (1)", "Backtracking (2)"], "backtr", 1),
    ],
)
def test_the_column_is_found(columns, asked, chosen):
    assert fill_whole(canvas(columns=columns), ONLY_MARA, column=asked).column == columns[chosen]


@pytest.mark.parametrize(
    ("columns", "asked"),
    [
        (["8 Queens essay (1)", "Lab: Queens (2)"], None),
        (["Lab 1 (1)", "Queensland (2)"], None),
        (["Lab 12 (5)"], "Lab 1"),
        (["Essay (1)"], None),
        (["Lab 3 (1)", "Queens Quiz (2)"], None),
        (["Quiz 2: 8 Queens (1)"], None),
        (["Lab 1: Hello (1)", "Lab1 Quiz (2)"], "lab1"),
        (["Queens (1)"], "Current Score"),
        (["Queens (1)"], ""),
    ],
)
def test_the_candidates_are_listed_when_the_column_is_in_doubt(columns, asked):
    with pytest.raises(InputError) as raised:
        fill_whole(canvas(columns=columns), ONLY_MARA, column=asked)
    assert raised.value.hint.split("\n  ") == ["choose one with --column:", *columns]


def test_the_summary_accounts_for_everyone():
    students = [
        replace(MARA, grade="12.00"),
        replace(ZOE, grade="EX"),
        IVO,
        Student("Pell", "Fenwick", "pfenwick", "4104"),
        Student("Oren", "Vale", "ovale", "4105"),
        Student("Tam", "Reed", "treed", "4106"),
        Student("Tam", "Reed", "treed2", "4107"),
    ]
    results = class_of(
        result("4101", "8.5"),
        result("4102"),
        result("4103", review=True),
        result("4104", None),
        result("Tam Reed"),
        result("stray\x1b[2J"),
    )
    filled = fill(canvas(students, maximum="20.00"), results, missing_zero=True, overwrite=True)
    assert summary(filled) == [
        'filled 2 cells of "Queens (7301)" for Canvas',
        "scores out of 10 are scaled to the column's 20, rounded down to two decimals",
        "grades changed (1):",
        "  Quill, Mara (4101): 12.00 -> 17",
        "cells kept as they were (1):",
        "  Thistledown, Zoë (4102): EX, not 20 (excused)",
        "in review, not filled (1); mark them, or --include-review:",
        "  van Marrow, Ivo (4103)",
        "ungraded, not filled (1); grade them again, or --ungraded-zero:",
        "  Fenwick, Pell (4104)",
        "no submission, given 0 (1):",
        "  Vale, Oren (4105)",
        "submissions with no row (1):",
        "  stray\\e[2J",
        "ambiguous, not filled (1); enter by hand:",
        "  Tam Reed: more than one row has this name: "
        "line 9, Reed, Tam (4106); line 10, Reed, Tam (4107)",
        "warning: if this is a group assignment, do not upload zeros from --missing-zero: the "
        "download names one member of each group, and Canvas can give another member's 0 to the "
        "whole group",
        "warning: a submission with no row may belong to a student who was given 0",
    ]
