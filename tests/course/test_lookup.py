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
