"""Which student a typed or pasted key means."""

import pytest

from grader.course.lookup import Lookup
from grader.errors import InputError
from grader.model import Student

CLASS = [
    Student("004101", "Mara Quill", ("mq@example.edu",)),
    Student("otto", "Otto O'Fen", ()),
    Student("41", None, ()),
    Student("041", "Otto", ()),
]


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("4101", "004101"),
        ("4101.0", "004101"),
        ('="004101"', "004101"),
        ("MQ@example.edu", "004101"),
        ("mara\N{NO-BREAK SPACE} quill", "004101"),
        ("Otto O’Fen", "otto"),
        ("otto", "otto"),
        ("4102", None),
        ("", None),
    ],
)
def test_a_cell_finds_its_student_whatever_a_spreadsheet_did_to_it(cell, meant):
    assert Lookup(CLASS, [cell]).find(cell) == meant


def test_a_number_is_taken_as_it_is_only_where_zeros_were_not_dropped():
    assert Lookup(CLASS).find("41") == Lookup(CLASS, ["41", "004101"]).find("41") == "41"
    with pytest.raises(InputError, match="41 could be 041 or 41"):
        Lookup(CLASS, ["41", "4101"]).find("41")


def test_a_key_that_is_nearly_one_student_s_id_and_another_s_name_is_refused():
    with pytest.raises(InputError, match="could be 041 or otto"):
        Lookup(CLASS).find("Otto")


CANVAS = [
    Student(str(number), name)
    for number, name in enumerate(("adlerava", "leesam", "parklee", "inkwellzoë", "lindqvistbo"), 1)
]


@pytest.mark.parametrize("typed", ["Ava Adler", "adler, ava", "adlerava"])
def test_a_command_takes_a_name_as_people_write_it(typed):
    assert Lookup(CANVAS).id_of(typed) == "1"
    assert Lookup([Student("1", "Adler, Ava"), Student("2", "Bo Adlerman")]).id_of(typed) == "1"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Adler", "did you mean adlerava (1)?"),
        ("Lee", "did you mean leesam (2), parklee (3)?"),
        ("Li", "did you mean lindqvistbo (5)?"),
        ("Zoe", "did you mean inkwellzoë (4)?"),
        ("Max Adler", "no student has the id Max Adler"),
        ("?", "the students are: adlerava (1), leesam (2), "),
    ],
)
def test_a_doubtful_name_is_refused_with_ids_and_names(typed, said):
    with pytest.raises(InputError) as refusal:
        Lookup(CANVAS).id_of(typed)
    assert said in f"{refusal.value} {refusal.value.hint}"


def test_a_name_that_fits_a_student_without_work_is_not_given_to_another():
    roster = [Student("1", "Ava Adler"), Student("2", "Max Adler"), Student("3", "Ava Adler")]
    lookup = Lookup(roster[:1], members=roster)
    with pytest.raises(InputError, match="could be"):
        lookup.id_of("Adler, Ava")
    with pytest.raises(InputError, match="has no work"):
        lookup.id_of("Adler, Max")


def test_a_student_whom_the_roster_calls_otherwise_is_found_by_both_names():
    lookup = Lookup([Student("1", "Bo Fen", ("r7", "Rob Fen"))], members=[Student("r7", "Rob Fen")])
    assert [lookup.id_of(typed) for typed in ("Fen, Rob", "Fen, Bo")] == ["1"] * 2


def test_part_of_a_name_in_a_file_or_folder_may_be_a_new_student():
    assert Lookup(CANVAS).find("Adler") is None
