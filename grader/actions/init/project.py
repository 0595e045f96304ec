"""Read an instructor's solved project, and find the files that `--source` names in it."""

from __future__ import annotations

import os
import posixpath
import re
import stat
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.assignment.build_table import FILE_NAME
from grader.assignment.bundled import BUILD_FILES, CMAKE_LISTS
from grader.assignment.definition import Files
from grader.cpp import syntax
from grader.errors import InputError
from grader.files.decoding import plain_data, plain_source
from grader.files.settings import MOST_FILE_MIB, suggestion
from grader.text.shown import decode

MOST_FILES = 4000

_MADE_FOLDER = re.compile(r"\..*|__pycache__|__MACOSX|CMakeFiles|grader-results.*|.*\.dSYM")
_MAKEFILE = re.compile(r"(?i)(gnu)?makefile([._-](?!(am|in|inc|common|config|md)$)\w+)?|\w+\.make?")
_CMAKE_CACHE = "CMakeCache.txt"
_LEFT_OVER = re.compile(
    r"\..*|.*~|#.*#|.*\.(bak|orig|old|sw[op]|d|gch|pch|gc(da|no|ov)|exe|obj|pdb|ilk|dll|dylib"
    r"|zip|tar|t?gz|bz2|xz|7z|rar|pdf|docx?|pptx?|mp4|mov)",
    re.IGNORECASE,
)
_ARGUMENTS = re.compile(r"\bmain \( [^,()]+ ,[^,()]* (\w+)(?: \[ \])? [,)]")
_LINKED = (*syntax.OBJECTS, ".so")


@dataclass(frozen=True)
class Project:
    folder: Path
    files: Files
    """These are the files that a build or a run might need, with the solution among them."""
    sources: tuple[str, ...]
    executable: frozenset[str]
    folders: tuple[str, ...]
    skipped: tuple[str, ...]
    """These files and folders were not read: programs, build folders, backups and archives."""
    with_crlf: frozenset[str] = frozenset()
    """These files were saved with CRLF line ends, and are read with LF."""

    @property
    def solution(self) -> dict[str, bytes]:
        return {name: self.files[name] for name in self.sources}

    @cached_property
    def others(self) -> dict[str, bytes]:
        return {name: data for name, data in self.files.items() if name not in self.sources}

    @cached_property
    def mains(self) -> list[str]:
        """List the files that define `main`."""
        units = (name for name in self.files if name.endswith(syntax.COMPILED))
        return [n for n in units if b"main" in self.files[n] and syntax.has_main(self.text(n))]

    def reads_arguments(self, name: str) -> bool:
        """Say whether a file has a `main` that looks at its arguments."""
        code = syntax.spaced_code(self.text(name))
        found = _ARGUMENTS.search(code)
        return bool(found and code.split().count(found[1]) > 1)

    def text(self, name: str) -> str:
        return decode(self.files.get(name, b""))


def is_build_file(name: str) -> bool:
    """Say whether a build may start from a file, as from Makefile, Makefile.linux or lab.mak."""
    file = posixpath.basename(name)
    return file == CMAKE_LISTS or bool(_MAKEFILE.fullmatch(file))


def read_project(folder: Path, typed_sources: Sequence[str]) -> Project:
    """Read a project without changing it. Nothing is read until its size is known to fit."""
    names, folders, skipped = _survey(folder)
    files, with_crlf = {}, set()
    for name in names:
        data = (folder / name).read_bytes()
        if syntax.is_binary(data) and not _is_given_object(name, names):
            skipped.append(name)
        else:
            is_source = syntax.is_code(name) or is_build_file(name)
            files[name] = plain_source(data) if is_source else plain_data(data)
            with_crlf |= {name} if b"\r\n" in data and b"\r\n" not in files[name] else set()
    sources = [name for typed in typed_sources for name in _sources(typed, folder, files)]
    executable = frozenset(n for n in files if (folder / n).stat().st_mode & stat.S_IXUSR)
    unique = tuple(dict.fromkeys(sources))
    return Project(
        folder, files, unique, executable, (*folders,), (*skipped,), frozenset(with_crlf)
    )


