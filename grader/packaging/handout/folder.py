"""The assignment folder inside a handout. It starts empty, and gains what the shown part needs."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from grader.assignment.bundled import CHECKER_NAME, SETTINGS_NAME
from grader.assignment.case_files import INPUT_KEYS, OUTPUT_KEYS, case_files, with_paths
from grader.assignment.definition import Assignment
from grader.assignment.executable import executable_list, shown_executable
from grader.assignment.hiding import WITHHELD_LIST, about_unsure
from grader.assignment.targets import BUILD_FILE
from grader.errors import InputError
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


def shown_folder(plan: Plan, extra: Sequence[str], with_checker: bool) -> Folder:
    given, top = plan.assignment, plan.assignment.table
    warnings: list[tuple[str, str]] = []
    if (said := about_unsure(given)) and {*given.watched}.isdisjoint(
        map(posixpath.normpath, extra)
    ):
        warnings.append((said[0], f"{said[1]}, or name each that students need with --include"))
        if given.undecided:
            raise InputError(*warnings[0])
    rubric = shown_rubric(plan)
    empty = (f for f in given.folders if not any(n.startswith(f) for n in given.provided))
    kept = (f for f in empty if not any(name.startswith(f) for name in given.hidden))
    files = {**given.provided, **{f"{folder}.gitkeep": b"" for folder in kept}}
    build = _build_table(given, rubric, files)
    files |= _build_files(given, plan.has_hidden)
    for name in extra:
        if posixpath.normpath(name) in given.secret:
            raise InputError(f"--include: {name} is always hidden", "hand out a copy, if you must")
        files.setdefault(posixpath.normpath(name), _included(given.folder, name))
    if withheld := [name for name in given.watched if not files.get(name)]:
        files[WITHHELD_LIST] = json.dumps(withheld).encode()
    has_checker = given.checker and not all(case.hidden for case in given.cases)
    if given.checker and has_checker:
        has_hidden = any(case.hidden for case in given.cases)
        if has_hidden and not (with_checker or given.checker.is_bundled):
            problem = (
                f"students would be able to read {CHECKER_NAME}, which also judges hidden cases"
            )
            raise InputError(problem, "if it holds no hidden answer, say so with --with-checker")
        home = given.checker.path.parent
        modules = checker.checker_files(home, rubric.left_out)
        files |= modules
        warnings += _about_checker(home, modules, files)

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
    shown = {case.name: given.table_of(case) for case in given.cases if not case.hidden}
    kept_checks = (
        each for each in plan.checks if any(c.id in rubric.criteria for c in each.criteria)
    )
    of_checks = (table for check in kept_checks for _, table in check.own_cases())
    for table in (table for table in (*shown.values(), *of_checks) if table.group):
        inputs = (file.path for file in case_files(table, ["files"]) if not _leads_out(file.path))
        for path in (*table.parts, *inputs):
            carried(path)
    files[SETTINGS_NAME] = tomlkit.dumps(settings).encode()
    cases = [case.get("name", str) for case in rubric.cases]
    files |= executable_list(shown_executable(given.executable, shown, files))
    return Folder(files, cases, list(rubric.criteria), warnings)


def _build_table(given: Assignment, rubric: Rubric, provided: Iterable[str]) -> dict[str, Any]:
    build = given.table.table("build")
    paths = {path for name in provided for path in (Path(name), *Path(name).parents)}
    read = {name: given.sources_of(target) for name, target in given.targets.items()}
    unused = {source for name in read.keys() - rubric.targets for source in read[name]}
    unused -= {source for name in rubric.targets for source in read[name]}
    sources = [name for name in given.sources if name not in unused]
    return {
        **build.values,
        "sources": sources or list(given.sources),
        "program": given.program,
        "provided": [name for name in build.strings("provided", []) if Path(name) in paths],
    }


def _leads_out(name: str) -> bool:
    return posixpath.normpath(name).startswith(("/", "../"))


def _build_files(given: Assignment, has_hidden: bool) -> dict[str, bytes]:
    """Return the makefiles or CMake files, without comments that may describe what is hidden."""
    files = {name: data for name, data in given.provided.items() if BUILD_FILE.search(name)}
    if given.makefile is not None:
        files["Makefile"] = given.makefile.encode(errors="surrogateescape")
    return {name: _COMMENT.sub(b"", data) if has_hidden else data for name, data in files.items()}


def _included(folder: Path, name: str) -> bytes:
    if _leads_out(name) or not (folder / name).is_file():
        hint = "give its path from that folder"
        raise InputError(f"--include: {folder} has no file called {name}", hint)
    return (folder / name).read_bytes()


def _about_checker(
    folder: Path, modules: Mapping[str, bytes], carried: Mapping[str, bytes]
) -> Iterator[tuple[str, str]]:
    more = " and the modules that it imports" if len(modules) > 1 else ""
    hint = "make sure that nothing there gives away the solution, or anything hidden"
    yield f"students can read {CHECKER_NAME}{more}", hint
    for name in checker.mentioned_files(folder, modules):
        if name not in (*carried, SETTINGS_NAME):
            hint = f"if the shown cases need it, add --include {name}"
            yield f"the checker names {name}, which is not inside", hint
