"""The documentation's commands run, and its tables are complete."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from grader.checks import KINDS
from grader.cli import app
from tests.checks.suite.suites import missing
from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, ZOE
from tests.course.intake.test_commits import commit
from tests.course.term.test_three_weeks import prints, upload
from tests.product.test_recipes import cooked
from tests.support import QUEENS, ROOT, SAMPLES, environment, grade, one_case, queens, with_criteria

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
NOT_CODES = {"grader-results", "no-new-privileges", "queens-grader", "trailing-whitespace"}
NOT_CODES |= {"dpkg-query", "inline-calls", "linked-list", "main-returned", "markdown-it-py"}
NOT_CODES |= {"clang-format", "clang-tidy"}
NOT_CODES |= {"commonest-number"}
NOT_CODES |= {"class-name"}  # as g++ words it
NOT_CODES |= {"cmake-build-debug", "function-comments", "pkg-config"}
NOT_CODES |= {  # AddressSanitizer's names
    *("double-free", "heap-use-after-free", "new-delete-type-mismatch", "stack-use-after-return")
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.S | re.M)


def shell(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=environment(PATH=path),
        capture_output=True,
        text=True,
        check=False,
    )
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def without_docker(local, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
    monkeypatch.delenv("GRADER_BASE_IMAGE", raising=False)


def test_the_commands_in_the_authors_guide_work(without_docker, require, tmp_path):
    require("doctest", missing("doctest"))
    _, work = cooked("Unit tests", tmp_path / "lab")
    (tmp_path / "lab/assignment.toml").unlink()
    (tmp_path / "lab/leap.cpp").write_text(work["right"]["leap.cpp"])
    status, said = shell("".join(blocks(DOCS / "authors.md", "sh")), tmp_path)
    assert status == 0, said
    assert "1 0 0 0 0 0 0 0\n" in said
    assert "1 of 1 example graded as declared" in said
    assert "2 of 2 examples graded as declared" in said
    assert {"check.pyz", "mean.zip"} <= {path.name for path in tmp_path.iterdir()}
    (tmp_path / "queens.cpp").write_text((ROOT / "tests/queens/one/first.cpp").read_text())
    for assignment, status in (("one-queen", 0), ("queens", 1)):
        assert shell(f"grader check queens.cpp --assignment {assignment}", tmp_path)[0] == status


def test_the_term_in_the_instructors_guide_is_as_shown(without_docker, tmp_path):
    guide = DOCS / "instructors.md"
    (tmp_path / "course.toml").write_text(blocks(guide, "toml")[-1])
    (tmp_path / "roster.csv").write_text(blocks(guide, "csv")[0], encoding="utf-8")
    (tmp_path / "gradebook.csv").write_text("Student,ID,hw1 (1),hw2 (2)\nMara Quill,4101,,\n")
    (tmp_path / "rules").mkdir()
    for week in (1, 2):
        late = f"[late]\ndue = 2026-03-{week}0T23:59:00Z\nper_day = 0.1"
        one_case(tmp_path / f"rules/hw{week}", f'expected = "ok\\n"\n{late}')
    downloads.brightspace(tmp_path / "hw1.zip", [upload(MARA, "ok", 13), upload(ZOE, "ok", 12)])
    commit(tmp_path / "clones/hw2-mara-q", prints("ok"), time="2026-03-22T12:00:00Z")
    status, said = shell(blocks(guide, "sh")[-1], tmp_path)
    assert (status, blocks(guide, "text")[0] in said) == (0, True), said
    assert "Mara Quill,4101,10,9\n" in (tmp_path / "filled.csv").read_text()


@pytest.mark.parametrize(("row_end", "status"), [("", 0), (" ", 1)])
def test_the_ci_examples_grade_and_publish_junit(row_end, status, without_docker, tmp_path):
    github, gitlab = map(yaml.safe_load, blocks(DOCS / "gradescope-and-ci.md", "yaml"))
    *_, grading, upload = github["jobs"]["grade"]["steps"]
    (tmp_path / "queens.cpp").write_text(queens(row_end=row_end))
    for command, report in (
        (grading["run"], upload["with"]["path"]),
        (gitlab["grade"]["script"][-1], gitlab["grade"]["artifacts"]["reports"]["junit"]),
    ):
        assert shell(command, tmp_path)[0] == status
        assert "<testsuite " in (tmp_path / report).read_text()
        (tmp_path / report).unlink()


def test_the_github_example_passes_actionlint(require):
    actionlint = shutil.which(os.environ.get("GRADER_TEST_ACTIONLINT", "actionlint"))
    require("actionlint", None if actionlint else "it is not installed")
    workflow, _ = blocks(DOCS / "gradescope-and-ci.md", "yaml")
    done = subprocess.run(
        [actionlint, "-"], input=workflow, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_the_kind_of_check_in_the_architecture_page_works(local):
    (code,) = blocks(DOCS / "architecture.md", "python")
    exec(code, names := {})
    rules = with_criteria(QUEENS, steady={"check": "optimised", "points": 3})
    sources = {
        "ann": queens(),
        "ben": queens(last='\n#ifdef __OPTIMIZE__\nputs("fast");\n#endif'),
        "cy": "int main( {",
    }
    results = grade(sources, local, rules, kinds=(*KINDS, names["OptimisedCheck"]))
    assert [(result.score, result.criteria[-1].status) for result in results.values()] == [
        (13, "passed"),
        (10, "failed"),
        (0, "skipped"),
    ]


def test_the_feedback_shown_is_real(without_docker):
    _, said = shell("grader check", SAMPLES / "tilly_trailing")
    assert blocks(DOCS / "students.md", "text")[0] in said


def test_the_bug_in_the_readme_is_explained_as_shown(without_docker, tmp_path):
    right = (SAMPLES / "ada_example" / "queens.cpp").read_text()
    (tmp_path / "queens.cpp").write_text(right.replace("col + up < SIZE && ", ""))
    assert blocks(ROOT / "README.md", "text")[0] in shell("grader check", tmp_path)[1]


def test_the_explanation_shown_is_real():
    shown = blocks(DOCS / "explanations.md", "text")[0]
    assert shown in (ROOT / "tests/explain/snapshots/explanations.txt").read_text()


def test_every_code_and_command_is_listed():
    """A code is any string in the source that is spelt like one, and is not known to be none."""
    strings = {
        node.value
        for path in (ROOT / "grader").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    codes = {
        text
        for text in strings
        if re.fullmatch(r"[a-z]+(-[a-z]+)+|crash|hidden|timeout|uninitialised", text)
        and not text.endswith("-dev")  # a Debian package
    }
    codes = codes.union(*QUEENS.checker.codes.values()) - NOT_CODES
    assert codes == set(re.findall(r"^\| `([a-z-]+)`", (DOCS / "findings.md").read_text(), re.M))
    commands = (DOCS / "commands.md").read_text()
    for command in app.registered_commands:
        assert f"`{command.name or command.callback.__name__}" in commands


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
