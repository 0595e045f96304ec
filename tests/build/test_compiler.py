"""The compiler that is named is the one that builds, with the flags that the makefile gives it."""

import copy
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from grader.sandbox.toolchain import satisfies
from tests.checks.build.assignments import OK, case, graded, outcomes, plan_for
from tests.support import SAMPLES, cli, prepared, unwrapped

MAIN = f'sources = ["main.cpp"]\n{case()}'
RECURSIVE = """#include <stdio.h>
int down(int n) { return n ? down(n - 1) : THEIRS; }
int main() { puts(down(50) ? "ok" : "no"); }
"""
RECURSION = "[criteria.recursion]\npoints = 2\n"
WAYS = {
    "set": "CXX = g++ -DTHEIRS=1",
    "extended": "CXX += -DTHEIRS=1",
    "by default": "CXX ?= false\nCPPFLAGS = -DTHEIRS=1",
    "overridden": "override CXX := c++ -DTHEIRS=1",
    "by path": "CXX = /usr/bin/g++ -DTHEIRS=1",
    "put together": "NAME = g++\nCXX = /usr/bin/$(NAME) -DTHEIRS=1",
    "looked up": "CXX := $(shell which g++) -DTHEIRS=1",
    "on another PATH": "export PATH := /usr/bin:/bin\nCXX = g++ -DTHEIRS=1",
    "launched": "CXX = env g++ -DTHEIRS=1",
    "in a recipe": "main: main.cpp\n\tg++ -DTHEIRS=1 $(CXXFLAGS) $< -o $@",
}


@pytest.fixture
def as_on_arm(local):
    changed = copy.copy(local)
    changed.toolchain = replace(local.toolchain, machine="aarch64-linux-gnu")
    return changed


@pytest.mark.parametrize("way", WAYS)
def test_the_instrumented_build_has_their_flags_and_ours(way, local, tmp_path):
    makefile = f"CXXFLAGS += -O2\n{WAYS[way]}\n"  # which cannot be patched
    plan = plan_for(tmp_path, MAIN + RECURSION, {"Makefile": makefile})
    results = graded(tmp_path, plan, local, {"ada/main.cpp": RECURSIVE})
    assert outcomes(results) == {"ada": (7, "passed")}


def test_where_nothing_can_be_preloaded_compilers_on_path_are_still_wrapped(local, tmp_path):
    bare = copy.copy(local)
    libraries = local.toolchain.libraries - {"intercept.so"}
    bare.toolchain = replace(local.toolchain, libraries=libraries, identity="bare")
    plan = plan_for(tmp_path, MAIN, {"Makefile": "CXXFLAGS = -Wall -Werror=unused-variable\n"})
    work = {"ada/main.cpp": OK.replace("puts", "int unused; puts")}
    assert outcomes(graded(tmp_path, plan, bare, work)) == {"ada": (5, "passed", "compile-warning")}


def test_on_arm_the_warnings_in_cxx_are_kept(as_on_arm, tmp_path):
    toml = f"{MAIN}[criteria.build]\npoints = 1\n"
    plan = plan_for(tmp_path, toml, {"Makefile": "CXX = g++ -Wall -Werror\n"})
    work = {"ada/main.cpp": OK, "wanda/main.cpp": OK.replace("puts", "int unused; puts")}
    assert outcomes(graded(tmp_path, plan, as_on_arm, work)) == {
        "ada": (6, "passed"),
        "wanda": (5, "failed", "compile-warning"),
    }


def test_on_arm_the_makefiles_choice_of_char_prevails(as_on_arm, tmp_path):
    plan = plan_for(tmp_path, MAIN, {"Makefile": "CXX = g++ -funsigned-char\n"})
    work = {"ada/main.cpp": f'static_assert(char(-1) > 0, "");\n{OK}'}
    assert outcomes(graded(tmp_path, plan, as_on_arm, work)) == {"ada": (5, "passed")}


def test_a_release_stands_for_its_updates_and_its_gcc():
    used = ("g++ 12.2.0", "gcc 12.1.0", "g++ 120.1.0", "g++ 11.3.0", "clang 12.0.0")
    assert [each for each in used if satisfies(each, "g++ 12")] == ["g++ 12.2.0", "gcc 12.1.0"]


def test_a_program_in_c_names_gcc(sandbox, tmp_path):
    plan = plan_for(tmp_path, MAIN.replace(".cpp", ".c"), {"Makefile": "CFLAGS += -Wall\n"})
    named = prepared(plan.assignment, sandbox)[1].toolchain.compiler
    assert named == sandbox.toolchain.compiler.replace("g++", "gcc")


@pytest.mark.parametrize("temporary", ["/tmp", "/var/tmp"])
def test_a_compiler_that_the_sandbox_cannot_see_is_not_passed_over(temporary, local):
    with tempfile.TemporaryDirectory(dir=temporary) as prefix:
        (compiler := Path(prefix, "bin/g++")).parent.mkdir()
        compiler.write_text(f'#!/bin/sh\nexec {shutil.which("g++")} "$@"\n')
        compiler.chmod(0o755)
        path = f"{compiler.parent}:{os.environ['PATH']}"
        done = cli("check", SAMPLES / "ada_example", "--sandbox=local", exits=3, PATH=path)
    assert f"the local sandbox cannot run {compiler}" in unwrapped(done.stderr)
    assert "This is not a zero" in done.stdout
