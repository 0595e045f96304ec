"""Reading the file that --times names."""

import re

import pytest

from grader.course.lateness.times import read_times
from grader.errors import InputError
from grader.model import Student

CLASS = [
    Student("004101", "Mara Quill", aliases=("mquill@example.edu",)),
    Student("bo"),
    Student("5207", "Zoë Inkwell"),
    Student("61", "Team 3"),
    *(Student(twin, "Cy Twin") for twin in ("7", "07")),
]


@pytest.fixture
def read(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "times.csv").write_text(text, encoding)
        return read_times(tmp_path / "times.csv", CLASS)

    return run


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2026-03-02T21:15:07.9Z", "21:15:07+00:00"),
        ("2026-03-02 21:15:07 -0600", "21:15:07-06:00"),
        ("2026/3/2 21:15 UTC+05:30", "21:15:00+05:30"),
        ("Monday, 2 March 2026, 9:15\u202fPM", "21:15:00"),
        ("Monday, March 2, 2026, 12:15 am", "00:15:00"),
        ("Mar 2, 2026 at 12:15 p.m.", "12:15:00"),
    ],
)
def test_a_time_is_read_however_it_is_spelt(written, meant, read):
    assert read(f'id,time\nbo,"{written}"').by_id == {"bo": f"2026-03-02T{meant}"}


@pytest.mark.parametrize(("other", "meant"), [("3/14/2026", "03-04"), ("14/3/2026", "04-03")])
def test_another_date_shows_the_order(other, meant, read):
    times = read(f"id,time\nbo,3/4/2026 9:00\n5207,{other} 9:00")
    assert times.by_id["bo"] == f"2026-{meant}T09:00:00"


@pytest.mark.parametrize("who", ["4101", "4101.0", "MQuill@example.edu", "mara quill"])
def test_a_spreadsheets_file_is_read_and_strangers_are_named(who, read):
    text = f"Week 3\r\n\r\nTime;ID\r\n2026-03-02 21:15;{who}\r\n;bo\r\n2026-03-02 21:15;di\r\n"
    times = read(text, "utf-16")
    assert times.by_id == {"004101": "2026-03-02T21:15:00"}
    assert "di (line 6)" in times.warnings[0][0]


def test_a_moodle_group_gets_its_members_time_and_not_a_strangers(read):
    times = read(
        "Identifier,Full name,Status,Group,Last modified (submission)\n"
        'Participant 61,Otto Pretend,Submitted,,"Friday, 6 March 2026, 9:00 AM"\n'
        'Participant 62,Di Example,Submitted,Team 3,"Monday, 2 March 2026, 9:00 AM"\n'
        'Participant 5207,Zoë Inkwell,"Extension granted until: 6 March 2026, 5:00 PM -  - ",,'
        '"3 March 2026, 9:00 AM"\n'
        "Participant 63,Ed Example,No submission,,-\n"
    )
    assert times.by_id == {"61": "2026-03-02T09:00:00", "5207": "2026-03-03T09:00:00"}
    assert times.due == {"61": "", "5207": "2026-03-06T17:00:00"}
    ((stranger, _),) = times.warnings
    assert stranger.endswith(": Participant 61 (line 2)")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id,time\nbo,3/4/2026 9:00", "line 2: .* day or the month comes first in 3/4/2026"),
        ("id,time\nbo,3/14/2026 9:00\n5207,14/3/2026 9:00", "others the month"),
        ("id,time\nbo,2026-03-04", "line 2: 2026-03-04 is not a date with"),
        ("id,time\nbo,3/14/26 9:00", "line 2"),
        ("id,time\nbo,2026-03-04 9:00 CST", "offset"),
        ("id,time\nbo,2026-02-30 9:00", "line 2"),
        ("id,time\nbo,2026-03-04 13:00 AM", "line 2"),
        ("id,time\nbo,2026-03-04 9:00\nBo,2026-03-05 9:00", "lines 2 and 3 give bo different"),
        ("id,time\n7,2026-03-04 9:00", "could be 07 or 7"),
        ("id,time\nCy Twin,2026-03-04 9:00", "could be 07 or 7"),
        ("id,time\nbo,March 4, 2026 9:00\n5207,", "line 2 of .*times.csv has 3 cells"),
        ("id,time\nbo;2026-03-04 9:00", "all in one cell"),
        ("id,time,time\n", "two columns"),
        ("Identifier,Last modified (submission)\nTeilnehmer 5207,2. März 2026 9:00", "English"),
        ("ID,Zuletzt geändert (Abgabe)\n", "no header .* in English"),
        ("", "times.csv is empty"),
    ],
)
def test_what_would_need_a_guess_is_refused(text, said, read):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert re.search(said, f"{refusal.value} {refusal.value.hint}")
