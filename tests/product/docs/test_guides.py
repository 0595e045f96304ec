"""Someone who follows the README or a guide, block by block, sees what it shows."""

import json
import re
import shutil
import sysconfig
import zipfile
from pathlib import Path

import pytest
import tomli

from grader.course.store.folder import OutFolder
from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, OTTO, ZOE, Upload, write_folder
from tests.course.intake.test_commits import commit
from tests.course.term.test_three_weeks import prints, upload
from tests.product.docs.pages import DOCS, blocks, shell
from tests.support import ROOT, SAMPLES, cli, one_case

RIGHT = b"""#include <cstdio>

int main() {
    int year = 0;
    std::scanf("%d", &year);
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    std::puts(leap ? "leap" : "common");
}
"""
NO_CENTURIES = RIGHT.replace(b" && (year % 100 != 0 || year % 400 == 0)", b"")
MAKEFILE = b"CXXFLAGS += -Wall -Werror -std=c++17\nleap: leap.cpp\n"
YEARS = {1900: "common", 2000: "leap", 2023: "common", 2024: "leap"}
GRADEBOOK = """Student,ID,Homework 1 (7301)
    Points Possible,,10
"Quill, Mara",4101,
"Inkwell, Zoë",4102,
"Van Pretend, Otto",4103,
"""
README = ROOT / "README.md"
WEEK, TERM = (DOCS / "instructors.md").read_text().split("## Run a whole term")


def follow(text, folder, losing=()):
    """Do what every fenced block of `text` says, in order.

    Each line of an `sh` block is run, and must exit with 0, or with 1 if it is in `losing`. A
    `text` block is part of what the commands before it printed. Any other block is the file that
    its paragraph names last, or an addition to that file if the paragraph says "Add".
    """
    said = ""
    found = re.findall(r"((?:^[^`\n].*\n|^`[^`].*\n)*)\n```(\w+)\n((?s:.*?))^```$", text, re.M)
    assert 2 * len(found) == text.count("```")
    for paragraph, language, block in found:
        if language == "sh":
            said = ""
            for line in block.splitlines():
                status, output = shell(line, folder)
                assert status == (line in losing), f"{line}\n{output}"
                said += output
        elif language == "text":
            assert block in said, said
        else:
            name = re.findall(rf"`(\S+\.{language})`", paragraph)[-1]
            with (folder / name).open("a" if "Add " in paragraph else "w") as file:
                file.write(block)


def pairs(folder):
    inputs = {f"{folder}/{year}.in": f"{year}\n".encode() for year in YEARS}
    return inputs | {f"{folder}/{year}.out": f"{kind}\n".encode() for year, kind in YEARS.items()}


@pytest.fixture
def course(without_docker, tmp_path):
    """A solved project, and what Canvas gives for a class of three."""
    write_folder(tmp_path / "lab", {"Makefile": MAKEFILE, "leap.cpp": RIGHT, **pairs("tests")})
    work = {MARA: RIGHT, ZOE: NO_CENTURIES, OTTO: RIGHT.replace(b"= 0;", b"= 0")}
    uploads = [Upload(student, {"leap.cpp": source}) for student, source in work.items()]
    downloads.canvas(tmp_path / "download.zip", uploads)
    (tmp_path / "gradebook.csv").write_text(GRADEBOOK, encoding="utf-8")
    return tmp_path


@pytest.fixture
def with_hw1(course):
    """The same, with the assignment that the author guide makes."""
    rubric = blocks(DOCS / "authors.md", "toml")[0].encode()
    files = {"Makefile": MAKEFILE, "assignment.toml": rubric, "examples/solution/leap.cpp": RIGHT}
    write_folder(course / "hw1", files | pairs("cases"))
    return course


def filled(folder):
    rows = (folder / "filled.csv").read_text(encoding="utf-8").splitlines()
    return [row.rpartition(",")[2] for row in rows[2:]]


def test_the_bug_in_the_readme_is_explained_as_shown(without_docker, tmp_path):
    right = (SAMPLES / "ada_example" / "queens.cpp").read_text()
    (tmp_path / "queens.cpp").write_text(right.replace("col + up < SIZE && ", ""))
    (shown,) = blocks(README, "text")
    _, said = shell("grader check", tmp_path)
    assert shown in said
    assert "4 of 92 solutions" in said


def test_the_readme_sets_up_with_targets_and_a_command_that_exist():
    """test_installed.py installs the wheel and runs that command."""
    set_up, _ = blocks(README, "sh")
    commands = [line.partition("#")[0].strip() for line in set_up.splitlines()]
    assert commands == ["make demo", "make test", "pipx install ."]
    named = set(re.findall(r"(?:^|`|; )make ([a-z-]+)", README.read_text(), re.M))
    assert named <= set(re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.M))
    project = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (project["name"], list(project["scripts"])) == ("queens-grader", ["grader"])


