"""`grader init --from FOLDER --source FILE...` makes an assignment from a solved project."""

import os
import shutil
import zipfile

import pytest
import tomli

from grader.actions.init.copies import find_copies
from grader.actions.init.hollow import emptied
from grader.actions.init.pairs import Pair, find_pairs
from grader.actions.init.parts import Part
from grader.actions.init.project import MOST_FILES, read_project
from grader.actions.init.writing import shares
from grader.errors import InputError
from tests.support import cli, unwrapped

TWICE = "int twice(int n) {\n    int sum = n + n; /* MODEL ANSWER */\n    return sum;\n}\n"
MAIN = """#include <stdio.h>
int twice(int);
int main(int count, char **words) {
    int n = count;
    if (count == 1 && scanf("%d", &n) != 1) return 1;
    printf("%d\\n", twice(n));
}
"""
MAKEFILE = "calc: main.c calc.c\n\t$(CC) $^ -o $@\n"
PAIRS = {"t/input1.txt": "1\n", "t/output1.txt": "2\n", "t/input2.txt": "4\n"}
PAIRS |= {"t/output2.txt": "8\n"}
PROJECT = {"Makefile": MAKEFILE, "main.c": MAIN, "calc.c": TWICE, **PAIRS}


def project(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def state(folder):
    return {path: path.stat().st_mtime_ns for path in (folder, *folder.rglob("*"))}


def init(tmp_path, *sources, exits=0):
    arguments = ("hw", "--from", "lab", "--sandbox", "local", "--source", *sources)
    done = cli("init", *arguments, cwd=tmp_path, exits=exits)
    return unwrapped(done.stdout + done.stderr)


def settings(tmp_path):
    return tomli.loads((tmp_path / "hw/assignment.toml").read_text())


def test_a_make_project_with_pairs_a_recipe_and_drivers(local, tmp_path):
    driver = "#include <assert.h>\nint twice(int);\nint main(void) { assert(%s); }\n"
    goals = """
test: calc
\t./calc a b | diff - six.correct
test_twice: test_twice.c calc.c
test_nothing: test_nothing.c calc.c
submit:
\t$(CC) main.c calc.c -DSENT -o sent
"""
    files = {"Makefile": MAKEFILE + goals, "six.correct": "6\n", "calc.c~": TWICE}
    files |= {"test_twice.c": driver % "twice(2) == 4", "test_nothing.c": driver % "1"}
    files |= {"notes.txt": f"It's done so:\n{TWICE}", "calc": "\x7fELF", ".git/config": ""}
    lab = project(tmp_path / "lab", PROJECT | files)
    before = state(lab)
    said = init(tmp_path, "lab/calc.c")
    assert state(lab) == before
    assert "test_nothing, which was not seen to report a failure" in said
    assert "notes.txt, in which the solution can be read" in said
    assert "sent" not in said
    made = settings(tmp_path)
    assert made["build"].pop("ignore") == ["test_nothing.c"]
    assert made["build"] == {"sources": ["calc.c"], "provided": ["main.c", "test_twice.c"]}
    assert [case.get("each") or case["arguments"] for case in made["cases"]] == [
        ["a", "b"],
        "cases/output/*.in",
    ]
    assert made["criteria"]["test_twice"]["framework"] == "custom"
    cli("handout", "--assignment=hw", "--to=check.pyz", "--sandbox=local", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "check.pyz") as handout:
        assert not any(b"MODEL ANSWER" in handout.read(name) for name in handout.namelist())


def test_a_makefile_among_the_tests_and_a_harness_that_lists_them(local, tmp_path):
    harness = """#include <stdio.h>
#include <string.h>
int twice(int);
int main(int count, char **words) {
    if (count < 2) return 0;
    if (!strcmp(words[1], "--list")) return !puts("one\\nfour");
    return twice(puts(words[1])) != 2 * (int)strlen(words[1]) + 2;
}
"""
    rule = "run: run.c ../calc.c makefile\n\t$(CC) run.c ../calc.c -o $@\n"
    project(tmp_path / "lab", {"calc.c": TWICE, "tests/run.c": harness, "tests/makefile": rule})
    assert "2 tests in your own harness, 100 points" in init(tmp_path, "calc.c")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"calc.c": TWICE.replace("n + n", "n + m")}, "does not build: calc: calc.c:2:"),
        ({"t/output2.txt": "9\n"}, 'does not pass 1 test ("output/input2")'),
        (dict.fromkeys(PAIRS), "nothing to grade by. Left out: calc, which reads input"),
        (
            dict.fromkeys(PAIRS)
            | {
                "main.c": "int unused;",
                "calc.c": "int main(int n, char **argv) { return !argv[1]; }",
            },
            "calc, which needs arguments that the build does not give",
        ),
    ],
)
def test_a_refusal_gives_the_cause_and_leaves_no_folder(changes, cause, local, tmp_path):
    project(tmp_path / "lab", {name: text for name, text in (PROJECT | changes).items() if text})
    assert cause in init(tmp_path, "calc.c", exits=2)
    assert not (tmp_path / "hw").exists()


