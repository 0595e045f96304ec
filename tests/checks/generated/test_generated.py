"""Grading by generated inputs."""

import zipfile
from fractions import Fraction

import pytest

from grader.reports.audience import for_audience
from grader.reports.feedback import result_text
from grader.reports.html.splits import splitting_inputs
from tests.checks.generated.recording import NUMBERS, program, recorded
from tests.packaging.test_handout import run
from tests.support import SPIN, cli, grade, prepared, write_class

ENTRY = '[[cases]]\nname = "any"\ngenerator = "generate.py"\ncount = 8\npoints = 4\n'
SHOWN = '[[cases]]\nname = "shown"\nstdin = "3 9"\nexpected = "9\\n"\npoints = 2\n'
PRINT = 'printf("%d\\n", *std::max_element(v.begin(), v.end()));'
RIGHT = program(PRINT)
WRONG_FROM_5 = program(f"if (v.size() >= 5) v.assign(1, 77);\n{PRINT}")
DIGITS = NUMBERS % (10, 69)


def test_the_student_reads_the_smallest_failure_alone(sandbox, tmp_path):
    rules = recorded(tmp_path, SHOWN + ENTRY, DIGITS, RIGHT, sandbox=sandbox.name)
    worse = program(f"if (v.size() == 7) abort();\nif (v.size() >= 5) v.assign(1, 77);\n{PRINT}")
    right, wrong = grade({"a": RIGHT, "b": worse}, sandbox, rules, explain="always").values()
    assert (right.score, wrong.score, wrong.codes) == (6, 2, ("output-mismatch",))
    said, fifth = result_text(wrong), rules.cases[5]
    assert f"  | {fifth.stdin.decode()}" in said
    assert "yours    | 77\n" in said
    assert f"expected | {fifth.expected.decode()}" in said
    assert "4 of 8 inputs" in said
    assert [number for number in range(1, 9) if f"any/{number}" in said] == [5]


def test_credit_by_cases_shares_the_points(local, tmp_path):
    rules = recorded(tmp_path, ENTRY + 'credit = "cases"', DIGITS, RIGHT)
    (wrong,) = grade({"b": WRONG_FROM_5}, local, rules).values()
    assert (wrong.score, len(wrong.findings)) == (2, 1)


def test_a_failure_that_many_share_is_final_once_somebody_passes(local, tmp_path):
    rules = recorded(tmp_path, ENTRY, DIGITS, RIGHT)
    work = {str(n): {"main.cpp": f"{WRONG_FROM_5['main.cpp']}int copy{n};"} for n in range(5)}
    assert {each.status for each in grade(work, local, rules).values()} == {"review"}
    results = grade(work | {"right": RIGHT}, local, rules)
    assert {each.status for each in results.values()} == {"failed", "passed"}


def test_the_worst_input_decides_and_is_the_one_shown(local, tmp_path):
    rules = recorded(tmp_path, ENTRY + "deductions = { blank-line = 0.25 }", DIGITS, RIGHT)
    untidy = program(f'{PRINT} puts("");')
    both = {"main.cpp": WRONG_FROM_5["main.cpp"].replace(PRINT, f'{PRINT} puts("");')}
    untidy, both = grade({"a": untidy, "b": both}, local, rules).values()
    assert (untidy.score, untidy.findings[0].case) == (3, "any/1")
    assert (both.score, both.findings[0].case) == (0, "any/5")


def test_it_counts_as_one_case_in_the_criteria_that_cases_share(local, tmp_path):
    shared = '[criteria.run]\npoints = 2\n[criteria.memory]\ncheck = "memory"\ncredit = "cases"\n'
    rules = recorded(tmp_path, f"{SHOWN}{ENTRY}{shared}points = 2", DIGITS, RIGHT)
    crash = program(f"{PRINT} fflush(stdout);\nif (v.size() > 5) abort();")
    (result,) = grade({"b": crash}, local, rules).values()
    earned = {each.id: each.score for each in result.criteria}
    assert earned == {"build": 0, "run": 1, "shown": 2, "any": 4, "memory": 1}
    assert {each.case for each in result.findings} == {"any/6"}


def test_no_more_inputs_are_run_after_three_that_run_out_of_time(local, tmp_path):
    rules = recorded(tmp_path, f"{SHOWN}{ENTRY}cpu_seconds = 0.3", DIGITS, RIGHT)
    endless = program(f"{PRINT}\nif (v.size() > 2) {SPIN}")
    (result,) = grade({"b": endless}, local, rules).values()
    assert (result.score, result.status, result.codes) == (2, "failed", ("timeout",))
    assert "2 of 8 inputs; 3 not run" in result_text(result)


