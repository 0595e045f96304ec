"""Make an assignment from an instructor's solved make or CMake project.

See docs/reference/init.md.
"""

from __future__ import annotations

import math
import shutil
import tempfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.actions.init import packages
from grader.actions.init.builds import Build, builds_of
from grader.actions.init.cmake import survey_cmake
from grader.actions.init.copies import find_copies
from grader.actions.init.drafting import ROOMY_BUILD
from grader.actions.init.finding import Found, find_parts
from grader.actions.init.improvising import improvised
from grader.actions.init.make import survey_make
from grader.actions.init.parts import Survey
from grader.actions.init.project import Project, read_project
from grader.actions.init.providing import choices
from grader.actions.init.proving import Prover
from grader.actions.init.suites import without_repeats
from grader.actions.init.summary import ungraded, unused_files
from grader.actions.init.verdicts import Unproven
from grader.actions.init.writing import Layout, write
from grader.assignment.bundled import refuse_occupied
from grader.build.inspection import Inspector
from grader.errors import InputError
from grader.files.cache import Cache
from grader.sandbox.base import Notify, Sandbox
from grader.sandbox.limits import BUILD_LIMITS, MIB, RUN_LIMITS
from grader.sandbox.packages import lacking
from grader.text.shown import some

OpenSandbox = Callable[[tuple[str, ...]], Sandbox]
"""A function of this type opens a sandbox with some Debian packages."""


@dataclass(frozen=True)
class Started:
    layout: Layout
    notes: Sequence[str]
    left_out: Sequence[str]

    @property
    def has_tests(self) -> bool:
        return not all(part.is_recorded for part in self.layout.parts)


def make_assignment(
    source: Path,
    typed_sources: Sequence[str],
    target: Path,
    open_sandbox: OpenSandbox,
    cache: Cache,
    notify: Notify,
) -> Started:
    """Write an assignment to `target`, once the solution has earned all its points."""
    refuse_occupied(target)
    if target.resolve().is_relative_to(source.resolve()):
        problem = f"{target} lies inside the project, which is to stay as it is"
        raise InputError(problem, f"choose a folder outside it, such as ../{target.name or 'hw1'}")
    project = read_project(source, typed_sources)
    started = _Starter(open_sandbox, cache, notify).best(project)
    _publish(started.layout, target)
    return started


class _NothingToGrade(InputError):
    pass


@dataclass(frozen=True)
class _Starter:
    open_sandbox: OpenSandbox
    cache: Cache
    notify: Notify
    built: set[str] = field(default_factory=set)
    """These files go into a program of some build that has been tried."""

    def best(self, project: Project) -> Started:
        """Take the first build that has tests, or else the first whose output can be recorded."""
        best: Started | None = None
        refusal: InputError | None = None
        for build in builds_of(project):
            try:
                started = self._start(build)
            except InputError as error:
                if isinstance(error, Unproven) or not (best or isinstance(error, _NothingToGrade)):
                    raise
                refusal = error if build.is_top else refusal or error
                continue
            if started.has_tests:
                return started
            best = best or started
        for build in improvised(project, self.built):
            try:
                started = self._start(build)
            except Unproven:
                raise
            except InputError:  # which may be the fault of our makefile
                continue
            best = started if started.has_tests else best or started
        if best is None:
            problem = f"no Makefile or CMakeLists.txt builds {some(project.sources, 5)}"
            hint = "add one at the top that builds your tests, such as: tests: tests.cpp list.cpp"
            raise refusal or InputError(problem, hint)
        return best

    def _start(self, build: Build) -> Started:
        project = build.project
        installed = packages.of_code(project.files, project)
        installed |= set() if build.makefiles else {"cmake"}
        while True:
            sandbox = self.open_sandbox(tuple(sorted(installed)))
            with sandbox.reusing(), tempfile.TemporaryDirectory(prefix="grader-init-") as scratch:
                try:
                    survey = self._survey(build, installed, sandbox)
                except packages.Lacking as lack:
                    installed |= lack.packages
                    continue
                prover = Prover(Path(scratch), sandbox, self.cache, self.notify)
                return _grade(project, survey, prover)

    def _survey(self, build: Build, installed: Collection[str], sandbox: Sandbox) -> Survey:
        self.notify(f"Asking {'make' if build.makefiles else 'CMake'} for the programs...")
        try:
            if build.makefiles:
                survey = survey_make(build.project, build.makefiles, installed, sandbox, self.cache)
            else:
                survey = survey_cmake(build.project, installed, sandbox, self.cache)
        except InputError as error:
            raise _unbuilt(error, installed, sandbox) from None
        if not survey.programs:
            raise _unbuilt(InputError(f"cannot build {survey.left_out[0]}"), installed, sandbox)
        self.built.update(name for program in survey.programs for name in program.code)
        return without_repeats(replace(survey, notes=(*build.notes, *survey.notes)), build.project)


