"""Results that know their assignment and time limit."""

import json
import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest

from grader.assignment.bundled import bundled_assignments
from grader.course.store.folder import OutFolder
from grader.course.store.remembered import graded_with, refuse_another, remembered_folder
from grader.errors import InputError
from grader.model import ClassResults
from tests.support import cli, edit, one_case, queens, scores, stored, unwrapped, write_class

FIRST = Path(__file__).parents[2] / "cli" / "format_1"
ONE = {"main.cpp": 'extern "C" int puts(const char *);\nint main() { puts("1"); }\n'}


def check(home, *words, exits=0):
    done = cli("check", *words, "--sandbox=local", "--fail-under=0", cwd=home, exits=exits)
    return unwrapped(done.stdout + done.stderr)


@pytest.fixture
def course(tmp_path, local):
    (home := tmp_path / "course").mkdir()
    one_case(home / "rules", 'expected = "1\\n"')
    write_class(home / "class", {"ada": ONE, "bo": ONE})
    write_class(home / "late", {"cy": ONE})
    check(home, "class", "--assignment=rules", "--time-limit=5")
    return home


def test_late_work_is_graded_as_the_class_was_even_after_the_course_has_moved(course):
    moved = course.rename(course.with_name("elsewhere"))
    said = check(moved, "late/cy", "--out=grader-results")
    assert f"--assignment {moved / 'rules'} --time-limit 5" in said
    results = stored(moved / "grader-results")
    assert {each: results[each]["score"] for each in results} == {"ada": 10, "bo": 10, "cy": 10}
    assert len({each["assignment_digest"] for each in results.values()}) == 1
    assert "--time-limit" not in check(moved, "class", "--time-limit=7")
    assert "--time-limit 7" in check(moved, "class")


def test_a_self_check_takes_nothing_from_the_results_beside_it(course):
    (course / "queens.cpp").write_text(queens())
    said = check(course, "queens.cpp")
    assert ("Score: 10/10" in said, "As before" in said) == (True, False)


@pytest.mark.parametrize("other", ["week2/rules", "queens"])
def test_another_assignment_is_refused_until_it_is_asked_for(other, course):
    (course / "week2").mkdir()
    one_case(course / "week2/rules", 'expected = "2\\n"')
    before = (course / "grader-results/results.json").read_bytes()
    assert "--replace-assignment" in check(course, "class", f"--assignment={other}", exits=2)
    assert (course / "grader-results/results.json").read_bytes() == before
    check(course, "class", "--assignment=week2/rules", "--replace-assignment")
    assert "week2" in check(course, "class")
    assert scores(course / "grader-results") == {"ada": 0, "bo": 0}


def test_a_copy_of_the_course_accepts_its_own_assignment_and_the_original(course):
    copy = shutil.copytree(course, course.with_name("copy"))
    again = shutil.copytree(course, course.with_name("again"))
    assert f"--assignment {copy / 'rules'}" in check(copy, "class")
    assert "No earlier score changed" in check(again, "class", f"--assignment={course / 'rules'}")


@pytest.mark.parametrize(
    ("was", "name", "source", "is_accepted"),
    [
        ("queens", "hw3", "main.cpp", True),
        ("queens", "queens", "other.cpp", False),
        ("starter", "hw3", "main.cpp", False),
    ],
)
def test_a_copy_of_a_bundled_assignment_may_have_any_name(was, name, source, is_accepted, tmp_path):
    known = graded_with(bundled_assignments()[was], ("main.cpp",), tmp_path)
    results = ClassResults(was, "local", "g++", (), graded_with=known)
    with nullcontext() if is_accepted else pytest.raises(InputError, match="holds the results"):
        refuse_another(results, name, graded_with(tmp_path / name, (source,), tmp_path), tmp_path)


def test_another_assignment_in_the_remembered_place_is_refused(course):
    edit(course / "rules/assignment.toml", ("[build]", 'name = "week2"\n[build]'))
    assert "results of rules, not of week2" in check(course, "class", exits=2)


def test_a_folder_that_is_gone_must_be_named_again(course):
    shutil.move(course / "rules", course / "kept/rules")
    assert "which is gone" in (said := check(course, "class", exits=2))
    assert "--assignment" in said
    check(course, "class", "--assignment=kept/rules")
    assert "No earlier score changed" in check(course, "class")


@pytest.mark.parametrize(
    ("digest", "late", "is_bundled"),
    [
        ("9d531302885657a5", None, True),
        ("d49fda2e5d3fae2e+5s", None, True),
        ("0123456789abcdef", None, False),
        ("d49fda2e5d3fae2e", {"due": "2026-03-02T23:59:00-06:00", "per_day": "1/10"}, False),
    ],
)
def test_a_releases_results_use_the_bundled_assignment_only_if_they_show_it(
    digest, late, is_bundled, tmp_path
):
    data = json.loads((FIRST / "results.json").read_text().replace("9d531302885657a5", digest))
    (tmp_path / "results.json").write_text(json.dumps(data | {"late": late}))
    results = OutFolder(tmp_path).earlier()
    assert results.time_limit == (5 if "+" in digest else None)
    if is_bundled:
        assert remembered_folder(results, tmp_path) == bundled_assignments()["queens"]
    else:
        with pytest.raises(InputError, match="does not say which folder"):
            remembered_folder(results, tmp_path)
