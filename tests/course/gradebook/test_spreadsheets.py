"""Gradebooks that a spreadsheet or an editor has saved again."""

import csv
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError
from tests.course.gradebook.exports import (
    EXPORTS,
    IVO,
    MARA,
    ZOE,
    as_csv,
    blackboard,
    canvas,
    class_of,
    downloaded,
    fill_whole,
    grades,
    result,
)

ONLY_MARA = class_of(result("mquill", "8.5"))

SAVED_AS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian, no mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "sep line": lambda text: f"sep=,\n{text}".encode(),
    "title row": lambda text: f"CS 2 grades,,\n\n{text}".encode(),
    "empty rows": lambda text: text.replace("\n", "\n,,,\n\n").encode(),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
}


@pytest.mark.parametrize("lms", ["canvas", "blackboard", "moodle", "brightspace"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_resaved_gradebook_is_filled_alike_and_keeps_its_form(lms, form):
    def saved(*students):
        return SAVED_AS[form](EXPORTS[lms](students, encoding="utf-8", newline="\n").decode())

    filled = fill_whole(saved(MARA, IVO, ZOE), class_of(downloaded(lms, ZOE, "8.5")))
    assert filled.data == saved(MARA, IVO, replace(ZOE, grade="8.5"))
    assert len(filled.no_submission) == 2


@pytest.mark.parametrize(
    ("delimiter", "maximum", "cell"),
    [(";", "10,00", "8,5"), (";", "10.00", "8.5"), (";", "10", "8,5"), (",", "10,00", "8,5")],
)
def test_the_decimal_mark_follows_the_file(delimiter, maximum, cell):
    filled = fill_whole(canvas(delimiter=delimiter, maximum=maximum), ONLY_MARA)
    assert filled.data == canvas(
        [replace(MARA, grade=cell), ZOE, IVO], delimiter=delimiter, maximum=maximum
    )


@pytest.mark.parametrize("cell", ["8.50", "8,5", " 8.5 ", "8.50E+00", "８．５"])
def test_an_equal_grade_keeps_its_spelling(cell):
    gradebook = canvas([replace(MARA, grade=cell)])
    filled = fill_whole(gradebook, ONLY_MARA)
    assert (filled.data, filled.filled) == (gradebook, 1)


@pytest.mark.parametrize("lms", ["canvas", "blackboard", "moodle", "brightspace"])
def test_a_totals_row_is_not_a_student(lms):
    filled = fill_whole(
        EXPORTS[lms]([MARA]) + b"Total,,,\n", class_of(result(MARA.name)), missing_zero=True
    )
    assert (filled.filled, filled.no_submission) == (1, ())


def test_a_row_that_stops_short_is_extended():
    header = b"Student,ID,SIS Login ID,Section,Lab (1),Queens (2)\n"
    filled = fill_whole(header + b"Mara Quill,4101,mquill,A\n", ONLY_MARA)
    assert filled.data == header + b"Mara Quill,4101,mquill,A,,8.5\n"


def test_canvas_may_split_the_name_in_two():
    gradebook = b"LastName,FirstName,ID,Section,Queens (2)\nQuill,Mara,4101,A,"
    assert fill_whole(gradebook, class_of(result("Mara Quill"))).data == gradebook + b"10"


@pytest.mark.parametrize(
    ("gradebook", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "workbook"),
        (b"name,mark\nMara,1\n", "starts with: name,mark"),
        (b"Student,ID,Section\nMara,4101,A\n", "no column that takes grades"),
        ("Идентификатор,Оценка\nУчастник57,\n".encode(), "no header that we know"),
        pytest.param(b"Username" + b"," * 2_000_001, "more than 2,000,000 cells", id="wide"),
        pytest.param(b"Username" + b",a" * 2000 + b"\nx" * 2000, "more than 2,000", id="sparse"),
        (blackboard([]), "lists no students"),
        (canvas().replace(b'"Quill, Mara"', b"Quill, Mara"), "line 4 .* 9 cells"),
        (canvas().replace(b'Mara"', b"Mara"), "line 4 .* unmatched quote"),
    ],
)
def test_an_unusable_file_gets_its_cause(gradebook, cause):
    with pytest.raises(InputError, match=cause):
        fill_whole(gradebook, ONLY_MARA)


@settings(max_examples=60, deadline=None)
@given(
    comment=st.text('a",;\t\r\n é'),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_neighbouring_cell_holds_survives(comment, delimiter, quoting):
    def export(grade):
        rows = [
            ["Username", "Notes", "Queens |1"],
            ["x", comment, "1.5"],
            ["mquill", comment, grade],
        ]
        return as_csv(rows, delimiter=delimiter, quoting=quoting, newline="\r\n")

    filled = fill_whole(export(""), ONLY_MARA)
    assert filled.data == export("8.5")
    assert grades(filled.data, delimiter=delimiter) == {"mquill": "8.5"}
