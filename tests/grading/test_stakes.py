"""Nothing that cannot change a score holds a student in review."""

import pytest

from tests.checks.build.assignments import FLAGS, OK, case, graded, plan_for

MAIN = 'sources = ["main.cpp"]\nprovided = ["given.h"]\n'
FREE = case("free", expected="no\\n").replace("points = 5", "points = 0")
WARNS = {"Makefile": FLAGS, "given.h": "inline void say() { int spare; }\n"}
INCLUDES = '#include "given.h"\n' + OK
RECURSES = "int f(int n) { return n ? f(n - 1) : 0; }\n" + OK.replace("puts", "f(3); puts")


@pytest.fixture
def statuses(tmp_path, local):
    def run(toml, *works, files=WARNS):
        work = {f"s{n}/main.cpp": f"{source}// {n}\n" for n, source in enumerate(works)}
        results = graded(tmp_path, plan_for(tmp_path, MAIN + toml, files), local, work)
        return [result.status for result in results.values()]

    return run


@pytest.mark.parametrize(
    ("toml", "wanted"),
    [
        (case(), ["passed", "failed"]),
        (case(more='requires = ["build"]'), ["review", "review"]),
        (case() + "[criteria.build]\npoints = 1", ["review", "review"]),
    ],
    ids=["worth nothing", "required", "worth a point"],
)
def test_a_doubt_about_a_warning_counts_only_with_the_build(toml, wanted, statuses):
    assert statuses(toml, INCLUDES, INCLUDES.replace("ok", "no")) == wanted


def test_a_doubt_about_a_failed_build_counts_whatever_the_build_is_worth(statuses):
    assert statuses(case(), INCLUDES, files={**WARNS, "given.h": "int broken(\n;"}) == ["review"]


def test_criteria_worth_nothing_wait_for_nobody(statuses):
    toml = case() + '[criteria.essay]\ncheck = "manual"\npoints = 0\n'
    assert statuses(toml + "[criteria.recursion]\npoints = 0\nmin_depth = 9", RECURSES) == [
        "passed"
    ]


@pytest.mark.parametrize(("more", "status"), [("", "passed"), ('requires = ["free"]', "review")])
def test_a_class_that_fails_a_case_worth_nothing_is_not_suspected(more, status, statuses):
    assert statuses(FREE + case(more=more), *[OK] * 5) == [status] * 5


def test_an_encoding_is_doubted_only_in_a_case_with_points(statuses):
    free = FREE.replace("no", "°")
    source = OK.replace('puts("ok")', 'puts(getchar() == EOF ? "\\xb0" : "ok")')
    paid = case(more='stdin = "x"')
    assert statuses(free + paid, source) == ["passed"]
    assert statuses(free + paid + case("paid", expected="°"), source) == ["review"]
