"""The built wheel, away from the checkout, and the Gradescope bundle that it makes."""

import json
import os
import subprocess
import sys

import pytest

from tests.product.gradescope import started
from tests.sandbox.misbehaving import SYSTEMS
from tests.support import ROOT, SAMPLES, cli, queens, write_class


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs the `grader` script of a wheel that was built from the sdist."""
    home = tmp_path_factory.mktemp("installed")
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", home, ROOT], check=True
    )
    (wheel,) = home.glob("*.whl")
    install = ["install", "--no-deps", "--no-index", "--target", home / "site", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    variables = {**os.environ, "PYTHONPATH": str(home / "site")}

    def run(*arguments):
        done = subprocess.run(
            [home / "site/bin/grader", *arguments],
            cwd=home,
            env=variables,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    run.home = home
    return run


def test_the_wheel_grades_with_its_own_files(installed, sandbox):
    feedback = installed(
        "check", SAMPLES / "cleo_classy", "--sandbox", sandbox.name, "--out", "out"
    )
    assert "Score: 10/10" in feedback
    assert "cleo_classy" in (installed.home / "out" / "report.html").read_text()
    assert "3 of 3" in installed("selftest", "hanoi", "--sandbox", sandbox.name)
    assert (installed.home / "site/grader/_bundled/queens/solver.py").exists()


@pytest.fixture(scope="module")
def bundle(installed):
    installed("gradescope", "--to", "bundle.zip")
    return installed.home / "bundle.zip"


def test_a_wheel_and_a_checkout_make_the_same_bundle(bundle, tmp_path):
    cli("gradescope", "--to", tmp_path / "bundle.zip")
    assert (tmp_path / "bundle.zip").read_bytes() == bundle.read_bytes()


@pytest.fixture(scope="module")
def gradescope(engine, open_real, bundle):
    """After setup.sh. Yields a function that submits."""

    def submit(files, before="true", assignment=None):
        if assignment:
            site.shell("mv source/assignment bundled")
            site.put(
                {f"source/assignment/{n}": (text.encode(), 0o644) for n, text in assignment.items()}
            )
        results = site.submit(files, before)
        if assignment:
            site.shell("rm -r source/assignment; mv bundled source/assignment")
        return results

    with started(engine, open_real("docker"), "768m") as site:
        assert "8 Queens will be graded" in site.install(bundle)
        yield submit


def test_gradescope_gets_a_score_and_plain_feedback(gradescope):
    results = gradescope({"queens.cpp": queens(row_end=" ")})
    assert (results["score"], results["output_format"], results["test_output_format"]) == (
        9,
        "text",
        "text",
    )
    assert (results["visibility"], results["stdout_visibility"]) == ("visible", "hidden")
    tests = {test["name"]: test for test in results["tests"]}
    assert [test["score"] for test in tests.values()] == [1, 1, 1, 4, 2]
    assert "736 lines end with a space" in tests["format"]["output"]


def test_student_code_can_neither_read_the_bundle_nor_write_the_results(gradescope):
    prying = """if (!geteuid() || fopen("/autograder/source/assignment/solver.py", "r")
        || fopen("/autograder/submission_metadata.json", "r")
        || fopen("/autograder/results/results.json", "w")) { abort(); }"""
    assert gradescope({"queens.cpp": queens(first=prying)})["score"] == 10
    including = gradescope({"queens.cpp": '#include "/autograder/source/assignment/solver.py"\n'})
    assert "Permission denied" in " ".join(including["tests"][0]["output"].split())


def test_an_upload_without_a_source_is_told_so(gradescope):
    results = gradescope({"essay.pdf": "%PDF-1.4"})
    assert "source-missing" in results["tests"][0]["output"]
    assert results["extra_data"] == {"status": "review"}


def test_a_grader_fault_is_a_valid_report_that_says_it_is_no_grade(gradescope):
    without_compiler = (
        "mkdir -p /few; ln -sf $(command -v bash python3 chown chmod cat timeout) /few; PATH=/few"
    )
    results = gradescope({"queens.cpp": queens()}, before=without_compiler)
    (test,) = results["tests"]
    assert (results["score"], results["extra_data"]) == (0, {"status": "ungraded"})
    assert (test["name"].split(":")[0], test["status"]) == ("NOT GRADED", "failed")
    assert "that is not your grade" in " ".join(results["output"].split())


HIDDEN = {
    "Makefile": "",
    "assignment.toml": '[build]\nsources = ["main.cpp"]\n'
    '[[cases]]\nname = "shown"\nstdin = "shown"\nexpected = "1"\npoints = 1\n'
    '[[cases]]\nname = "secret"\nstdin = "MARKER"\nexpected = "2"\npoints = 1\nhidden = true\n',
}
# It keeps a log wherever it can, and earns the second point only if it finds none from before.
LOGGER = """#include <fstream>
#include <iostream>
#include <sys/xattr.h>
int main() {
    std::string word, old;
    std::cin >> word;
    for (std::string folder : {"/tmp", "/var/tmp", "/dev/shm", "/run/lock", ".."}) {
        std::ifstream(folder + "/log") >> old;
        std::ofstream(folder + "/log") << word;
    }
    bool noted = getxattr(".", "user.log", 0, 0) > 0 || !old.empty();
    setxattr(".", "user.log", word.data(), word.size(), 0);
    std::ifstream("/tmp/log") >> old;
    std::cout << (noted || old != word ? 0 : word == "shown" ? 1 : 2);
}
"""


def test_no_run_on_gradescope_finds_what_an_earlier_one_left(gradescope):
    assert gradescope({"main.cpp": LOGGER}, assignment=HIDDEN)["score"] == 2


def test_gradescope_gives_a_program_all_but_tcp_and_udp(gradescope):
    case = '[[cases]]\nname = "{}"\nexpected = "tcp\\nudp\\ndone\\n"\npoints = 1\n'
    toml = '[build]\nsources = ["main.c"]\n' + case.format("first") + case.format("second")
    rules = {"Makefile": "CFLAGS += -pthread\n", "assignment.toml": toml}
    assert gradescope({"main.c": SYSTEMS}, assignment=rules)["score"] == 2


def test_a_slow_submission_is_stopped_in_time_with_what_it_earned(gradescope):
    slow = HIDDEN["assignment.toml"] + "[limits.run]\ncpu_seconds = 600\n"
    source = """#include <cstdio>
    #include <unistd.h>
    int main() { if (getchar() != 's') pause(); printf("1"); }"""
    shorter = "mv source/seconds usual; echo 30 > source/seconds"
    before = f"{shorter}; trap 'mv usual source/seconds' EXIT"
    results = gradescope({"main.cpp": source}, before, {**HIDDEN, "assignment.toml": slow})
    assert (results["score"], results["extra_data"]) == (1, {"status": "review"})
    assert "stopped before its end" in results["output"]


def test_gradescope_charges_no_lateness_and_says_so(gradescope):
    late = '[late]\ndue = 2020-03-02T23:59:00\nzone = "America/Chicago"\nper_day = 1\n'
    rules = {**HIDDEN, "assignment.toml": HIDDEN["assignment.toml"] + late}
    results = gradescope({"main.cpp": LOGGER}, assignment=rules)
    assert (results["score"], "before any late penalty" in results["output"]) == (2, True)


def test_the_cause_of_a_fault_is_kept_from_students_where_something_is_hidden(gradescope):
    results = gradescope({"main.cpp": LOGGER}, assignment={**HIDDEN, "Makefile": "$(error MARKER)"})
    assert results["extra_data"] == {"status": "ungraded"}
    assert "MARKER" not in json.dumps(results)


@pytest.fixture(scope="module")
def site(engine, open_real):
    """Where setup.sh has yet to run."""
    with started(engine, open_real("docker")) as site:
        yield site


def set_up(site, compiler, tmp_path):
    rules = HIDDEN["assignment.toml"].replace("[build]", f'[build]\ncompiler = "{compiler}"')
    write_class(tmp_path, {"rules": {**HIDDEN, "assignment.toml": rules}})
    cli("gradescope", "--assignment=rules", "--to=bundle.zip", cwd=tmp_path)
    return site.set_up(tmp_path / "bundle.zip")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("compiler", "reason"),
    [
        ("g++ 99", "asks for g++ 99, which apt could not install"),
        ("clang 14", 'asks for "clang 14", but this image builds with g++ 1'),
    ],
)
def test_a_compiler_that_cannot_be_had_fails_the_set_up(site, compiler, reason, tmp_path):
    site.shell("echo 'Acquire::Retries 0;' > /etc/apt/apt.conf.d/offline")
    said = set_up(site, compiler, tmp_path)
    assert reason in said
    assert "exit 1" in said.splitlines()  # stdout and stderr arrive in either order


@pytest.mark.slow
def test_the_assignment_s_compiler_is_used_though_the_image_defaults_to_another(site, tmp_path):
    """There is no network, so the default is what changes: to one that builds nothing."""
    release = site.shell("g++ -dumpversion").strip()
    site.shell("rm /usr/bin/g++; printf '#!/bin/sh\\necho 5' > /usr/bin/g++; chmod +x /usr/bin/g++")
    assert f"will be graded with g++ {release}." in set_up(site, f"g++ {release}", tmp_path)
    assert site.submit({"main.cpp": LOGGER})["score"] == 2
