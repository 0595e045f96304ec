"""Data whose name is put together as the code runs is hidden if only hidden runs open it."""

import pytest

from grader.assignment.naming import Named, Names, literals_in
from grader.checks import load_plan
from grader.errors import InputError
from grader.packaging.handout.folder import shown_folder
from grader.reports.feedback import result_text
from tests.checks.build.assignments import case, graded, plan_for
from tests.checks.suite.suites import MAKEFILE, missing
from tests.course.intake.downloads import write_folder
from tests.support import prepared

DRIVER = """#include <cstdio>
#include <cstdlib>
int twice(int);
int main() {
    char name[40];
    int n = 0;
    if (scanf("%d", &n) == 1) sprintf(name, "FOLDER/in%d.txt", n);
    if (fscanf(fopen(name, "r"), "%d", &n) == 1) printf("%d\\n", twice(n));
}
"""
DATA = {"data/in1.txt": "4\n", "data/in2.txt": "77441\n", "data/words.txt": "pear\n"}
RULES = 'sources = ["calc.cpp"]\nprogram = "driver"\nprovided = ["driver.cpp", "data"]\n'
RULES += case("shown", 'stdin = "1"', "8\\n")
RULES += case("unseen", 'stdin = "2"\nhidden = true', "154882\\n")
SOLVED = '[[examples]]\npath = "mine"\nscore = 10\n'
RIGHT = "int twice(int x) { return 2 * x; }\n"
NOSY = '#include <cstdlib>\nint twice(int) { return system("cat */in2.txt; cat */in2.txt >&2"); }'
FILES = {"driver.cpp": DRIVER.replace("FOLDER", "data"), "mine/calc.cpp": RIGHT, **DATA}
FILES["Makefile"] = "driver: driver.cpp calc.cpp\n"
COPIED = {"driver.cpp": DRIVER.replace("FOLDER", "copy")}
COPIED["Makefile"] = "driver: driver.cpp calc.cpp\n\t$(CXX) $^ -o $@ && cp -r data copy\n"


def handed_out(plan, sandbox, *extra):
    folder = shown_folder(prepared(plan.assignment, sandbox)[0], extra, False)
    return {name for name in DATA if folder.files.get(name)}


@pytest.mark.parametrize(
    ("code", "file", "named"),
    [
        ('"data/in" + n + ".txt"', "data/in12.txt", Named.BY_NUMBER),
        ('"data/in" + n + ".txt"; "12"', "data/in12.txt", Named.BY_NUMBER),
        ('"in_%02d.txt"', "in_07.txt", Named.BY_NUMBER),
        ('"data/case" + n + "/input.txt"', "data/case3/input.txt", Named.BY_NUMBER),
        ('"data/" + n', "data/7", Named.BY_NUMBER),
        ('"data/" + kind + "_in.txt"; "tree"', "data/tree_in.txt", Named.IN_PIECES),
        ('"data/" + kind + "_in.txt"; "tree"', "data/list_in.txt", Named.BY_FOLDER),
        ('"data/case3/input.txt"', "data/case3/input.txt", Named.ITSELF),
        ('"input.txt"', "hw1/input.txt", Named.ITSELF),
        ('"words"', "data/7", Named.NOT),
    ],
)
def test_how_surely_code_names_a_file(code, file, named):
    assert Names(frozenset(), literals_in([code.encode()])).of(file) == named


@pytest.mark.parametrize("more", [{}, COPIED], ids=["in place", "copied by the build"])
@pytest.mark.parametrize("solved", [SOLVED, ""], ids=["solved", "unsolved"])
def test_right_work_passes_and_no_feedback_shows_hidden_data(solved, more, tmp_path, sandbox):
    plan = plan_for(tmp_path, RULES + solved, FILES | more)
    work = {"ada/calc.cpp": RIGHT, "bo/calc.cpp": NOSY, "cy/calc.cpp": '#include "data/in2.txt"'}
    results = graded(tmp_path, plan, sandbox, work, "always")
    assert results["ada"].status == "passed"
    told = {
        who: result_text(each, lambda text, _: text, "student") for who, each in results.items()
    }
    assert "77441" not in told["bo"] + told["cy"]
    assert all(each.hidden for each in results["bo"].findings)


