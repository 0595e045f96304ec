"""Catch 1, which `framework = "catch2"` covers too."""

import os
from pathlib import Path

import pytest

from grader.checks.suite.reports import read_report
from grader.cpp.frameworks import mended
from grader.errors import InputError
from tests.checks.suite.suites import HEADERS, MAKEFILE, criterion, finding, missing, passed, suite
from tests.checks.suite.test_grading import (
    AWKWARD,
    CALC,
    CHECKS,
    MEMORY,
    MORE,
    NAMES,
    hold_each_mistake,
)
from tests.support import grade

LENIENT = MAKEFILE.replace("-Werror", "")
PLAIN = "it's a (plain) one: 1 + 1 = 2; 50% <of> #4/5!"
TESTS = f"""#define CATCH_CONFIG_RUNNER
#include "catch.hpp"
{CHECKS}{MORE}TEST_CASE_METHOD(Fixture, "fixture") {{ CHECK(same(one) == 1); }}
TEST_CASE("{PLAIN}") {{}}
#define MADE(n) TEST_CASE("made, [" #n "]")
MADE(1) {{}}
TEST_CASE("secret") {{ CHECK(same(1) == 1); }}
TEST_CASE("größe") {{ CHECK(same(2) == 2); }}
TEST_CASE("off", "[hide]") {{}}
TEST_CASE("./off") {{}}
TEST_CASE("slow", "[.]") {{}}
int main() {{ return Catch::Session().run(); }}
"""


@pytest.fixture
def header(require):
    """GRADER_TEST_CATCH_1 may name the header of another release than Debian's."""
    require("catch", missing("catch"))
    path = os.environ.get("GRADER_TEST_CATCH_1", f"/usr/include/{HEADERS['catch']}")
    return {"catch.hpp": Path(path).read_bytes()}


@pytest.mark.slow
def test_each_test_is_run_and_judged_alone(tmp_path, local, header):
    keys = f'points = 6\nhidden_tests = ["secret"]\n{MEMORY}'
    given = suite(tmp_path, "catch2", TESTS, keys, LENIENT, header)
    result = grade({"ada": {"calc.cpp": CALC}}, local, given, explain="failing")["ada"]
    hold_each_mistake(result)
    assert passed(result) - set(NAMES) == {*AWKWARD, "fixture", PLAIN, "made, [1]", "secret"}
    assert not [case for case in criterion(result).cases if case.name.endswith(("off", "slow"))]
    assert "it is kept" in finding(result, "Scenario: a story").within
    wrong = finding(result, "größe")
    assert (wrong.line, wrong.detail) == (33, ("with the values: 20 == 2",))
    assert finding(result, "crash", "crash").line == 7
    faults = {(each.code, each.case) for each in criterion(result, "memory").findings}
    assert faults == {("memory-error", "crash"), ("memory-leak", "unset")}


def test_a_name_that_only_the_program_knows_must_be_stated(tmp_path, local, header):
    tests = '#include "catch.hpp"\nconst char *name = "a";\nTEST_CASE(name) {}\n'
    given = suite(tmp_path, "catch2", tests, files=header)
    with pytest.raises(InputError, match="line 3: only the built program can list this test"):
        grade({"ada": {"calc.cpp": ""}}, local, given)


@pytest.mark.parametrize("end", ["", ";"])
def test_the_ill_formed_report_of_an_early_release_is_read(end):
    written = f"""<Catch><TestCase name="caf&#xFFFFFFC3{end}&#xFFFFFFA9{end}">
    <Expression success="false" type="CHECK" filename="tests.cpp" line="26">
    <Original>a[b[0]]>c</Original><Expanded>&#x1B{end} > 2</Expanded></Expression>"""
    report = read_report("catch2", written.encode(), b"", True)
    (failure,) = report.failures
    assert report.names == {"café"}
    assert (failure.line, failure.expression, failure.values) == (26, "a[b[0]]>c", "? > 2")


def test_the_overruns_of_an_early_release_are_mended_in_the_framework_alone():
    code = rb'std::string( ":=\0", 5 ) std::string( "\0", 3 )'
    files = {"catch.hpp": b"#define INTERNAL_CATCH_TESTCASE\n" + code, "tests.cpp": code}
    ((name, text),) = mended(files).items()
    assert name == "catch.hpp"
    assert text.endswith(rb'std::string( ":=\0", 5 - 2 ) std::string( "\0", 3 - 2 )')


def test_a_driver_may_return_from_the_main_in_a_frameworks_header(tmp_path, local, header):
    tests = '#define CATCH_CONFIG_MAIN\n#include "catch.hpp"\nTEST_CASE("a") {}\n'
    given = suite(tmp_path, "custom", tests, makefile=LENIENT, files=header)
    work = "#ifdef ALONE\nint main() {}\n#endif\n"
    assert grade({"ada": {"calc.cpp": work}}, local, given)["ada"].score == 6