def test_a_cmake_project_that_downloads_its_framework(local, require, tmp_path):
    is_there = shutil.which("cmake") and os.path.exists("/usr/include/gtest/gtest.h")
    require("cmake", "" if is_there else "CMake or GoogleTest is not installed")
    lists = """cmake_minimum_required(VERSION 3.14)
project(lab CXX)
option(WITH_TESTS "" OFF)
if(WITH_TESTS)
  include(FetchContent)
  FetchContent_Declare(googletest URL ${CMAKE_SOURCE_DIR}/absent.zip)
  FetchContent_MakeAvailable(googletest)
  add_executable(unit unit.cpp src/calc.cpp)
  target_link_libraries(unit gtest_main)
endif()
"""
    tests = """#include <gtest/gtest.h>
int twice(int);
TEST(Calc, two) { EXPECT_EQ(twice(2), 4); }
TEST(Calc, zero) { EXPECT_EQ(twice(0), 0); }
TEST(Calc, nothing) { EXPECT_TRUE(true); }
"""
    project(tmp_path / "lab", {"CMakeLists.txt": lists, "unit.cpp": tests, "src/calc.cpp": TWICE})
    assert 'does nothing also passes "Calc.zero".' in init(tmp_path, "src")
    made = settings(tmp_path)
    assert made["build"]["packages"] == ["libgtest-dev"]
    assert made["criteria"]["unit"]["weights"] == {"Calc.nothing": 0}


def test_ctest_patterns_become_cases(local, require, tmp_path):
    require("cmake", "" if shutil.which("cmake") else "CMake is not installed")
    lists = "cmake_minimum_required(VERSION 3.19)\nproject(lab C)\nadd_executable(calc calc.c)\n"
    lists += "enable_testing()\nadd_test(runs calc a)\n"
    for name, pattern in {"plain": "is 4", "loose": "is [45]$", "either": "is 4|four"}.items():
        lists += f"add_test({name} calc a)\n"
        lists += f'set_tests_properties({name} PROPERTIES PASS_REGULAR_EXPRESSION "{pattern}")\n'
    lists += """add_test(NAME wrapped COMMAND sh run.sh $<TARGET_FILE:calc>)
add_executable(test_bad bad.c)
add_test(NAME "is bad" COMMAND test_bad)
set_tests_properties("is bad" PROPERTIES WILL_FAIL ON)
"""
    program = '#include <stdio.h>\nint main(int n, char **words) { printf("It is %d\\n", 2 * n); }'
    bad = '#define main theirs\n#include "calc.c"\n#undef main\nint main(void) { return 1; }'
    project(tmp_path / "lab", {"CMakeLists.txt": lists, "calc.c": program, "bad.c": bad})
    said = init(tmp_path, "calc.c")
    assert '"runs", for which add_test expects no output' in said
    assert '"wrapped", whose add_test runs sh, and not' in said
    assert '"is bad", whose add_test has WILL_FAIL' in said
    assert [(case["expected"], case.get("varies")) for case in settings(tmp_path)["cases"]] == [
        ("is 4", None),
        ("is 4", ["(?<=is )[45]$"]),
        ("is 4", ["is 4|four"]),
    ]