def test_the_solutions_runs_decide_what_is_handed_out(tmp_path, local):
    plan = plan_for(tmp_path, RULES + SOLVED, FILES)
    assert handed_out(plan, local) == {"data/in1.txt", "data/words.txt"}


def test_with_a_solution_a_shown_case_keeps_its_feedback(tmp_path, local):
    plan = plan_for(tmp_path, RULES + SOLVED, FILES)
    result = graded(tmp_path, plan, local, {"ada/calc.cpp": RIGHT.replace("2", "3")})["ada"]
    assert (result.status, [each.hidden for each in result.findings]) == ("failed", [False, True])


@pytest.mark.parametrize("solved", ["", SOLVED], ids=["none", "broken"])
def test_with_no_working_solution_the_author_decides(solved, tmp_path, local):
    plan = plan_for(tmp_path, RULES + solved, {**FILES, "mine/calc.cpp": "int twice(int) {"})
    with pytest.raises(InputError, match=r"data/in1\.txt, data/in2\.txt$"):
        handed_out(plan, local)
    assert handed_out(plan, local, "data/in1.txt") == {"data/in1.txt", "data/words.txt"}


def test_a_self_check_does_not_fail_work_for_a_file_that_it_lacks(tmp_path, local):
    plan = prepared(plan_for(tmp_path, RULES, FILES).assignment, local)[0]
    write_folder(tmp_path / "shown", shown_folder(plan, ["data/in2.txt"], False).files)
    shown = load_plan(tmp_path / "shown", is_handout=True)
    result = graded(tmp_path, shown, local, {"ada/calc.cpp": RIGHT})["ada"]
    assert (result.status, result.codes[-1]) == ("review", "hidden-data")


def test_a_cases_argument_is_a_piece_of_a_name(tmp_path, local):
    rules = RULES.replace('stdin = "1"', 'arguments = ["1"]')
    plan = plan_for(tmp_path, rules.replace('stdin = "2"', 'arguments = ["2"]'), FILES)
    assert handed_out(plan, local) == {"data/in1.txt", "data/words.txt"}


@pytest.mark.parametrize("stem", ["data/in%d", "data/in%d/in%d"])
@pytest.mark.parametrize("ending", [".txt", "_maze.txt"])
def test_a_case_may_give_the_start_of_a_path(stem, ending, tmp_path, local):
    shown, secret = stem.replace("%d", "7"), stem.replace("%d", "70")
    rules = RULES.replace('stdin = "1"', f'arguments = ["{shown}"]')
    rules = rules.replace('stdin = "2"', f'arguments = ["{secret}"]')
    files = {shown + ending: "4", secret + ending: "5", "driver.cpp": f'auto end = "{ending}";'}
    given = prepared(plan_for(tmp_path, rules, FILES | files).assignment, local)[0].assignment
    assert (list(given.hidden), given.undecided) == ([secret + ending], ())


def test_a_shown_cases_file_may_equal_a_hidden_cases(tmp_path, local):
    rules = RULES.replace('stdin = "1"', 'arguments = ["in1"]').replace(
        '"data"', '"in1.txt", "in2.txt"'
    )
    files = {"in1.txt": "4", "in2.txt": "4", "driver.cpp": 'auto ending = ".txt";'}
    plan = plan_for(tmp_path, rules.replace('stdin = "2"', 'arguments = ["in2"]'), FILES | files)
    assert list(prepared(plan.assignment, local)[0].assignment.hidden) == ["in2.txt"]


def test_a_folder_that_only_a_hidden_case_names_is_hidden(tmp_path, local):
    rules = RULES.replace('stdin = "1"', 'arguments = ["data/open", "data/open/in2.txt"]')
    rules = rules.replace('stdin = "2"', 'arguments = ["data/staff"]')
    data = {f"data/{each}/in{n}.txt": f"{each} {n}" for each in ("open", "staff") for n in (1, 2)}
    plan = plan_for(
        tmp_path, rules, {**FILES, **data, "driver.cpp": DRIVER.replace("FOLDER", "%s")}
    )
    given = prepared(plan.assignment, local)[0].assignment
    assert data.keys() & given.provided.keys() == {"data/open/in1.txt", "data/open/in2.txt"}
    assert data.keys().isdisjoint(given.undecided)


