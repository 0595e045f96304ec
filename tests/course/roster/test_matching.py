"""Whose work is whose, by the roster."""

import pytest

from grader.course.roster.matching import owners
from grader.course.roster.reading import read_roster
from grader.model import Attempt, Student

ROSTER = """id,name,email,github_username,aliases
4101,Ada Quill,ada@example.org,aquill,
4102,Bo Reed,bo@example.org,bo-reed,hw1-second-account
4103,Cy Vale,cy@example.org,reed,
4104,Di Moss,di@example.org,dim,
4105,Di Moss,di2@example.org,,5300
1,Eve Oak,,,
2,Fay Elm,,,
"""


@pytest.fixture
def match(tmp_path):
    (tmp_path / "roster.csv").write_text(ROSTER)
    roster = read_roster(tmp_path / "roster.csv")

    def matcher(*works):
        """Each work's owner, or its problem. A work is a folder's name or (id, name, origin)."""
        named = [(each, None, each) if isinstance(each, str) else each for each in works]
        found = owners(
            roster, [(Student(key, name), Attempt(at)) for key, name, at in named], "hw1"
        )
        return [each.problem or each.member.student.id for each in found]

    return matcher


def moodle(number, name):
    return number, name, f"{name or 'Participant'}_{number}_assignsubmission_file/main.cpp"


@pytest.mark.parametrize(
    "work",
    ["4101", "ADA@example.org", "aquill", "Quill, Ada", "hw1-AQuill", ("4101", "quillada", "")],
)
def test_any_key_or_a_name_that_only_one_has(match, work):
    assert match(work) == ["4101"]


def test_a_login_with_a_dash_is_told_by_the_classs_prefix(match):
    assert match("cs-hw1-aquill", "cs-hw1-bo-reed", "cs-hw1-reed") == ["4101", "4102", "4103"]
    assert match("hw1-aquill", "hw1-al-reed") == ["4101", "fits nobody on the roster"]


def test_a_lone_name_needs_the_assignments_prefix(match):
    assert match("hw1-al-reed") == match("big-reed") == ["fits nobody on the roster"]
    assert match("4101", "big-reed")[1] == "fits nobody on the roster"
    assert match("lab-reed", "lab-stranger")[0] == "4103"


def test_a_teams_number_is_no_login(match):
    assert {*match("hw1-team-1", "hw1-team-2")} == {"fits nobody on the roster"}


def test_brightspaces_namesakes_are_claimed_by_number_only(tmp_path):
    (path := tmp_path / "roster.csv").write_text(
        "id,name,aliases\n1,Di Moss,Di Moss;70311\n2,Di Moss,\n"
    )
    works = [(Student("Di Moss", "Di Moss", (f"{user}-9",)), Attempt()) for user in (70311, 70312)]
    (first,), (other,) = (owners(read_roster(path), [work], "hw1") for work in works)
    assert (first.member.student.id, other.member) == ("1", None)
    assert other.problem.endswith("its id for aliases is 70312")


def test_work_given_by_hand_does_not_make_canvass_ids_the_rosters(match):
    assert match("4102", ("77", "quillada", ""), ("78", "valecy", "")) == ["4102", "4101", "4103"]


def test_sections_may_have_prefixes_of_their_own(match):
    assert match("mon-aquill", "mon-dim", "tue-reed", "tue-bo-reed") == [
        "4101",
        "4104",
        "4103",
        "4102",
    ]


def test_another_assignments_clone_is_nobodys(match):
    assert match("hw1-aquill", "hw1-dim", "hw0-reed")[2] == "fits nobody on the roster"


def test_moodles_numbers_are_not_the_rosters(match):
    found = match(moodle("4102", "Ada Quill"), moodle("5208", "Bo Reed"), moodle("4103", None))
    assert found == ["4101", "4102", "fits nobody on the roster"]


def test_namesakes_are_never_guessed_but_may_be_claimed(match):
    unclear, claimed = match(moodle("5299", "Di Moss"), moodle("5300", "Di Moss"))
    assert (unclear.split(":")[0], claimed) == ("could be Di Moss (4104) or Di Moss (4105)", "4105")


def test_a_strangers_id_under_a_students_name_is_not_theirs(match):
    assert "the name fits, but the id" in match(("4102", "reedbo", ""), ("4999", "quillada", ""))[1]


def test_two_works_of_one_student_wait_until_one_is_claimed(match):
    assert match("aquill", "4101") == [
        "fits Ada Quill (4101), and so does 4101",
        "fits Ada Quill (4101), and so does aquill",
    ]
    lost, kept = match("hw1-bo-reed", "hw1-second-account")
    assert (lost.startswith("does not count"), kept) == (True, "4102")
