"""A CMakeLists.txt in place of a Makefile."""

import shutil

import pytest

from grader.grading import batch
from tests.checks.build.assignments import OK, case, graded, outcomes, plan_for
from tests.checks.suite.suites import missing
from tests.support import prepared

HEAD = """cmake_minimum_required(VERSION 3.10)
project(lab CXX)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_BUILD_TYPE Release)
add_compile_options(-Wall -Werror)
"""


@pytest.fixture(autouse=True)
def cmake(require, monkeypatch):
    require("cmake", "" if shutil.which("cmake") else "it is not installed")
    monkeypatch.setattr(batch, "RETRY_PAUSE_SECONDS", 0)


def test_warnings_errors_and_bugs_are_told_as_with_make(tmp_path, local):
    lists = HEAD + "get_filename_component(name ${CMAKE_CURRENT_SOURCE_DIR} NAME)\n"
    lists += "add_executable(${name} src/main.cpp)\n"
    toml = 'sources = ["src/main.cpp"]\nprogram = "lab"\n' + case()
    plan = plan_for(tmp_path, toml, {"CMakeLists.txt": lists})
    work = {
        "ada/main.cpp": OK.replace("puts", "int spare; puts"),
        "ada/CMakeLists.txt": "not this one",
        "bo/main.cpp": OK + "auto one() { return 1; }\n",
        "cy/main.cpp": OK + "struct A { A() { int *p = new int; delete p; *p = 1; } } a;\n",
    }
    results = graded(tmp_path, plan, local, work, "always")
    first = {who: (*each.findings, *each.notes)[0] for who, each in results.items()}
    assert plan.assignment.packages == ("cmake",)
    assert {who: (results[who].score, f.code, f.file, f.line) for who, f in first.items()} == {
        "ada": (5, "compile-warning", "src/main.cpp", 2),
        "bo": (0, "compile-error", "src/main.cpp", 3),
        "cy": (5, "memory-error", "src/main.cpp", 3),
    }
    assert "built as C++11" in first["bo"].message


def test_an_absent_or_hidden_source_stops_only_its_own_target(tmp_path, local):
    lists = HEAD + "".join(f"add_executable({n} {n}.cpp)\n" for n in ("one", "two", "secret"))
    toml = 'sources = ["one.cpp", "two.cpp"]\nprovided = ["secret.cpp"]\n' + case("one")
    toml += case("two", 'program = "two"') + case("secret", 'program = "secret"\nhidden = true')
    plan = plan_for(tmp_path, toml, {"CMakeLists.txt": lists, "secret.cpp": OK})
    assert not prepared(plan.assignment, local)[0].assignment.provided.get("secret.cpp")
    results = graded(tmp_path, plan, local, {"ada/one.cpp": OK})
    assert outcomes(results) == {"ada": (10, "failed", "source-missing")}


def test_a_project_that_does_not_configure_is_nobodys_zero(tmp_path, local):
    lists = HEAD + "find_package(Invented REQUIRED)\nadd_executable(main main.cpp)\n"
    plan = plan_for(tmp_path, 'sources = ["main.cpp"]\n' + case(), {"CMakeLists.txt": lists})
    (result,) = graded(tmp_path, plan, local, {"ada/main.cpp": OK}).values()
    assert result.score is None
    assert "CMakeLists.txt:6" in result.error
    assert "Invented" in result.error


@pytest.mark.parametrize(
    ("package", "module"), [("GTest", "GoogleTest"), ("Catch2", "Catch"), ("doctest", "doctest")]
)
def test_discovering_tests_does_not_run_the_program_in_its_build(
    package, module, tmp_path, local, require
):
    require(package.lower(), missing(package.lower()))
    lists = HEAD + f"find_package({package} REQUIRED)\nadd_executable(main main.cpp)\n"
    lists += f"list(APPEND CMAKE_MODULE_PATH ${{{package}_DIR}})\ninclude({module})\n"
    lists += f"{package.lower().removesuffix('2')}_discover_tests(main)\n"
    plan = plan_for(tmp_path, 'sources = ["main.cpp"]\n' + case(), {"CMakeLists.txt": lists})
    results = graded(tmp_path, plan, local, {"ada/main.cpp": "int main() { __builtin_trap(); }"})
    assert results["ada"].codes[0] == "crash"
