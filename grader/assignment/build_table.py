"""The keys of [build], and the Makefile or CMakeLists.txt that they go with."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from grader.assignment import cmake
from grader.assignment.bundled import assignment_files
from grader.cpp import syntax
from grader.errors import InputError
from grader.files.decoding import plain_data, plain_source
from grader.files.settings import Table
from grader.text.shown import decode

BUILD_KEYS = ("sources", "optional", "program", "provided", "packages", "compiler")
FILE_NAME = re.compile(r"\w[\w.+-]*(/\w[\w.+-]*)*")

_GLOB = re.compile(r"(\w[\w.+-]*/)*[\w*?][\w.+*?-]*\.[\w+]+")
_PACKAGE = re.compile(r"[a-z0-9][a-z0-9+.-]*[a-z0-9+]")  # to apt, a last `-` means "remove"


def file_names(build: Table, key: str, default: list[str] | None) -> tuple[str, ...]:
    names = tuple(name.removesuffix("/") for name in build.strings(key, default))
    for name in names:
        if not FILE_NAME.fullmatch(name) or name.lower() in ("makefile", "gnumakefile"):
            build.refuse(key, f'"{name}" cannot be used', "give a plain file name without spaces")
    return names


def read_provided(build: Table, *more: str) -> dict[str, bytes]:
    """A folder stands for all that is in it."""
    provided = {}
    for entry in (*file_names(build, "provided", []), *more):
        path = build.existing("provided", entry)
        inside = (f"{entry}/{name.as_posix()}" for name in assignment_files(path))
        for name in inside if path.is_dir() else [entry]:
            data = build.read("provided", name)
            provided[name] = plain_source(data) if syntax.is_code(name) else plain_data(data)
    return provided


def read_optional(build: Table) -> tuple[str, ...]:
    optional = build.strings("optional", [])
    for glob in optional:
        if not _GLOB.fullmatch(glob):
            hint = 'give a name or a pattern with its ending, such as "*.h" or "src/*.cpp"'
            build.refuse("optional", f'"{glob}" cannot be used', hint)
    return optional


def read_packages(build: Table, *implied: str) -> tuple[str, ...]:
    packages = build.strings("packages", [])
    for name in packages:
        if not _PACKAGE.fullmatch(name):
            hint = 'give one name in each string, in lower case and with no version: "libgtest-dev"'
            build.refuse("packages", f'"{name}" is not the name of a Debian package', hint)
    return tuple(sorted({*packages, *implied}))


def read_makefile(folder: Path, sources: Sequence[str]) -> str | None:
    """None if the folder has a CMakeLists.txt instead."""
    for name in ("Makefile", "makefile"):
        if (folder / name).is_file():
            return decode(plain_source((folder / name).read_bytes()))
    if (folder / cmake.LISTS).is_file():
        return None
    line = "CXXFLAGS += -Wall -Werror -std=c++11"
    if sources[0].endswith(".c"):
        line = "CFLAGS += -Wall -Werror -std=c11"
    raise InputError(f"{folder} has no Makefile or {cmake.LISTS}", f"one line is enough: {line}")


def check_targets(build: Table, files: Sequence[str], targets: Sequence[str]) -> None:
    for name in files:
        if (top := name.partition("/")[0]) in targets:
            problem = f"the program {top} would take the place of {name}"
            build.refuse("program", problem, f"give the target another name, such as run_{top}")


def check_linked(
    build: Table, sources: Sequence[str], targets: Sequence[str], makefile: str
) -> None:
    """make's built-in rule links one source, and every student would be blamed for the rest.

    One that has a header of its name may be a template's body, which that header includes.
    """
    program, files = targets[0], [*sources, *file_names(build, "provided", [])]
    units = [n for n in files if n.endswith(syntax.UNITS) or (n.endswith(".c") and n in sources)]
    headers = {name.rpartition(".")[0] for name in files if name.endswith(syntax.HEADERS)}
    rules = re.sub(r"#.*", "", makefile)
    for name in units if "*" not in rules else ():
        stem = name.rpartition(".")[0]
        named = re.search(rf"\b{re.escape(stem.rpartition('/')[2])}\b", rules)
        if stem not in (*targets, *headers) and not named:
            hint = f"add this line to the Makefile: {program}: {' '.join(units)}"
            build.refuse("program", f"the Makefile never builds {name} into {program}", hint)
