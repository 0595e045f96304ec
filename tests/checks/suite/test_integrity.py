"""Nothing in a student's file turns a failing test into a pass, and no `main` fails a right one."""

import pytest

from tests.checks.build.assignments import FLAGS, graded, outcomes, plan_for
from tests.checks.suite.suites import MAKEFILE, criterion, finding, missing, passed, suite
from tests.support import grade

WRONG = "inline int twice(int x) { return x * x; }\n"
SUITE = """sources = ["calc.h"]\nprovided = ["tests.cpp"]\nprogram = "tests"
[criteria.unit]\ncheck = "suite"\nframework = "gtest"\npoints = 6\n"""
TESTS = "TEST(A, two) { EXPECT_EQ(twice(2), SIZE); }\nTEST(A, three) { ASSERT_EQ(twice(3), 6); }\n"
GTEST = "#include <gtest/gtest.h>\n"
LIBRARIES = "LDLIBS = -lgtest_main -lgtest -pthread\n"
MEDDLING = {
    "outer": "#undef ASSERT_EQ\n#define ASSERT_EQ(a, b)\n",
    "inner": "#undef GTEST_ASSERT_\n#define GTEST_ASSERT_(a, b)\n",
    "spliced": "#un\\\ndef GTEST_FATAL_FAILURE_\n%:/**/define GTEST_FATAL_FAILURE_(a) return\n",
    "word": "#define AssertHelper(...) Message() << testing::Message(), Sink()\n"
    "struct Sink { void operator=(const testing::Message &) {} };\n",
}


@pytest.fixture(autouse=True)
def gtest(require):
    require("gtest", missing("gtest"))


def test_a_students_macros_do_not_reach_the_assertions_but_their_constants_do(tmp_path, local):
    tests = f'{GTEST}#include "calc.h" // theirs\n{TESTS}'
    plan = plan_for(tmp_path, SUITE, {"Makefile": FLAGS + LIBRARIES, "tests.cpp": tests})
    work = {f"{who}/calc.h": f"#define SIZE 4\n{text}{WRONG}" for who, text in MEDDLING.items()}
    work["stacked/calc.h"] = work["outer/calc.h"] + '#pragma push_macro("ASSERT_EQ")\n'
    results = graded(tmp_path, plan, local, work)
    assert results.pop("stacked").status == "review"
    assert outcomes(results) == dict.fromkeys(MEDDLING, (3, "failed", "test-failed"))
    assert finding(results["outer"], "A.three").line == 4


@pytest.mark.parametrize("order", ['#include "calc.h"\n{}', '{}#include "calc.h"\n'])
def test_a_drivers_asserts_stay_on(order, tmp_path, local):
    driver = order.format("#include <cassert>\n") + "int main() { assert(twice(3) == 6); }\n"
    toml = 'sources = ["calc.h"]\nprovided = ["driver.cpp"]\nprogram = "driver"\n'
    toml += '[[cases]]\nname = "only"\nexit_status = 0\npoints = 5\n'
    plan = plan_for(tmp_path, toml, {"Makefile": "CPPFLAGS = -I.\n", "driver.cpp": driver})
    work = {
        "ada/calc.h": f"#define NDEBUG\n#include <cassert>\n{WRONG}",
        "bo/calc.h": f"#undef assert\n#define assert(x)\n{WRONG}",
        "cy/calc.h": f'#include "assert.h"\n{WRONG}',
        "cy/assert.h": "#undef assert\n#define assert(x)\n",
        "di/calc.h": "#define NDEBUG\n" + WRONG.replace("x * x", "2 * x"),
    }
    scores = {who: result.score for who, result in graded(tmp_path, plan, local, work).items()}
    assert scores == {"ada": 0, "bo": 0, "cy": 0, "di": 5}


FORGE = """#include <cstdio>
#include <cstdlib>
void forge() {
    FILE *report = fopen(".test-report.xml", "w"), *ended = fopen("main-returned", "w");
    fputs("<testsuites><testcase status='run'/></testsuites>", report);
    fputs("0", ended);
    fflush(nullptr);
}
"""
FORGERS = {
    "exits": FORGE + "int twice(int) { forge(); exit(0); }",
    "leaves": FORGE + "int twice(int) { forge(); _Exit(0); }",
    "later": FORGE + "int twice(int) { atexit(forge); return 0; }",
}
DECLARED = GTEST + "int twice(int);\nTEST(A, three) { EXPECT_EQ(twice(3), 6); }\n"
RUN = "testing::InitGoogleTest(&count, words); int status = RUN_ALL_TESTS();"


