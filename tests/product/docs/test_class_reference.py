"""The reference for running a class is complete, and its examples work as shown."""

import ast
import os
import re
import shutil
import subprocess

import pytest
import yaml

from grader.cli import app
from tests.product.docs.pages import DOCS, blocks, shell
from tests.support import QUEENS, ROOT, queens

NOT_CODES = {"grader-results", "no-new-privileges", "queens-grader", "trailing-whitespace"}
NOT_CODES |= {"dpkg-query", "inline-calls", "linked-list", "main-returned", "markdown-it-py"}
NOT_CODES |= {"clang-format", "clang-tidy"}
NOT_CODES |= {"commonest-number"}
NOT_CODES |= {"class-name"}  # as g++ words it
NOT_CODES |= {"cmake-build-debug", "function-comments", "pkg-config"}
NOT_CODES |= {  # AddressSanitizer's names
    *("double-free", "heap-use-after-free", "new-delete-type-mismatch", "stack-use-after-return")
}


@pytest.mark.parametrize(("row_end", "status"), [("", 0), (" ", 1)])
def test_the_ci_examples_grade_and_publish_junit(row_end, status, without_docker, tmp_path):
    github, gitlab = map(yaml.safe_load, blocks(DOCS / "reference/gradescope-and-ci.md", "yaml"))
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
    workflow, _ = blocks(DOCS / "reference/gradescope-and-ci.md", "yaml")
    done = subprocess.run(
        [actionlint, "-"], input=workflow, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_the_explanation_shown_is_real():
    shown = blocks(DOCS / "reference/explanations.md", "text")[0]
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
    assert codes == set(
        re.findall(r"^\| `([a-z-]+)`", (DOCS / "reference/findings.md").read_text(), re.M)
    )
    commands = (DOCS / "reference/commands.md").read_text()
    for command in app.registered_commands:
        assert f"`{command.name or command.callback.__name__}" in commands
