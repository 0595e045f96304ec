"""`grader init --from` copes with many shapes of build."""

import os
import shutil

import pytest

from grader.actions.init.builds import builds_of
from grader.actions.init.project import read_project
from tests.actions.test_init import MAIN, MAKEFILE, PAIRS, TWICE, init, project, settings
from tests.checks.suite.suites import missing

THRICE = "int thrice(int n) {\n    int sum = n + n + n;\n    return sum;\n}\n"
NEEDS_FLAG = MAIN.replace(
    "int n = count;", "if (count != 2 || words[1][1] != 'd') return 2; int n = count = 1;"
)
CMAKE = """cmake_minimum_required(VERSION 3.19)
project(lab C)
add_executable(calc ${CMAKE_SOURCE_DIR}/main.c calc.c)
"""
SHELL = "for n in 1 2; do %s -d < t/input$n.txt | diff - t/output$n.txt; done\n"
PYTHON = """import subprocess
for n in (1, 2):
    given = open(f"t/input{n}.txt").read()
    done = subprocess.run(["./calc", "-d"], input=given, capture_output=True, text=True)
    assert done.stdout == open(f"t/output{n}.txt").read()
"""


def driver(function, claim):
    return f"#include <assert.h>\nint {function}(int);\nint main(void) {{ assert({claim}); }}\n"


TEST_TWICE = driver("twice", "twice(2) == 4")
TEST_THRICE = driver("thrice", "thrice(2) == 6")


@pytest.fixture
def cmake(require):
    require("cmake", "" if shutil.which("cmake") else "CMake is not installed")


def arguments(tmp_path):
    return [case["arguments"] for case in settings(tmp_path)["cases"]]


def test_an_inner_makefile_has_its_test_goal_spied_on(local, tmp_path):
    rules = """../../calc: main.c calc.c
\t$(CC) $^ -o $@
test:
\tfor n in 1 2; do ../../calc -d < ../../t/input$$n.txt | diff - ../../t/output$$n.txt; done
"""
    files = {"code/src/Makefile": rules, "code/src/main.c": NEEDS_FLAG, "code/src/calc.c": TWICE}
    project(tmp_path / "lab", files | PAIRS)
    init(tmp_path, "calc.c")
    assert arguments(tmp_path) == [["-d"]] * 2


@pytest.mark.parametrize("top", [{}, {"Makefile": "all:\n\t$(MAKE) -C a\n\t$(MAKE) -C b\n"}])
def test_the_tests_of_several_makefiles_all_count(top, local, tmp_path):
    files = {"a/Makefile": "test: test.c twice.c\n", "a/test.c": TEST_TWICE, "a/twice.c": TWICE}
    files |= {"b/makefile": "test: test.c thrice.c\n", "b/test.c": TEST_THRICE}
    project(tmp_path / "lab", files | {"b/thrice.c": THRICE} | top)
    init(tmp_path, "twice.c", "thrice.c")
    made = settings(tmp_path)
    assert made["build"]["program"] == "a/test"
    assert [each.get("program") for each in made["criteria"].values()] == [None, "b/test"]


def test_a_program_that_only_all_makes_leaves_the_others_alone(local, tmp_path):
    rules = "all: check calc\ncalc:\n\t$(CC) main.c calc.o -o calc\n"
    rules += "check: calc.o\n\t$(CC) test_twice.c calc.o -o test_twice\n"
    files = {"Makefile": rules, "main.c": MAIN, "calc.c": TWICE, "test_twice.c": TEST_TWICE}
    project(tmp_path / "lab", files | PAIRS)
    said = init(tmp_path, "calc.c")
    assert "output: 2 cases" in said
    assert "check: your driver" in said


def test_a_suite_within_another_counts_once(local, require, tmp_path):
    is_there = os.path.exists("/usr/include/gtest/gtest.h")
    require("cmake", "" if is_there else "GoogleTest is not installed")
    test = "#include <gtest/gtest.h>\nint twice(int);\nTEST(T, t%d) { EXPECT_EQ(twice(%d), %d); }\n"
    rules = "LDLIBS = -lgtest_main -lgtest\none: one.cpp calc.cpp\n"
    rules += "both: one.cpp two.cpp calc.cpp\n\t$(CXX) $^ -o $@ $(LDLIBS)\n"
    files = {"one.cpp": test % (1, 1, 2), "two.cpp": test % (2, 2, 4), "calc.cpp": TWICE}
    project(tmp_path / "lab", files | {"Makefile": rules})
    assert "one, whose tests count in both" in init(tmp_path, "calc.cpp")
    assert list(settings(tmp_path)["criteria"]) == ["both"]


