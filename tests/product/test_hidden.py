"""Nothing hidden reaches a student, whatever their program copies or their compiler quotes.

hidden/ is an assignment with a marker in each thing that it hides.
"""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from grader.reports.feedback import result_text
from tests.checks.suite.suites import missing
from tests.course.intake import downloads
from tests.product.gradescope import started
from tests.support import cli, grade, one_case, stored

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
COPIER = (HERE / "copier.cpp").read_text()
HEADER = "#pragma once\nint work(const char *);\n"
EXTRA = "int extra(const char *);\n"
PLAIN = '#include "work.h"\nint work(const char *) { return 0; }\n'
# Each call is at the line of a hidden file that has a marker.
POINTER = """#include "work.h"
int extra(const char *) { return 0; }
#line 4 "staff_tests.cpp"
static int fall(int *none) { return *none; }
#line 2 "stress.cpp"
int work(const char *given) { int *gone = new int; delete gone; return *given ? fall(gone) : 0; }
"""
WORK = {
    "printer": (HEADER + EXTRA, COPIER),
    "thrower": (HEADER + EXTRA, COPIER.replace("// LAST", "throw std::runtime_error(found);")),
    "pointer": (HEADER + EXTRA, POINTER),
    "signature": (HEADER + "inline int extra(int n) { return n; }\n", PLAIN),
    "lacking": (HEADER, PLAIN),
    "unfit": ("#pragma once\ninline int work(int n) { return n; }\n", ""),
    "includer": (HEADER, f'{PLAIN}#define TEST_CASE(name) =\n#include "tests.cpp"\n'),
    "seeker": (HEADER, f'{PLAIN}#include "staff_tests.cpp"\n#include "stress.cpp"\n'),
}
STUDENTS = {name: {"work.h": header, "work.cpp": code} for name, (header, code) in WORK.items()}
IDS = {name: str(4100 + number) for number, name in enumerate(WORK)}
SHOWN = {"73320001", "73320002", "73320003"}


def markers(text, kind="7331"):
    return set(re.findall(rf"{kind}00\d\d", text))


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}


@pytest.fixture(scope="module")
def rules(require, tmp_path_factory):
    require("doctest", missing("doctest"))
    folder = shutil.copytree(HERE / "hidden", tmp_path_factory.mktemp("course") / "rules")
    shutil.copy("/usr/include/doctest/doctest.h", folder)
    return folder


@pytest.fixture(scope="module")
def graded(rules, sandbox, tmp_path_factory):
    """Runs a command beside the results of the class, which came from Canvas."""
    home = tmp_path_factory.mktemp("week")
    uploads = [
        downloads.Upload(
            downloads.Student(name, "Invented", name, int(IDS[name]), 0, ""),
            {file: text.encode() for file, text in files.items()},
        )
        for name, files in STUDENTS.items()
    ]
    downloads.canvas(home / "all.zip", uploads)

    def run(*arguments, **options):
        done = cli(*arguments, cwd=home, **options)
        return done.stdout + done.stderr

    def check(path, **options):
        summary = home / "summary.md"
        summary.write_text("")
        how = (f"--assignment={rules}", f"--sandbox={sandbox.name}", "--explain=always")
        said = run(
            "check", path, *how, GITHUB_ACTIONS="true", GITHUB_STEP_SUMMARY=summary, **options
        )
        return said, summary.read_text()

    run.home, run.out, run.check = home, home / "grader-results", check
    run.said = check("all.zip")
    return run


def test_what_goes_to_the_whole_class_has_no_marker(graded):
    graded("feedback", "--to=back.zip", "--include-review")
    back = unzipped(graded.home / "back.zip")
    files = {path.name: path.read_text() for path in (graded.out / "feedback").iterdir()}
    assert len(back) == len(files) == len(STUDENTS)
    assert markers("".join(graded.said)) == set()
    for texts in (back, files, {"junit": (graded.out / "junit.xml").read_text()}):
        assert {name: markers(text) for name, text in texts.items() if markers(text)} == {}
        assert markers(str(texts), "7332") == SHOWN


@pytest.mark.parametrize("name", STUDENTS)
def test_what_goes_to_one_student_has_no_marker(graded, name):
    files = {file: text.encode() for file, text in STUDENTS[name].items()}
    downloads.write_folder(graded.home / name, files)
    said, summary = graded.check(name, exits=1)
    assert "::error " in said or "will look at something" in said
    for text in (said, summary, graded("show", IDS[name])):
        assert ("Score: " in text, markers(text)) == (True, set())


def test_the_copies_do_reach_feedback_where_nothing_is_hidden(graded):
    printed, thrown = (graded("show", IDS[name]) for name in ("printer", "thrower"))
    assert re.search(r"undefined-behaviour: .*7332000", printed)
    assert re.search(r"stderr-mismatch: (.+\n)+?  \| 73320001.73320002", printed)
    assert re.search(r"the exception says: .?73320003", thrown)


def test_staff_get_everything(graded):
    hidden = {f"7331{number:04}" for number in range(1, 15)}
    assert markers((graded.out / "results.json").read_text()) == hidden
    assert markers((graded.out / "report.html").read_text()) == hidden
    assert markers(graded("show", IDS["printer"], "--staff")) == hidden
    for name in ("signature", "lacking"):
        assert markers(graded("show", IDS[name], "--staff")) >= {"73310013", "73310014"}
    assert "ungraded" not in {result["status"] for result in stored(graded.out).values()}


def test_what_a_hidden_criterion_charges_for_is_not_told_as_a_note(local, tmp_path):
    more = 'expected = ""\n[criteria.leaks]\ncheck = "memory"\npoints = 2\nhidden = true'
    leaky = {"ann": {"main.cpp": "int *lost;\nint main() { lost = new int; lost = 0; }"}}
    result = grade(leaky, local, one_case(tmp_path, more), explain="always")["ann"]
    assert (result.score, result.codes) == (10, ("memory-leak",))
    assert "memory-leak" not in result_text(result)


def test_a_pipelines_log_lacks_the_cause_of_a_fault(local, tmp_path):
    one_case(tmp_path / "rules", 'stdin = "73310001"\nhidden = true')
    (tmp_path / "rules/checker.py").write_text("def check(case, output):\n    {}[case.stdin]\n")
    (tmp_path / "main.cpp").write_text("int main() {}")
    command = ("check", "main.cpp", "--assignment=rules", "--sandbox=local")
    assert markers(cli(*command, cwd=tmp_path, exits=3, GITLAB_CI="").stderr) == {"73310001"}
    for pipeline in ("GITHUB_ACTIONS", "GITLAB_CI"):
        done = cli(*command, cwd=tmp_path, exits=3, **{pipeline: "true"})
        assert markers(done.stdout + done.stderr) == set()


def test_the_handout_has_no_marker(rules, tmp_path):
    cli("handout", "--assignment", rules, "--to=check.pyz", cwd=tmp_path)
    inside = str(unzipped(tmp_path / "check.pyz"))
    assert (markers(inside), markers(inside, "7332")) == (set(), SHOWN)


def test_gradescope_has_no_marker(rules, engine, open_real, tmp_path):
    cli("gradescope", "--assignment", rules, "--to=bundle.zip", cwd=tmp_path)
    with started(engine, open_real("docker")) as site:
        site.install(tmp_path / "bundle.zip")
        results = {name: site.submit(STUDENTS[name]) for name in ("thrower", "signature")}
    assert [name for name, result in results.items() if "score" not in result] == []
    said = json.dumps(results)
    assert (markers(said), markers(said, "7332")) == (set(), SHOWN)
