"""Write a makefile for the tests that have a `main`, but that no build of the project makes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from grader.actions.init import packages
from grader.actions.init.builds import Build
from grader.actions.init.project import Project, is_build_file
from grader.actions.init.suites import framework_in
from grader.assignment.build_table import FILE_NAME
from grader.cpp import syntax
from grader.text.shown import some

_TEST = re.compile(r"(?i)test")
_FLAG = re.compile(r"(?<![\w-])(?:-std=[\w+]+|-pthread|-D(?!NDEBUG)\w+(?:=\w+)?)(?!\S)")
_LIBRARIES = {
    "libgmock-dev": ("-lgmock", "-lgtest", "-pthread"),
    "libgtest-dev": ("-lgtest", "-pthread"),
}
_MOST_TESTS = 40


def improvised(project: Project, built: Collection[str]) -> Iterator[Build]:
    """Yield a build of the tests that are not among the `built` files, if there are any."""
    unbuilt = (name for name in project.mains if name not in (*built, *project.sources))
    mains = [name for name in unbuilt if FILE_NAME.fullmatch(name)]
    # Beside a framework's tests, a plain driver is usually a starting point for students' own.
    suites = _rules([name for name in mains if framework_in([name], project)], project)
    if rules := suites or _rules([name for name in mains if _TEST.search(name)], project):
        files = {**project.files, "Makefile": "\n".join(rules.values()).encode()}
        note = f"No goal builds {some(rules)}, so the Makefile is a new one."
        yield Build(replace(project, files=files), ("Makefile",), is_top=False, notes=(note,))


def _rules(tests: Sequence[str], project: Project) -> dict[str, str]:
    rules = {name: _rule(name, project) for name in tests[:_MOST_TESTS]}
    return {name: rule for name, rule in rules.items() if rule}


def _rule(test: str, project: Project) -> str:
    """Link a test with the students' units, and with those whose headers any of them includes."""
    read = _read_by([test], project)
    if read.isdisjoint(project.sources) and not _stems(read) & _stems(project.sources):
        return ""
    units = [n for n in project.files if n.endswith(syntax.COMPILED) and n not in project.mains]
    linked = [test, *(name for name in units if name in project.sources)]
    while True:
        read = _read_by(linked, project)
        beside = {posixpath.splitext(name)[0] for name in read}
        wanted = _stems(read) - _stems(linked)
        more = [name for name in units if _stems([name]) <= wanted and FILE_NAME.fullmatch(name)]
        if not more:
            break
        linked.append(max(more, key=lambda name: posixpath.splitext(name)[0] in beside))
    compiled = " ".join(name for name in linked if name not in read)
    is_c = all(name.endswith(".c") for name in linked)
    folders = sorted({posixpath.dirname(name) or "." for name in read})
    flags = [*_flags(project, is_c), *(f"-I{each}" for each in folders if " " not in each)]
    needed = packages.of_code([*linked, *read], project)
    libraries = next((_LIBRARIES[each] for each in _LIBRARIES if each in needed), ())
    command = " ".join(["$(CC)" if is_c else "$(CXX)", *flags, "$^ -o $@", *libraries, "-lm"])
    return f"{posixpath.splitext(test)[0]}: {compiled}\n\t{command}\n"


def _read_by(names: Collection[str], project: Project) -> set[str]:
    """List the project's files that some others include, directly or not."""
    read: set[str] = set()
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        for each in syntax.includes(project.text(name)):
            near = posixpath.normpath(posixpath.join(posixpath.dirname(name), each.name))
            found = syntax.files_ending_in(each.name, project.files)
            found.sort(key=lambda file: file not in project.sources)
            new = set([near] if near in project.files else found[:1]) - read
            read |= new
            waiting += new
    return read


def _stems(names: Collection[str]) -> set[str]:
    return {posixpath.splitext(posixpath.basename(name))[0] for name in names}


def _flags(project: Project, is_c: bool) -> list[str]:
    """List the flags of the project's own build that decide what its code means."""
    texts = (project.text(name) for name in project.files if is_build_file(name))
    flags = dict.fromkeys(flag for text in texts for flag in _FLAG.findall(text))
    return [flag for flag in flags if not flag.startswith("-std") or ("++" in flag) != is_c]
