import unicodedata
from dataclasses import replace

import pytest

from grader.errors import InputError
from tests.course.gradebook.exports import (
    CLASS,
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
)

OTHER_MARA = Student("Mara", "Quill", "mquill2", "4110", "5210", "009010")


def placed(export, students, *results, **options):
    """The cells that are not empty afterwards, and the ids of the ambiguous submissions."""
    filled = fill_whole(export(students), class_of(*results), **options)
    cells = {login: cell for login, cell in grades(filled.data, students).items() if cell}
    named = {str(each.student): each.id for each in results}
    return cells, [named[line.partition(": ")[0]] for line in filled.ambiguous]


@pytest.mark.parametrize(
    ("export", "submission"),
    [
        (canvas, result("ZThistle")),
        (canvas, result("009002")),
        (canvas, result("9002")),
        (canvas, result("thistledownzoë")),
        (canvas, result("4102", name="team3")),
        (blackboard, result("submission_1", aliases=("009002",))),
        (blackboard, result("zthistle", name="Z. Married-Name")),
        (moodle, result("ZThistle@example.edu")),
        (moodle, result("5208", name="Participant")),
        (moodle, result("009002", name="Zoe T", aliases=("zthistle@example.edu",))),
        (brightspace, result("zthistle")),
        (brightspace, result("THISTLEDOWN, Zoe")),
        (brightspace, result(unicodedata.normalize("NFD", "Zoë Thistledown"))),
        (brightspace, result("4102", name="thistledownzoë")),
    ],
)
def test_a_student_is_found_by_any_key_or_spelling(export, submission):
    assert placed(export, CLASS, submission) == ({"zthistle": "10"}, [])


def test_a_number_matches_after_excel_has_dropped_its_zeros():
    assert placed(canvas, [replace(MARA, number="9001")], result("009001")) == (
        {"mquill": "10"},
        [],
    )


def test_numbers_that_differ_only_in_zeros_keep_their_own_rows():
    students = [replace(MARA, number="007"), replace(ZOE, number="7")]
    cells, _ = placed(blackboard, students, result("007", 1), result("7", 2))
    assert cells == {"mquill": "1", "zthistle": "2"}


CROSSED = (MARA, replace(ZOE, number=MARA.canvas_id), IVO)


def test_a_number_in_two_columns_is_not_guessed():
    assert placed(canvas, CROSSED, result("4101")) == ({}, ["4101"])


@pytest.mark.parametrize(("name", "login"), [("quillmara", "mquill"), (ZOE.name, "zthistle")])
def test_a_name_settles_a_number_in_two_columns(name, login):
    assert placed(canvas, CROSSED, result("4101", name=name)) == ({login: "10"}, [])


@pytest.mark.parametrize(("ivo", "login"), [("4103", "mquill"), ("009003", "zthistle")])
def test_the_rest_of_the_class_settles_a_number_in_two_columns(ivo, login):
    cells, _ = placed(canvas, CROSSED, result("4101", 7), result(ivo, 3))
    assert cells == {login: "7", "imarrow": "3"}


@pytest.mark.parametrize("name", [None, "fenwickpell"])
def test_a_dropped_students_id_does_not_reach_a_classmate_with_that_number(name):
    students = [MARA, ZOE, replace(IVO, number="4200")]
    results = result("4101", 1), result("4102", 2), result("4200", 3, name=name)
    assert placed(canvas, students, *results)[0] == {"mquill": "1", "zthistle": "2"}


def test_an_alias_that_equals_someone_elses_number_is_passed_over():
    submission = downloaded("brightspace", MARA, aliases=("9002",))
    assert placed(brightspace, CLASS, submission) == ({"mquill": "10"}, [])


@pytest.mark.parametrize("lms", ["canvas", "blackboard", "moodle"])
def test_namesakes_are_told_apart_by_their_keys(lms):
    results = downloaded(lms, MARA, 1), downloaded(lms, OTHER_MARA, 2)
    cells, _ = placed(EXPORTS[lms], [MARA, OTHER_MARA], *results)
    assert cells == {"mquill": "1", "mquill2": "2"}


@pytest.mark.parametrize("lms", ["canvas", "blackboard", "moodle"])
def test_a_namesake_from_another_section_does_not_take_the_row(lms):
    cells, ambiguous = placed(EXPORTS[lms], [MARA], downloaded(lms, OTHER_MARA), missing_zero=True)
    assert (cells, len(ambiguous)) == ({}, 1)


@pytest.mark.parametrize("students", [[MARA], [MARA, OTHER_MARA]])
def test_two_brightspace_submissions_with_one_name_fill_nothing(students):
    ids = ["Mara Quill", "Mara Quill (70312)"]
    results = [result(id, name="Mara Quill") for id in ids]
    assert placed(brightspace, students, *results, missing_zero=True) == ({}, ids)


