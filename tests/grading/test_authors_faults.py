"""A fault in the instructor's own files is nobody's final loss."""

import pytest

from tests.checks.build.assignments import FLAGS, OK, case, graded, plan_for
from tests.support import grade

DRIVER = '#include <stdio.h>\n#include "calc.h"\nint main() {\n%s\n}\n'
SOUND = 'puts(twice(4) == 8 ? "ok" : "no");'
RULES = 'sources = ["calc.h"]\nprogram = "driver"\nprovided = ["driver.cpp"]\n' + case()
RULES += "[criteria.run]\npoints = 1\n"
SOLVED = '[[examples]]\npath = "mine"\nscore = 6\n'
RIGHT = "inline int twice(int x) { return 2 * x; }\n"
MISSPELT = {"Makefile": FLAGS, "driver.cpp": DRIVER % SOUND.replace("twice", "twise")}
CLASS = {f"{who}/calc.h": f"{RIGHT}// {who}\n" for who in ("ada", "bo")}


@pytest.fixture
def check(tmp_path, local):
    def check(body, *works, **options):
        """Return the results of some versions of calc.h, in order."""
        plan = plan_for(tmp_path, RULES, {"Makefile": "", "driver.cpp": DRIVER % body})
        sources = {f"s{n}": {"calc.h": f"{work}// {n}".encode()} for n, work in enumerate(works)}
        return list(grade(sources, local, plan.assignment, **options).values())

    return check


def statuses(results):
    return [result.status for result in results]


def test_an_error_in_the_driver_is_final_only_once_somebody_has_built_it(check):
    slip = RIGHT.replace("twice", "twise")
    (alone,) = check(SOUND, slip)
    assert alone.status == "review"
    assert "driver.cpp:4:6: error: 'twice' was not declared" in alone.notes[-1].private
    assert statuses(check(SOUND, slip, stored=[alone])) == ["review"]
    together = check(SOUND, slip, RIGHT)
    assert statuses(together) == ["failed", "passed"]
    assert statuses(check(SOUND, slip, stored=together)) == ["failed"]


@pytest.mark.parametrize("body", ["return twice(1, 2);", "int total = twice(1);\nreturn totl;"])
def test_another_slip_in_the_driver_goes_to_review(body, check):
    assert statuses(check(body, RIGHT)) == ["review"]


def test_a_declared_function_that_is_missing_is_final_unless_several_miss_it(check):
    body = "int thrice(int);\nreturn thrice(1);"
    assert statuses(check(body, RIGHT)) == ["failed"]
    assert statuses(check(body, RIGHT, RIGHT)) == ["review"] * 2


@pytest.mark.parametrize("explain", ["failing", "never"])
@pytest.mark.parametrize(
    "bug",
    [
        'int sum;\nsum += twice(4);\nputs(sum == 8 ? "ok" : "no");',
        'int *sum = new int;\n*sum += twice(4);\nputs(*sum == 8 ? "ok" : "no");',
        'int *sum = twice(4) == 8 ? nullptr : new int;\n*sum = 8;\nputs("no");',
    ],
    ids=["unset variable", "unset heap", "null pointer"],
)
def test_a_bug_that_right_work_meets_in_the_driver_goes_to_review(bug, explain, check):
    right, wrong = check(bug, RIGHT, RIGHT.replace("2 * x", "3"), explain=explain)
    assert (right.status, right.codes[-1]) == ("review", "assignment-unclear")
    assert "driver.cpp:" in right.notes[-1].private
    assert any(each.file for each in right.findings) == (explain != "never")
    assert wrong.score < wrong.max_score


def test_a_crash_in_the_driver_is_final_once_somebody_passes(check):
    body = 'puts(*answer() == 8 ? "ok" : "no");'
    null, right = (f"inline int *answer() {{ return {it}; }}\n" for it in ("0", "new int(8)"))
    assert statuses(check(body, null, right)) == ["failed", "passed"]


@pytest.mark.parametrize(
    ("body", "work"),
    [
        (SOUND, "inline int twice(int) { return *(volatile int *)0; }\n"),
        (SOUND, "inline int twice(int x) { int sum; return sum += 2 * x; }\n"),
        (SOUND, "inline int twice(int x) { return x }\n"),
        (SOUND, "inline int half(int x) { return x / 2; }\n"),
        ("assert(twice(4) == 8);", "#include <cassert>\ninline int twice(int x) { return x; }\n"),
        ('Box box;\nputs(box.size ? "no" : "ok");', "struct Box { int size; Box() {} };\n"),
    ],
    ids=["crash", "unset", "syntax", "absent", "assertion", "unset member"],
)
def test_a_students_own_fault_is_final_with_nobody_to_compare(body, work, check):
    assert statuses(check(body, work)) == ["failed"]


def test_a_class_that_fails_a_case_alike_goes_to_review(check):
    body, other = SOUND.replace("8", "9"), RIGHT.replace("2 * x", "*(volatile int *)0")
    assert statuses(check(body, *[RIGHT] * 4)) == ["failed"] * 4
    together = check(body, *[RIGHT] * 5, other)
    assert statuses(together) == ["review"] * 5 + ["failed"]
    assert statuses(check(body, RIGHT, stored=together)) == ["review"]
    assert "review" not in statuses(check(body, *[RIGHT] * 5, RIGHT.replace("2 * x", "9")))


@pytest.mark.parametrize(("name", "status"), [("twice", "ungraded"), ("twise", "failed")])
def test_the_authors_solution_settles_whose_fault_an_error_is(name, status, tmp_path, local):
    files = {**MISSPELT, "mine/calc.h": RIGHT.replace("twice", name)}
    results = graded(tmp_path, plan_for(tmp_path, RULES + SOLVED, files), local, CLASS)
    assert {result.status for result in results.values()} == {status}
    assert status == "failed" or "'twise' was not declared" in results["ada"].error


def test_a_case_that_the_solution_fails_too_is_nobodys_final_loss(tmp_path, local):
    toml = 'sources = ["main.cpp"]\n' + case("data") + case("other", expected="no\\n")
    toml += '[[examples]]\npath = "mine.cpp"\nscore = 10\n'
    plan = plan_for(tmp_path, toml, {"Makefile": FLAGS, "mine.cpp": OK.replace("ok", "no")})
    work = {"ada/main.cpp": OK, "bo/main.cpp": OK.replace("ok", "neither")}
    results = graded(tmp_path, plan, local, work)
    assert [result.status for result in results.values()] == ["failed", "review"]
