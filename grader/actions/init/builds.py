"""Find the builds of a project, wherever their files lie, in the order in which to try them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from grader.actions.init.project import Project, is_build_file
from grader.assignment.build_table import FILE_NAME
from grader.assignment.bundled import CMAKE_LISTS, MAKEFILES
from grader.assignment.targets import BUILD_FILE
from grader.cpp import syntax

_UPWARD = re.compile(r"(?<![.\w])\.\.(?![.\w])")
_FOREIGN = re.compile(r"(?i)win|mingw|msvc|mac|osx|darwin")
_PROJECT = re.compile(r"(?im)^\s*project\s*\(\s*\"?([\w.+-]+)")
_ENCLOSING = """\
# Each of these folders is a project of its own.
cmake_minimum_required(VERSION 3.19)
project({} NONE)
enable_testing()
"""
_TOP = b"${CMAKE_SOURCE_DIR}"


@dataclass(frozen=True)
class Build:
    project: Project
    """This has any build file that we have written for it."""
    makefiles: tuple[str, ...] = ()
    """These are used together. With none, the CMakeLists.txt at the top is."""
    is_top: bool = True
    notes: tuple[str, ...] = ()


def builds_of(project: Project) -> Iterator[Build]:
    """Yield the builds to try. A Makefile may only call CMake, or leave the tests to another."""
    makefiles = _makefiles(project)
    lists = [posixpath.dirname(n) for n in project.files if posixpath.basename(n) == CMAKE_LISTS]
    if "" in makefiles:
        yield Build(project, (makefiles[""],))
    if "" in lists:
        yield Build(project)
    for folders in _layers(makefiles, project):
        yield Build(project, tuple(makefiles[each] for each in folders), is_top=False)
    for folders in _layers(lists, project)[:1]:
        yield Build(_enclosing(folders, project), is_top=False)


def _makefiles(project: Project) -> dict[str, str]:
    """Map each folder to its makefile: one that make would find, or else such as Makefile.linux."""

    def oddness(name: str) -> tuple[object, ...]:
        file = posixpath.basename(name)
        return (*MAKEFILES, file).index(file), bool(_FOREIGN.search(file)), "linux" not in file

    names = (n for n in project.files if is_build_file(n) and not n.endswith(CMAKE_LISTS))
    return {posixpath.dirname(name): name for name in sorted(names, key=oddness, reverse=True)}


def _layers(folders: Collection[str], project: Project) -> list[list[str]]:
    """Group the inner folders whose builds may reach a source, with the outermost ones first."""
    inner = sorted(f for f in folders if FILE_NAME.fullmatch(f) and _may_reach(f, project))
    nested = [each for each in inner if any(each.startswith(f"{other}/") for other in inner)]
    return list(filter(None, ([each for each in inner if each not in nested], nested)))


def _may_reach(folder: str, project: Project) -> bool:
    """Say whether a folder holds a source, or has a build file or code that looks above it."""
    within = [name for name in project.files if name.startswith(f"{folder}/")]
    code = (project.text(name) for name in within if syntax.is_code(name))
    return (
        any(name in project.sources for name in within)
        or any(_UPWARD.search(project.text(name)) for name in within if is_build_file(name))
        or any(each.name.startswith("../") for text in code for each in syntax.includes(text))
    )


def _enclosing(folders: Sequence[str], project: Project) -> Project:
    """Give a project a CMakeLists.txt at its top, which builds those of some folders."""
    named = _PROJECT.search(project.text(f"{folders[0]}/{CMAKE_LISTS}"))
    files, text = dict(project.files), _ENCLOSING.format(named[1] if named else "top")
    for folder in folders:
        text += f"add_subdirectory({folder})\n"
        for name in (n for n in files if n.startswith(f"{folder}/") and BUILD_FILE.search(n)):
            files[name] = files[name].replace(_TOP, _TOP + f"/{folder}".encode())
    return replace(project, files={**files, CMAKE_LISTS: text.encode()})
