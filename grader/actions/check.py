"""`grader check`: from paths to stored results."""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from grader.assignment.bundled import bundled_assignments
from grader.assignment.definition import Assignment
from grader.assignment.hiding import about_unsure
from grader.checks import load_plan
from grader.course.intake import Intake, gather
from grader.course.lateness.warnings import late_warnings
from grader.course.store import DEFAULT_OUT, attempts
from grader.course.store.attempts import Manner
from grader.course.store.merge import Addition
from grader.course.store.namesakes import stored_ids
from grader.errors import GraderFault, InputError
from grader.explain import with_explanations
from grader.files.cache import Cache, cache_folder
from grader.grading.batch import grade_all
from grader.grading.contract.check import Plan
from grader.grading.preparation import prepare
from grader.model import ClassResults, Finding, Result, Submission, Wanted, digest_of
from grader.reports.audience import for_terminal
from grader.sandbox.base import Sandbox
from grader.sandbox.choose import Request, choose_sandbox
from grader.sandbox.toolchain import satisfies
from grader.text.shown import plural, visible

if TYPE_CHECKING:
    from grader.course.store.folder import OutFolder


@dataclass(frozen=True)
class CheckOptions:
    paths: tuple[Path, ...]
    out: Path | None
    sandbox: str
    jobs: int | None
    no_cache: bool
    base_image: str | None
    student: str | None
    layout: str
    explain: str | None
    not_work: tuple[Path, ...] = ()
    """These paths are never taken for a student's files."""
    times: Path | None = None


@dataclass(frozen=True)
class Listener:
    """The callbacks that hear of things while they happen."""

    notify: Callable[[str], None]
    warn: Callable[[str, str], None]
    progress: Callable[[int], AbstractContextManager[Callable[[object], None]]]


@dataclass(frozen=True)
class Checked:
    intake: Intake
    run: ClassResults
    """These are this run's own results."""
    faults: Sequence[GraderFault]
    out: OutFolder | None
    earlier: ClassResults | None
    stored: ClassResults
    """This is the whole class afterwards, or the same as `run` if nothing is stored."""
    warnings: Sequence[tuple[str, str]] = ()
    """These warnings are given after the scores."""

    @property
    def results(self) -> list[Result]:
        """List the results that now count for the students in this run."""
        ids = {result.id for result in self.run.submissions}
        return [result for result in self.stored.submissions if result.id in ids]


def load_outside(name: str, folder: Path, paths: Sequence[Path], seconds: float | None) -> Plan:
    """Load an assignment, unless a student could have sent it, since checker.py runs unconfined."""
    is_bundled = name in bundled_assignments()
    for path in paths or [Path()]:
        if not is_bundled and _within(folder, path):
            raise InputError(
                f"the assignment {folder} is inside {path.absolute()}, which is being graded",
                "move the assignment out, or name just the source file or folder to grade",
            )
    return load_plan(folder, seconds)


def check(plan: Plan, options: CheckOptions, listener: Listener) -> Checked:
    """Prepare the assignment, whose build says which files to take in, and then grade them."""
    with ExitStack() as stack:
        sandbox: Sandbox | GraderFault
        try:
            sandbox = _open(plan.assignment, options, listener)
            stack.enter_context(sandbox.reusing())  # the inspection's runner goes on to grade
            cache, read_cache = Cache(cache_folder()), not options.no_cache
            plan, sandbox = prepare(plan, sandbox, cache, listener.notify, read_cache)
        except GraderFault as fault:
            sandbox = fault
        return _check(plan, sandbox, options, listener)


