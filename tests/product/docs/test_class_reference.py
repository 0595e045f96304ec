"""The reference for running a class is complete, and its examples work as shown."""

import ast
import csv
import json
import os
import re
import shutil
import subprocess
import zipfile
from fractions import Fraction

import pytest
import yaml

from grader.cli import app
from grader.model import LatePolicy
from grader.packaging.handout.folder import shown_folder
from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, ZOE, Upload
from tests.product.docs.pages import DOCS, blocks, shell
from tests.support import QUEENS, ROOT, one_case, prepared, queens

# The languages of each page's fenced blocks. A test below runs every one of them.
EXAMPLES = {
    "submissions": "sh toml",
    "marking": "sh sh csv sh",
    "courses": "toml csv toml",
    "gradebooks": "sh",
    "similarity": "sh",
    "commands": "toml",
    "findings": "",
    "explanations": "text text text",
    "sandboxes": "",
    "gradescope-and-ci": "sh yaml yaml",
}
NOT_CODES = {"grader-results", "no-new-privileges", "queens-grader", "trailing-whitespace"}
NOT_CODES |= {"dpkg-query", "inline-calls", "linked-list", "main-returned", "markdown-it-py"}
NOT_CODES |= {"clang-format", "clang-tidy"}
NOT_CODES |= {"commonest-number"}
NOT_CODES |= {"class-name"}  # as g++ words it
NOT_CODES |= {"cmake-build-debug", "function-comments", "pkg-config"}
NOT_CODES |= {  # AddressSanitizer's names
    *("double-free", "heap-use-after-free", "new-delete-type-mismatch", "stack-use-after-return")
}
OK = b'extern "C" int puts(const char *);\nint main() { puts("ok"); }\n'
EXPECTS_OK = 'expected = "ok\\n"\n'


def page(name):
    return DOCS / f"reference/{name}.md"


def run(script, folder, exits=0):
    status, said = shell(script, folder)
    assert status == exits, said
    return said


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def scores(out):
    results = json.loads((out / "results.json").read_text())
    return {each["id"]: each["score"] for each in results["submissions"]}


@pytest.fixture
def download(without_docker, tmp_path):
    """A Canvas download of queens, in which Mara's rows end in a space and Zoë's are right."""
    uploads = [Upload(MARA, queens(row_end=" ").encode()), Upload(ZOE, queens().encode())]
    downloads.canvas(tmp_path / "download.zip", uploads)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_page_has_one_title_and_no_untested_example(name):
    text = page(name).read_text()
    assert re.findall(r"^ *```(.*)\n(?s:.*?)^ *```$", text, re.M) == EXAMPLES[name].split()
    assert len(re.findall(r"^# ", text, re.M)) == 1


def test_emailed_work_replaces_the_attempt_in_the_download(download, tmp_path):
    downloads.write_folder(tmp_path / "emailed", {"queens.cpp": queens().encode()})
    run(*blocks(page("submissions"), "sh"), tmp_path)
    assert scores(tmp_path / "grader-results") == {"4101": 10, "4102": 10}
    assert list((tmp_path / "grader-results/earlier/4101").glob("*/queens.cpp"))


def test_written_answers_are_kept_for_marking(without_docker, tmp_path):
    (table,) = blocks(page("submissions"), "toml")
    one_case(tmp_path / "lab", EXPECTS_OK)
    case = f'[[cases]]\nname = "only"\npoints = 1\n{EXPECTS_OK}'
    (tmp_path / "lab/assignment.toml").write_text(table + case)
    downloads.write_folder(tmp_path / "ada", {"main.cpp": OK, "Answers.md": b"Linear.\n"})
    run("grader check ada --assignment lab --out out", tmp_path)
    assert (tmp_path / "out/documents/ada/Answers.md").read_text() == "Linear.\n"


def test_the_marking_commands_and_the_spreadsheet_work(download, tmp_path):
    deciding, assigning, importing = blocks(page("marking"), "sh")
    run("grader init lab --from queens", tmp_path)
    with (tmp_path / "lab/assignment.toml").open("a") as rules:
        rules.write('[criteria.documentation]\ncheck = "manual"\npoints = 2\n')
        rules.write("items = { no-header = -1 }\n")
    (tmp_path / "marks.csv").write_text(*blocks(page("marking"), "csv"))
    run(f"grader check download.zip --assignment lab\n{assigning}{importing}", tmp_path)
    out = tmp_path / "grader-results"
    assert {path.name for path in (out / "marking").iterdir()} == {"ann.html", "bo.html"}
    assert scores(out) == {"4101": 9, "4102": 11.5}
    assert "Come and see me" in (out / "feedback/4102.txt").read_text()
    run(deciding, tmp_path)
    assert scores(out) == {"4101": 9 + 1 - 1 - 1, "4102": 8}
    feedback = (out / "feedback/4101.txt").read_text()
    assert ("one loop" in feedback, "name this" in feedback) == (True, False)


def test_the_late_table_is_read_and_is_no_part_of_grading(local, tmp_path):
    table, _ = blocks(page("courses"), "toml")
    plain, late = (one_case(tmp_path, EXPECTS_OK + more) for more in ("", table))
    policy = LatePolicy("2026-03-02T23:59:00-06:00", Fraction(1, 10), 15, 5, "America/Chicago")
    assert (plain.late, late.late) == (None, policy)
    assert plain.digest == late.digest
    handout = shown_folder(prepared(late, local)[0], (), False)
    assert b"per_day" not in handout.files["assignment.toml"]


