"""What the Makefile, or CMakeLists.txt, says that one target is built from and with."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from posixpath import basename, normpath, splitext

from grader.assignment.cmake import LISTS
from grader.assignment.definition import Assignment
from grader.cpp import syntax

_WORD = re.compile(r"[\w./*%+-]+")
_ALWAYS = {"CXX", "CXXFLAGS", "CPPFLAGS", "CMAKE_CXX_FLAGS", "%"}
_DEFINITION = re.compile(r"""(?<![\w-])-([DU]) ?(\w+)(?:=([^\s"')]*))?""")
_STANDARDS = {"11": 201103, "14": 201402, "17": 201703, "20": 202002}


@dataclass(frozen=True)
class _Statement:
    """A rule with its recipe, a variable, or a command of CMake's."""

    heads: frozenset[str]
    text: str
    conditional: bool


@dataclass(frozen=True)
class Target:
    name: str
    statements: tuple[_Statement, ...]
    """Those that it depends on."""

    @property
    def text(self) -> str:
        return "\n".join(statement.text for statement in self.statements)

    def named_among(self, files: Collection[str]) -> list[str] | None:
        """Those that it is built from. None if that takes more than reading names."""
        if re.search(r"\$\((?:filter|shell (?!pkg-config))|\b(?:REMOVE_ITEM|FILTER)\b", self.text):
            return None
        words = {normpath(word).lstrip("/") for word in _WORD.findall(self.text)}
        stems = {splitext(word)[0] for word in words if word.endswith((*syntax.COMPILED, ".o"))}
        if not any(self.name in each.heads and "\n\t" in each.text for each in self.statements):
            stems.add(self.name)  # for a pattern, or make's built-in rule
        stems |= {splitext(f)[0] for f in files for w in words if "*." in w and fnmatchcase(f, w)}
        paths = {splitext(file)[0] for file in files}
        stems |= {basename(stem) for stem in stems - paths}  # as in build/list.o
        return [file for file in files if {(s := splitext(file)[0]), basename(s)} & stems]

    @property
    def macros(self) -> Mapping[str, str | None]:
        """The value of each that its flags define. None where the build decides as it goes."""
        found: dict[str, str | None] = {}
        for statement in self.statements:
            for flag, name, value in _DEFINITION.findall(statement.text):
                if statement.conditional or "$" in value:
                    found.setdefault(name, None)
                elif flag == "D":
                    found[name] = value or "1"
                else:
                    found.pop(name, None)
        standards = set(re.findall(r"-std=\w+\+\+(\w\w)|CXX_STANDARD (\d\d)", self.text))
        if len(standards) == 1 and (year := _STANDARDS.get("".join(*standards))):
            found["__cplusplus"] = str(year)
        return found


def read_target(name: str, assignment: Assignment) -> Target:
    if assignment.cmake_outline:
        lists = [data for file, data in assignment.provided.items() if basename(file) == LISTS]
        statements = list(_of_cmake(b"\n".join(lists).decode(errors="replace")))
    else:
        statements = list(_of_make(assignment.makefile))
    words, size = {name, *_ALWAYS}, 0
    while size < (size := len(words)):
        reached = [each for each in statements if each.heads & words]
        words |= {word for each in reached for word in _WORD.findall(each.text)}
    return Target(name, tuple(reached))


def _of_make(makefile: str) -> Iterator[_Statement]:
    depth = 0
    for text in re.split(r"\n(?![\t\n])", re.sub(r"#.*", "", makefile).replace("\\\n", " ")):
        depth += bool(re.match(r" *ifn?(eq|def)\b", text)) - bool(re.match(r" *endif\b", text))
        head, rest = [*re.split(r"[:+?]?=|:", text, maxsplit=1), ""][:2]
        if re.match(r" *(ifn?(eq|def)|else)\b", text):
            head, rest = "%", text
        elif "%" in head or "$" in head or re.fullmatch(r"\.\w+\.o *", head):
            # Its targets are not spelt out, so it may serve any. `$(PROGRAM): ...` is followed.
            head = " ".join(_values(head, makefile)) or "%"
        yield _Statement(frozenset(head.split()), rest, depth > 0)


def _values(head: str, makefile: str) -> list[str]:
    """Of the plain variables in it."""
    names = re.findall(r"\$[({](\w+)[)}]", head)
    found = (re.search(rf"^{name} *[:?]?=([^$#\n]*)(#.*)?$", makefile, re.M) for name in names)
    return [] if "%" in head else [value[1] for value in found if value]


def _of_cmake(lists: str) -> Iterator[_Statement]:
    switched_on: set[str] = set()
    doubts: list[bool] = []  # for each `if` that is open
    for command, text in re.findall(r"(\w+)\s*\(([^)]*)\)", re.sub(r"#.*", "", lists)):
        command, words = command.lower(), [word.strip('"') for word in text.split()] or [""]
        if command == "if":
            doubts.append(text.strip("${} ") not in switched_on)
        elif command in ("else", "elseif", "endif"):
            doubts[-1:] = [] if command == "endif" else [True]
        elif command in ("set", "option") and words[-1].upper() in ("1", "ON", "TRUE", "YES"):
            switched_on.update(() if any(doubts) else words[:1])
        head = words[-1 if len(words) < 2 else command in ("file", "list")]
        if command.endswith("compile_definitions"):
            text = " ".join(f"-D{word.removeprefix('-D')}" for word in words)
        general = re.fullmatch(r"add_(compile_\w+|definitions)", command) or "$" in head
        if general or head == "CMAKE_CXX_STANDARD":
            head = "%"
        yield _Statement(frozenset([head]), text, any(doubts))