def _check(
    plan: Plan, sandbox: Sandbox | GraderFault, options: CheckOptions, listener: Listener
) -> Checked:
    folder = options.out or DEFAULT_OUT
    assignment, cache = plan.assignment, Cache(cache_folder())
    intake = _gather(_wanted(assignment, cache), options)
    manner: Manner = "alone" if intake.single else "in a class"
    if options.student is not None:
        if not (len(intake.submissions) == 1 and options.student.strip()):
            raise InputError("--id needs an id, and exactly one submission")
        intake = intake.renamed({intake.submissions[0].id: visible(options.student)})
        manner = "by id"
    out, later, times = None, [], None
    before: Sequence[Result] = ()
    if options.out or not intake.single:
        from grader.course.store.folder import OutFolder  # a self-check needs none of its libraries

        out = OutFolder(folder)
        before = out.prepare(assignment.name, plan.max_score)
        if manner != "by id":
            intake = intake.renamed(stored_ids(before, intake.submissions))
        later = _outranking(intake, before, out, manner, listener)
        if options.times:
            from grader.course.lateness.times import read_times

            times = read_times(options.times, (*before, *intake.submissions))
    elif options.times:
        hint = "name the folder of the class's results with --out"
        raise InputError("--times is for stored results, and a self-check stores none", hint)

    name, compiler = options.sandbox, ""
    if isinstance(sandbox, Sandbox):
        name, compiler = sandbox.name, sandbox.toolchain.compiler
        listener.notify(f"Grading {_described(intake)} with {compiler}, sandbox: {name}")
    when = options.explain or ("always" if intake.single else "failing")
    plan = with_explanations(plan, when, alone=intake.single and options.jobs != 1)
    unexplained: list[GraderFault] = []
    suspected: list[GraderFault] = []
    alike = [result for result in before if result.assignment_digest == assignment.digest]
    grade = partial(
        grade_all,
        jobs=options.jobs,
        read_cache=not options.no_cache,
        keep_verdicts=out is not None,
        on_unexplained=unexplained.append,
        on_suspect=suspected.append,
        notify=listener.notify,
    )
    with listener.progress(len(intake.submissions)) as advance:
        results, faults = grade(
            intake.submissions, plan, sandbox, cache, stored=alike, on_result=advance
        )
    regraded, more = grade(later, plan, sandbox, cache, stored=[*alike, *results])
    for fault in (for_terminal(each, plan.has_hidden) for each in unexplained[:1]):
        listener.warn(f"some bugs may go unexplained, which changes no score: {fault}", fault.hint)
    for fault in (for_terminal(each, plan.has_hidden) for each in suspected):
        listener.warn(f"no submission so far gets past this: {fault}", fault.hint)
    if unsure := about_unsure(assignment):
        fault = for_terminal(GraderFault(*unsure), plan.has_hidden)
        listener.warn(f"some feedback may be withheld: {fault}", fault.hint)
    if note := _compiler_note(compiler, assignment.compiler):
        if intake.single:
            results = [replace(result, notes=(*result.notes, note)) for result in results]
        else:
            listener.warn(note.message, note.hint)

    run = ClassResults(
        assignment.name, name, compiler, tuple(results), assignment.title, intake.entries
    )
    if out is None:
        return Checked(intake, run, faults + more, None, None, run)
    run, given = replace(run, late=assignment.late), times.by_id if times else None
    earlier, stored = out.add_run(Addition(run, intake.submissions, manner, regraded, given or {}))
    checked = Checked(intake, run, faults + more, out, earlier, stored)
    if intake.single and len(stored.submissions) == 1 and not times:  # as in a student's own CI
        return checked
    about_late = late_warnings(checked.results, stored.late, given)
    return replace(checked, warnings=[*(times.warnings if times else ()), *about_late])


def _open(given: Assignment, options: CheckOptions, listener: Listener) -> Sandbox:
    secret = (*(options.paths or [Path()]), options.out or DEFAULT_OUT, given.folder)
    request = Request(cache_folder(), listener.notify, secret, options.base_image, given.packages)

    def is_own_code() -> bool:
        return not options.paths and _gather(given.wanted, options).single

    return choose_sandbox(options.sandbox, request, own_code=is_own_code)


def _gather(wanted: Wanted, options: CheckOptions) -> Intake:
    paths, folder = options.paths or (Path(),), options.out or DEFAULT_OUT
    skip = [folder] if not any(_within(path, folder) for path in paths) else []
    return gather(paths, wanted, skip=[*skip, *options.not_work], layout=options.layout)


def _wanted(assignment: Assignment, cache: Cache) -> Wanted:
    """Say which files to take in. If the build cannot be inspected, its last answer serves.

    Otherwise a broken sandbox would make stored work look like another attempt.
    """
    wanted, place = assignment.wanted, bytes(assignment.folder.absolute())
    key = f"build-{digest_of({'wanted': place})}"
    if assignment.targets:
        if cache.read(key) != (known := marshal.dumps((wanted.patterns, wanted.programs), 2)):
            cache.write(key, known)
    elif known := cache.read(key) or b"":
        patterns, programs = marshal.loads(known)
        wanted = replace(wanted, patterns=patterns, programs=programs)
    return wanted


def _outranking(
    intake: Intake, before: Sequence[Result], out: OutFolder, manner: Manner, listener: Listener
) -> list[Submission]:
    """List the stored attempts that count instead of this run's, to be graded under its rules."""
    by_id = {result.id: result for result in before}
    later = []
    for new in intake.submissions:
        old = by_id.get(new.id)
        choice = attempts.choose(old, new, manner) if old else "new"
        if old and choice in ("stored", "unclear"):
            which = "the later work" if choice == "stored" else "work that may be older,"
            hint = f"to grade {new.origin} instead, check it alone into this --out, with --id"
            listener.warn(f"{old.id} is graded on {which} from {old.origin}", hint)
            if kept := out.submission_of(old):
                later.append(kept)
            elif old.source_digest != digest_of({}):
                lost = f"sources/ no longer holds that work, so {old.id} is not regraded"
                listener.warn(lost, f"check {old.origin} again")
        elif manner == "alone" and before and old is None:
            listener.notify(f"Adding {new.id} as a new student. --id would name an existing one.")
        elif manner == "alone" and old and old.origin != new.origin:
            listener.notify(f"Replacing the result of {old.id}, which was for {old.origin}.")
    return later


def _described(intake: Intake) -> str:
    if intake.single:
        return intake.submissions[0].origin or intake.submissions[0].id
    return f"{plural(len(intake.submissions), 'submission')} ({intake.layout})"


def _within(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _compiler_note(used: str, wanted: str) -> Finding | None:
    if not used or satisfies(used, wanted):
        return None
    return Finding(
        "compiler-differs",
        f"this was built with {used}, but the assignment is graded with {wanted}",
        "compilers warn about different things, and with -Werror a warning stops the build; "
        f"to be sure, check with {wanted} too, on the course's server or with --sandbox docker",
    )