def test_the_course_spends_slip_days_on_the_times_given(without_docker, tmp_path):
    late, columns = blocks(page("courses"), "toml")
    _, course = blocks(DOCS / "instructors.md", "toml")
    one_case(tmp_path / "lab", EXPECTS_OK + late)
    files = {
        "course.toml": course + columns,
        "times.csv": blocks(page("courses"), "csv")[0],
        "roster.csv": "id,name,email\n4101,Otto Pretend,\n4102,Mara Quill,mquill@example.edu\n",
        "book.csv": "Student,ID,Homework 1 (1)\nOtto Pretend,4101,\nMara Quill,4102,\n",
    }
    downloads.write_folder(tmp_path, {name: text.encode() for name, text in files.items()})
    downloads.write_folder(tmp_path / "class", {"4101/main.cpp": OK, "4102/main.cpp": OK})
    run("grader check class --assignment lab --times times.csv --out results/hw1", tmp_path)
    run("grader course; grader export book.csv --course . --to filled.csv", tmp_path)
    assert [row["slip_days_left"] for row in rows(tmp_path / "course.csv")] == ["2", "1"]
    assert [row["Homework 1 (1)"] for row in rows(tmp_path / "filled.csv")] == ["10", "10"]


def test_an_override_typed_by_hand_reaches_the_gradebook_and_the_feedback(download, tmp_path):
    run("grader check download.zip", tmp_path)
    (tmp_path / "grader-results/overrides.toml").write_text(*blocks(page("commands"), "toml"))
    (tmp_path / "gradebook.csv").write_text("Student,ID,queens (1)\nMara Quill,4101,\n")
    run("grader report\n" + "".join(blocks(page("gradebooks"), "sh")), tmp_path)
    assert [row["queens (1)"] for row in rows(tmp_path / "filled.csv")] == ["8.5"]
    with zipfile.ZipFile(tmp_path / "back.zip") as back:
        mara, _ = sorted(back.namelist(), key=lambda name: "4101" not in name)
        assert b"discussed in office hours" in back.read(mara)


def test_similar_compares_with_an_earlier_term(download, tmp_path):
    downloads.write_folder(tmp_path / "spring/hw3", {"ada/queens.cpp": queens().encode()})
    (tmp_path / "lecture.cpp").write_bytes(OK)
    run("grader check download.zip --out results/hw3", tmp_path)
    run(*blocks(page("similarity"), "sh"), tmp_path)
    pairs = {(row["a"], row["b"]) for row in rows(tmp_path / "results/hw3/similar.csv")}
    assert ("4102", "earlier: spring/hw3: ada") in pairs


def test_the_bad_index_is_explained_as_shown():
    shown, _, _ = blocks(page("explanations"), "text")
    assert shown in (ROOT / "tests/explain/snapshots/explanations.txt").read_text()


SPACING = r"""#include <cstdio>

int main() {
    printf("row: ");
    for (int i = 1; i <= 3; i++) printf(i < 3 ? " %d " : " %d", i);
    printf("\n");
}
"""
READING = r"""#include <stdio.h>

int main(void) {
    int c;
    unsigned letters = 0;

    /* Count the letters of the first line,
       which may lack its line break. */

    printf("row: ");
    while ((c = getchar()) != '\n') {
        letters++;
    }
    printf("%u\n", letters);
}
"""


@pytest.mark.parametrize(
    ("block", "name", "source"),
    [(1, "main.cpp", SPACING), (2, "main.c", READING)],
    ids=["c++", "c"],
)
def test_the_other_explanations_are_as_shown(block, name, source, without_docker, tmp_path):
    rules = f'[build]\nsources = ["{name}"]\n[[cases]]\nname = "only"\npoints = 1\n'
    rules += 'stdin = "abc"\nexpected = "row: 1 2 3\\n"\n'
    files = {"lab/assignment.toml": rules.encode(), "lab/Makefile": b"", name: source.encode()}
    downloads.write_folder(tmp_path, files)
    said = run(f"grader check {name} --assignment lab --time-limit 0.5", tmp_path, exits=1)
    assert blocks(page("explanations"), "text")[block] in said


def test_the_gradescope_bundle_is_built(without_docker, tmp_path):
    run(*blocks(page("gradescope-and-ci"), "sh"), tmp_path)
    with zipfile.ZipFile(tmp_path / "autograder.zip") as bundle:
        assert {"setup.sh", "run_autograder"} <= set(bundle.namelist())


@pytest.mark.parametrize(("row_end", "status"), [("", 0), (" ", 1)])
def test_the_ci_examples_grade_and_publish_junit(row_end, status, without_docker, tmp_path):
    github, gitlab = map(yaml.safe_load, blocks(page("gradescope-and-ci"), "yaml"))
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
    workflow, _ = blocks(page("gradescope-and-ci"), "yaml")
    done = subprocess.run(
        [actionlint, "-"], input=workflow, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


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
    assert codes == set(re.findall(r"^\| `([a-z-]+)`", page("findings").read_text(), re.M))
    commands = page("commands").read_text()
    for command in app.registered_commands:
        assert f"| `{command.name or command.callback.__name__}" in commands
