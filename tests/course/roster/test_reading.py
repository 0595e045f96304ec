"""Rosters as spreadsheets, LMSs and GitHub Classroom save them."""

from fractions import Fraction

import pytest

from grader.course.roster.reading import read_roster
from grader.errors import InputError
from tests.course.gradebook.exports import CLASS, EXPORTS, as_csv

ROWS = [
    ["id", "name", "email", "github_username", "section", "extra_days"],
    ["4101", "Quill, Ada", "ada@example.org", "aquill", "A", ""],
    ["4102", "Zoë Reed", "zoe@example.org", "zoe-reed", "B", "1.5"],
]


@pytest.fixture
def read(tmp_path):
    def reader(data):
        (tmp_path / "roster.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        return read_roster(tmp_path / "roster.csv").members

    return reader


def facts(members):
    return [(each.student, each.known_as, each.extra_days) for each in members]


def test_each_column_is_read(read):
    _, zoe = read(as_csv(ROWS))
    assert (zoe.student.id, zoe.student.name, zoe.student.section) == ("4102", "Zoë Reed", "B")
    assert {*zoe.known_as} == {"4102", "Zoë Reed", "zoe@example.org", "zoe-reed"}
    assert zoe.extra_days == Fraction(3, 2)


@pytest.mark.parametrize(
    "saved",
    [
        as_csv(ROWS, encoding="utf-8-sig", newline="\r\n"),
        as_csv(ROWS, encoding="utf-16", delimiter="\t"),
        as_csv(ROWS, encoding="cp1252", delimiter=";").replace(b"1.5", b"1,5"),
        as_csv(
            [
                ["Spring term"],
                [],
                ["ID", "Name", "E-mail", "GitHub", "Section", "Extra days"],
                *ROWS[1:],
                [""] * 6,
            ]
        ),
        as_csv(ROWS).replace(b"4101", b"4101.0").replace(b"aquill", b"@aquill"),
        as_csv(ROWS).replace(b"aquill", b"https://github.com/aquill/"),
        as_csv(ROWS).replace(b"github_username", b"GitHub ID"),
        as_csv([*ROWS, ["Total", "", "", "", "", "1.5"]]),
        as_csv([*ROWS, [*ROWS[1][:4], "C", ""]]),
    ],
)
def test_however_it_was_saved(read, saved):
    assert facts(read(saved)) == facts(read(as_csv(ROWS)))


@pytest.mark.parametrize("lms", EXPORTS)
def test_a_gradebook_is_a_roster_of_its_people_only(read, lms):
    members = read(EXPORTS[lms]())
    assert len(members) == len(CLASS)
    for member, student in zip(members, CLASS, strict=True):
        assert {student.login, student.email} & {*member.known_as}
        assert student.last in member.student.name
        assert not any(student.moodle_id in key for key in member.known_as)


def test_github_classrooms_names_are_the_accounts(read):
    (ada,) = read(
        '"identifier","github_username","github_id","name"\n"4101","aquill","77","xX_A"\n'
    )
    assert ada.known_as == ("4101", "aquill")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("id,name\n", "lists no students"),
        ("who,what\n1,Ada\n", "no header that names a student's id"),
        ("id,name\n1,Ada\n1,Bo\n", "lines 2 and 3 differ, but have the same id"),
        ("id,name\n1,Quill, Ada\n2,Bo\n", "line 2 of .* has 3 cells"),
        ("id,name\n1;Ada\n", "line 2 of .* is all in one cell"),
        ("id,name,extra_days\n1,Ada,two\n", "line 2: extra_days is two"),
        ("id,name,extra_days\n1,Ada,-1\n", "line 2: extra_days is -1"),
        ("id,name,extra_day\n1,Ada,1\n", "extra_day, which would not be read"),
        ("id,name,Extension\n1,Ada,1\n", "Extension, which would not be read"),
        ("id,name,email,E-mail\n1,Ada,a,b\n", "two columns for email"),
        ("PK\x03\x04", "is a workbook"),
        ("id,name\n" + "," * 2_000_001, "more than 2,000,000 cells"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_unclear_is_refused_by_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
