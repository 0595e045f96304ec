"""Which tests an assignment has, and what is refused when it is loaded. Nothing is built."""

from dataclasses import replace

import pytest

from grader.assignment.cmake import outline
from grader.checks import make_plan
from grader.checks.suite import SuiteCheck
from grader.checks.suite.targets import read_target
from grader.checks.suite.verdict import meddling
from grader.errors import InputError
from grader.grading.contract.check import Trial
from tests.checks.suite.suites import MAKEFILE, suite


def listed(assignment):
    checks = (each for each in make_plan(assignment).checks if isinstance(each, SuiteCheck))
    return [[test.name for test in check.suite.tests] for check in checks]


@pytest.mark.parametrize(
    ("framework", "source", "names"),
    [
        ("catch2", '// TEST_CASE("a") {}\n/* TEST_CASE("b") {} */ TEST_CASE("c") {}', ["c"]),
        ("catch2", 'auto s = R"(TEST_CASE("a") {)"; TEST_CASE("b") { char c = \'}\'; }', ["b"]),
        ("catch2", r'TEST_CASE("a \"b\" " "\\ \u00e9" R"(, c)", "[t]") {}', ['a "b" \\ é, c']),
        ("catch2", b'TEST_CASE("caf\xe9") {}\r\n', ["café"]),
        ("catch2", 'SCENARIO("a") {} CATCH_TEST_CASE_METHOD(F<1>, "b") {}', ["Scenario: a", "b"]),
        ("catch2", 'TEST_CASE("a", "[.slow]") {} TEST_CASE("b", "[x]") { SECTION("c") {} }', ["b"]),
        ("catch2", 'TEMPLATE_TEST_CASE("a", "", int, (P<1, 2>)) {}', ["a"]),
        ("doctest", 'TEST_CASE("a" * skip()) {} TEST_CASE("b" * doctest::skip(false)) {}', ["b"]),
        ("doctest", 'TEST_SUITE("s" * skip()) { TEST_CASE("a") {} } TEST_CASE("b") {}', ["b"]),
        ("doctest", 'TEST_CASE("a") {}\nTEST_CASE_FIXTURE(F, "a") {}',
         ["a (tests.cpp line 1)", "a (tests.cpp line 2)"]),
        ("gtest", "TEST(A, DISABLED_b) {} TEST(DISABLED_A, c) {} TEST_F(A, d) {}", ["A.d"]),
        ("gtest", "TEST(A, b) { GTEST_SKIP(); } TYPED_TEST(A, c) {}", ["A.c"]),
        ("gtest", "#if 0\nTEST(A, b) { it's off\n#elif 1\nTEST(A, c) {}\n#else\nTEST(A, d) {}\n"
         "#endif", ["A.c"]),
        ("gtest", "#define PART 2\n#if PART >= 2 && !defined _WIN32 && __cplusplus > 201103L\n"
         "TEST(A, b) {}\n#endif\n#ifdef BONUS\nTEST(A, c) {}\n#endif", ["A.b"]),
        ("gtest", "#if __has_include(<x>)\n#include <x>\n#endif\nTEST(A, b) {}", ["A.b"]),
    ],
)  # fmt: skip
def test_tests_are_listed_as_the_framework_would_run_them(tmp_path, framework, source, names):
    assert listed(suite(tmp_path, framework, source)) == [names]


GUARDED = 'TEST_CASE("a") {}\n#if defined(RUN_ALL)\nTEST_CASE("b") {}\n#endif\n'


@pytest.mark.parametrize(
    ("more", "names"),
    [
        ("", ["a"]),
        ("\nCPPFLAGS += $(MORE)\nMORE = -DRUN_ALL", ["a", "b"]),
        ("\ntests.o: CXXFLAGS += -DRUN_ALL=1", ["a", "b"]),
        ("\nall-tests: tests.cpp\n\tg++ -DRUN_ALL $^\n# CXXFLAGS += -DRUN_ALL", ["a"]),
    ],
)
def test_the_flags_of_the_suites_own_target_decide_an_if(tmp_path, more, names):
    assert listed(suite(tmp_path, "catch2", GUARDED, makefile=MAKEFILE + more)) == [names]


def test_each_suite_has_the_tests_of_its_own_files(tmp_path):
    files = {"more/b.cpp": '#include "c.h"\nTEST(A, b) {}', "more/c.h": "TEST(A, c) {}"}
    makefile = f"{MAKEFILE}\nNAME = extra\nMORE = $(wildcard more/*.cpp)\n$(NAME): $(MORE) calc.o"
    keys = 'points = 1\n[criteria.extra]\ncheck = "suite"\nframework = "gtest"\nprogram = "extra"'
    given = suite(tmp_path, "gtest", "TEST(A, a) {}", f"{keys}\npoints = 1", makefile, files)
    assert listed(given) == [["A.a"], ["A.c", "A.b"]]


ONE = 'TEST_CASE("erases the head") {}'