def test_memory_is_checked_past_a_timeout_and_shows_the_input(local, tmp_path):
    memory = '[criteria.memory]\ncheck = "memory"\npoints = 3'
    rules = recorded(tmp_path, f"{ENTRY}cpu_seconds = 0.3\n{memory}", DIGITS, RIGHT)
    late = f"if (v.size() == 1) {SPIN}\n{PRINT}\n"
    work = {"a": program(late), "b": program(late + "if (v.size() > 7) v.data()[v.size()] = 0;")}
    sound, unsound = grade(work, local, rules).values()
    assert (sound.score, unsound.score) == (3, 0)
    assert f"  | {rules.cases[7].stdin.decode()}" in result_text(unsound)
    rules = recorded(tmp_path, f"{ENTRY}cpu_seconds = 0.3\nhidden = true\n{memory}", DIGITS, RIGHT)
    assert "any/" not in result_text(grade(work, local, rules)["b"])


CHECKER = """from grader.api import Finding, Mark
def check(case, output):
    numbers = case.stdin.split()
    if numbers[int(output.data)] == numbers[int(case.expected)]:
        return Mark()
    return Mark((Finding("not-largest", "a larger number is there"),))
"""
FIRST = program('printf("%d\\n", int(std::max_element(v.begin(), v.end()) - v.begin()));')
LAST = program('printf("%d\\n", int(v.rend() - std::max_element(v.rbegin(), v.rend()) - 1));')


def test_a_tie_splits_the_class_until_a_checker_allows_it(local, tmp_path):
    work = {"a": FIRST, "b": LAST, "c": {"main.cpp": LAST["main.cpp"] + "\n"}}
    rules = recorded(tmp_path, ENTRY, NUMBERS % (1, 2), FIRST)
    (split,) = splitting_inputs([*grade(work, local, rules).values()])
    assert (split["wrong"], split["agreeing"], split["tried"]) == (2, 2, 3)
    numbers = split["input"].split()
    assert numbers[int(split["printed"])] == numbers[int(split["expected"])] == max(numbers)

    rules = recorded(tmp_path, ENTRY, NUMBERS % (1, 2), FIRST, {"checker.py": CHECKER})
    results = grade(work | {"d": program('puts("0");')}, local, rules)
    assert [each.score for each in results.values()] == [4, 4, 4, 0]
    assert results["d"].codes == ("not-largest",)


@pytest.mark.slow
def test_hidden_inputs_are_their_own_and_reach_no_student(oldest_python, local, tmp_path):
    hidden = ENTRY.replace("any", "unseen") + "hidden = true\n[criteria.run]\npoints = 2"
    rules = recorded(tmp_path, ENTRY + hidden, NUMBERS % (10**6, 10**7), RIGHT)
    secrets = [word for case in rules.cases if case.hidden for word in case.stdin.split()]
    (wrong,) = grade({"b": WRONG_FROM_5}, local, rules, explain="always").values()
    assert wrong.score == Fraction(2)
    cli("handout", "--assignment=rules", "--to=check.pyz", "--sandbox=local", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "check.pyz") as handout:
        names = [name for name in handout.namelist() if name.startswith("assignment/")]
        seen = b"".join(map(handout.read, names)) + repr(for_audience(wrong, "student")).encode()
    assert not any(secret in seen for secret in secrets)
    assert b"def generate" not in seen
    write_class(tmp_path, {"work": WRONG_FROM_5})
    said = run(oldest_python, "../check.pyz", "--sandbox=local", cwd=tmp_path / "work", exits=1)
    assert "case any/5" in said.stdout
    assert "Score: 1/5" in said.stdout


STAFF = {
    "tests/generate.py": "from . import answer, shared\n"
    "def generate(random, size):\n"
    "    return open('tests/pool.txt').read() + open('tests/words.txt').read() + ' 5' * size",
    "tests/answer.py": "",
    "tests/shared.py": "NUMBERS = '3 9'",
    "tests/feed.py": "import shared\nprint(shared.NUMBERS)",
    "tests/pool.txt": "71 ",
    "tests/words.txt": "4 ",
    "recorded/.gitkeep": "",
}
FED = '[[cases]]\nname = "fed"\ncommand = "python3 tests/feed.py | ./main"\nexpected = "9\\n"\n'
FAST = """[criteria.fast]
check = "growth"
generator = "generate.py"
at_most = "n"
sizes = [200, 800]
points = 4
"""


@pytest.mark.parametrize("entry", [ENTRY, FAST], ids=["cases", "growth"])
@pytest.mark.parametrize("hidden", [True, False])
def test_a_provided_folder_does_not_give_a_generator_away(local, tmp_path, entry, hidden):
    entry = entry.replace("generate.py", "tests/generate.py") + "hidden = true" * hidden
    provided = 'build.provided = ["tests", "tests/words.txt", "recorded"]\n'
    rules = recorded(tmp_path, f"{provided}{FED}points = 2\n{entry}", "", RIGHT, STAFF)
    given = prepared(rules, local)[0].assignment
    shown = {"tests/feed.py", "tests/shared.py", "tests/words.txt"}
    if not hidden:
        inputs = (f"recorded/any/{n}.in" for n in range(1, 9) if "cases" in entry)
        shown |= {"tests/pool.txt", *inputs}
    assert given.provided.keys() == shown
    opening = program(f'if (!fopen("tests/po" "ol.txt", "r")) return 0;\n{PRINT}')
    assert grade({"a": opening}, local, rules)["a"].score == 6