def test_the_readme_leads_from_a_makefile_to_a_filled_gradebook(course):
    follow(README.read_text().split("\n## ", 1)[1], course)
    assert filled(course) == ["10", "7.5", "0"]
    assert len(zipfile.ZipFile(course / "back.zip").namelist()) == 3


def test_the_index_lists_every_page():
    listed = re.findall(r"\]\((.*?)\)", (DOCS / "README.md").read_text())
    pages = {path.relative_to(DOCS).as_posix() for path in DOCS.rglob("*.md")}
    assert pages - set(listed) == {"README.md"}


def test_the_student_guide(without_docker, tmp_path):
    work = shutil.copytree(SAMPLES / "tilly_trailing", tmp_path / "work")
    cli("handout", "--to=check.pyz", cwd=work)
    assert shell("make queens", work)[0] == 0
    guide = (DOCS / "students.md").read_text()
    losing = ("python3 check.pyz", "grader check", "./queens | grader verify")
    follow(guide.replace(f"```sh\n{installation()}```", ""), work, losing)
    assert (work / "expected.txt").read_text().count("X") == 92 * 8
    assert (work / "inside/assignment/assignment.toml").exists()


def installation():
    return blocks(DOCS / "students.md", "sh")[1]


@pytest.mark.slow
def test_a_student_installs_it_in_their_home(tmp_path):
    """The dependencies are borrowed from this environment, so that no network is needed."""
    offline = "PIP_NO_INDEX=1 PIP_NO_DEPS=1 PIP_IGNORE_INSTALLED=1 PIP_NO_BUILD_ISOLATION=0"
    before = f"export HOME=$PWD PYTHONPATH='{sysconfig.get_path('purelib')}' {offline}\n"
    script = installation().replace("FOLDER", f"'{ROOT}'")
    status, said = shell(f"{before}{script}command -v grader; grader --version", tmp_path)
    assert status == 0, said
    assert f"{tmp_path}/.grader/bin/grader\ngrader " in said


def test_the_assistant_guide(with_hw1):
    cli("check", "download.zip", "--assignment=hw1", cwd=with_hw1)
    write_folder(with_hw1 / "zoe", {"leap.cpp": NO_CENTURIES})
    follow((DOCS / "assistants.md").read_text(), with_hw1, ["grader check zoe --assignment hw1"])
    said = cli("show", "4102", cwd=with_hw1).stdout
    assert ("Score: 7/10" in said, "not a leap year" in said) == (True, False)


def save_full_marks(folder, marker):
    """Write the file that a marking page saves, with 2 for everybody's style."""
    edits = [
        {
            "student": each.id,
            "digest": each.source_digest,
            "slot": "mark:style",
            "stamp": 1,
            "score": 2,
        }
        for each in OutFolder(folder / "grader-results").load().submissions
    ]
    saved = {"format": "grader marks", "format_version": 1, "assignment": "hw1", "marker": marker}
    Path(folder, f"hw1-{marker}.json").write_text(json.dumps(saved | {"edits": edits}))


def test_a_week_in_the_instructor_guide(with_hw1):
    downloads.canvas(with_hw1 / "late.zip", [Upload(OTTO, {"leap.cpp": RIGHT}, late=True)])
    grading, rest = WEEK.split("Send each marker their page")
    follow(grading, with_hw1)
    save_full_marks(with_hw1, "ann")
    follow(rest, with_hw1)
    assert filled(with_hw1) == ["9", "9", "9"]
    assert len(zipfile.ZipFile(with_hw1 / "back.zip").namelist()) == 3


def test_a_term_in_the_instructor_guide(without_docker, tmp_path):
    (tmp_path / "gradebook.csv").write_text("Student,ID,hw1 (1),hw2 (2)\nMara Quill,4101,,\n")
    for week in (1, 2):
        late = f"[late]\ndue = 2026-03-{week}0T23:59:00Z\nper_day = 0.1"
        one_case(tmp_path / f"hw{week}", f'expected = "ok\\n"\n{late}')
    downloads.brightspace(tmp_path / "hw1.zip", [upload(MARA, "ok", 13), upload(ZOE, "ok", 12)])
    commit(tmp_path / "clones/hw2-mara-q", prints("ok"), time="2026-03-22T12:00:00Z")
    follow(TERM, tmp_path)
    assert "Mara Quill,4101,10,9\n" in (tmp_path / "filled.csv").read_text()


def test_the_author_guide(course):
    making, testing = (DOCS / "authors.md").read_text().split("## 3. ")
    follow(making, course)
    write_folder(course / "hw1/examples/no-centuries", {"leap.cpp": NO_CENTURIES})
    follow(testing, course, ["grader check hw1/examples/no-centuries --assignment hw1"])
    assert zipfile.is_zipfile(course / "hw1.zip")
    assert not [n for n in zipfile.ZipFile(course / "check.pyz").namelist() if "leap.cpp" in n]
    assert "2 of 2 examples" in cli("selftest", "mean", cwd=course).stdout
