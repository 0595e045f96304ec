"""Classes of distinct submissions: one made from the samples, and one with unit tests."""

import random
import shutil
from pathlib import Path

import tomlkit

from grader.assignment.bundled import find_assignment
from tests.benchmark.labs import Lab, write_lab
from tests.support import QUEENS, SAMPLES

EXTRA_HEADERS = ("algorithm", "cmath", "cstdlib", "iomanip", "string", "vector")
FLOOD = "eddie_endless"  # the baseline has no limits, and would never finish it
NOT_MIXED = (FLOOD, "sam_semicolon", "wanda_warning")  # build faults are dealt out separately
RIGHT = (
    "ada_example",
    "bertie_backtrack",
    "cleo_classy",
    "dot_sideways",
    "percy_printf",
    "winnie_windows",
)
WARNINGS = (
    "void spare() { int unused; }",
    "int spare(int n) { if (n) return 1; }",
    "bool spare(int n, unsigned size) { return n < size; }",
    "void spare(int n) { if (n = 1) {} }",
)
ERRORS = (
    "void spare() { int n = 1 return; }",
    "void spare() { totl++; }",
    "void spare() { printBoard(8); }",
    "void spare() {",
    "void absent(); void spare() { absent(); }",
)
CATCH2 = Path("/usr/include/catch2/catch.hpp")
CATCH2_TOML = """[build]
sources = ["calc.cpp", "calc.h"]
provided = ["catch.hpp", "test_main.cpp", "tests.cpp"]
program = "tests"

[[cases]]
name = "all"
arguments = ["--reporter", "compact"]
expected = "Passed all 10 test cases with 10 assertions.\\n\\n"
points = 10
"""


def queens_lab(folder, count):
    return Lab("queens", mixed_class(folder / "class", count), "make && ./queens")


def mixed_class(folder, count, flooding=0.0):
    """Samples that build, right and wrong, given the build faults and prefixes of real classes."""
    chance = random.Random(8)
    samples = [path for path in sorted(SAMPLES.glob("[!.]*")) if path.name not in NOT_MIXED]
    faults = _dealt(
        chance, count, {**dict.fromkeys(WARNINGS, 1 / 20), **dict.fromkeys(ERRORS, 1 / 40)}
    )
    prefixes = _dealt(chance, count, {"bits": 0.05, "macro": 0.025, "another header": 0.175})
    for number, (fault, prefix) in enumerate(zip(faults, prefixes, strict=True)):
        floods = number < flooding * count
        sample = SAMPLES / FLOOD if floods else samples[number % len(samples)]
        text = _prefix(chance, prefix) + _source(sample) + fault
        if sample.name not in RIGHT:  # so that no two wrong outputs are the same
            text += f'\nint greeting = (std::cout << "by student {number}\\n", 0);\n'
        _write(folder, number, sample, text)
    return folder


def _dealt(chance, count, shares):
    cards = [card for card, share in shares.items() for _ in range(round(share * count))]
    return chance.sample(cards + [""] * (count - len(cards)), count)


def _prefix(chance, kind):
    if kind == "bits":
        return _includes(["bits/stdc++.h"])
    first = [chance.choice(EXTRA_HEADERS)] if kind == "another header" else []
    rest = [name for name in _extras(chance) if name not in first]
    return "#define QUEENS 8\n" * (kind == "macro") + _includes([*first, "iostream", *rest])


def _extras(chance):
    return chance.sample(EXTRA_HEADERS, chance.choice((0, 0, 1, 1, 2, 3)))


def _includes(names):
    return "".join(f"#include <{name}>\n" for name in names)


def _source(sample):
    return next(sample.glob("*.cpp")).read_text()


def _write(folder, number, sample, text):
    student = folder / f"student{random.Random(number).randrange(10**12):012}"
    student.mkdir(parents=True)
    for header in sample.glob("*.h"):
        (student / header.name).write_bytes(header.read_bytes())
    (student / "queens.cpp").write_text(f"{text}\nint student_number = {number};\n")
    (student / "Makefile").write_text(QUEENS.makefile + "all: queens\n")


def catch2_lab(folder, count):
    """An assignment of ten tests, and a class whose folders also hold what `make` needs."""
    tests = "".join(f'TEST_CASE("{n}") {{ CHECK(twice({n}) == {2 * n}); }}\n' for n in range(10))
    given = {
        "catch.hpp": CATCH2.read_text(),
        "test_main.cpp": '#define CATCH_CONFIG_MAIN\n#include "catch.hpp"\n',
        "tests.cpp": f'#include "catch.hpp"\n#include "calc.h"\n{tests}',
        "Makefile": "CXXFLAGS += -Wall -Werror -std=c++17\n"
        "tests: tests.o test_main.o calc.o\n\t$(CXX) $(CXXFLAGS) -o $@ $^\n",
    }
    body = '#include "calc.h"\nint twice(int n) { return 2 * n; }\n'
    programs = ({"calc.h": f"int twice(int n{n});\n", "calc.cpp": body} for n in range(count))
    lab = write_lab(folder, given, {"assignment.toml": CATCH2_TOML}, programs, "./tests")
    return lab._replace(step=5)


def part_of_example(folder, count=0, bugs=False):
    """Copy commonest-number with its shown case, `count` generated ones, and perhaps its bugs."""
    shutil.copytree(find_assignment("commonest-number"), folder)
    rules = tomlkit.loads((folder / "assignment.toml").read_text()).unwrap()
    shown, generated = rules["cases"]
    rules["cases"] = [shown, {**generated, "count": count}] if count else [shown]
    rules["criteria"] = {"own-tests": rules["criteria"]["own-tests"]} if bugs else {}
    if not bugs:
        rules["build"]["sources"] = ["mode.cpp"]
    del rules["examples"]
    (folder / "assignment.toml").write_text(tomlkit.dumps(rules))
    return folder