def test_one_submission_for_two_namesakes_gives_neither_a_grade_or_a_zero():
    outcome = placed(brightspace, [MARA, OTHER_MARA], result("Mara Quill"), missing_zero=True)
    assert outcome == ({}, ["Mara Quill"])


@pytest.mark.parametrize(
    "submission",
    [
        result("4101", name="thistledownzoë"),
        result("4101", name="Pell Fenwick"),
        result("mquill", aliases=("zthistle",)),
    ],
)
def test_a_submission_that_contradicts_itself_fills_nothing(submission):
    assert placed(canvas, CLASS, submission) == ({}, [submission.id])


def test_two_submissions_with_keys_to_one_row_fill_nothing():
    assert placed(canvas, CLASS, result("4101"), result("mquill")) == ({}, ["4101", "mquill"])


def test_a_key_outranks_another_submissions_name():
    outcome = placed(canvas, CLASS, result("4101", 1), result("Mara Quill", 2))
    assert outcome == ({"mquill": "1"}, ["Mara Quill"])


def test_a_moodle_group_credits_its_members_and_not_the_participant_with_its_number():
    students = [replace(MARA, group="Team 3"), replace(ZOE, group="Team 3"), IVO]
    team = result(IVO.moodle_id, name="Team 3")
    assert placed(moodle, students, team) == ({"mquill": "10", "zthistle": "10"}, [])
    assert placed(moodle, CLASS, team) == ({}, [team.id])


@pytest.mark.parametrize(
    ("group", "in_zip"),
    [
        ("R&D", "Ramp;D"),
        ("<vector>", "lt;vectorgt;"),
        ("null_ptr", "null ptr"),
        ("Lin's crew", "Lins crew"),
        ('Lab A/2: "Owls"', "Lab A2 Owls"),
        ("C++", "C++"),
        ("🦉", "🦉"),
        (IVO.name, IVO.name),
    ],
)
def test_a_group_is_found_whatever_moodle_did_to_its_name(group, in_zip):
    students = [replace(MARA, group=group), replace(ZOE, group=group), replace(IVO, group="C#")]
    results = result(IVO.moodle_id, 7, name=in_zip), result("2", 3, name="C#")
    cells = {"mquill": "7", "zthistle": "7", "imarrow": "3"}
    assert placed(moodle, students, *results) == (cells, [])


def test_groups_that_a_download_names_alike_get_neither_a_grade_nor_a_zero():
    students = [replace(MARA, group="A/B"), replace(ZOE, group="AB")]
    assert placed(moodle, students, result("1", name="AB"), missing_zero=True) == ({}, ["1"])


def test_a_class_of_namesakes_is_listed_briefly():
    crowd = [replace(MARA, login=f"m{n}", number=str(n)) for n in range(40)]
    results = (result(f"{MARA.name} ({n})", name=MARA.name) for n in range(40))
    filled = fill(brightspace(crowd), class_of(*results), missing_zero=True)
    assert (filled.filled, len(filled.ambiguous)) == (0, 40)
    assert filled.ambiguous[0].endswith("line 6, Mara Quill (m4); and more")


def test_a_canvas_group_is_pointed_out():
    filled = fill_whole(canvas(), class_of(result("4101", name="team3"), downloaded("canvas", ZOE)))
    [warning] = [each for each in filled.warnings if "submitted as" in each]
    assert warning.startswith('Quill, Mara (4101) submitted as "team3"')


def test_a_student_listed_twice_is_filled_twice():
    filled = fill_whole(canvas([MARA, ZOE, MARA]), class_of(result("4101")))
    assert filled.data == canvas([replace(MARA, grade="10"), ZOE, replace(MARA, grade="10")])


def test_a_namesake_with_another_address_does_not_take_the_row():
    submission = result("submission_1", name=MARA.name, aliases=(OTHER_MARA.email,))
    assert placed(brightspace, CLASS, submission) == ({}, ["submission_1"])


def test_a_name_of_single_letters_is_not_taken_for_a_group():
    filled = fill_whole(
        canvas([replace(MARA, first="M", last="Q")]), class_of(result("4101", name="qm"))
    )
    assert (filled.filled, [each for each in filled.warnings if "submitted as" in each]) == (1, [])


def test_a_match_by_name_is_listed_where_a_key_was_expected():
    filled = fill_whole(canvas(), class_of(result("quill_mara"), result("4102")))
    assert [person.id for person in filled.by_name] == ["4101"]


def test_another_classs_gradebook_is_refused():
    with pytest.raises(InputError, match=r"no submission matches.*pfenwick.*Quill"):
        fill_whole(canvas(), class_of(result("pfenwick")), missing_zero=True)


def test_a_brightspace_export_without_names_asks_for_them():
    gradebook = b"Username,Queens Points Grade,End-of-Line Indicator\n#mquill,,#\n"
    with pytest.raises(InputError) as raised:
        fill_whole(gradebook, class_of(result("Mara Quill")))
    assert "first and last names" in raised.value.hint