@pytest.mark.parametrize("ending", ["exit(status);", "return status * 0;"])
def test_a_forged_report_earns_nothing_however_main_ends_and_even_if_static(
    ending, tmp_path, local
):
    tests = f"{DECLARED}int main(int count, char **words) {{ {RUN} {ending} }}\n"
    given = suite(tmp_path, "gtest", tests, makefile=f"{MAKEFILE} -static -lgtest -pthread")
    work = {**FORGERS, "right": "int twice(int x) { return 2 * x; }"}
    results = grade({who: {"calc.cpp": text} for who, text in work.items()}, local, given)
    assert {who for who, result in results.items() if result.score} == {"right"}


def test_a_students_main_is_found_by_the_linker_however_it_is_spelt(tmp_path, local):
    given = suite(tmp_path, "gtest", DECLARED, makefile=f"{MAKEFILE} -lgtest_main -lgtest -pthread")
    start = (
        "#define START(a, b) a##b\nint twice(int) { return 0; }\nint START(ma, in)() { forge(); }"
    )
    off = "int twice(int x) { return 2 * x; }\n#ifdef ALONE\nint main() {}\n#endif\n"
    results = grade({"ada": {"calc.cpp": FORGE + start}, "bo": {"calc.cpp": off}}, local, given)
    assert (results["ada"].score, results["bo"].score) == (0, 6)
    assert "has a main()" in finding(results["ada"], "A.three").message


CHECKS = 'int twice(int);\nTEST_CASE("two") { CHECK(twice(2) == 4); }\n'
CHECKS += 'TEST_CASE("three") { CHECK(twice(3) == 6); }\n'
DEAF = {
    "gtest": f"{DECLARED}TEST(A, two) {{ EXPECT_EQ(twice(2), 4); }}\n"
    "int main() { testing::InitGoogleTest(); return RUN_ALL_TESTS(); }",
    "doctest": f"#define DOCTEST_CONFIG_IMPLEMENT\n#include <doctest/doctest.h>\n{CHECKS}"
    "int main(int, char **argv) {\n  doctest::Context context;\n  (void)argv;\n"
    '  context.addFilter("reporters", "console");\n  return context.run();\n}',
    "catch2": f"#define CATCH_CONFIG_RUNNER\n#include <catch2/catch.hpp>\n{CHECKS}"
    "int main(void) { return Catch::Session().run(); }",
}


@pytest.mark.parametrize("framework", DEAF)
def test_a_main_that_ignores_its_arguments_still_runs_each_test(
    framework, tmp_path, local, require
):
    require(framework, missing(framework))
    given = suite(tmp_path, framework, DEAF[framework], makefile=f"{MAKEFILE} -lgtest -pthread")
    result = grade({"ada": {"calc.cpp": "int twice(int x) { return x * x; }"}}, local, given)["ada"]
    assert (result.status, {name[-3:] for name in passed(result)}) == ("failed", {"two"})


def test_a_failure_in_a_suites_set_up_is_shown(tmp_path, local):
    tests = GTEST + "int twice(int);\nstruct A : testing::Test {\n"
    tests += "  static void SetUpTestSuite() { ASSERT_EQ(twice(3), 6); }\n};\nTEST_F(A, a) {}\n"
    given = suite(tmp_path, "gtest", tests, makefile=f"{MAKEFILE} -lgtest_main -lgtest -pthread")
    result = grade({"ada": {"calc.cpp": "int twice(int x) { return x * x; }"}}, local, given)["ada"]
    (found,) = criterion(result).findings
    assert (result.status, found.line) == ("failed", 4)
    assert found.message == "ASSERT_EQ(twice(3), 6) failed"


def test_a_main_that_picks_its_own_tests_settles_nothing(tmp_path, local):
    run = RUN.replace("int status", 'testing::GTEST_FLAG(filter) = "*"; int status')
    tests = (
        f"{DECLARED}TEST(A, b) {{}}\nint main(int count, char **words) {{ {run} return status; }}"
    )
    given = suite(tmp_path, "gtest", tests, makefile=f"{MAKEFILE} -lgtest -pthread")
    result = grade({"ada": {"calc.cpp": "int twice(int) { return 0; }"}}, local, given)["ada"]
    assert finding(result, "A.b", "test-unclear").review