def test_a_driver_may_read_the_input_of_a_case_and_print_a_score(local, tmp_path):
    opening = 'if (!freopen(words[1], "r", stdin)) return 1; int n = count = 1;'
    exam = """#include <stdio.h>
#include <time.h>
int twice(int);
int main(void) {
    printf("Seed %ld\\n", (long)time(0));
    printf("Passed %d of 2\\n", !!fopen("t/input1.txt", "r") + (twice(3) == 6));
}
"""
    files = {"main.c": MAIN.replace("int n = count;", opening), "test_all.c": exam}
    files |= {"t/3.in": "3\n", "t/3.out": "6\n", "t/4.in": "5\n", "t/4.out": "10\n"}
    files |= {"Makefile": f"{MAKEFILE}test_all: test_all.c calc.c\n"}
    project(tmp_path / "lab", PROJECT | files)
    init(tmp_path, "calc.c")
    assert settings(tmp_path)["cases"][-1]["expected"] == "Passed 2 of 2"
    assert os.listdir(tmp_path / "hw/t") == ["input1.txt"]


def test_assertions_that_only_print_are_not_judged_by_the_status(local, tmp_path):
    exam = """#include <stdio.h>
#include <time.h>
int *cell(void);
void assert_equal(int a, int b) { puts(a == b ? "PASSED: cell" : "FAILED: cell"); }
int main(void) {
    printf("Seed %ld\\n", (long)time(0));
    assert_equal(*cell(), 7);
    return 0;
}
"""
    files = {"test_cell.c": exam, "Makefile": "test_cell: test_cell.c cell.c\n"}
    files |= {"cell.c": "int *cell(void) {\n    static int n = 7;\n    return &n;\n}\n"}
    project(tmp_path / "lab", files)
    init(tmp_path, "cell.c")
    assert [case["expected"] for case in settings(tmp_path)["cases"]] == ["PASSED: cell\n"]


def test_a_program_that_reopens_two_arguments_gets_both(local, tmp_path):
    opening = 'freopen(words[1], "r", stdin); freopen(words[2], "w", stdout); int n = count = 1;'
    project(tmp_path / "lab", PROJECT | {"main.c": MAIN.replace("int n = count;", opening)})
    init(tmp_path, "calc.c")
    assert [case["arguments"][1] for case in settings(tmp_path)["cases"]] == ["output.txt"] * 2


def test_a_program_may_open_its_files_by_fixed_names(local, tmp_path):
    opening = 'freopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout); int n = count;'
    files = {"main.c": MAIN.replace("int n = count;", opening)}
    project(tmp_path / "lab", PROJECT | files | {"t/input1.png": "a", "t/output1.png": "b"})
    assert "1 input (t/input1.png)" in init(tmp_path, "calc.c")
    assert [[*case["files"], *case["expected_files"]] for case in settings(tmp_path)["cases"]] == [
        ["input.txt", "output.txt"]
    ] * 2


