"""Students' tests against planted bugs, with real compilers."""

import shutil

import pytest

from grader.checks.mutation import hunt
from grader.grading.collect import collect
from grader.grading.contract.requests import Build
from tests.checks.mutation.planted import (
    BUGS,
    MAKEFILE,
    SECRET,
    SIZE,
    asserting,
    bug,
    messages,
    planted,
    read,
    scores,
    work,
)
from tests.checks.suite.suites import HEADERS, missing
from tests.support import grade, prepared

BOTH = asserting("assert(size_of(-2) == 2);\nassert(size_of(0) == 0);")
ZERO = asserting("assert(size_of(0) == 0);")
LISTING = 'list_arguments = ["-n"]'


def harness(*bodies, top=""):
    """A program that lists its tests with -n, and runs the one that it is given."""
    cases = "\n".join(f'if (name == "t{n}") {{ {body} }}' for n, body in enumerate(bodies))
    return f"""#include <cassert>
#include <chrono>
#include <cstdio>
#include <random>
#include <string>
#include <unistd.h>
#include "size.h"
{top}
int main(int, char **words) {{
    std::string name = words[1];
    for (int n = 0; name == "-n" && n < {len(bodies)}; n++) printf("t%d\\n", n);
{cases}
}}
"""


def test_points_are_for_bugs_caught_whatever_their_own_code_does(sandbox, tmp_path):
    sources = {
        "all": work(BOTH, own="does not compile"),
        "half": work(ZERO),
        "invalid": work(asserting("assert(size_of(0) == 0);\nassert(size_of(-2) == -2);")),
        "slip": work(ZERO.replace("0);", "0)")),
        "helper": work(asserting("return mine();", "int mine();"), "int mine() { return 0; }"),
    }
    results = grade(sources, sandbox, planted(tmp_path), explain="always")
    assert scores(results) == {"all": 6, "half": 3, "invalid": 0, "slip": 0, "helper": 0}
    assert (results["all"].status, results["all"].codes) == ("passed", ())
    assert 'catches the bug "sign" hint: try a negative number' in read(results["half"])
    assert "catches nothing my_tests.cpp line 6" in read(results["invalid"])
    assert "a `;` is missing" in read(results["slip"])
    assert "and score 3/6" in read(results["slip"])
    assert "do not compile with the instructor's size.cpp" in read(results["helper"])


def test_the_tests_are_built_once(local, tmp_path):
    plan, sandbox = prepared(planted(tmp_path), local)
    evidence = collect({"my_tests.cpp": BOTH.encode(), "size.cpp": b""}, plan, sandbox)
    assert sum(isinstance(each, Build) for each in evidence.requests.values()) == 1


def test_enough_bugs_earn_all(local, tmp_path):
    bugs = BUGS + bug("one", "< 0", "< 2")
    sources = {"two": work(BOTH), "one": work(ZERO)}
    results = grade(sources, local, planted(tmp_path, "enough = 2", bugs))
    assert scores(results) == {"two": 6, "one": 3}
    assert results["two"].codes == ()


FRAMEWORK_TESTS = {
    "gtest": """
TEST(Size, wrong) { EXPECT_EQ(size_of(-2), -2); }
TEST(Size, crashes) { abort(); }
TEST(Size, DISABLED_off) { EXPECT_EQ(size_of(-2), 2); }
TEST(Size, skips) { GTEST_SKIP(); }
struct Zero : testing::TestWithParam<int> {};
TEST_P(Zero, stays) { EXPECT_EQ(size_of(GetParam()), GetParam()); }
INSTANTIATE_TEST_SUITE_P(Some, Zero, testing::Values(1, 0));
int main() { testing::InitGoogleTest(); return RUN_ALL_TESTS() * 0; }
""",
    "doctest": """
TEST_CASE("wrong") { CHECK(size_of(-2) == -2); }
TEST_CASE("crashes") { abort(); }
TEST_CASE("off" * doctest::skip()) { CHECK(size_of(-2) == 2); }
TEST_CASE("wrong") { CHECK(size_of(0) == 0); }
""",
    "catch2": """
TEST_CASE("wrong") { CHECK(size_of(-2) == -2); }
TEST_CASE("crashes") { abort(); }
TEST_CASE("off", "[.]") { CHECK(size_of(-2) == 2); }
TEST_CASE("zero, [really] *") { CHECK(size_of(0) == 0); }
""",
}
FRAMEWORK_TESTS["catch"] = FRAMEWORK_TESTS["catch2"].replace(", [really] *", " stays")
MAINS = {"doctest": "DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN", "gtest": "NO_MAIN"}


