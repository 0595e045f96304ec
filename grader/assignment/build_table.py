"""The keys of [build], and the Makefile or CMakeLists.txt that they go with."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from grader.assignment.bundled import CMAKE_LISTS, MAKEFILES, assignment_files, assignment_folders
from grader.cpp import syntax
from grader.errors import InputError
from grader.files.decoding import plain_data, plain_source
from grader.files.settings import MOST_FILE_MIB, Table, read_file
from grader.model import Wanted
from grader.text.shown import decode

BUILD_KEYS = (
    "sources",
    "optional",
    "ignore",
    "documents",
    "program",
    "provided",
    "packages",
    "compiler",
    "arguments",
)
FILE_NAME = re.compile(r"\w[\w.+-]*(/\w[\w.+-]*)*")

_PROVIDED_NAME = re.compile(r"\.?\w[\w.+-]*(/\.?\w[\w.+-]*)*")
_OUR_NAMES = re.compile(r"\.(grader|cmake|(executable|withheld)\.json)\b")
_MOST_PROVIDED = 4000
"""A sandbox has room for little more than this many files, and `MOST_FILE_MIB` in all."""
_NO_ROOM = "a sandbox has no room for that: list only what builds and runs need"
_GLOB = re.compile(r"(\w[\w.+-]*/)*[\w*?][\w.+*?-]*\.[\w+]+")
_DOCUMENT_GLOB = re.compile(r"([\w*?][\w .+*?()-]*/)*[\w*?]([\w .+*?()-]*[\w*?])?")
_PACKAGE = re.compile(r"[a-z0-9][a-z0-9+.-]*[a-z0-9+]")  # to apt, a last `-` means "remove"


def file_names(build: Table, key: str, default: list[str] | None) -> tuple[str, ...]:
    names = tuple(name.removesuffix("/") for name in build.strings(key, default))
    for name in names:
        if name.startswith(("/", "../")):
            build.refuse(key, f'"{name}" cannot be used', "it must lie in the assignment's folder")
        form = _PROVIDED_NAME if key == "provided" else FILE_NAME
        if _OUR_NAMES.match(name):
            build.refuse(key, f'"{name}" cannot be used', "the grader keeps that name for itself")
        if not form.fullmatch(name) or name.lower() in ("makefile", "gnumakefile"):
            build.refuse(key, f'"{name}" cannot be used', "give a plain file name without spaces")
    return names


def read_provided(
    build: Table, names: Sequence[str], not_provided: Collection[Path]
) -> tuple[dict[str, bytes], tuple[str, ...]]:
    """Read the provided files, and list the provided folders.

    A folder stands for all that is in it, except dot files, the students' sources and examples.
    """
    provided: dict[str, bytes] = {}
    folders: list[str] = []
    home, excepted = build.path.parent, {path.resolve() for path in not_provided}
    for entry in names:
        path, inside = build.existing("provided", entry), [entry]
        if path.is_dir():
            found = (path / name for name in assignment_files(path))
            kept = (
                each
                for each in found
                if excepted.isdisjoint((each.resolve(), *each.resolve().parents))
            )
            inside = [each.relative_to(home).as_posix() for each in kept]
            folders += [f"{entry}/", *(f"{entry}/{name}/" for name in assignment_folders(path))]
        if len(provided) + len(inside) + len(folders) > _MOST_PROVIDED:
            problem = f"with {entry}, there are more than {_MOST_PROVIDED:,} files and folders"
            build.refuse("provided", problem, _NO_ROOM)
        for name in inside:
            data = build.read("provided", name)
            provided[name] = plain_source(data) if syntax.is_code(name) else plain_data(data)
    if sum(map(len, provided.values())) > MOST_FILE_MIB << 20:
        build.refuse("provided", f"the files hold more than {MOST_FILE_MIB} MiB", _NO_ROOM)
    return provided, tuple(folders)


def read_arguments(build: Table, uses_cmake: bool) -> tuple[str, ...]:
    arguments = build.strings("arguments", [])
    form, hint = r"\w+=.*|\w[\w./+-]*", 'give one variable or target in each string: "PART=2"'
    if uses_cmake:
        form, hint = r"-D\w+(:\w+)?=.*", 'set one variable in each string, as in "-DPART=2"'
    for argument in arguments:
        if not (re.fullmatch(form, argument) and argument.isprintable()):
            build.refuse("arguments", f'"{argument}" cannot be used', hint)
    return arguments


def read_optional(build: Table) -> tuple[str, ...]:
    optional = build.strings("optional", [])
    for glob in optional:
        if not _GLOB.fullmatch(glob):
            hint = 'give a name or a pattern with its ending, such as "*.h" or "src/*.cpp"'
            build.refuse("optional", f'"{glob}" cannot be used', hint)
    return optional


def read_documents(build: Table, sources: Sequence[str]) -> tuple[str, ...]:
    globs = build.strings("documents", [])
    for glob in globs:
        if not _DOCUMENT_GLOB.fullmatch(glob) or "**" in glob or not glob.strip("*?./ "):
            hint = 'give a name or a pattern, such as "answers.*", "*.pdf" or "docs/report.md"'
            build.refuse("documents", f'"{glob}" cannot be used', hint)
        if glob in sources:
            build.refuse("documents", f"{glob} is also in sources", "keep it in one list")
        if syntax.is_code(glob):
            hint = "list code under build.sources or build.optional"
            build.refuse("documents", f'"{glob}" names code, and documents are never built', hint)
    return globs


def read_ignore(build: Table, **asked: Sequence[str]) -> tuple[str, ...]:
    """Read the globs to ignore, none of which may take what another key has `asked` for."""
    globs = build.strings("ignore", [])
    for glob in globs:
        if not glob.isprintable() or re.search(r"^(\.*/|!|[.\s]*$)|\\|\*\*|[{}]", glob):
            hint = 'give a name, a pattern or a folder, such as "test_*.cpp" or "scratch/"'
            build.refuse("ignore", f'"{glob}" cannot be used', hint)
        wanted = Wanted((), ignore=(glob,))
        for key, names in asked.items():
            for name in filter(wanted.ignores, names):
                problem = f'"{glob}" also takes {name}, which is in build.{key}'
                build.refuse("ignore", problem, "write a narrower pattern")
    return globs


def read_packages(build: Table, *implied: str) -> tuple[str, ...]:
    packages = build.strings("packages", [])
    for name in packages:
        if not _PACKAGE.fullmatch(name):
            hint = 'give one name in each string, in lower case and with no version: "libgtest-dev"'
            build.refuse("packages", f'"{name}" is not the name of a Debian package', hint)
    return tuple(sorted({*packages, *implied}))


def read_makefile(folder: Path, sources: Sequence[str]) -> str | None:
    """Read the top makefile, or return None if the folder has a CMakeLists.txt instead."""
    for name in MAKEFILES:
        if (folder / name).is_file():
            return decode(plain_source(read_file(folder / name)))
    if (folder / CMAKE_LISTS).is_file():
        return None
    line = "CXXFLAGS += -Wall -Werror -std=c++11"
    if sources[0].endswith(".c"):
        line = "CFLAGS += -Wall -Werror -std=c11"
    raise InputError(f"{folder} has no Makefile or {CMAKE_LISTS}", f"one line is enough: {line}")
