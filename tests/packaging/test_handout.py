"""`grader handout`, and the file that it makes."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from grader.assignment.load import load_assignment
from grader.checks import make_plan
from grader.errors import InputError
from grader.files.cache import cache_folder
from grader.packaging.handout.folder import shown_folder
from tests.course.intake.downloads import write_folder
from tests.support import cli, grade, one_case, prepared, queens, unwrapped, write_class

RULES = {
    "assignment.toml": """# SECRET plans
[build]
sources = ["twice.cpp"]
provided = ["main.cpp", "stress.cpp"]
program = "main"
[criteria]
build.points = 2
run.points = 4
leaks = { check = "memory", points = 3, hidden = true }
[[cases]]
name = "small"
stdin_file = "../small.in"
expected = "42\\n"
points = 1
requires = ["large"]
[[cases]]
name = "large"
hidden = true
program = "stress"
stdin = "SECRET"
expected_file = "large.out"
points = 5
requires = ["build"]
[[examples]]
path = "examples/right"
score = 15
""",
    "Makefile": "# SECRET\nmain: main.cpp twice.cpp\nstress: stress.cpp twice.cpp  # SECRET\n",
    "main.cpp": "#include <cstdio>\nint twice(int);\n"
    'int main() { int n; scanf("%d", &n); printf("%d\\n", twice(n)); }',
    "stress.cpp": "int main() {} // SECRET",
    "large.out": "SECRET",
    "notes.txt": "SECRET",
    "examples/right/twice.cpp": "// SECRET",
}
RIGHT = {"twice.cpp": b"int twice(int n) { return 2 * n; }"}


def written(folder, files):
    write_folder(folder, {name: text.encode() for name, text in files.items()})
    return folder


@pytest.fixture
def shown(local):
    def shown(folder, files, *extra, with_checker=False):
        """Return what a handout would hold, and that as an assignment."""
        plan, _ = prepared(load_assignment(written(folder / "rules", files)), local)
        made = shown_folder(plan, extra, with_checker)
        write_folder(folder / "shown", made.files)
        return made, load_assignment(folder / "shown")

    return shown


def run(python, handout, *arguments, cwd, exits=0, **variables):
    done = subprocess.run(
        [python, "-I", "-S", handout, *arguments],
        cwd=cwd,
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == exits, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture(scope="module")
def handout(tmp_path_factory, local):
    home = written(tmp_path_factory.mktemp("course"), {"small.in": "21"})
    written(home / "rules", RULES)
    said = cli(
        "handout", "--sandbox=local", "--assignment=rules", "--to=check.pyz", cwd=home
    ).stdout
    assert "4 of the 15 points" in said
    assert "files: main.cpp, Makefile," in said
    return home / "check.pyz"


def test_nothing_hidden_or_unasked_for_is_inside(handout):
    with zipfile.ZipFile(handout) as archive:
        names = archive.namelist()
        ours = [name for name in names if name.startswith(("assignment/", "handout.json"))]
        assert len(ours) == 5
        assert not [name for name in ours if b"SECRET" in archive.read(name)]
    assert not [name for name in names if name.endswith((".so", ".pyc")) or "_bundled" in name]
    assert "tomli/__init__.py" in names
    assert any(name.startswith("licences/docker/") for name in names)


def test_equal_inputs_give_equal_bytes(handout, tmp_path):
    again = tmp_path / "again.pyz"
    cli("handout", "--sandbox=local", "--assignment", handout.parent / "rules", "--to", again)
    assert again.read_bytes() == handout.read_bytes()


def test_it_grades_on_a_bare_python_3_10_with_each_case_at_its_worth(
    handout, oldest_python, sandbox, tmp_path
):
    write_folder(tmp_path, {**RIGHT, "twice.zip": handout.read_bytes()})
    for _ in range(2):
        said = run(oldest_python, "twice.zip", "--sandbox", sandbox.name, cwd=tmp_path).stdout
    assert re.findall(r"passed +(\w+) +(\S+)", said) == [
        ("build", "1/1"),
        ("run", "2/2"),
        ("small", "1/1"),
    ]
    assert said.endswith("Score: 4/4\nOnly staff check the other 11 of the 15 points.\n")
    assert "Notes" not in said


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("int twice(int n) { return 2 * n }", "compile-error"),
        ("int thrice(int n) { return 3 * n; }", "compile-error"),
        ("int twice(int n) { return n; }", "output-mismatch"),
        ("int twice(int n) { int *p = nullptr; return *p; }", "crash"),
        ("int twice(int n) { for (volatile bool on = true; on;) {} return n; } // é", "timeout"),
    ],
)
def test_it_explains_each_failure_on_a_bare_python_3_10(
    source, code, handout, oldest_python, tmp_path
):
    (tmp_path / "twice.cpp").write_bytes(source.encode("cp1252"))
    options = ("--sandbox=local", "--time-limit=0.2")
    done = run(
        oldest_python,
        handout,
        *options,
        cwd=tmp_path,
        exits=1,
        GITHUB_ACTIONS="true",
        GITHUB_STEP_SUMMARY="",
    )
    assert f"{code}:" in done.stdout
    assert "::error" in done.stdout
    assert "unexplained" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--id=mine"], "unrecognized arguments: --id=mine"),
        (["--time-limit=nan"], "give a number from 0.1 to 3,600"),
        (["ann", "--sandbox=local", "bob"], "a handout checks one"),
    ],
)
def test_it_refuses_what_is_not_a_self_check(arguments, said, handout, tmp_path):
    write_class(tmp_path, {"ann": RIGHT, "bob": RIGHT})
    assert said in unwrapped(run(sys.executable, handout, *arguments, cwd=tmp_path, exits=2).stderr)
    assert {path.name for path in tmp_path.iterdir()} == {"ann", "bob"}


def test_it_names_what_it_grades_and_what_it_leaves_out_once(handout, tmp_path):
    files = {"twice.cpp": b'#include "two.h"\n' + RIGHT["twice.cpp"], "two.h": b"// nothing"}
    write_folder(tmp_path, files | {"test_twice.cpp": b"int main() {}"})
    done = run(sys.executable, handout, "--sandbox=local", "--explain=never", cwd=tmp_path)
    said = unwrapped(done.stderr + done.stdout)
    assert "Grading twice.cpp, two.h with " in said
    assert (said.count("test_twice.cpp"), "--layout" in said) == (1, False)


def test_the_author_is_reminded_of_the_packages(local, tmp_path):
    one_case(tmp_path / "rules", 'expected = "1"')
    toml = tmp_path / "rules/assignment.toml"
    toml.write_text(toml.read_text().replace("[build]", '[build]\npackages = ["make"]'))
    done = cli("handout", "--sandbox=local", "--assignment=rules", "--to=a.pyz", cwd=tmp_path)
    assert "no Docker to install Debian's make" in unwrapped(done.stdout)


def test_it_gives_a_pipeline_junit_xml(handout, oldest_python, tmp_path):
    write_folder(tmp_path, RIGHT)
    for _ in range(2):
        run(oldest_python, handout, "--sandbox=local", "--out=results", cwd=tmp_path)
    assert os.listdir(tmp_path / "results") == ["junit.xml"]
    assert ElementTree.parse(tmp_path / "results/junit.xml").getroot().attrib["failures"] == "0"


def test_it_keeps_everything_in_the_usual_cache_folder(handout, oldest_python, tmp_path):
    work = write_folder(tmp_path / "work", RIGHT)
    (tmp_path / "queens-grader").mkdir()
    (tmp_path / "queens-grader/runtimes").symlink_to(cache_folder() / "runtimes")
    variables = {"GRADER_CACHE_DIR": "", "XDG_CACHE_HOME": str(tmp_path)}
    run(oldest_python, handout, "--sandbox=local", cwd=work, **variables)
    assert {"entries", "handouts"} <= {path.name for path in (tmp_path / "queens-grader").iterdir()}


def test_it_unpacks_once_and_never_takes_its_own_files_for_the_students(handout, tmp_path):
    cache = {"GRADER_CACHE_DIR": str(tmp_path / "cache"), "GRADER_ASSIGNMENT": "hanoi"}
    assert "--assignment" not in run(sys.executable, handout, "-h", cwd=tmp_path, **cache).stdout
    (unpacked,) = (tmp_path / "cache/handouts").iterdir()
    (unpacked / "twice.cpp").write_bytes(RIGHT["twice.cpp"])
    (tmp_path / "notes.txt").write_text("to do")
    done = run(sys.executable, handout, "--sandbox=none", cwd=tmp_path, exits=2, **cache)
    assert "twice.cpp" in done.stderr
    assert (unpacked / "twice.cpp").exists()


def test_a_cache_that_cannot_be_written_is_named(handout, tmp_path):
    (tmp_path / "file").touch()
    said = run(sys.executable, handout, cwd=tmp_path, exits=3, GRADER_CACHE_DIR="file").stderr
    assert "set GRADER_CACHE_DIR" in said


def test_a_requirement_that_is_hidden_gives_way_to_its_own(shown, tmp_path):
    (tmp_path / "small.in").touch()
    _, assignment = shown(tmp_path, RULES)
    assert make_plan(assignment).criteria[-1].requires == ("build",)


def test_what_only_the_solution_includes_serves_a_self_check(local, tmp_path):
    work = '#include "help/base.h"\n#include "help/sum.cpp"\nint main() { return sum(BASE, -1); }\n'
    files = {
        "assignment.toml": 'build = { sources = ["a.cpp"], provided = ["help"] }\n'
        'cases = [{ name = "quiet", expected = "", points = 1 }]\n'
        'examples = [{ path = "mine", score = 1 }]',
        "Makefile": "",
        "help/base.h": "const int BASE = 1;\n",
        "help/sum.cpp": "int sum(int a, int b) { return a + b; }\n",
        "help/model.h": "// SECRET",
        "mine/a.cpp": work,
    }
    written(tmp_path / "rules", files)
    said = cli("handout", "--sandbox=local", "--assignment=rules", "--to=a.pyz", cwd=tmp_path)
    assert "left out or empty: help/model.h" in unwrapped(said.stdout)
    assert "assignment/help/model.h" not in zipfile.ZipFile(tmp_path / "a.pyz").namelist()
    home = written(tmp_path / "home", {"a.cpp": work})
    assert "Score: 1/1" in run(sys.executable, "../a.pyz", "--sandbox=local", cwd=home).stdout


def test_queens_carries_its_checker_and_no_example(local, tmp_path):
    assert (
        "students can read checker.py"
        in cli("handout", "--sandbox=local", "--to=q.pyz", cwd=tmp_path).stderr
    )
    assert not [name for name in zipfile.ZipFile(tmp_path / "q.pyz").namelist() if "exampl" in name]
    (tmp_path / "queens.cpp").write_text(queens(row_end=" "))
    options = ("--sandbox=local", "--explain=never")
    said = run(sys.executable, "q.pyz", *options, cwd=tmp_path, exits=1).stdout
    assert said.endswith("Score: 9/10\n")


CHECKED = {
    "assignment.toml": 'build.sources = ["a.cpp"]\ncriteria.x.points = 3\n'
    "criteria.y = { points = 1, hidden = true }",
    "Makefile": "",
    "checker.py": "from grader.api import Mark\nWORDS = 'words.txt'\ndef check(case, output):\n"
    "    from .parts.names import NAMES\n    return dict.fromkeys(NAMES, Mark())",
    "parts/names.py": "NAMES = 'xy'",
    "parts/generate.py": "",
    "words.txt": "",
}


def test_a_checker_brings_only_its_imports_and_leaves_hidden_criteria_unmarked(
    shown, local, tmp_path
):
    made, assignment = shown(tmp_path, CHECKED)
    assert set(made.files) == {"assignment.toml", "Makefile", "checker.py", "parts/names.py"}
    assert "--include words.txt" in made.warnings[-1][1]
    result = grade({"ann": {"a.cpp": "int main() {}"}}, local, assignment)["ann"]
    assert (result.score, result.max_score) == (3, 3)
    made, _ = shown(tmp_path / "again", CHECKED, "words.txt")
    assert ("words.txt" in made.files, len(made.warnings)) == (True, 1)


def test_a_checker_that_cannot_load_without_a_file_is_refused(tmp_path, local):
    reads = CHECKED["checker.py"] + "\nopen(__file__.replace('checker.py', WORDS)).close()"
    written(tmp_path / "rules", {**CHECKED, "checker.py": reads})
    said = cli(
        "handout", "--sandbox=local", "--assignment=rules", "--to=a.pyz", cwd=tmp_path, exits=2
    ).stderr
    assert "--include" in said
    assert not (tmp_path / "a.pyz").exists()


def two_cases(first="", second="", build=""):
    case = '[[cases]]\nname = "{}"\nexpected = ""\npoints = 1\n{}\n'
    toml = f"[build]\n{build}\n{case.format('one', first)}{case.format('two', second)}"
    return {"assignment.toml": toml, "Makefile": "", "big.txt": ""}


def test_a_students_program_that_only_hidden_cases_run_is_not_asked_for(shown, tmp_path):
    files = two_cases('program = "b"', "hidden = true", 'sources = ["a.cpp", "b.cpp"]')
    assert shown(tmp_path, files)[1].sources == ("b.cpp",)


def test_a_provided_file_that_only_hidden_cases_name_is_left_out(shown, tmp_path):
    build = 'sources = ["a.cpp"]\nprovided = ["big.txt"]'
    made, _ = shown(tmp_path, two_cases("", 'hidden = true\narguments = ["big.txt"]', build))
    assert "big.txt" not in made.files


def test_a_checker_of_hidden_cases_goes_in_only_when_the_author_says_so(shown, tmp_path):
    files = two_cases("", "hidden = true", 'sources = ["a.cpp"]')
    files["checker.py"] = "def check(case, output): ..."
    with pytest.raises(InputError, match=r"would be able to read checker\.py"):
        shown(tmp_path, files)
    assert "checker.py" in shown(tmp_path, files, with_checker=True)[0].files


def test_recursion_is_left_to_staff_if_only_a_hidden_case_may_go_deep_enough(shown, tmp_path):
    deep = "hidden = true\n[criteria.recursion]\npoints = 1\nmin_depth = 50"
    assert shown(tmp_path, two_cases("", deep, 'sources = ["a.cpp"]'))[0].criteria == []


def test_an_assignment_that_shows_nothing_is_refused(shown, tmp_path):
    with pytest.raises(InputError, match="nothing to check"):
        shown(tmp_path, two_cases("hidden = true", "hidden = true", 'sources = ["a.cpp"]'))


def test_only_a_pyz_is_written(tmp_path):
    said = cli("handout", "--sandbox=local", "--to=assignment.toml", cwd=tmp_path, exits=2).stderr
    assert "does not end in .pyz" in unwrapped(said)


def test_shown_tests_keep_their_worth_and_hidden_ones_leave_no_trace(
    shown, local, require, tmp_path
):
    header = Path("/usr/include/doctest/doctest.h")
    require("doctest", "" if header.exists() else "doctest-dev is not installed")
    start = "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n"
    test = 'TEST_CASE("{}") {{ CHECK(1); }}\n'.format
    files = {
        "assignment.toml": """[build]
sources = ["a.cpp"]
provided = ["tests.cpp", "more.cpp"]
[criteria.unit]
check = "suite"
framework = "doctest"
program = "tests"
points = 12
weights = { heavy = 2, SECRET = 3 }
hidden_tests = ["SECRET"]
[criteria.more]
check = "suite"
framework = "doctest"
program = "more"
points = 1
hidden_tests = ["SECRET too"]
""",
        "Makefile": "tests: a.cpp\n",
        "tests.cpp": start + test("light") + test("heavy") + test("SECRET"),
        "more.cpp": start + test("SECRET too"),
    }
    made, assignment = shown(tmp_path, files)
    assert not [name for name, data in made.files.items() if b"SECRET" in data]
    plan, _ = prepared(assignment, local)
    assert [(each.id, each.points) for each in plan.criteria] == [("build", 0), ("unit", 6)]
    assert [each.weight for each in plan.checks[-1].suites[0].tests] == [1, 2]
