"""Small assignments with a suite, for a calc.cpp."""

from pathlib import Path

from grader.assignment.load import load_assignment

HEADERS = {
    "catch": "catch/catch.hpp",
    "catch2": "catch2/catch.hpp",
    "doctest": "doctest/doctest.h",
    "gtest": "gtest/gtest.h",
}
MAKEFILE = "CXXFLAGS += -std=c++17 -Wall -Werror\ntests: tests.o calc.o\n\t$(CXX) -o $@ $^ "


def missing(framework):
    header = Path("/usr/include", HEADERS[framework])
    return "" if header.is_file() else f"there is no {header}"


def suite(folder, framework, tests, keys="points = 6", makefile=MAKEFILE, files=None):
    """`keys` carries on from the table of the criterion `unit`."""
    files = {"tests.cpp": tests, **(files or {})}
    for name, text in {**files, "Makefile": makefile + "\n"}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    (folder / "assignment.toml").write_text(
        f'[build]\nsources = ["calc.cpp"]\nprovided = {list(files)}\nprogram = "tests"\n'
        f"[limits.run]\ncpu_seconds = 1\n"
        f'[criteria.unit]\ncheck = "suite"\nframework = "{framework}"\n{keys}\n',
        encoding="utf-8",
    )
    return load_assignment(folder)


def criterion(result, name="unit"):
    return next(each for each in result.criteria if each.id == name)


def passed(result):
    return {case.name for case in criterion(result).cases if case.share == 1}


def finding(result, case, code="test-failed"):
    (found,) = [each for each in result.findings if (each.case, each.code) == (case, code)]
    return found
