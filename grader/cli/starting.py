"""Tell what `init --from` names, and report on an assignment that was made from a project."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from grader.actions.init import Started, make_assignment
from grader.actions.init.verdicts import Unproven
from grader.actions.init.writing import describe, shares
from grader.assignment.bundled import (
    BUILD_FILES,
    SETTINGS_NAME,
    bundled_assignments,
    find_assignment,
)
from grader.cli.options import SandboxName
from grader.errors import InputError
from grader.files.cache import Cache, cache_folder
from grader.reports.findings import findings_text
from grader.sandbox.base import Sandbox
from grader.sandbox.choose import Request, choose_sandbox
from grader.terminal.console import ExitCode, complain, notify, painter, say, tell
from grader.text.shown import plural, some


def assignment_to_copy(name: str) -> Path:
    is_project = any(os.path.isfile(Path(name, each)) for each in BUILD_FILES)
    if is_project and not (name in bundled_assignments() or Path(name, SETTINGS_NAME).exists()):
        hint = "name the files that students write, as in --source list.cpp list.h"
        raise InputError(f"{name} is a project with no {SETTINGS_NAME}, so it needs --source", hint)
    return find_assignment(name)


def from_project(
    folder: Path,
    original: str | None,
    sources: Sequence[str],
    sandbox: SandboxName,
    base_image: str | None,
) -> None:
    project = _project(original)

    def open_sandbox(packages: tuple[str, ...]) -> Sandbox:
        # Elsewhere than in Docker, a missing package is named only if a build fails.
        wanted = packages if sandbox in (SandboxName.auto, SandboxName.docker) else ()
        request = Request(cache_folder(), notify, (project,), base_image, wanted)
        return choose_sandbox(sandbox.value, request, own_code=lambda: False)

    cache = Cache(cache_folder())
    try:
        started = make_assignment(project, sources, folder, open_sandbox, cache, notify)
    except Unproven as error:
        complain(str(error))
        if error.findings:
            say(findings_text(error.findings[:1], painter(sys.stderr)), sys.stderr)
        raise typer.Exit(ExitCode.BAD_INPUT) from None
    _report(started, folder)


def _report(started: Started, folder: Path) -> None:
    layout, points = started.layout, shares(started.layout.parts)
    tell(f"Made {folder}. Your solution, now in {layout.solution}, earns all {sum(points)} points:")
    for part, share in zip(layout.parts, points, strict=True):
        tell(
            f"{part.name}: {describe(part)}, {plural(share, 'point')}. {part.remark}".strip(), "  "
        )
    tell(f"Students write {some(layout.project.sources)}.")
    if layout.listed:
        tell(f"They are given {some(layout.listed)}.")
    if layout.packages:
        tell(f"Builds need Debian's {some(layout.packages)}.")
    for note in started.notes:
        tell(note)
    if started.left_out:
        tell("Left out:")
    for each in started.left_out:
        tell(each, "  ")


def _project(original: str | None) -> Path:
    if original is None:
        raise InputError("--source needs --from", "name your solved project: --from FOLDER")
    project = Path(original)
    project = project.parent if project.name in BUILD_FILES and project.is_file() else project
    is_bundled = original in bundled_assignments() and not project.is_dir()
    if is_bundled or (project / SETTINGS_NAME).exists():
        problem = f"{original} is already an assignment, which names its own sources"
        raise InputError(problem, "leave out --source to copy it")
    if not project.is_dir():
        raise InputError(f"no folder is called {original}", "give --from your project's folder")
    return project
