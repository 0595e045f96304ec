"""The instructor's part of a build, and what can be told from its text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from posixpath import basename

from grader.assignment.definition import Assignment
from grader.build.include_prefix import first_includes
from grader.cpp.syntax import HEADERS, UNITS

Files = Mapping[str, bytes]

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
_QUOTED = re.compile(rb'^#include "(?:[^"\n]*/)?([^"/\n]+)"', re.M)
_ABSENT = b"#if __INCLUDE_LEVEL__\n#error\n#endif\n"
_ANY_HEADER = "".join(
    f"\n%{suffix}:\n\t@mkdir -p $(@D) && echo '#error' > $@\n" for suffix in HEADERS
).encode()


def instructors(files: Files, assignment: Assignment) -> dict[str, bytes]:
    """By content, as a student's file may have the name of a hidden one."""
    given = [assignment.provided, *(program.files for program in assignment.programs.values())]
    return {name: data for name, data in files.items() if any(g.get(name) == data for g in given)}


def without_student(provided: Files, makefile: bytes, assignment: Assignment) -> dict[str, bytes]:
    """Enough for make to reach every provided unit. One that needs the student's work fails."""
    absent = dict.fromkeys(assignment.sources, _ABSENT)
    return {**absent, **provided, "Makefile": makefile + _ANY_HEADER}


def hides_a_header(assignment: Assignment) -> bool:
    hidden = (program for program in assignment.programs.values() if program.hidden)
    return any(name.endswith(HEADERS) for program in hidden for name in program.files)


def promising_units(provided: Files, assignment: Assignment) -> list[str]:
    """Not a driver that plainly needs the student's work, unless its opening can be shared."""
    if any(map(_UNREPEATABLE.search, provided.values())):
        return []
    own = {basename(name).encode() for name in assignment.sources}
    units = (name for name in provided if name.endswith(UNITS))
    return [
        n for n in units if own.isdisjoint(_QUOTED.findall(provided[n])) or _opening(provided[n])
    ]


def framework_units(provided: Files) -> set[str]:
    """Those that hold the body of a test framework, which is slow to compile and large."""
    units = (name for name in provided if name.endswith(UNITS))
    return {
        n for n in units if n.endswith(_FRAMEWORK_SOURCES) or _FRAMEWORK_MAIN.search(provided[n])
    }


def openings(provided: Files) -> dict[str, str]:
    """For units that begin with a framework's header, or the library's and then that: the lines."""
    found = {name: _opening(data) for name, data in provided.items() if name.endswith(UNITS)}
    return {name: opening for name, opening in found.items() if opening}


def _opening(source: bytes) -> str:
    lines = opening = ""
    for spelt in first_includes(source.replace(b"\r\n", b"\n")):
        lines += f"#include {spelt}\n"
        if _FRAMEWORK.fullmatch(spelt[1:-1]):
            opening = lines
        elif not re.fullmatch(r"<\w+>", spelt):
            break
    return opening