def _survey(top: Path) -> tuple[list[str], list[str], list[str]]:
    """List the files to read, their folders, and what is passed over."""
    names: list[str] = []
    folders: list[str] = []
    skipped: list[str] = []
    size = 0
    for path, is_wanted in _walk(top, top):
        name = path.relative_to(top).as_posix()
        if not is_wanted:
            skipped += [] if path.name.startswith(".") else [name]
        elif path.is_dir():
            folders.append(name)
        else:
            names.append(name)
            size += path.stat().st_size
        if len(names) + len(folders) > MOST_FILES or size > MOST_FILE_MIB << 20:
            limit = (
                f"{MOST_FILE_MIB} MiB" if size > MOST_FILE_MIB << 20 else f"{MOST_FILES:,} files"
            )
            hint = "give --from one assignment's folder, or a copy with only what it needs"
            raise InputError(f"{top} holds more than {limit}, counted as far as {name}", hint)
    return names, folders, skipped


def _walk(folder: Path, top: Path) -> Iterator[tuple[Path, bool]]:
    for path in sorted(folder.iterdir()):
        if path.is_dir():
            is_circle = folder.resolve().is_relative_to(path.resolve())
            is_made = _MADE_FOLDER.fullmatch(path.name) or (path / _CMAKE_CACHE).exists()
            is_wanted = not (is_circle or is_made or (path / "assignment.toml").exists())
            yield path, is_wanted
            yield from _walk(path, top) if is_wanted else ()
        else:
            yield path, path.is_file() and path.name.isprintable() and not _is_left_over(path)


def _is_left_over(path: Path) -> bool:
    if path.name in (_CMAKE_CACHE, "Makefile", "cmake_install.cmake", "CTestTestfile.cmake"):
        return (path.parent / "CMakeFiles").exists() or path.name != "Makefile"
    return bool(_LEFT_OVER.fullmatch(path.name))


def _is_given_object(name: str, names: Collection[str]) -> bool:
    """Tell an object or a library that has no source in the project from a stale one."""
    stem = posixpath.basename(name).partition(".")[0]
    code = (each for each in names if each.endswith(syntax.COMPILED))
    stems = {posixpath.basename(each).partition(".")[0] for each in code}
    return name.endswith(_LINKED) and stems.isdisjoint((stem, stem.removeprefix("lib")))


def _sources(typed: str, folder: Path, files: Collection[str]) -> list[str]:
    """Find a file, a folder or a glob, from the project's folder or else from the working one."""
    homes = (Path(os.path.abspath(folder)), folder.resolve())
    paths = (Path(os.path.abspath(each)) for each in (folder / typed, typed))
    places = (each for path in paths for each in (path, path.parent.resolve() / path.name))
    inside = [p.relative_to(h).as_posix() for p in places for h in homes if p.is_relative_to(h)]
    code = [name for name in files if syntax.is_code(name)]
    for name in inside:
        pattern = re.escape(name).replace(r"\*", "[^/]*")
        within = [each for each in code if name == "." or re.match(f"{pattern}(/|$)", each)]
        if found := [name] if name in files else within:
            for odd in (n for n in found if not FILE_NAME.fullmatch(n) or n in BUILD_FILES):
                hint = "name C or C++ files, with no spaces in their paths"
                raise InputError(f"{odd} cannot be a file that students hand in", hint)
            return found
    if len(namesakes := syntax.files_ending_in(typed, code)) == 1:
        return _sources(namesakes[0], folder, files)
    hint = suggestion(typed, code, "sources") if code else "it has no C or C++ file"
    raise InputError(f"--source {typed} names no source in {folder}", hint)
