"""What can be told of a makefile by reading it, and the one rule that we may add to it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from posixpath import basename, splitext

from grader.cpp import syntax

COMPILER = r"(?:[\w.-]+-)?(?:g?cc|clang|(?:g|c|clang)\+\+)(?:-[\d.]+)?"
"""A pattern for the name of one."""

_PLAIN_GXX = re.compile(r"(?<![^\s@])(?:CXX\s*[:?]*=\s*)?g\+\+(?!\S)|\$[({]CXX[)}]")
_CHOOSING = re.compile(
    rf"\b(?:CXX|CC|PATH|(?:COMPILE|LINK)\.\w+)\b|(?<![\w+.-]){COMPILER}(?![\w+])|^-?include\s",
    re.MULTILINE,
)


def may_choose_compiler(makefile: str) -> bool:
    """False if it names none but plain g++, and sets nothing by which make finds one."""
    return bool(_CHOOSING.search(_PLAIN_GXX.sub("", _plain(makefile).replace("=", "= "))))


def globs(makefile: str) -> tuple[str, ...]:
    """Those by which it finds sources to build, such as `*.cpp`."""
    # Other recipes, such as one that zips the sources, build nothing.
    lines = _plain(makefile).split("\n")
    building = (line for line in lines if re.match(r"[^\t]|.*(CXX|CC|LINK|\+\+ |cc )", line))
    found = re.findall(r"(?<![\w$-])[\w-]*\*[\w*]*\.\w+", " ".join(building))  # not $*.cpp
    return tuple(glob for glob in found if glob.endswith(syntax.COMPILED))


def reached(makefile: str, targets: Iterable[str], files: Iterable[str]) -> list[str]:
    """The files whose stems the targets lead to, through rules and variables."""
    rules = [(_stems(re.split(r"[:=]", rule)[0]), _stems(rule)) for rule in _rules(makefile)]
    found, size = set(targets), -1
    while size < (size := len(found)):
        found.update(*(whole for head, whole in rules if found & head))
    return [file for file in files if splitext(basename(file))[0] in found]


def linking_optional(
    makefile: str, program: str, optional: Sequence[str], named: Sequence[str]
) -> str:
    """Where make's built-in rule links the program, it also takes the sources that students add.

    One that another file includes is part of that file.
    """
    added = [glob for glob in optional if glob.endswith(syntax.COMPILED)]
    recipes = (rule.partition(":")[0] for rule in _rules(makefile) if re.search(r"\n\t|;", rule))
    if not added or globs(makefile) or any(map(_may_name(program).search, recipes)):
        return makefile
    found = f"$(filter-out {' '.join(named)},$(wildcard {' '.join(added)}))"
    included = """$(shell grep 'include *"$(unit)"' $(wildcard *.*) Makefile)"""
    return f"{makefile}\n{program}: $(foreach unit,{found},$(if {included},,$(unit)))\n"


def _may_name(program: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{re.escape(program)}|%|\$\S+)(?!\S)")


def _plain(makefile: str) -> str:
    return re.sub(r"#.*", "", makefile).replace("\\\n", " ")


def _rules(makefile: str) -> list[str]:
    """Each with its recipe."""
    return re.split(r"\n(?!\t)", _plain(makefile))


def _stems(text: str) -> set[str]:
    return set(re.findall(r"[\w+-]+", re.sub(r"\.\w+", "", text)))