@pytest.mark.parametrize(
    ("framework", "source", "keys", "said"),
    [
        ("catch2", ONE, 'weights = { "erase the head" = 2 }', "did you mean erases the head?"),
        ("catch2", ONE, 'hidden_tests = ["Erases the head"]', "did you mean erases the head?"),
        ("catch2", ONE, 'weights = { "erases the head" = 0 }', "are all 0"),
        ("catch2", ONE, "[criteria.run]\npoints = 1", "judges [[cases]], and there are none"),
        ("catch2", ONE, "[criteria.recursion]\npoints = 1", "is watched for in [[cases]]"),
        ("catch2", f'{ONE} TEST_CASE("b", "[.]") {{}}', 'hidden_tests = ["b"]', "switched off"),
        ("gtest", ONE, "", "there is no gtest test to run in tests.cpp"),
        ("catch", ONE, "", "did you mean catch2?"),
        ("catch2", "\nTEST_CASE(NAME) {}", "", "tests.cpp line 2: this test has no name in quotes"),
        ("catch2", 'TEST_CASE("a") {', "", "a bracket is never closed"),
        ("catch2", f"#if __GNUC__ > 9\n{ONE}\n#endif", "", "depends on `#if __GNUC__ > 9`"),
        ("doctest", 'TEST_CASE("a" * skip(slow())) {}', "", "only known when it runs"),
        ("gtest", "#define T(n) TEST(A, n)\n#define U T\nU(b) {}", "", "line 3: U makes tests"),
        ("gtest", "TEST_P(A, b) {}", "", "A.b is never instantiated"),
    ],
)
def test_what_is_not_certain_is_refused(tmp_path, framework, source, keys, said):
    with pytest.raises(InputError) as refusal:
        make_plan(suite(tmp_path, framework, source, f"points = 1\n{keys}"))
    assert said in f"{refusal.value} {refusal.value.hint}"


def test_a_flag_that_the_makefile_sets_only_sometimes_is_refused(tmp_path):
    makefile = f"{MAKEFILE}\nifdef CI\nCXXFLAGS += -DRUN_ALL\nendif"
    with pytest.raises(InputError, match="depends on `#if defined"):
        make_plan(suite(tmp_path, "catch2", GUARDED, makefile=makefile))


def test_files_settles_what_the_makefile_works_out_as_it_goes(tmp_path):
    makefile = "tests: $(filter-out old.cpp, $(wildcard *.cpp))"
    files = {"old.cpp": 'TEST_CASE("old") {}'}
    with pytest.raises(InputError, match="cannot tell which of the tests"):
        make_plan(suite(tmp_path, "catch2", ONE, makefile=makefile, files=files))
    given = suite(tmp_path, "catch2", ONE, 'points = 1\nfiles = ["tests.cpp"]', makefile, files)
    assert listed(given) == [["erases the head"]]


def test_a_hidden_test_leaves_with_its_comments_and_values_and_no_line_moves(tmp_path):
    source = (
        "TEST(A, a) {} // stays\n"
        "// SECRET\n/* SECRET\n*/\nTEST_P(B, b) {\n  f(SECRET);\n} // SECRET\n"
        "INSTANTIATE_TEST_SUITE_P(X, B, Values(SECRET));\n"
        "// stays too\nTEST(A, c) {}\n"
    )
    plan = make_plan(suite(tmp_path, "gtest", source, 'points = 1\nhidden_tests = ["B.b"]'))
    public = "TEST(A, a) {} // stays" + "\n" * 8 + "// stays too\nTEST(A, c) {}\n"
    assert plan.assignment.provided["tests.cpp"].decode() == public
    assert plan.assignment.all_provided["tests.cpp"].decode() == source


def test_a_hidden_suite_hides_its_own_tests_but_not_those_that_it_shares(tmp_path):
    keys = '[criteria.all]\ncheck = "suite"\nframework = "gtest"\nprogram = "all"\nhidden = true'
    makefile, files = f"{MAKEFILE}\nall: tests.o more.o calc.o", {"more.cpp": "TEST(A, SECRET) {}"}
    keys = f"points = 1\n{keys}\npoints = 1"
    plan = make_plan(suite(tmp_path, "gtest", "TEST(A, a) {}", keys, makefile, files))
    assert plan.assignment.provided == {"tests.cpp": b"TEST(A, a) {}"}


@pytest.mark.parametrize(("switch", "value"), [("set(RUN_ALL 1)", "1"), ("", None)])
def test_cmake_defines_a_macro_under_an_if_only_when_the_project_settles_it(
    tmp_path, switch, value
):
    lists = (
        f"{switch}\nset(OWN calc.cpp tests.cpp)\nadd_executable(tests ${{OWN}})\n"
        "add_executable(old old.cpp)\n"
        "if(${RUN_ALL})\n  target_compile_definitions(tests PRIVATE RUN_ALL)\nendif()\n"
    )
    files = {"CMakeLists.txt": lists.encode()}
    given = replace(suite(tmp_path, "catch2", ONE), provided=files, cmake_outline=outline(files))
    target = read_target("tests", given)
    assert target.macros["RUN_ALL"] == value
    assert target.named_among(["old.cpp", "tests.cpp"]) == ["tests.cpp"]


def test_a_header_that_changes_an_assertion_of_the_tests_goes_to_review(tmp_path):
    given = suite(tmp_path, "catch2", 'TEST_CASE("a") { CHECK(f()); }')

    def found(header):
        return meddling(Trial(given, {"calc.h": header}, None, None))

    assert not found(b"// #undef CHECK\n#define CHECK_INDEX(i) assert(i)\n")
    changed = found(b"\n#undef CHECK\n#define CHECK(x)\n")
    assert (changed.file, changed.line, changed.review) == ("calc.h", 2, True)
