"""The assignment folder inside a handout. It starts empty, and gains what the shown part needs."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from grader.assignment.bundled import BUILD_FILES, SETTINGS_NAME
from grader.assignment.case_files import INPUT_KEYS, OUTPUT_KEYS, case_files, with_paths
from grader.assignment.definition import Assignment
from grader.cpp import syntax
from grader.errors import InputError
from grader.files.decoding import plain_source
from grader.grading.contract.check import Plan
from grader.packaging.handout import checker
from grader.packaging.handout.rubric import Rubric, shown_rubric

_FILE_KEYS = (*INPUT_KEYS, *OUTPUT_KEYS)
_COMMENT = re.compile(
    rb"#\[(=*)\[(?s:.*?)\]\1\]"  # CMake's long form
    rb"|^[ \t]*#(?:\\\n|.)*"
    rb"|(?<=\s)#[^\n'\"]*$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Folder:
    files: Mapping[str, bytes]
    cases: Sequence[str]
    criteria: Sequence[str]
    warnings: Sequence[tuple[str, str]]


def shown_folder(plan: Plan, extra: Sequence[str]) -> Folder:
    given, top = plan.assignment, plan.assignment.table
    rubric = shown_rubric(plan)
    files = {name: data for name, data in given.provided.items() if _is_built(name, given, rubric)}
    build = _build_table(given, rubric, files)
    files |= _build_file(given.folder, plan.has_hidden)
    warnings = list(_provided_for_hidden(given))
    for name in extra:
        files.setdefault(posixpath.normpath(name), _included(given.folder, name))
    has_checker = given.checker and not all(case.hidden for case in given.cases)
    if has_checker:
        modules = checker.checker_files(given.folder, rubric.left_out)
        files |= modules
        warnings += _about_checker(given.folder, modules, files)

    def carried(path: str) -> str:
        name = posixpath.normpath(path)
        if _leads_out(name):
            name = f"elsewhere/{len(files)}/{posixpath.basename(name)}"
        files.setdefault(name, (given.folder / path).read_bytes())
        return name

    settings = {
        "name": given.name,
        "title": given.title,
        "build": build,
        "limits": top.table("limits").values,
        "settings": top.table("settings").values if has_checker else {},
        "criteria": rubric.criteria,
        "cases": [with_paths(case, _FILE_KEYS, carried) for case in rubric.cases],
    }
    files[SETTINGS_NAME] = tomlkit.dumps(settings).encode()
    cases = [case.get("name", str) for case in rubric.cases]
    return Folder(files, cases, list(rubric.criteria), warnings)


def _is_built(name: str, given: Assignment, rubric: Rubric) -> bool:
    """False for the source of a hidden program that make builds by its name alone."""
    stem, makefile = Path(name).stem, re.sub(r"#.*", "", given.makefile)
    hidden = {program.target for program in given.programs.values()} - rubric.targets
    named = re.search(rf"\*|\b{re.escape(stem)}\b", makefile)
    return bool(named) or stem not in hidden or not name.endswith(syntax.COMPILED)


def _build_table(given: Assignment, rubric: Rubric, provided: Iterable[str]) -> dict[str, Any]:
    build = given.table.table("build")
    paths = {path for name in provided for path in (Path(name), *Path(name).parents)}
    sources = [name for name in given.sources if _is_built(name, given, rubric)]
    return {
        **build.values,
        "sources": sources or list(given.sources),
        "program": given.program,
        "provided": [name for name in build.strings("provided", []) if Path(name) in paths],
    }


def _leads_out(name: str) -> bool:
    return posixpath.normpath(name).startswith(("/", "../"))


def _build_file(folder: Path, has_hidden: bool) -> dict[str, bytes]:
    """Its comments may describe what is hidden."""
    name = next(name for name in BUILD_FILES if (folder / name).is_file())
    data = plain_source((folder / name).read_bytes())
    return {name: _COMMENT.sub(b"", data) if has_hidden else data}


def _included(folder: Path, name: str) -> bytes:
    if _leads_out(name) or not (folder / name).is_file():
        hint = "give its path from that folder"
        raise InputError(f"--include: {folder} has no file called {name}", hint)
    return (folder / name).read_bytes()


def _provided_for_hidden(given: Assignment) -> Iterator[tuple[str, str]]:
    """A shown case's program may open such a file too, so it cannot simply be left out."""
    named: dict[bool, set[str]] = {True: set(), False: set()}
    for case, table in zip(given.cases, given.table.tables("cases"), strict=False):
        paths = (file.path for file in case_files(table, _FILE_KEYS))
        words = (*case.arguments, *case.stdin.decode(errors="replace").split(), *paths)
        named[case.hidden].update(map(posixpath.normpath, words))
    for name in sorted(given.provided.keys() & (named[True] - named[False])):
        problem = f"{name} is inside, being provided, though only hidden cases name it"
        yield problem, "to hide it, move it from `build.provided` to those cases' `files`"


def _about_checker(
    folder: Path, modules: Mapping[str, bytes], carried: Mapping[str, bytes]
) -> Iterator[tuple[str, str]]:
    more = " and the modules that it imports" * (len(modules) > 1)
    hint = "make sure that nothing there gives away the solution, or anything hidden"
    yield f"students can read {checker.NAME}{more}", hint
    for name in checker.mentioned_files(folder, modules):
        if name not in (*carried, SETTINGS_NAME):
            hint = f"if the shown cases need it, add --include {name}"
            yield f"the checker names {name}, which is not inside", hint