def test_a_shown_driver_that_reads_a_whole_folder_finds_what_a_hidden_one_numbers(tmp_path, local):
    rules = RULES.replace("hidden = true", 'hidden = true\nprogram = "secret"')
    lister = (
        '#include <cstdlib>\nint main() { return system("cat data/* | grep -q 441 && echo 8"); }'
    )
    files = {
        **FILES,
        "secret.cpp": FILES["driver.cpp"],
        "driver.cpp": f'{lister} auto at = "data/";',
    }
    files["Makefile"] = "driver secret: calc.cpp\n"
    plan = plan_for(tmp_path, rules.replace('"data"]', '"data", "secret.cpp"]'), files)
    assert graded(tmp_path, plan, local, {"ada/calc.cpp": RIGHT})["ada"].status == "passed"


def test_data_that_only_the_solution_names_follows_the_case_that_opens_it(tmp_path, local):
    main = FILES["driver.cpp"] + RIGHT
    rules = RULES.replace("calc.cpp", "driver.cpp").replace('"driver.cpp", ', "") + SOLVED
    plan = plan_for(tmp_path, rules, {**DATA, "Makefile": "", "mine/driver.cpp": main})
    assert handed_out(plan, local) == {"data/in1.txt", "data/words.txt"}
    eager = main.replace(
        "char name[40];", 'char name[40]; if (system("cat data/*2* >&2")) return 1;'
    )
    results = graded(tmp_path, plan, local, {"ada/driver.cpp": main, "bo/driver.cpp": eager})
    assert [result.status for result in results.values()] == ["passed", "passed"]


TESTS = """#include <fstream>
#include <gtest/gtest.h>
int twice(int);
int read(int n) { std::ifstream("data/in" + std::to_string(n) + ".txt") >> n; return n; }
TEST(Twice, Shown) { for (int n : {1, SECOND}) EXPECT_NE(twice(read(n)), 2 * n); }
TEST(Twice, Unseen) { UNSEEN; }
"""


@pytest.mark.parametrize(
    ("second", "unseen", "solved", "shown"),
    [
        ("1", "EXPECT_EQ(twice(read(2)), 154882)", SOLVED, {1}),
        ("2", "EXPECT_EQ(twice(5), 10)", "", {1, 2}),
        ("1", 'EXPECT_TRUE(std::ifstream("data/in2.txt"))', "", {1}),
        ("2", 'EXPECT_TRUE(std::ifstream("data/in2.txt"))', "", {1}),
        ("2", 'EXPECT_TRUE(std::ifstream("data/in2.txt"))', SOLVED, {1, 2}),
    ],
    ids=["shared helper", "shown helper", "named in full", "needed by both", "seen to be needed"],
)
def test_a_helper_of_unit_tests(second, unseen, solved, shown, tmp_path, local, require):
    require("gtest", missing("gtest"))
    rules = 'sources = ["calc.cpp"]\nprogram = "tests"\nprovided = ["tests.cpp", "data"]\n'
    rules += '[criteria.unit]\ncheck = "suite"\nframework = "gtest"\npoints = 10\n'
    rules += 'hidden_tests = ["Twice.Unseen"]\n' + solved
    tests = TESTS.replace("SECOND", second).replace("UNSEEN", unseen)
    files = {**FILES, "tests.cpp": tests, "Makefile": MAKEFILE + "-lgtest -lgtest_main"}
    plan = plan_for(tmp_path, rules, files)
    assert handed_out(plan, local) == {"data/words.txt", *(f"data/in{n}.txt" for n in shown)}
    assert graded(tmp_path, plan, local, {"ada/calc.cpp": RIGHT})["ada"].status == "passed"