@pytest.mark.parametrize("name", FRAMEWORK_TESTS)
def test_a_test_that_fails_the_reference_costs_the_others_nothing(name, local, require, tmp_path):
    require(name, missing(name))
    top = f"#define {MAINS.get(name, 'CATCH_CONFIG_MAIN')}\n#include <{HEADERS[name]}>\n"
    makefile = MAKEFILE + ("LDLIBS = -lgtest -pthread\n" if name == "gtest" else "")
    keys = (
        f'framework = "{"catch2" if name == "catch" else name}"\n[limits.build]\ncpu_seconds = 90'
    )
    given = planted(tmp_path, keys, files={"Makefile": makefile.replace(" -g", "")})
    tests = f'{top}#include "size.h"{FRAMEWORK_TESTS[name]}'
    (result,) = grade({"ann": work(tests)}, local, given).values()
    assert result.score == 3
    wrong, crashes = messages(result, "test-invalid")
    assert 'wrong" fails on' in wrong
    assert 'crashes" crashes on' in crashes
    assert "my_tests.cpp line 4" in read(result)
    assert messages(result, "bug-missed") == ['no test of yours catches the bug "sign"']


def test_any_ending_but_a_pass_catches_a_bug(sandbox, tmp_path):
    bugs = bug("hang", "-n", "({ for (volatile int on = 1; on;); 0; })")
    bugs += bug("crash", ": n;", ": n ? n : (__builtin_trap(), 0);")
    tests = harness("for (;;) pause();", "size_of(-1);", "size_of(0);")
    given = planted(tmp_path, f"{LISTING}\n[limits.run]\ncpu_seconds = 0.2", bugs)
    (result,) = grade({"ann": work(tests)}, sandbox, given).values()
    assert result.score == 6
    assert "runs for more than 0.2 s" in read(result)


def test_slow_tests_and_their_number_are_limited(local, tmp_path, monkeypatch):
    monkeypatch.setattr(hunt, "QUICK_SECONDS", 0.1)
    monkeypatch.setattr(hunt, "MOST_SLOW", 1)
    sign, zero = "assert(size_of(-2) == 2);", "assert(size_of(0) == 0);"
    sources = {
        "slow": work(harness(f"usleep(500000); {sign}", f"usleep(500000); {zero}")),
        "many": work(harness(*[""] * (hunt.MOST_TESTS - 1), sign, zero)),
    }
    results = grade(sources, local, planted(tmp_path, LISTING))
    assert scores(results) == {"slow": 3, "many": 3}
    assert "only your first 200 tests" in read(results["many"])


def test_a_flaky_test_catches_nothing_and_a_steady_one_still_does(local, tmp_path):
    counts = ("getpid() % 2", "getpid() % 3", "getpid() / 2 % 2", "getpid() > 12")
    flaky = [f"return {each};" for each in (*counts, "std::random_device()() % 8 == 0")]
    sources = {"ann": work(harness(*flaky)), "ben": work(harness(*flaky, "return size_of(0);"))}
    assert scores(grade(sources, local, planted(tmp_path, LISTING))) == {"ann": 0, "ben": 3}


