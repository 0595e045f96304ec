"""An assignment that provides the whole project, in which its build can be asked questions."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from grader.actions.init.packages import Lacking
from grader.actions.init.project import Project
from grader.assignment.bundled import MAKEFILES, SETTINGS_NAME
from grader.assignment.definition import Assignment, Files
from grader.assignment.targets import Target
from grader.build.inspection import Inspector
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.errors import GraderFault
from grader.files.settings import Table
from grader.sandbox.base import Sandbox
from grader.sandbox.execution import Execution
from grader.sandbox.limits import BUILD_LIMITS, MIB, RUN_LIMITS
from grader.sandbox.steps import step
from grader.text.shown import clip

T = TypeVar("T")
R = TypeVar("R")

ROOMY_BUILD = replace(BUILD_LIMITS, cpu_seconds=180, wall_seconds=360, memory_bytes=2048 * MIB)
_SWITCH = re.compile(r"(?m)^\s*#\s*if(?:def\b|\s+defined\b|\b)[ (]*(\w*ALL_TESTS\w*)")


def draft_of(project: Project, makefile: str | None, packages: Collection[str]) -> Assignment:
    return Assignment(
        name=project.folder.resolve().name,
        title="",
        folder=project.folder,
        digest="",
        sources=project.sources,
        program="",
        makefile=makefile,
        provided={name: data for name, data in project.others.items() if name not in MAKEFILES},
        compiler="",
        build_limits=ROOMY_BUILD,
        run_limits=replace(RUN_LIMITS, output_bytes=16 * MIB),
        cases=(),
        checker=None,
        examples=(),
        table=Table(project.folder / SETTINGS_NAME, {}),
        packages=tuple(sorted(packages)),
        folders=tuple(f"{name}/" for name in project.folders),
        executable={"": tuple(sorted(project.executable - {*project.sources, *MAKEFILES}))},
        solution=project.solution,
    )


def ask(script: str, words: Sequence[str], files: Files, sandbox: Sandbox) -> Execution:
    """Run a shell script in the sandbox, beside a copy of some files."""
    limits = replace(ROOMY_BUILD, output_bytes=64 * MIB)
    asked = step(["sh", "-c", script, "sh", *words], sandbox.toolchain, limits)
    asked["files"] = dict(files)
    return sandbox.execute(asked)


def side_by_side(work: Callable[[T], R], items: Sequence[T], sandbox: Sandbox) -> dict[T, R]:
    """Map each item to its result, with as many sessions at once as the sandbox is good for."""
    with ThreadPoolExecutor(sandbox.default_jobs) as pool:
        try:
            return dict(zip(items, pool.map(work, items), strict=True))
        except (KeyboardInterrupt, SystemExit):
            sandbox.stop()
            raise


def inspect_all(names: Sequence[str], inspector: Inspector) -> dict[str, Target | str]:
    """Map each name to its target, or else to the reason why the build cannot make it."""
    draft = inspector.assignment

    def inspect(name: str) -> Target | str:
        try:
            return inspector.target(name, {**draft.solution, **draft.provided})
        except GraderFault as fault:
            if library := re.search(r"cannot find (-l[\w+.-]+)", str(fault)):
                return f"it is linked with {library[1]}, which this sandbox lacks"
            return clip(str(fault), 400)

    return side_by_side(inspect, names, inspector.sandbox)


def require(packages: Iterable[str], draft: Assignment, sandbox: Sandbox) -> None:
    """Start again if the build needs packages that the sandbox could have, and has not."""
    if sandbox.name == "docker" and (lacking := set(packages) - set(draft.packages)):
        raise Lacking(lacking)


def switches(project: Project) -> list[str]:
    """List the macros, such as EXERCISM_RUN_ALL_TESTS, without which most tests are left out."""
    code = (n for n, data in project.others.items() if syntax.is_code(n) and not is_framework(data))
    return sorted({macro for name in code for macro in _SWITCH.findall(project.text(name))})