def _unbuilt(error: InputError, installed: Collection[str], sandbox: Sandbox) -> InputError:
    """Put any missing package ahead of a build's error, since it is the likely cause."""
    if lack := None if sandbox.name == "docker" else lacking(sorted(installed)):
        return _NothingToGrade(f"{lack[0]}; {error}", lack[1])
    return _NothingToGrade(str(error), error.hint)


def _grade(project: Project, survey: Survey, prover: Prover) -> Started:
    copies = find_copies(project)
    prover.notify("Building and running the solution...")
    inspector = Inspector(survey.draft, prover.sandbox, prover.cache)
    survey = _without_stale(survey, inspector)
    found = find_parts(project, survey, copies, inspector, prover.notify)
    left_out = [*survey.left_out, *found.left_out]
    _refuse_if_empty(found.parts, left_out)
    prover.notify("Grading it, and then a solution that does nothing...")
    layout = Layout(project, survey, found.parts, (), _limits(found))
    proof = prover.leanest(layout, choices(project, survey, found, copies))
    parts, idle = prover.weighed(proof)
    _refuse_if_empty(parts, left_out := [*left_out, *idle])
    if [part.samples for part in parts] != [part.samples for part in found.parts]:
        fewer = choices(project, survey, replace(found, parts=parts), copies)
        proof = prover.leanest(replace(layout, parts=parts), fewer)
    else:
        proof = prover.prove(replace(proof.layout, parts=parts))
    notes = [*survey.notes, *ungraded(proof.layout)]
    return Started(proof.layout, notes, [*left_out, *unused_files(proof.layout, copies)])


def _without_stale(survey: Survey, inspector: Inspector) -> Survey:
    """Leave out the libraries and objects that the build makes itself."""
    draft = survey.draft
    linking = (name for name, target in draft.targets.items() if target.objects)
    stale = {file for name in linking for file in inspector.survey(name, draft.provided)[1]}
    provided = {name: data for name, data in draft.provided.items() if name not in stale}
    return replace(survey, draft=replace(draft, provided=provided))


def _refuse_if_empty(parts: Sequence[object], left_out: Sequence[str]) -> None:
    if not parts:
        why = f". Left out: {'; '.join(left_out[:6])}" if left_out else ""
        hint = (
            "add unit tests to the build, pairs of files such as tests/1.in and tests/1.out, "
            "or a recipe such as: ./program ARGUMENTS < 1.in | diff - 1.out"
        )
        raise _NothingToGrade(f"there is nothing to grade by{why}", hint)


def _limits(found: Found) -> dict[str, dict[str, int]]:
    """Raise the limits that the solution's builds and runs came near."""
    build, run = {}, {}
    if any(each.seconds > BUILD_LIMITS.cpu_seconds / 2 for each in found.builds):
        build["cpu_seconds"] = int(ROOMY_BUILD.cpu_seconds)
    if any(each.peak_memory_bytes > BUILD_LIMITS.memory_bytes * 0.6 for each in found.builds):
        build["memory_mib"] = ROOMY_BUILD.memory_bytes // MIB
    seconds = max((each.seconds for each in found.runs), default=0)
    if seconds > RUN_LIMITS.cpu_seconds / 3:
        run["cpu_seconds"] = math.ceil(seconds * 3 / 10) * 10
    peak = max((each.peak_memory_bytes for each in found.runs), default=0)
    if peak > RUN_LIMITS.memory_bytes / 2:
        run["memory_mib"] = 2 ** math.ceil(math.log2(2 * peak / MIB))
    return {"build": build, "run": run}


def _publish(layout: Layout, target: Path) -> None:
    existed = target.exists()
    try:
        write(layout, target)
    except BaseException:
        shutil.rmtree(target, ignore_errors=True)
        if existed:
            target.mkdir(exist_ok=True)
        raise
