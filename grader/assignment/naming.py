"""The ways in which a case, or a string in code, may name a provided file."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from posixpath import basename, commonprefix, normpath, splitext
from typing import NamedTuple

from grader.assignment.case_files import case_files
from grader.assignment.definition import Assignment
from grader.assignment.shell_line import named_by, paths_in, words_in
from grader.assignment.targets import CMAKE_FOLDER
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.text.shown import decode

_ABOVE = re.compile(r"^(\.{0,2}/)+")
_BETWEEN_PIECES = re.compile(r"/|%[-\d.*]*[lzh]*[a-z]|\{[^{}]*\}")
_JOINERS = "-_."
_DIGITS = "0123456789"


class Named(IntEnum):
    """How surely some code or cases name a file."""

    NOT = 0
    BY_FOLDER = 1
    BY_NUMBER = 2
    """Its name can be put together from strings and some number, as by `"in" + n + ".txt"`."""
    IN_PIECES = 3
    ITSELF = 4


class Claim(NamedTuple):
    """The greater of two claims to a file names it whole, or else names more of its folders."""

    is_whole: bool
    folders: int
    named: Named


@dataclass(frozen=True)
class Names:
    paths: frozenset[str]
    """The words of cases, each of which may be the path of a file or folder."""
    literals: frozenset[str]
    """The strings of code, which may also be any piece of a path."""

    def of(self, file: str) -> Named:
        whole = f"/{file}"
        if file in self.paths or any(f"/{each}".endswith(whole) for each in self.literals):
            return Named.ITSELF
        *folders, name = file.split("/")
        is_inside = self._depth(file) > 0
        # A helper may add the folder and the ending, or the build may copy the file to the top.
        is_whole = folders and {name, splitext(name)[0]} & (self.paths | self.literals)
        if is_whole or any(whole.endswith(f"/{each}") for each in self.literals):
            named = Named.ITSELF
        elif is_inside or name.strip(_DIGITS + _JOINERS):
            named = self._put_together(name, [len(basename(each)) for each in self._stems(file)])
        else:
            return Named.NOT
        if named and Named.BY_NUMBER in map(self._put_together, folders):
            return Named.BY_NUMBER
        return named or (Named.BY_FOLDER if is_inside else Named.NOT)

    def claim(self, file: str) -> Claim:
        named = self.of(file)
        return Claim(named == Named.ITSELF, self._depth(file), named)

    def has_folder_of(self, file: str) -> bool:
        return any(file.startswith(f"{path}/") for path in self.paths)

    def _depth(self, file: str) -> int:
        """Count how many of a file's folders are named, from the top."""
        starts = (*filter(file.startswith, self._starts), *self._stems(file))
        reach = max(map(len, starts), default=0)
        return file[: reach + 1].count("/")

    def _stems(self, file: str) -> set[str]:
        """List the words of cases that give a file's folder and the start of its name."""
        return {file[:end] for end in range(file.rfind("/") + 2, len(file))} & self.paths

    @cached_property
    def _starts(self) -> list[str]:
        starts = (re.split("[%{]", literal)[0] for literal in self.literals)
        return [*(f"{path}/" for path in self.paths), *(each for each in starts if "/" in each)]

    @cached_property
    def _pieces(self) -> set[str]:
        """Collect the pieces of names. A number alone in a string is more often a result."""
        strings = (each for each in self.literals if not each.isdigit())
        return {*self.paths, *(piece for each in strings for piece in _BETWEEN_PIECES.split(each))}

    def _put_together(self, name: str, given: Collection[int] = ()) -> Named:
        """Say how a name can be made, if its start is `given` up to any of some lengths."""
        for named, free in ((Named.IN_PIECES, _JOINERS), (Named.BY_NUMBER, _JOINERS + _DIGITS)):
            reached = {0, *given}
            for end in range(1, len(name) + 1):
                is_free = end - 1 in reached and name[end - 1] in free
                if is_free or any(name[start:end] in self._pieces for start in reached):
                    reached.add(end)
            if len(name) in reached:
                return named
        return Named.NOT


def names_in(
    assignment: Assignment, hidden: bool, keys: Collection[str], code: Iterable[bytes]
) -> Names:
    """Gather what some code and either the hidden or the shown cases name, under `keys` too."""
    paths: set[str] = set()
    for case in assignment.cases:
        if case.hidden == hidden:
            paths.update(file.path for file in case_files(assignment.table_of(case), keys))
            scripts, data = named_by(case, {**assignment.provided, **case.files})
            paths.update(*(paths_in(script, assignment.provided) for script in scripts))
            words = [*case.arguments, *case.environment.values(), *words_in("\n".join(scripts))]
            paths.update(*(word.split("=") for word in words))
            paths.update(word[2:] for word in words if re.match(r"-\w.*[./]", word))  # -fFILE
            typed = {word for text in (decode(case.stdin), *data) for word in text.split()}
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


def with_imports(files: Iterable[str], provided: Mapping[str, bytes]) -> set[str]:
    """Add to some files each provided module that the Python scripts among them may import."""
    modules = [file for file in provided if file.endswith(".py")]
    found = [*files]
    for file in found:
        if file in modules:
            lines = re.findall(r"(?m)^\s*(?:from|import)\s(?:\([^)]*|.)*", decode(provided[file]))
            words = {"__init__", *re.findall(r"\w+", " ".join(lines))} if lines else set()
            found += {each for each in modules if splitext(basename(each))[0] in words} - {*found}
    return {*found}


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
