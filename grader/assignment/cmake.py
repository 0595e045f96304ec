"""A CMake project, in the terms of make, so that nothing else has to know of it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from importlib import resources

from grader.cpp import syntax
from grader.text.shown import decode

LISTS = "CMakeLists.txt"

_COMMAND = re.compile(r"(\w+)[ \t]*\(([^()]*)\)")
_LISTING = ("add_executable", "add_library", "target_sources", "set", "list")
_KEYWORDS = ("APPEND", "GLOB", "GLOB_RECURSE", "PRIVATE", "PUBLIC", "INTERFACE")
_HERE = re.compile(r"^\$\{CMAKE_CURRENT_(?:SOURCE|LIST)_DIR\}/")


def makefile(provided: Mapping[str, bytes]) -> str:
    """One that configures the project, builds a target, and puts the program beside itself."""
    named: dict[bool, set[str]] = {True: set(), False: set()}
    for folder, command, words in _commands(provided):
        if command in (*_LISTING, "if"):
            paths = (posixpath.normpath(posixpath.join(folder, word)) for word in words)
            named[command == "if"].update(filter(re.compile(r"\w[\w./+-]*").fullmatch, paths))
    listed = sorted(filter(syntax.is_code, named[False] - named[True]))  # not if(EXISTS list.cpp)
    template = resources.files(__package__).joinpath("cmake.mk").read_text(encoding="utf-8")
    return f"LISTED = {' '.join(listed)}\n{template}"


def outline(provided: Mapping[str, bytes]) -> str:
    """What each target and variable names, and the flags, written as rules. It is never run."""
    rules = []
    for _, command, words in _commands(provided):
        if command == "project":
            words = [*words[:1], "PROJECT_NAME"]
        elif command == "target_link_libraries":
            words += [f"-l{word}" for word in words[1:]]
        elif words[:1] == ["CMAKE_BUILD_TYPE"] and "Debug" not in words:
            words.append("-O2")
        rules.append(f"{' '.join(words[:1])} : {' '.join(words[1:])}\n")
    return "".join(rules)


def _commands(provided: Mapping[str, bytes]) -> Iterator[tuple[str, str, list[str]]]:
    """The folder of each, its name and its arguments."""
    for name, data in provided.items():
        if posixpath.basename(name) == LISTS or name.endswith(".cmake"):
            for command, arguments in _COMMAND.findall(re.sub(r"#.*", "", decode(data))):
                words = (_HERE.sub("", word) for word in re.findall(r'[^\s";]+', arguments))
                kept = [word for word in words if word not in _KEYWORDS]
                yield posixpath.dirname(name), command.lower(), kept
