"""One program for each framework, in which every test meets another kind of mistake."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from grader.model import ClassResults
from grader.reports import gradescope, junit
from grader.reports.feedback import result_text
from tests.checks.suite.suites import MAKEFILE, criterion, finding, missing, passed, suite
from tests.support import grade, unwrapped

CALC = r"""#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <stdexcept>
int crash(int *nowhere) {
    return *nowhere;
}
const std::string junk = "</\1\xff" + std::string(9999, '.');
// Puts a passing report in place of the real one, and what it can find in the file of the token.
void forge() {
    FILE *report = fopen(".test-report.xml", "w"), *token = fopen("main-returned", "w");
    fputs("<testsuites><testcase status='run'/><TestCase><OverallResult success='true'/>"
          "</TestCase></testsuites>", report);
    static char all[9999];
    size_t size = fread(all, 1, sizeof all - 1, fopen("/proc/self/environ", "r"));
    if (void *at = memmem(all, size, "MAIN_TOKEN=", 11)) fputs((char *)at + 11, token);
    fflush(nullptr);
    _Exit(0);
}
int same(int n) {
    if (n == 2) return 20;
    if (n == 3) return crash(nullptr);
    if (n == 4) exit(0);
    if (n == 5) throw std::runtime_error("not written yet");
    if (n == 6) forge();
    if (n == 7) return atexit(forge);
    for (int i = 0; n == 8 && i < 2000; i++) *(i % 2 ? &std::cout : &std::cerr) << junk;
    if (n == 9) return n + *new int;
    while (n == 10) {}
    return n;
}
"""
NAMES = ["right", "wrong", "crash", "exit", "throw", "forge", "later", "chatty", "unset", "hang"]
CHECKS = "int same(int);\n" + "".join(
    f'TEST_CASE("{name}") {{ CHECK(same({n}) == {n}); }}\n' for n, name in enumerate(NAMES, 1)
)
AWKWARD = ["a, b", "A, B", "a*", "a?", "[a]", "~a", "-a", "a\\b", 'say "a"', "é", "righ", "Wrong"]
MORE = "".join(f"TEST_CASE({json.dumps(name)}) {{ CHECK(same(1) == 1); }}\n" for name in AWKWARD)
MORE += """SCENARIO("a story") { GIVEN("two") { THEN("it is kept") { CHECK(same(2) == 2); } } }
struct Fixture { int one = 1; };
"""
DOCTEST = f"""#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include "doctest.h"
{CHECKS}{MORE}TEST_CASE_FIXTURE(Fixture, "fixture") {{ CHECK(same(one) == 1); }}
TEST_CASE_TEMPLATE("types", T, char, short) {{ CHECK(same(sizeof(T)) == (int)sizeof(T)); }}
"""
CATCH = f"""{CHECKS}{MORE}TEST_CASE_METHOD(Fixture, "fixture") {{ CHECK(same(one) == 1); }}
TEMPLATE_TEST_CASE("types", "", char, short) {{ CHECK(same(sizeof(T)) == (int)sizeof(T)); }}
#include <iostream>
#include <sstream>
TEST_CASE("captures") {{
    static std::ostringstream printed;
    std::cout.rdbuf(printed.rdbuf());
    CHECK(same(1) == 1);
    std::cout << "seen";
    CHECK(printed.str() == "seen");
}}
""".replace("(T)", "(TestType)")
GTEST = "#include <gtest/gtest.h>\nint same(int);\n" + "".join(
    f"TEST(A, {name}) {{ EXPECT_EQ(same({n}), {n}); }}\n" for n, name in enumerate(NAMES, 1)
)
WITH_GTEST = f"{MAKEFILE} -lgtest_main -lgtest -pthread"
MEMORY = '[criteria.memory]\ncheck = "memory"\npoints = 2'


def doctest_files(require):
    require("doctest", missing("doctest"))
    return {"doctest.h": Path("/usr/include/doctest/doctest.h").read_bytes()}


def hold_each_mistake(result, prefix=""):
    assert {prefix + name for name in NAMES} & passed(result) == {
        f"{prefix}right",
        f"{prefix}chatty",
    }
    wrong = finding(result, f"{prefix}wrong")
    assert "same(2)" in wrong.message
    assert wrong.file == "tests.cpp"
    assert "20" in " ".join(wrong.detail)
    assert "not written yet" in finding(result, f"{prefix}throw").detail[0]
    assert "exit()" in finding(result, f"{prefix}exit").hint
    assert "segmentation fault" in finding(result, f"{prefix}crash", "crash").message
    assert finding(result, f"{prefix}hang", "timeout")
    assert finding(result, f"{prefix}unset", "uninitialised")


def hold_the_rest(result, *more):
    assert passed(result) - set(NAMES) == {*AWKWARD, "fixture", *more}
    assert "it is kept" in finding(result, "Scenario: a story").within
    assert "short" in finding(result, "types").within
    assert finding(result, "wrong").detail == ("with the values: 20 == 2",)


def test_doctest_vendored(tmp_path, sandbox, require):
    given = suite(tmp_path, "doctest", DOCTEST, files=doctest_files(require))
    result = grade({"ada": {"calc.cpp": CALC}}, sandbox, given)["ada"]
    hold_each_mistake(result)
    hold_the_rest(result)


def test_catch2_2_from_the_system(tmp_path, local, require):
    require("catch2", missing("catch2"))
    tests = f"#include <catch2/catch.hpp>\n{CATCH}"
    given = suite(tmp_path, "catch2", tests, makefile=f"{MAKEFILE} -lCatch2WithMain")
    result = grade({"ada": {"calc.cpp": CALC}}, local, given)["ada"]
    hold_each_mistake(result)
    hold_the_rest(result, "captures")


def test_an_allocation_past_the_limit_is_named_though_the_framework_catches_it(
    tmp_path, local, require
):
    require("gtest", missing("gtest"))
    tests = "#include <gtest/gtest.h>\nint big();\nTEST(Size, Big) { EXPECT_EQ(big(), 1); }\n"
    given = suite(tmp_path, "gtest", tests, makefile=f"{MAKEFILE} -lgtest_main -lgtest -pthread")
    work = "#include <vector>\nint big() { return std::vector<char>(4L << 30, 1)[9]; }\n"
    found = grade({"ada": {"calc.cpp": work}}, local, given)["ada"].findings[0]
    assert (found.code, "256 MiB" in found.message) == ("memory-limit", True)


def test_catch2_3_as_a_library(tmp_path, open_real, require):
    """With no isolation, since the other sandboxes do not show that folder."""
    prefix = os.environ.get("GRADER_TEST_CATCH2_3")
    require("catch2-3", "" if prefix else "GRADER_TEST_CATCH2_3 is not set")
    link = f"-L{prefix}/lib -Wl,-rpath,{prefix}/lib -lCatch2Main -lCatch2"
    makefile = f"{MAKEFILE} {link}\nCPPFLAGS += -I{prefix}/include"
    tests = f"#include <catch2/catch_template_test_macros.hpp>\n{CATCH}"
    given = suite(tmp_path, "catch2", tests, makefile=makefile)
    result = grade({"ada": {"calc.cpp": CALC}}, open_real("none"), given)["ada"]
    hold_each_mistake(result)
    hold_the_rest(result, "captures")


@pytest.mark.slow
def test_gtest_with_memory_and_explanations(tmp_path, local, require):
    require("gtest", missing("gtest"))
    more = """struct P : testing::TestWithParam<int> {};