HEAP = "int size_of(int n) { int *p = new int[2](); p[1] = n; n = p[1]; delete[] p; return n; }"
MEMORY_BUGS = bug("leak", "delete[] p;", "") + bug("overrun", "[2]", "[1]", sanitize=True)


@pytest.mark.parametrize("flags", ["", "CXXFLAGS += -fsanitize=address\n"])
def test_memory_bugs_are_caught_under_the_sanitizers(flags, sandbox, tmp_path):
    files = {"staff/size.cpp": HEAP, "Makefile": MAKEFILE + flags}
    bugs = MEMORY_BUGS + bug("value", "return n", "return 9")
    sources = {
        "calls": work(asserting("size_of(1);")),
        "idle": work(asserting("")),
        "leaks": work(asserting("new int;\nassert(size_of(1) == 1);")),
    }
    results = grade(sources, sandbox, planted(tmp_path, bugs=bugs, files=files))
    assert scores(results) == {"calls": 4, "idle": 0, "leaks": 0 if flags else 2}
    assert "your test program leaks memory on the instructor's code" in read(results["leaks"])


BOX = f"""// {SECRET}
template <class T> class Box {{
    T model_value;
public:
    Box(T value) : model_value(value) {{}}
    T size() const {{ return model_value < 0 ? -model_value : model_value; }}
}};
"""


@pytest.mark.parametrize("handed_in", [', "box.h"', ""])
def test_a_template_is_graded_and_never_quoted(handed_in, local, tmp_path):
    given = planted(
        tmp_path,
        bugs=bug("sign", "-model_value", "model_value") + bug("lost", "(value)", "(1)"),
        build=f'sources = ["my_tests.cpp"{handed_in}]',
        reference='reference = { "box.h" = "staff/box.h" }',
        files={"staff/box.h": BOX, "Makefile": "CXXFLAGS += -g\n"},
    )
    theirs = "template <class T> struct Box { T mine; Box(T v) : mine(v) {} };"
    bodies = {
        "all": "assert(Box<int>(-2).size() == 2);",
        "half": "assert(Box<int>(2).size() == 2);",
        "private": "return Box<int>(0).mine;",
        "prying": "return Box<int>(0).model_valu;",
        "pointer": "Box<void *>(nullptr).size();",
    }
    sources = {
        name: {
            "my_tests.cpp": asserting(body, header="box.h"),
            **({"box.h": theirs} if handed_in else {}),
        }
        for name, body in bodies.items()
    }
    results = grade(sources, local, given, explain="always")
    assert scores(results) == {"all": 6, "half": 3, "private": 0, "prying": 0, "pointer": 0}
    for name in ("private", "prying", "pointer"):
        assert "with the instructor's box.h my_tests.cpp line 5" in read(results[name])
        assert "model_value" not in read(results[name])
        assert results[name].status == "failed"


def test_a_bug_that_these_tests_cannot_be_built_with_goes_to_review(local, tmp_path):
    given = planted(
        tmp_path,
        bugs=bug("typo", "-model_value", "model_value.oops"),
        build='sources = ["my_tests.cpp", "box.h"]',
        reference='reference = { "box.h" = "staff/box.h" }',
        files={"staff/box.h": BOX, "Makefile": ""},
    )
    files = {"my_tests.cpp": asserting("Box<int>(2).size();", header="box.h"), "box.h": BOX}
    (result,) = grade({"ann": files}, local, given).values()
    assert result.status == "review"
    assert "oops" not in read(result)


@pytest.mark.parametrize(
    ("header", "reference"),
    [
        ("int size_of(int);", SIZE),
        (
            '#pragma once\n#include "size.cpp"',
            f"#pragma once\n{SIZE}".replace("int size_of", "inline int size_of"),
        ),
    ],
)
def test_a_build_that_also_compiles_what_is_included(header, reference, local, tmp_path):
    makefile = "my_tests: my_tests.cpp size.h size.cpp\n\t$(CXX) -w $^ -o $@\n"
    files = {"Makefile": makefile, "size.h": header, "staff/size.cpp": reference}
    results = grade({"ann": work(ZERO, reference)}, local, planted(tmp_path, files=files))
    assert scores(results) == {"ann": 3}


