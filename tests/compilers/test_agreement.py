"""The samples and the bundled examples get the same scores from every compiler."""

import json
import re
import shutil
import sys

import pytest

from grader.assignment.bundled import bundled_assignments
from tests.compilers.toolchains import NAMES
from tests.product.test_samples import EXPECTED
from tests.support import ROOT, SAMPLES, cli, edit, one_case, stored, unwrapped

NAMED = {
    "g++-11": r"g\+\+ 11\.",
    "g++-12": r"g\+\+ 12\.",
    "arm64": r"g\+\+ 12\.",
    "conda": r"g\+\+ (1[4-9]|[2-9]\d)\.",
    "clang": "clang ",
}
TOLD = "but the assignment is graded with g++ 12"
LISTS = ROOT / "reference/linked-list"
# The rules need g++, and LeakSanitizer needs ptrace, which qemu-user lacks.
APART = {("clang", "linked-list"), ("arm64", "linked-list")}


def expect_samples(done, out, name, is_promised=True):
    assert done.returncode == 0, done.stderr
    assert re.match(NAMED[name], json.loads((out / "results.json").read_text())["compiler"])
    assert (TOLD in unwrapped(done.stderr)) == (is_promised and name not in ("g++-12", "arm64"))
    assert {who: (each["score"], each["status"]) for who, each in stored(out).items()} == {
        who: (each["score"], each["status"]) for who, each in EXPECTED.items()
    }


@pytest.mark.parametrize("name", NAMES)
def test_the_samples(name, installed, tmp_path):
    expect_samples(installed(name).grader("check", SAMPLES, "--out", tmp_path), tmp_path, name)


@pytest.mark.parametrize(("name", "cxx"), [("clang", "clang++"), ("g++-11", "g++-11")])
def test_the_samples_when_the_makefile_chooses(name, cxx, installed, tmp_path):
    installed(name)
    rules, out = shutil.copytree(ROOT / "reference/queens", tmp_path / "rules"), tmp_path / "out"
    (rules / "Makefile").write_text(f"CXX = {cxx} -Wall -Werror\nCXXFLAGS += -std=c++11\n")
    edit(rules / "assignment.toml", ('compiler = "g++ 12"', ""))
    done = cli("check", SAMPLES, "--assignment", rules, "--out", out, "--sandbox=local")
    expect_samples(done, out, name, is_promised=False)
    assert "in main" in (out / "feedback/nell_nullpointer.txt").read_text()


@pytest.mark.parametrize(
    ("name", "assignment"),
    [(name, each) for name in NAMES for each in bundled_assignments() if (name, each) not in APART],
)
def test_the_bundled_examples(name, assignment, installed):
    done = installed(name).grader("selftest", ROOT / "reference" / assignment)
    assert done.returncode == 0, done.stdout + done.stderr


def test_with_clang_a_rule_goes_to_review_and_the_student_is_told(installed):
    done = installed("clang").grader("check", LISTS / "examples/leaky", "--assignment", LISTS)
    for words in ("memory-leak", "rule-unclear", "Score: 10/12", TOLD):
        assert words in unwrapped(done.stdout)


def test_without_the_leak_check_nobody_gets_a_score(installed):
    done = installed("arm64").grader("check", LISTS / "examples/leaky", "--assignment", LISTS)
    assert "the sanitizers do not work here: LeakSanitizer" in unwrapped(done.stderr)
    assert "This is not a zero" in done.stdout


def test_on_arm64_unset_memory_and_recursion_are_judged_as_on_x86(installed):
    tests = ("tests/checks/run/test_fills.py", "tests/checks/recursion/test_recursion.py")
    chosen = "not docker and (test_fills or each_shape)"
    done = installed("arm64").run(sys.executable, "-m", "pytest", *tests, "-k", chosen)
    assert done.returncode == 0, done.stdout
    assert "skipped" not in done.stdout


ARITHMETIC = """#include <cstdio>
volatile double third = 1.0 / 3, three = 3;
int main() { char byte = 200; printf("%d %g\\n", byte, third * three - 1); }
"""


@pytest.mark.parametrize("name", ["g++-12", "arm64"])
def test_char_and_floating_point_are_those_of_x86(name, installed, tmp_path):
    rules = one_case(tmp_path / "rules", 'expected = "-56 0\\n"', "-O2").folder
    (tmp_path / "main.cpp").write_text(ARITHMETIC)
    done = installed(name).grader("check", tmp_path / "main.cpp", "--assignment", rules)
    assert "Score: 10/10" in done.stdout
