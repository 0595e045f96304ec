"""Choose the files of a project that its builds and runs need."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence

from grader.actions.init.finding import Found
from grader.actions.init.pairs import is_data
from grader.actions.init.parts import Part, Survey
from grader.actions.init.project import Project
from grader.assignment.build_table import FILE_NAME
from grader.assignment.bundled import CMAKE_LISTS
from grader.assignment.definition import Assignment
from grader.assignment.targets import BUILD_FILE
from grader.cpp import syntax

_PROSE = re.compile(r"(?i)\.(md|rst|html?|tex|ipynb|patch|diff)$|(^|/)(readme|licen[cs]e)[^/]*$")
_WORD = re.compile(r"[\w.+-]+")


def choices(
    project: Project, survey: Survey, found: Found, copies: Mapping[str, str]
) -> tuple[set[str], set[str], set[str]]:
    """Return the files that were read, those that they name too, and all that are safe."""
    parts, draft = found.parts, survey.draft
    targets = [draft.target(part.program) for part in parts]
    read = {*survey.build_files, *found.opened, *(f for target in targets for f in target.files)}
    alone = {word for p in parts if not p.samples[1:] for s in p.samples for word in s.arguments}
    read.update(alone, *(_named_by(part.commands, project) for part in parts))
    # A case's file stays in its place too if another criterion reads it there.
    own = case_files(parts, project) - found.opened - alone
    usable = {name for name in draft.provided if FILE_NAME.fullmatch(name.partition("/")[0])}
    own |= {each.written for part in parts for each in part.samples}
    usable -= {*copies, *own, *(name for target in targets for name in target.products)}
    # A library with the name of one that the build makes is the solution, compiled.
    made = {posixpath.basename(name) for target in targets for name in target.products}
    usable -= {
        n for n in usable if posixpath.basename(n) in made and syntax.is_binary(draft.provided[n])
    }
    if draft.makefile is not None and not any(name.endswith(CMAKE_LISTS) for name in read):
        usable.discard(CMAKE_LISTS)
    safe = {name for name in usable if name in read or not _may_tell(name, project, draft)}
    tops = [name for name in project.files if BUILD_FILE.search(name) or name in read]
    return read & safe, (read | _named_by(tops, project)) & safe, safe


def _may_tell(name: str, project: Project, draft: Assignment) -> bool:
    """Say whether a file that nothing was seen to read could hold the solution in another form."""
    stems = {posixpath.basename(source).partition(".")[0] for source in project.sources}
    if posixpath.basename(name).partition(".")[0] in stems and not name.endswith(syntax.HEADERS):
        return True
    if syntax.is_code(name):  # CMake may want the sources of targets that it does not build
        return name.endswith(syntax.COMPILED) and draft.makefile is not None
    return bool(_PROSE.search(name)) or syntax.is_binary(draft.provided[name])


def _named_by(names: Sequence[str], project: Project) -> set[str]:
    """List the files whose name, or whose folder's name if they are data, is in some texts."""
    words = {word for name in names for word in _WORD.findall(project.text(name))}
    folders = {folder for folder in project.folders if posixpath.basename(folder) in words}
    folders -= set(map(posixpath.dirname, names))
    return {
        name
        for name in project.others
        if posixpath.basename(name) in words
        or (is_data(name) and any(name.startswith(f"{folder}/") for folder in folders))
    }


def case_files(parts: Sequence[Part], project: Project) -> set[str]:
    """List the files that go with a case, and so are not provided."""
    samples = (each for part in parts for each in part.samples)
    own = {name for s in samples for name in (s.expected_file, s.stderr_file, s.status_file)}
    own |= {s.read for part in parts for s in part.samples}
    own |= {w for part in parts if part.samples[1:] for s in part.samples for w in s.arguments}
    stems = {posixpath.splitext(name)[0] for part in parts for name in part.commands}
    endings = r"\.(run|in|out|ans|expected|err|rc|pre)"
    beside = (posixpath.splitext(name) for name in project.others)
    return own | {
        stem + end for stem, end in beside if stem in stems and re.fullmatch(endings, end)
    }


def empty_folders(project: Project, survey: Survey, provided: Collection[str]) -> list[str]:
    """List the folders that the build writes into or needs, and that would otherwise be lost."""
    products = (name for target in survey.draft.targets.values() for name in target.products)
    wanted = set(map(posixpath.dirname, products))
    wanted |= {name for name in project.folders if not any((project.folder / name).glob("[!.]*"))}
    kept = (*provided, *project.sources)
    there = (name for name in project.folders if name in wanted and FILE_NAME.fullmatch(name))
    return [name for name in there if not any(file.startswith(f"{name}/") for file in kept)]
