"""The manual's recipes, and linked-list, grade alike here, on Gradescope and in a handout."""

import json
import re
import shutil
from pathlib import Path

import pytest
import tomli

from grader.assignment.bundled import find_assignment
from grader.assignment.load import load_assignment
from grader.files.cache import cache_folder
from grader.reports import gradescope
from grader.sandbox.choose import Request, open_sandbox
from tests.checks.suite.suites import missing
from tests.course.intake.downloads import write_folder
from tests.packaging.test_handout import run
from tests.product.docs.pages import DOCS, blocks, shell
from tests.product.gradescope import started
from tests.support import ROOT, cli, grade

PAGE = DOCS / "reference/recipes.md"
_, *PARTS = re.split(r"^###? ", PAGE.read_text(), flags=re.M)
SECTIONS = dict(part.split("\n", 1) for part in PARTS)
RECIPES = {name: text for name, text in SECTIONS.items() if "```toml" in text}
WORK = tomli.loads(Path(__file__).with_name("recipes.toml").read_text())
LINKED_LIST = find_assignment("linked-list")


def files_in(text):
    """The words before a block end with its file's name, unless that is assignment.toml."""
    blocks = re.findall(r"(?:`([^`]+)`:\n\n)?^```\w+\n(.*?)^```$", text, re.S | re.M)
    return {name or "assignment.toml": block.encode() for name, block in blocks}


def cooked(name, folder):
    """The assignment, and a right and a wrong submission."""
    files = files_in(RECIPES[name])
    if b"[build]" not in files["assignment.toml"]:
        files["assignment.toml"] += b'[build]\nsources = ["main.cpp"]\n'
    if case := WORK[name].get("case"):
        keys = (f"{key} = {json.dumps(value)}\n" for key, value in case.items())
        files["assignment.toml"] += f'[[cases]]\nname = "only"\n{"".join(keys)}'.encode()
    usual = {} if "CMakeLists.txt" in files else files_in(SECTIONS["What students write"])
    write_folder(folder, usual | files)
    right, mistake = WORK[name]["right"], WORK[name]["mistake"]
    wrong = {file: text.replace(*mistake) for file, text in right.items()}
    if "generate.py" in files:
        write_folder(folder / "solution", {file: text.encode() for file, text in right.items()})
        cli("record", folder / "solution", "--assignment", folder, "--sandbox=local")
    return load_assignment(folder), {"right": right, "wrong": wrong}


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_is_short_and_grades_as_it_says(name, local, require, tmp_path):
    assignment, work = cooked(name, tmp_path)
    if "doctest-dev" in assignment.packages:
        require("doctest", missing("doctest"))
    if "cmake" in assignment.packages:
        require("cmake", "" if shutil.which("cmake") else "it is not installed")
    if name == "A tool":
        require("clang-tidy", "" if shutil.which("clang-tidy") else "it is not installed")
    right, wrong = grade(work, local, assignment).values()
    assert [right.score, wrong.score] == WORK[name]["scores"]
    assert (right.codes, list(wrong.codes)) == ((), WORK[name]["codes"])
    assert right.status == ("review" if name == "Marked by hand" else "passed")
    assert (tmp_path / "assignment.toml").read_text().count("\n") <= 25


def test_the_variant_of_queens_asks_for_one_board(without_docker, tmp_path):
    (script,) = blocks(PAGE, "sh")
    status, said = shell(script, tmp_path)
    assert (status, "1 0 0 0 0 0 0 0\n" in said) == (0, True), said
    shutil.copy(ROOT / "tests/queens/one/first.cpp", tmp_path / "queens.cpp")
    for assignment, status in (("one-queen", 0), ("queens", 1)):
        assert shell(f"grader check queens.cpp --assignment {assignment}", tmp_path)[0] == status


@pytest.mark.slow
def test_the_handout_of_linked_list_checks_all_but_the_hidden_test(
    oldest_python, local, require, tmp_path
):
    require("doctest", missing("doctest"))
    cli("handout", "--assignment=linked-list", "--to=check.pyz", cwd=tmp_path)
    for example, exits, score in (("lost_tail", 0, 11), ("borrowed", 1, 10), ("leaky", 1, 9)):
        shutil.copy(LINKED_LIST / "examples" / example / "list.cpp", tmp_path)
        said = run(oldest_python, "check.pyz", "--sandbox=local", cwd=tmp_path, exits=exits).stdout
        assert f"Score: {score}/11" in said


@pytest.fixture(scope="module")
def with_doctest(engine):
    return open_sandbox("docker", Request(cache_folder(), print, packages=("doctest-dev",)))


@pytest.fixture(scope="module")
def grades_alike(engine, with_doctest, tmp_path_factory):
    """Holds the bundle's results.json, words and all, to what is made of the same work here."""
    bundle = tmp_path_factory.mktemp("bundle") / "bundle.zip"

    def compare(assignment, work):
        cli("gradescope", "--assignment", assignment.folder, "--to", bundle)
        site.install(bundle)
        for name, result in grade(work, with_doctest, assignment, explain="always").items():
            assert site.submit(work[name]) == gradescope.render(result)

    with started(engine, with_doctest) as site:
        yield compare


@pytest.mark.parametrize(
    "name",
    [
        "Unit tests",
        "Several programs",
        "Files, stderr and exit status",
        "Hidden cases, tests and criteria",
        "Rules",
        "Your own harness",
        "Students' own tests",
        "A folder of cases",
        "A shell command",
        "Extra credit",
        "Generated inputs",
        "Growth",
    ],
)
@pytest.mark.slow
def test_a_recipe_grades_alike_on_gradescope(name, grades_alike, tmp_path):
    grades_alike(*cooked(name, tmp_path))


@pytest.mark.slow
def test_linked_list_grades_alike_on_gradescope(grades_alike):
    assignment = load_assignment(LINKED_LIST)
    paths = [example.path / "list.cpp" for example in assignment.examples]
    grades_alike(assignment, {path.parent.name: {path.name: path.read_text()} for path in paths})


@pytest.mark.slow
def test_a_copy_that_names_its_checker_grades_alike_on_gradescope(grades_alike, tmp_path):
    cli("init", tmp_path, "--from=hanoi")
    source = (tmp_path / "examples/careless/hanoi.cpp").read_text()
    grades_alike(load_assignment(tmp_path), {"careless": {"hanoi.cpp": source}})