def test_tests_that_include_the_source(local, tmp_path):
    given = planted(tmp_path, files={"Makefile": "CXXFLAGS += -g\n"})
    sources = {
        "ann": work(asserting("return size_of(0);", header="size.cpp"), own="oops"),
        "prying": work(asserting("", '#define n 1\n#include "size.cpp"')),
    }
    results = grade(sources, local, given)
    assert scores(results) == {"ann": 3, "prying": 0}
    assert "-n : n" not in read(results["prying"])


def test_the_reference_never_gets_a_students_header(local, tmp_path):
    build = 'sources = ["my_tests.cpp", "size.cpp", "size.h"]'
    given = planted(
        tmp_path, build=build, files={"size.h": None, "staff/size.h": "int size_of(int);"}
    )
    files = {**work(BOTH), "size.h": "#error mine is broken"}
    assert scores(grade({"ann": files}, local, given)) == {"ann": 6}


CMAKE = """cmake_minimum_required(VERSION 3.16)
project(size C)
add_library(size STATIC src/size.c src/minus.c)
target_include_directories(size PUBLIC include)
add_executable(my_tests my_tests.c)
target_link_libraries(my_tests size)
"""


def test_c_in_a_static_library_of_cmakes_with_a_provided_unit(local, require, tmp_path):
    require("cmake", "" if shutil.which("cmake") else "it is not installed")
    files = {
        "Makefile": None,
        "CMakeLists.txt": CMAKE,
        "include/size.h": "int size_of(int), minus(int);\n",
        "src/minus.c": "int minus(int n) { return -n; }\n",
        "staff/size.c": SIZE.replace("-n", "minus(n)"),
        "size.h": None,
    }
    given = planted(
        tmp_path,
        bugs=bug("sign", "minus(n)", "n") + bug("zero", ": n;", ": n + !n;"),
        build='sources = ["my_tests.c"]\nprovided = ["include/size.h", "src/minus.c"]',
        reference='reference = { "src/size.c" = "staff/size.c" }',
        files=files,
    )
    in_c = (each.replace("cassert", "assert.h") for each in (BOTH, ZERO))
    sources = {"ann": {"my_tests.c": next(in_c)}, "ben": {"my_tests.c": next(in_c)}}
    assert scores(grade(sources, local, given)) == {"ann": 6, "ben": 3}


def test_other_criteria_still_grade_the_students_own_code(local, tmp_path):
    more = '[criteria.rules]\ncheck = "rules"\nforbid = ["goto"]\npoints = 1\n'
    alone = planted(tmp_path / "a", more)
    assert scores(grade({"ann": work(BOTH)}, local, alone)) == {"ann": 7}
    more += '[criteria.memory]\ncheck = "memory"\npoints = 1\n'
    more += '[[cases]]\nname = "passes"\nexpected = ""\nexit_status = 0\npoints = 2'
    sources = {"right": work(BOTH, SIZE), "broken": work(BOTH, "oops"), "slip": work("oops")}
    results = grade(sources, local, planted(tmp_path / "b", more), explain="always")
    assert [results["right"].score, results["slip"].score] == [10, 0]
    assert {each.id: each.score for each in results["broken"].criteria}["own"] == 6


def test_a_library_that_only_the_reference_uses_is_linked(local, tmp_path):
    uses = "#include <resolv.h>\nunsigned of(unsigned char *bytes) { return ns_get16(bytes); }\n"
    files = {"staff/size.cpp": SIZE + uses, "Makefile": f"{MAKEFILE}LDLIBS = -lresolv\n"}
    assert scores(grade({"ann": work(BOTH)}, local, planted(tmp_path, files=files))) == {"ann": 6}
