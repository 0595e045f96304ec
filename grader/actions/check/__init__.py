"""`grader check`: from paths to stored results."""

from __future__ import annotations

import marshal
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from grader.actions.check.compiler import compiler_note, doubting_build
from grader.actions.check.options import CheckOptions, Listener
from grader.assignment.definition import Assignment
from grader.assignment.hiding import about_unsure
from grader.course.intake import Intake
from grader.errors import GraderFault, InputError
from grader.explain import with_explanations
from grader.files.cache import Cache, cache_folder
from grader.grading.batch import grade_all
from grader.grading.contract.check import Plan
from grader.grading.preparation import prepare
from grader.model import ClassResults, LatePolicy, Result, Wanted, digest_of
from grader.reports.audience import for_terminal
from grader.sandbox.base import Sandbox
from grader.sandbox.choose import Request, choose_sandbox
from grader.text.shown import plural, visible

if TYPE_CHECKING:
    from grader.actions.check.joining import Joining
    from grader.course.store.folder import OutFolder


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
    assignment, cache = plan.assignment, Cache(cache_folder())
    intake, joining = _take_in(_wanted(assignment, cache), options, listener), None
    if options.student is not None:
        if not (len(intake.submissions) == 1 and options.student.strip()):
            raise InputError("--id needs an id, and exactly one submission")
        intake = intake.renamed({intake.submissions[0].id: visible(options.student)})
    if options.out or not intake.single:
        from grader.actions.check.joining import join  # a self-check needs none of its libraries

        joining = join(intake, plan, options, listener)
        intake = joining.intake
    elif option := options.for_stored_results:
        hint = "name the folder of the class's results with --out"
        raise InputError(f"{option} is for stored results, and a self-check stores none", hint)
    before, later = (joining.before, joining.outranking) if joining else ((), ())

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
        keep_verdicts=joining is not None,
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
    if note := compiler_note(compiler, assignment.compiler):
        if not joining or joining.is_practice:
            results = [replace(result, notes=(*result.notes, note)) for result in results]
        else:
            listener.warn(note.message, note.hint)
            if joining.graded_with.folder:  # a bundled assignment's compiler is no course's promise
                results = [doubting_build(result, note) for result in results]
                regraded = [doubting_build(result, note) for result in regraded]

    run = ClassResults(
        assignment.name, name, compiler, tuple(results), assignment.title, intake.entries
    )
    checked = Checked(intake, run, faults + more, None, None, run)
    return _stored(checked, joining, regraded, assignment.late) if joining else checked


def _take_in(wanted: Wanted, options: CheckOptions, listener: Listener) -> Intake:
    if not options.commit_times:
        return options.take_in(wanted)
    from grader.course.intake.commits import CommitTimes  # few runs need its processes

    with closing(CommitTimes()) as times:
        intake = options.take_in(wanted, times.dated)
    for warning in times.warnings():
        listener.warn(*warning)
    return intake


def _stored(
    checked: Checked, joining: Joining, regraded: Sequence[Result], policy: LatePolicy | None
) -> Checked:
    from grader.course.lateness.warnings import late_warnings  # as for `join`

    out, times = joining.options.out_folder, joining.times
    run = replace(checked.run, late=None if joining.is_practice else policy)
    earlier, stored = out.add_run(joining.addition(run, regraded))
    checked = replace(checked, run=run, out=out, earlier=earlier, stored=stored)
    about_late = late_warnings(checked.results, stored.late, times.by_id if times else None)
    return replace(checked, warnings=[*(times.warnings if times else ()), *about_late])


def _open(given: Assignment, options: CheckOptions, listener: Listener) -> Sandbox:
    secret = (*options.graded_paths, options.out_path, given.folder)
    request = Request(cache_folder(), listener.notify, secret, options.base_image, given.packages)

    def is_own_code() -> bool:
        return not options.paths and options.take_in(given.wanted).single

    return choose_sandbox(options.sandbox, request, own_code=is_own_code)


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


def _described(intake: Intake) -> str:
    if intake.single:
        return intake.submissions[0].attempt.origin or intake.submissions[0].id
    return f"{plural(len(intake.submissions), 'submission')} ({intake.layout})"
