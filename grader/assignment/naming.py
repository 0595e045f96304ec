"""The ways in which a case, or a string in code, may name a provided file."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from fnmatch import fnmatchcase
from posixpath import basename, commonprefix, normpath, splitext

from grader.assignment.case_files import case_files
from grader.assignment.definition import Assignment
from grader.assignment.targets import CMAKE_FOLDER
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.text.shown import decode

_ABOVE = re.compile(r"^(\.{0,2}/)+")
_NUMBER = re.compile(r"%[\d.]*l*[diuz]+|\{\}")


class Named(IntEnum):
    NOT = 0
    BY_FOLDER = 1
    ITSELF = 2


@dataclass(frozen=True)
class Names:
    paths: frozenset[str]
    """The words of cases, each of which may be the path of a file or folder."""
    literals: frozenset[str]
    """The strings of code, which may also be the start or the end of a path."""

    def of(self, file: str) -> Named:
        whole = f"/{file}"
        ends = (whole.endswith(f"/{each}") or each.endswith(whole) for each in self.literals)
        if file in self.paths or any(ends):
            return Named.ITSELF
        # A helper may add the folder and the ending, or the build may copy the file to the top.
        short = {basename(file), splitext(basename(file))[0]} if "/" in file else set()
        if short & (self.paths | self.literals):
            return Named.ITSELF
        starts = (re.split("[%{]", literal)[0] for literal in self.literals)
        is_inside = self.has_folder_of(file) or file.startswith((*(s for s in starts if "/" in s),))
        return Named.BY_FOLDER if is_inside else Named.NOT

    def has_folder_of(self, file: str) -> bool:
        return any(file.startswith(f"{path}/") for path in self.paths)

    def numbers(self, file: str) -> bool:
        """Say whether a string such as "in%d.txt" can name a file."""
        formats = filter(_NUMBER.search, self.literals)
        return any(fnmatchcase(file, _NUMBER.sub("[0-9]*", each)) for each in formats)


def names_in(
    assignment: Assignment, hidden: bool, keys: Collection[str], code: Iterable[bytes]
) -> Names:
    """Gather what some code and either the hidden or the shown cases name, under `keys` too."""
    paths: set[str] = set()
    for case, table in zip(assignment.cases, assignment.table.tables("cases"), strict=False):
        if case.hidden == hidden:
            paths.update(file.path for file in case_files(table, keys))
            words = (*case.arguments, *case.environment.values())
            paths.update(*(word.split("=") for word in words))
            paths.update(word[2:] for word in words if re.match(r"-\w.*[./]", word))  # -fFILE
            typed = set(decode(case.stdin).split())
            paths.update(
                typed & assignment.provided.keys(), (w for w in typed if "." in w or "/" in w)
            )
    paths = {_ABOVE.sub("", normpath(path)) for path in paths if path}
    paths |= {file for copy, file in copies(assignment) if copy in paths}
    return Names(frozenset(filter(None, paths)), literals_in(code))


def literals_in(code: Iterable[bytes]) -> frozenset[str]:
    """Gather the strings of some sources, and the words of those, outside `#include` lines."""
    literals: set[str] = set()
    for source in (each for each in code if not (is_framework(each) or syntax.is_binary(each))):
        text = re.sub(r"(?m)^[ \t]*#[ \t]*include.*", "", decode(source))
        for string in (token.strip('"') for token in syntax.tokens(text) if token[0] == '"'):
            literals.update([string], (w for w in re.split(r"[\s<>|]+", string) if "." in w))
    return frozenset(filter(None, (_ABOVE.sub("", each) for each in literals)))


def copies(given: Assignment) -> Iterator[tuple[str, str]]:
    """Pair each product with the provided file of its name whose path ends most like its own."""
    by_name: dict[str, list[str]] = {}
    for file in given.provided:
        by_name.setdefault(basename(file), []).append(file)
    for product in (each for target in given.targets.values() for each in target.products):
        if files := by_name.get(basename(product)):
            file = max(files, key=lambda file: len(commonprefix([file[::-1], product[::-1]])))
            yield product, file
            if (linked := product.removeprefix(CMAKE_FOLDER)) not in given.provided:
                yield linked, file
