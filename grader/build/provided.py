"""The instructor's part of a build, and which of its units are worth compiling once."""

from __future__ import annotations

import re

from grader.assignment.definition import Assignment, Files
from grader.build.include_prefix import first_includes
from grader.build.step import OWN_FOLDER
from grader.build.stubs import RULES, STUB_RULES
from grader.cpp.syntax import HEADERS, UNITS

# Only these are precompiled, since every student of every assignment can read the result.
_FRAMEWORK = re.compile(
    r"(.*/)?(catch(_amalgamated)?\.hpp|catch2/.+\.hpp|doctest\.h|gtest\.h|gmock\.h)"
)
_FRAMEWORK_MAIN = re.compile(
    rb"^[ \t]*#[ \t]*define[ \t]+(CATCH_CONFIG_(MAIN|RUNNER)|DOCTEST_CONFIG_IMPLEMENT)", re.M
)
_FRAMEWORK_SOURCES = ("catch_amalgamated.cpp", "gtest-all.cc", "gmock-all.cc")
# With these, the same text need not make the same object.
_UNREPEATABLE = re.compile(rb"\.incbin|__(DATE|TIME|TIMESTAMP)__")
_ABSENT = b"#if __INCLUDE_LEVEL__\n#error\n#endif\n"


def instructors(files: Files, assignment: Assignment) -> dict[str, bytes]:
    """Pick the provided files by content, since a student's may have the name of a hidden one."""
    given = [assignment.provided, *(program.files for program in assignment.programs.values())]
    return {name: data for name, data in files.items() if any(g.get(name) == data for g in given)}


def without_student(asked: Files, assignment: Assignment) -> dict[str, bytes]:
    """Return enough of a build's files to reach every provided unit, with nothing of a student's.

    A unit that includes one of their files fails.
    """
    read = (file for target in assignment.targets.values() for file in target.files)
    theirs = (file for file in (*assignment.sources, *read) if file not in assignment.all_provided)
    absent = {file: _ABSENT for file in theirs if not file.startswith((".", "/"))}
    ours = {n: data for n, data in asked.items() if n == "Makefile" or n.startswith(OWN_FOLDER)}
    folders = dict.fromkeys(assignment.folders, b"")
    return {**folders, **absent, **instructors(asked, assignment), **ours, STUB_RULES: RULES}


def hides_a_header(assignment: Assignment) -> bool:
    hidden = (program for program in assignment.programs.values() if program.hidden)
    return any(name.endswith(HEADERS) for program in hidden for name in program.files)


def promising_units(provided: Files, assignment: Assignment, output: str) -> list[str]:
    """List a program's units that read nothing of a student's, or whose prefix can be shared."""
    if any(map(_UNREPEATABLE.search, provided.values())):
        return []
    targets = (target for target in assignment.targets.values() if target.output == output)
    units = [unit for target in targets for unit in target.units]
    built = {file for unit in units for file in unit.files if file.endswith(UNITS)}
    theirs = {unit.source for unit in units if assignment.is_students(unit)}
    return [n for n in provided if n in built and (n not in theirs or _prefix(provided[n]))]


def framework_units(provided: Files) -> set[str]:
    """List the units that hold the body of a test framework, which is slow to compile."""
    units = (name for name in provided if name.endswith(UNITS))
    return {
        n for n in units if n.endswith(_FRAMEWORK_SOURCES) or _FRAMEWORK_MAIN.search(provided[n])
    }


def prefixes(provided: Files) -> dict[str, str]:
    """Return the include prefix of each unit in which that ends with a framework's header."""
    found = {name: _prefix(data) for name, data in provided.items() if name.endswith(UNITS)}
    return {name: prefix for name, prefix in found.items() if prefix}


def _prefix(source: bytes) -> str:
    lines = prefix = ""
    for spelt in first_includes(source.replace(b"\r\n", b"\n")):
        lines += f"#include {spelt}\n"
        if _FRAMEWORK.fullmatch(spelt[1:-1]):
            prefix = lines
        elif not re.fullmatch(r"<\w+>", spelt):
            break
    return prefix