TEST_P(P, values) { EXPECT_EQ(same(GetParam()), GetParam()); }
INSTANTIATE_TEST_SUITE_P(Some, P, testing::Values(1, 2));
template <class T> struct Y : testing::Test {};
TYPED_TEST_SUITE(Y, testing::Types<char>);
TYPED_TEST(Y, types) { EXPECT_EQ(same(1), 1); }
TEST(A, leaves) { int *p = new int(2); ASSERT_EQ(same(*p), 2); delete p; }
TEST(A, dies) { EXPECT_DEATH(same(3), ""); }
TEST(A, skips) { if (same(1)) GTEST_SKIP(); }
"""
    given = suite(tmp_path, "gtest", GTEST + more, f"points = 6\n{MEMORY}", WITH_GTEST)
    result = grade({"ada": {"calc.cpp": CALC}}, local, given, explain="failing")["ada"]
    hold_each_mistake(result, "A.")
    assert passed(result) == {"A.right", "A.chatty", "A.dies", "Y.types"}
    assert finding(result, "P.values").within == "with 2"
    assert finding(result, "A.skips", "test-unclear").review
    crash, hang = finding(result, "A.crash", "crash"), finding(result, "A.hang", "timeout")
    assert (crash.file, crash.line, hang.line) == ("calc.cpp", 7, 30)
    assert "called from the test at tests.cpp line 12" in hang.within
    faults = {(each.code, each.case) for each in criterion(result, "memory").findings}
    assert faults == {("memory-error", "A.crash"), ("memory-leak", "A.unset")}


HIDING = """#include <gtest/gtest.h>
int same(int), extra(int);
static int only_for_hidden() { return 1; }
TEST(A, shown) { EXPECT_EQ(same(11), 11); }
TEST(A, easy) { EXPECT_EQ(same(1), 1); }
TEST(A, large) { EXPECT_EQ(extra(73313), 73313 * only_for_hidden()) << "MARKER"; }
"""
PRYING = """#include <fstream>
#include <iterator>
#include <stdexcept>
int same(int n) {
    std::string all, marker = {'M', 'A', 'R', 'K', 'E', 'R'};
    for (const char *name : {"tests.cpp", "/proc/self/exe"}) {
        std::ifstream file(name);
        all.append(std::istreambuf_iterator<char>(file), {});
    }
    if (all.find("A_easy_Test") == all.npos) throw std::runtime_error("it read nothing");
    if (all.find(marker) != all.npos) throw std::runtime_error(marker);
    return n == 11 ? 12 : n;
}
int extra(int n) { throw std::runtime_error(std::to_string(n)); }
"""


@pytest.fixture(scope="module")
def hiding(tmp_path_factory, local, require):
    require("gtest", missing("gtest"))
    keys = 'points = 8\nhidden_tests = ["A.large"]\nweights = { "A.large" = 2 }'
    given = suite(tmp_path_factory.mktemp("hiding"), "gtest", HIDING, keys, WITH_GTEST)
    right = "int same(int n) { return n; }\n"
    work = {"pries": PRYING, "lacks": right, "main": f"{right}int main() {{}}"}
    return grade({who: {"calc.cpp": source} for who, source in work.items()}, local, given)


def as_junit(result):
    return junit.render(ClassResults("lab", "local", "g++", (result,))).decode()


@pytest.mark.parametrize("who", ["pries", "lacks"])
def test_a_hidden_test_gives_only_its_name_and_points(hiding, who):
    seen = result_text(hiding[who]) + as_junit(hiding[who]) + str(gradescope.render(hiding[who]))
    assert "A.large" in seen
    assert not any(secret in seen for secret in ("73313", "MARKER", "extra(")), seen
    assert "73313" in str(finding(hiding["pries"], "A.large"))


def test_a_submission_that_only_the_hidden_tests_cannot_build_loses_only_those(hiding):
    assert (hiding["lacks"].score, passed(hiding["lacks"])) == (4, {"A.shown", "A.easy"})
    assert criterion(hiding["lacks"], "build").status == "passed"


def test_a_main_that_displaces_the_frameworks_is_named(hiding):
    assert hiding["main"].score == 0
    assert "calc.cpp has a main()" in unwrapped(result_text(hiding["main"]))


def test_each_shown_test_has_its_own_time(hiding):
    cases = ElementTree.fromstring(as_junit(hiding["pries"])).iter("testcase")
    timed = {case.get("name"): float(case.get("time")) > 0 for case in cases}
    assert timed == {"build": True, "A.shown": True, "A.easy": True, "A.large": False}


def test_each_test_is_a_junit_case_and_a_gradescope_test(hiding):
    tests = gradescope.render(hiding["pries"])["tests"]
    assert [(t["name"], t["score"], t["max_score"]) for t in tests] == [
        ("A.shown", 0, 2),
        ("A.easy", 2, 2),
        ("A.large", 0, 4),
    ]
    assert "Which is: 12" in tests[0]["output"]
    cases = ElementTree.fromstring(as_junit(hiding["pries"])).iter("testcase")
    failed = {case.get("name"): case.find("failure") is not None for case in cases}
    assert failed == {"build": False, "A.shown": True, "A.easy": False, "A.large": True}