def test_stderr_and_status_beside_an_output_are_expected(local, tmp_path):
    noisy = TWICE.replace("return", 'fprintf(stderr, "got %d\\n", n); return')
    files = {"calc.c": f"#include <stdio.h>\n{noisy}", "t/output1.rc": "0\n"}
    files |= {"t/output1.err": "got 1\n", "t/output2.err": "stale\n"}
    project(tmp_path / "lab", PROJECT | files)
    assert "t/output2.err, which is not what your solution gives" in init(tmp_path, "calc.c")
    made = {path.name for path in (tmp_path / "hw/cases").iterdir()}
    assert {name for name in made if name.endswith((".err", ".rc"))} == {"input1.err", "input1.rc"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hw --from lab", "so it needs --source"),
        ("hw --source calc.c", "--source needs --from"),
        ("hw --from queens --source calc.c", "already an assignment"),
        ("hw --from lab --source main.c clac.c", "did you mean calc.c?"),
        ("hw --from lab/t --source calc.c", "it has no C or C++ file"),
        ("hw --from bare --source calc.c", "no Makefile or CMakeLists.txt builds calc.c"),
        ("lab/hw --from lab --source calc.c", "lies inside the project"),
        ("hw calc.c --from lab", "put --source before"),
    ],
)
def test_a_wrong_command_is_explained(arguments, cause, tmp_path):
    project(tmp_path / "lab", PROJECT)
    project(tmp_path / "bare", {"calc.c": TWICE})
    assert cause in unwrapped(cli("init", *arguments.split(), cwd=tmp_path, exits=2).stderr)


def test_sources_may_be_named_in_several_ways(tmp_path, monkeypatch):
    lab = project(tmp_path / "lab", {"Makefile": "", "src/a.c": "", "src/a.h": "", "b.c": ""})
    monkeypatch.chdir(lab / "src")
    for typed in (["src"], ["a.c", "./a.h"], ["src/a.*"], [str(lab / "src/a.c"), "../src/"]):
        assert read_project(lab, typed).sources == ("src/a.c", "src/a.h")


def test_an_oversize_project_is_refused(tmp_path):
    project(tmp_path, {"Makefile": "", **{f"{n}.in": "" for n in range(MOST_FILES)}})
    with pytest.raises(InputError, match="more than 4,000 files"):
        read_project(tmp_path, ["a.c"])


@pytest.mark.parametrize(
    ("given", "expected", "other"),
    [
        ("in/1.txt", "out/1.txt", "out/2.txt"),
        ("tests/x.in", "tests/x.out.correct", "tests/x.out"),
        ("input3.txt", "expected_output_for_input3.txt", "my_output3.txt"),
        ("inputs/sortBig.txt", "expected/sortBig.txt", "README.md"),
        ("t/0001_in.txt", "t/0001_out.txt", "t/0001.c"),
    ],
)
def test_pairs_are_found_under_many_names(given, expected, other):
    assert find_pairs([given, expected, other]) == [Pair(given, expected)]


def test_an_edited_copy_is_one_and_a_starter_is_not(tmp_path):
    files = {"old.c": f"// mine\n{TWICE.replace('    ', '')}", "start.c": "int twice(int n) {}"}
    found = find_copies(read_project(project(tmp_path, PROJECT | files), ["calc.c"]))
    assert found == {"old.c": "calc.c"}


def test_each_kind_of_function_is_emptied():
    source = b"""namespace n { template <class T = int> struct Box {
    Box() : size{0} { a(); }
    int rows[2] = {1, 2};
public:
    bool operator==(const Box &b) const { if (b.size) { a(); } }
    std::vector<T> all() { a(); }
}; }"""
    text = next(emptied({"box.h": source}))["box.h"].decode()
    assert [line.partition("{{")[2].partition("; }")[0] for line in text.splitlines()] == [
        *("", " return", "", "", " return 0", " return {}", "")
    ]


def test_points_are_whole_and_follow_the_tests():
    assert shares([Part("", "", size=size) for size in (1, 1, 1)]) == [34, 33, 33]
    assert shares([Part("", "", size=size) for size in (6, 2, 0)]) == [50, 17, 33]
    assert shares([Part("", "", size=size) for size in (300, 1)]) == [300, 1]
    assert shares([Part("", "unit", "gtest", size=30), Part("", "main", size=2)]) == [50, 50]
