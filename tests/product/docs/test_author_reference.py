"""The authors' reference lists every key, and its examples work. See also test_recipes.py."""

import re
import shutil

import pytest

from grader.assignment.bundled import find_assignment
from grader.assignment.load import load_assignment
from grader.checks import KINDS, class_of, load_plan
from grader.checks.rules.entries import SIZES
from grader.errors import InputError
from grader.files.settings import Table
from grader.reports.feedback import result_text
from tests.checks.suite.suites import missing
from tests.product.docs.pages import DOCS, blocks, shell
from tests.product.docs.test_recipes import cooked
from tests.support import edit, grade, one_case, prepared

REFERENCE = DOCS / "reference"
TESTED_BLOCKS = {
    "assignment": [],
    "builds": [],
    "cases": [],
    "hidden": [],
    "init": ["sh"],
    "rules": ["text"],
    "runtime-checks": [],
    "unit-tests": ["text"],
}


@pytest.mark.parametrize("page", TESTED_BLOCKS)
def test_a_page_has_no_example_but_those_that_are_run_here(page):
    fences = re.findall(r"^ *```(.*)", (REFERENCE / f"{page}.md").read_text(), re.M)
    assert fences[::2] == TESTED_BLOCKS[page]


def test_every_key_that_the_loader_accepts_is_in_the_tables(monkeypatch, tmp_path):
    accepted = {key for kind in map(class_of, KINDS) for key in (*kind.keys, *kind.case_keys)}
    only = Table.only

    def noting(table, keys):
        if table.route[-1:] not in (("criteria",), ("deductions",)):  # those hold names and codes
            accepted.update(keys)
        return only(table, keys)

    monkeypatch.setattr(Table, "only", noting)
    one_case(tmp_path, 'expected = ""\n[late]\ndue = 2026-03-02T23:59:00Z\nper_day = 0.1')
    for name in ("queens", "commonest-number"):
        load_plan(find_assignment(name))
    assert {"format_version", "per_day", "output_kib", "review", "find", "choices"} <= accepted
    rows = re.findall(r"^(?:\||##+ `).*", (REFERENCE / "assignment.md").read_text(), re.M)
    listed = set(re.findall(r"\w+", " ".join(re.findall(r"`(.*?)`", "\n".join(rows)))))
    assert {*accepted, *SIZES} - listed == set()


def test_init_makes_an_assignment_of_a_solved_project(without_docker, tmp_path):
    project = tmp_path / "labs/counter"
    _, work = cooked("A class with your driver", project)
    (project / "assignment.toml").unlink()
    for name, text in work["right"].items():
        (project / name).write_text(text)
    (script,) = blocks(REFERENCE / "init.md", "sh")
    status, said = shell(script, tmp_path)
    assert status == 0, said
    assert list(load_assignment(tmp_path / "hw3").provided) == ["driver.cpp"]
    solution = tmp_path / "hw3/examples/solution"
    assert {path.name: path.read_text() for path in solution.iterdir()} == work["right"]


def test_the_failed_test_is_told_as_shown(local, require, tmp_path):
    require("doctest", missing("doctest"))
    assignment, work = cooked("Unit tests", tmp_path)
    (told,) = blocks(REFERENCE / "unit-tests.md", "text")
    assert told in result_text(grade({"bo": work["wrong"]}, local, assignment)["bo"])


def test_the_documented_clang_tidy_cannot_be_switched_off(local, require, tmp_path):
    require("clang-tidy", "" if shutil.which("clang-tidy") else "it is not installed")
    assignment, _ = cooked("A tool", tmp_path)
    off = {".clang-tidy": 'Checks: "-*,misc-*"', "compile_flags.txt": "-xc"}
    work = {
        "bo": {"main.cpp": "int main() {}\nint *p = 0;\n", **off},
        "cy": {"main.cpp": "int main( {"},
    }
    results = grade(work, local, assignment)
    tidy = [result.criteria[-1] for result in results.values()]
    assert [(each.status, each.score) for each in tidy] == [("failed", 0), ("skipped", 0)]
    (told,) = blocks(REFERENCE / "rules.md", "text")
    assert told in result_text(results["bo"])

    (tmp_path / ".clang-tidy").write_text("Cheks: '*'\n")
    with pytest.raises(InputError, match=r"does not work: Error parsing \.clang-tidy"):
        prepared(load_assignment(tmp_path), local)
    edit(tmp_path / "assignment.toml", ('".clang-tidy"', ""))
    with pytest.raises(InputError, match=r"\.clang-tidy is not provided"):
        prepared(load_assignment(tmp_path), local)
