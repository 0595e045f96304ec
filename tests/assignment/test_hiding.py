"""Which provided files are hidden, and that a shown run is not beside them."""

import pytest

from tests.checks.build.assignments import case, graded, plan_for
from tests.support import prepared

DRIVER = '#include <stdio.h>\n#include "calc.h"\nint main() { printf("%%d\\n", calc("%s")); }\n'
SECRET = '#include "key.h"\n' + DRIVER % "data/staff.txt" + "// with a line that only it has\n"
SHOWN = {
    "code/shown.cpp": DRIVER % "data/public.txt",
    "code/calc.h": "int calc(const char *);\n",
    "code/for_students.h": '#include "body.cpp"\n',
    "library/text/trim.h": "void trim(char *);\n",
    "code/body.cpp": "",
    "data/public.txt": "1\n",
    "data/named by nobody.txt": "pear\n",
    "data/both.txt": "5\n",
    "staff/one.txt": "a namesake of a hidden file\n",
}
HIDDEN = {
    "code/secret.cpp": SECRET,
    "code/key.h": "const int KEY = 731, ITS_DOUBLE = 1462;\n",
    "code/model.cpp": "int calc(const char *) { return 731; }\n",
    "code/model.h": "inline int model() { return 731; }\n",
    "staff/model.hpp": "inline int other_model() { return 731; }\n",
    "code/secret.cpp.orig": "// 731\n",
    "code/secret (draft).txt": SECRET + "// more\n",
    "code/key copy.h": "const int KEY = 731, ITS_DOUBLE = 1462;\n",
    "code/calc.cpp~": "// the author's own, 731\n",
    "code/calc.cpp.sol": "// the author's own again, 731\n",
    "code/calc.s": "movl $731, %eax\n",
    "data/above.txt": "731 2\n",
    "data/copied.txt": "731 3\n",
    "data/option.txt": "731 4\n",
    "data/staff.txt": "731\n",
    "data/answer.txt": "731\n\n",
    "data/argument.txt": "731 731\n",
    "data/more/one.txt": "731 1\n",
}
TOML = 'sources = ["code/calc.cpp"]\nprogram = "shown"\n'
TOML += 'provided = ["code", "code/for_students.h", "data", "library", "staff"]\n'
TOML += case("shown", 'arguments = ["data/both.txt"]', "1\\n")
TOML += case("driver", 'program = "secret"\nhidden = true', "731\\n")
TOML += '[[cases]]\nname = "files"\nhidden = true\npoints = 0\nexpected_file = "data/answer.txt"\n'
TOML += 'arguments = ["--in=data/argument.txt", "data/more", "data/both.txt",\n'
TOML += '"../data/above.txt", "input/copied.txt", "-fdata/option.txt"]\n'
MAKEFILE = "shown secret: %: code/%.cpp code/calc.cpp\n\t$(CXX) -I. -Icode -I library $^ -o $@\n"
MAKEFILE += "\tmkdir input && cp data/c* input || true\n"
CALC = "#include <cstdlib>\n#include <fstream>\n"
CALC += "int calc(const char *file) { int n = 0; std::ifstream(file) >> n; return %s; }\n"


@pytest.fixture
def plan(tmp_path):
    return plan_for(tmp_path, TOML, {**SHOWN, **HIDDEN, "Makefile": MAKEFILE})


def test_each_rule_hides_its_file_and_no_other(plan, local):
    given = prepared(plan.assignment, local)[0].assignment
    assert set(given.provided) == set(SHOWN)
    opened = ("staff", "argument", "more/one", "above", "copied", "option")
    assert set(given.hidden_data) == {"input/copied.txt", *(f"data/{name}.txt" for name in opened)}


def test_a_hidden_run_has_its_data_and_a_shown_one_has_nothing_hidden(plan, tmp_path, sandbox):
    work = {
        "ada/calc.cpp": CALC % "n",
        "bo/calc.cpp": CALC % """n + !system("grep -rqs '7[3]1' code data Makefile")""",
    }
    results = graded(tmp_path, plan, sandbox, work)
    assert {who: [each.score for each in results[who].criteria[2:4]] for who in results} == {
        "ada": [5, 5],
        "bo": [5, 0],  # only the hidden run finds the number
    }


def test_a_student_who_counts_on_a_hidden_header_goes_to_review(plan, tmp_path, local):
    headers = {"ada": "key.h", "bo": "model.h", "cy": "text/trim.h", "di": "for_students.h"}
    work = {f"{who}/calc.cpp": f'#include "{each}"\n' + CALC % "n" for who, each in headers.items()}
    results = graded(tmp_path, plan, local, work)
    assert [who for who in results if results[who].status == "review"] == ["ada", "bo"]
    assert results["cy"].score == results["di"].score == 10


def test_a_header_that_the_solution_includes_is_shown(tmp_path, local):
    files = {**SHOWN, **HIDDEN, "Makefile": MAKEFILE, "mine/calc.cpp": '#include "key.h"\n'}
    plan = plan_for(tmp_path, TOML + '[[examples]]\npath = "mine"\nscore = 10\n', files)
    shown = prepared(plan.assignment, local)[0].assignment.provided
    assert ("code/key.h" in shown, "library/text/trim.h" in shown) == (True, False)


def test_a_header_that_the_starter_code_really_includes_is_shown(tmp_path, local):
    starter = '#include "given.h"\n#ifdef STAFF\n#include "model.h"\n#endif\n#error to do\n'
    files = {**SHOWN, **HIDDEN, "Makefile": MAKEFILE, "code/calc.cpp": starter, "code/given.h": ""}
    given = prepared(plan_for(tmp_path, TOML, files).assignment, local)[0].assignment
    assert set(given.provided) == {*SHOWN, "code/given.h"}


def test_a_copy_of_the_solution_is_hidden_under_any_name(tmp_path, local):
    files = {**SHOWN, "Makefile": MAKEFILE, "mine/calc.cpp": CALC % "n", "staff/notes": CALC % "n"}
    plan = plan_for(tmp_path, TOML + '[[examples]]\npath = "mine"\nscore = 10\n', files | HIDDEN)
    assert "staff/notes" in prepared(plan.assignment, local)[0].assignment.hidden


def test_what_right_work_needs_is_shown_or_its_loss_goes_to_review(tmp_path, local):
    toml = 'sources = ["main.cpp", "calc.cpp"]\n'
    toml += 'provided = ["calc.h", "secret.cpp", "prices.old", "menu.txt", "words.txt"]\n'
    toml += case("shown", expected="7\\n")
    toml += case("unseen", 'program = "secret"\nhidden = true\narguments = ["words.txt"]', "7\\n")
    files = {"calc.h": SHOWN["code/calc.h"], "secret.cpp": DRIVER % "words.txt"}
    files |= {"prices.old": "1\n", "menu.txt": "7\n", "words.txt": "7 \n"}
    plan = plan_for(tmp_path, toml, {**files, "Makefile": "main secret: calc.cpp\n"})
    shown = prepared(plan.assignment, local)[0].assignment.provided
    assert set(shown) == {"calc.h", "prices.old", "menu.txt"}
    work = {"ada/main.cpp": DRIVER % "words.txt", "ada/calc.cpp": CALC % "n"}
    assert graded(tmp_path, plan, local, work)["ada"].codes[-1] == "assignment-unclear"
