"""Collect the code to compare: the class's, earlier terms', and the starter code to leave out."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.bundled import assignment_files
from grader.assignment.definition import Assignment
from grader.assignment.load import load_assignment
from grader.assignment.solution import read_solution, read_starter
from grader.course.intake import gather
from grader.course.store.enrolling import Setting
from grader.course.store.folder import OutFolder
from grader.course.store.remembered import remembered_folder
from grader.course.store.sources import read_sources
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.errors import InputError
from grader.files.decoding import plain_source
from grader.files.settings import read_file
from grader.model import ClassResults, Submission, Wanted
from grader.model.similarity import Work
from grader.text.shown import plural, some

Warn = Callable[[str, str], None]


@dataclass(frozen=True)
class Collected:
    title: str
    works: list[Work]
    starter: dict[str, bytes]


def collect(out: Path, also: Sequence[Path], starters: Sequence[Path], warn: Warn) -> Collected:
    """Read the class in `out`, the earlier work at each path in `also`, and all starter code."""
    results = OutFolder(out).load()
    starter = {name: data for path in starters for name, data in _named_starter(path).items()}
    works = _works(_stored(results, out, warn), "")
    if not works:
        raise InputError(f"{out} holds no C or C++ code to compare")
    try:
        assignment = load_assignment(remembered_folder(results, out))
    except InputError as error:
        warn(f"the assignment's own code is not left out: {error}", "name it with --starter")
        known = results.graded_with
        wanted = Wanted(known.sources if known else tuple(works[0].files))
    else:
        starter |= _code(_handed_out(assignment))
        wanted = assignment.wanted
    for path in {os.path.realpath(path): path for path in also}.values():
        works += _earlier(path, out, wanted, warn)
    return Collected(results.title or results.assignment, works, starter)


def _handed_out(assignment: Assignment) -> dict[str, bytes]:
    """Return the provided files and the starter code, unless that is really the solution."""
    starter = read_starter(assignment)
    best = max((example.score for example in assignment.examples), default=None)
    solution = read_solution(assignment, best) if best else {}
    is_solved = all(starter.get(name) == solution.get(name) for name in assignment.sources)
    return assignment.all_provided | ({} if is_solved else starter)


def _named_starter(path: Path) -> dict[str, bytes]:
    if not path.exists():
        raise InputError(f"--starter {path} does not exist")
    if code := _all_code(path):
        return code
    raise InputError(f"--starter {path} is no C or C++ file, nor a folder that has one")


def _all_code(path: Path) -> dict[str, bytes]:
    """Read a source file, or every one in a folder, by its path."""
    files = [path / name for name in assignment_files(path)] if path.is_dir() else [path]
    sources = (str(file) for file in files if syntax.is_code(file.name))
    return _code({name: plain_source(read_file(Path(name))) for name in sources})


def _earlier(path: Path, out: Path, wanted: Wanted, warn: Warn) -> list[Work]:
    if os.path.realpath(path) == os.path.realpath(out):
        raise InputError(f"--also {path} is this class", "name an earlier term's work")
    if (path / "results.json").is_file():
        submissions: Sequence[Submission] = [*_stored(OutFolder(path).read(Setting()), path, warn)]
    else:
        try:
            submissions = gather([path], wanted, skip=[out]).submissions
        except InputError as error:
            raise InputError(f"--also {path}: {error}", error.hint) from None
        if len(submissions) == 1 and not submissions[0].files:  # its names are not the assignment's
            submissions = [replace(submissions[0], files=_all_code(path))]
        if empty := [each.id for each in submissions if not each.files]:
            count = plural(len(empty), "submission")
            warn(f"--also {path}: no sources were found in {count}: {some(empty)}", "")
    if works := _works(submissions, str(path)):
        return works
    raise InputError(f"--also {path} holds no C or C++ code to compare")


def _stored(results: ClassResults, out: Path, warn: Warn) -> Iterator[Submission]:
    lost = []
    for result in results.submissions:
        if files := read_sources(out, result):
            yield Submission(result.student, files, result.attempt)
        elif result.source_names:
            lost.append(result.id)
    if lost:
        problem = f"not compared, since {out / 'sources'} no longer has what was graded"
        warn(f"{problem}: {some(lost)}", "check their work again to restore it")


def _works(submissions: Iterable[Submission], term: str) -> list[Work]:
    """Make one work of each upload, whoever shares it."""
    works: dict[tuple[str, str], Work] = {}
    for each in submissions:
        # Files that came by email may have been saved over each other.
        place = "" if each.attempt.by_hand else each.attempt.origin
        upload = (place or each.id, each.digest)
        if team := works.get(upload):
            works[upload] = replace(team, students=(*team.students, each.student))
        elif files := _code(each.files):
            works[upload] = Work((each.student,), files, term)
    return list(works.values())


def _code(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Leave out written answers, data, and a test framework's own files."""
    return {
        name: data
        for name, data in files.items()
        if syntax.is_code(name) and not is_framework(data)
    }