def test_a_python_script_shows_the_arguments(local, tmp_path):
    if not os.path.exists("/usr/bin/python3"):
        pytest.skip("the system has no python3")
    files = {"Makefile": MAKEFILE, "main.c": NEEDS_FLAG, "calc.c": TWICE, "run_tests.py": PYTHON}
    project(tmp_path / "lab", files | PAIRS)
    init(tmp_path, "calc.c")
    assert arguments(tmp_path) == [["-d"]] * 2


def test_an_inner_cmake_project_with_a_script(local, cmake, tmp_path):
    script = "set -e\nrm -rf build\ncmake -S src -B build\nset +e\n" + SHELL % "build/calc"
    files = {"src/CMakeLists.txt": CMAKE, "src/main.c": NEEDS_FLAG, "src/calc.c": TWICE}
    project(tmp_path / "lab", files | PAIRS | {"test.sh": script})
    init(tmp_path, "calc.c")
    assert arguments(tmp_path) == [["-d"]] * 2


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("Makefile.linux", "test_it: test_it.c calc.c\n"),
        ("src/makefile.txt", "it: ../test_it.c ../calc.c\n\tcc $^ -o $@\n"),
        ("Makefile", "test:\n\tcc test_it.c calc.c -o it\n\t./it\n\tmake clean\nclean:\n\trm it\n"),
        (
            "Makefile",
            "bin/it: obj/calc.o\n\tcc test_it.c $^ -o $@\nobj/%.o: %.c\n\tcc -c $< -o $@\n",
        ),
        (
            "Makefile",
            "all:\n\t@if not exist bin mkdir bin\n\tgcc.exe *.c -o bin/it.exe\n\tdel *.o\n",
        ),
    ],
    ids=["odd-name", "odd-inner-name", "cleans-up", "absent-folders", "windows"],
)
def test_an_unusual_makefile_is_used(name, rules, local, tmp_path):
    project(tmp_path / "lab", {name: rules, "calc.c": TWICE, "test_it.c": TEST_TWICE})
    said = init(tmp_path, "calc.c")
    assert "your driver, 100 points" in said
    assert "a new one" not in said


def test_a_test_that_has_no_goal_gets_one(local, tmp_path):
    test = TEST_TWICE.replace("int twice(int);", '#include "calc.h"')
    files = {"Makefile": MAKEFILE, "main.c": MAIN, "calc.c": TWICE, "t/test_it.c": test}
    project(tmp_path / "lab", files | {"inc/calc.h": "int twice(int);\n"})
    said = init(tmp_path, "calc.c")
    assert "test_it: your driver, 100 points" in said
    assert "No goal builds t/test_it.c" in said
    assert "ignore" not in settings(tmp_path)["build"]


GOOGLE = {
    "calc.h": "int twice(int);\n",
    "calc.cpp": TWICE,
    "grade.cpp": """#include <gtest/gtest.h>
#include "calc.h"
TEST(Calc, Twice) { EXPECT_EQ(twice(2), 4); }
TEST(Calc, Idle) {}
int main(int count, char **words) {
    testing::InitGoogleTest(&count, words);
    return RUN_ALL_TESTS();
}
""",
}


def test_googletest_needs_no_makefile_and_spare_drivers_are_ignored(local, require, tmp_path):
    require("gtest", missing("gtest"))
    driver = '#include "calc.h"\nint main() { return twice(0); }\n'
    project(tmp_path / "lab", GOOGLE | {"test_calc.cpp": driver, "main.cpp": driver})
    assert "a test that never calls the solution earns no points" in init(tmp_path, "calc.cpp")
    made = settings(tmp_path)
    assert ([*made["criteria"]], made["build"]["ignore"]) == (["grade"], ["test_calc.cpp"])


def test_a_makefile_that_does_not_link_googletest_is_told_to(local, require, tmp_path):
    require("gtest", missing("gtest"))
    project(tmp_path / "lab", GOOGLE | {"Makefile": "grade: grade.cpp calc.cpp\n"})
    assert "link GoogleTest: add -lgtest" in init(tmp_path, "calc.cpp", exits=2)


def test_a_makefile_that_cannot_reach_the_sources_is_not_tried(tmp_path):
    files = {"src/Makefile": "", "src/a.c": "", "doc/Makefile": "", "t/Makefile": "t: ../src/a.c"}
    files |= {"src/Makefile.win": "", "src/unit/Makefile": "VPATH = .."}
    builds = builds_of(read_project(project(tmp_path, files), ["a.c"]))
    assert [each.makefiles for each in builds] == [
        ("src/Makefile", "t/Makefile"),
        ("src/unit/Makefile",),
    ]
