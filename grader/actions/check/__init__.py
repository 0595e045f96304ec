"""Grade the work at some paths. A handout needs no more; storing.py adds the stored results."""

from __future__ import annotations

import marshal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from grader.actions.check.compiler import compiler_note
from grader.actions.check.options import CheckOptions, Listener
from grader.assignment.definition import Assignment
from grader.assignment.hiding import about_unsure
from grader.course.intake import Dating, Intake
from grader.errors import GraderFault
from grader.explain import with_explanations
from grader.files.cache import Cache, cache_folder
from grader.grading.batch import grade_all
from grader.grading.contract.check import Plan
from grader.grading.preparation import prepare
from grader.model import ClassResults, Finding, Result, Submission, Wanted, digest_of
from grader.reports.audience import for_terminal
from grader.sandbox.base import Sandbox
from grader.sandbox.choose import Request, choose_sandbox
from grader.text.shown import plural, some


@dataclass(frozen=True)
class Checked:
    intake: Intake
    run: ClassResults
    """These are this run's own results."""
    faults: Sequence[GraderFault]

    @property
    def results(self) -> list[Result]:
        """List the results that now count for the students in this run."""
        return list(self.run.submissions)


@dataclass(frozen=True)
class Checking:
    """This is a prepared assignment with its open sandbox, or with the fault that stopped those."""

    plan: Plan
    sandbox: Sandbox | GraderFault
    options: CheckOptions
    listener: Listener

    @property
    def compiler(self) -> str:
        return self.sandbox.toolchain.compiler if isinstance(self.sandbox, Sandbox) else ""

    @property
    def compiler_note(self) -> Finding | None:
        return compiler_note(self.compiler, self.plan.assignment.compiler)

    def take_in(self, dated: Dating | None = None) -> Intake:
        return self.options.take_in(_wanted(self.plan.assignment, Cache(cache_folder())), dated)

    def self_check(self, intake: Intake) -> Checked:
        """Grade work whose result is not stored."""
        return self.as_practice(self.grade(intake)[0])

    def as_practice(self, checked: Checked) -> Checked:
        """Tell the student if the compiler here is not the one that staff will grade with."""
        if not (note := self.compiler_note):
            return checked
        results = (replace(each, notes=(*each.notes, note)) for each in checked.run.submissions)
        return replace(checked, run=replace(checked.run, submissions=tuple(results)))

    def grade(
        self,
        intake: Intake,
        before: Sequence[Result] | None = None,
        later: Sequence[Submission] = (),
    ) -> tuple[Checked, Sequence[Result]]:
        """Grade the work that was taken in, and then the `later` work, whose results are apart.

        `before` has the stored results, and is None for a run that stores nothing.
        """
        sandbox, options, listener = self.sandbox, self.options, self.listener
        assignment, cache, name = self.plan.assignment, Cache(cache_folder()), options.sandbox
        if isinstance(sandbox, Sandbox):
            name = sandbox.name
            listener.notify(f"Grading {_described(intake)} with {self.compiler}, sandbox: {name}")
        when = options.explain or ("always" if intake.single else "failing")
        plan = with_explanations(self.plan, when, alone=intake.single and options.jobs != 1)
        unexplained: list[GraderFault] = []
        suspected: list[GraderFault] = []
        alike = [result for result in before or () if result.assignment_digest == assignment.digest]
        grade = partial(
            grade_all,
            jobs=options.jobs,
            read_cache=not options.no_cache,
            keep_verdicts=before is not None,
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
            listener.warn(
                f"some bugs may go unexplained, which changes no score: {fault}", fault.hint
            )
        for fault in (for_terminal(each, plan.has_hidden) for each in suspected):
            listener.warn(f"no submission so far gets past this: {fault}", fault.hint)
        if unsure := about_unsure(assignment):
            fault = for_terminal(GraderFault(*unsure), plan.has_hidden)
            listener.warn(f"some feedback may be withheld: {fault}", fault.hint)
        run = ClassResults(
            assignment.name, name, self.compiler, tuple(results), assignment.title, intake.entries
        )
        return Checked(intake, run, faults + more), regraded


@contextmanager
def opened(plan: Plan, options: CheckOptions, listener: Listener) -> Iterator[Checking]:
    """Open a sandbox and prepare the assignment, whose build says which files to take in."""
    with ExitStack() as stack:
        sandbox: Sandbox | GraderFault
        try:
            sandbox = _open(plan.assignment, options, listener)
            stack.enter_context(sandbox.reusing())  # the inspection's runner goes on to grade
            cache, read_cache = Cache(cache_folder()), not options.no_cache
            plan, sandbox = prepare(plan, sandbox, cache, listener.notify, read_cache)
        except GraderFault as fault:
            sandbox = fault
        yield Checking(plan, sandbox, options, listener)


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
    if not intake.single:
        return f"{plural(len(intake.submissions), 'submission')} ({intake.layout})"
    work = intake.submissions[0]
    if len(work.files) > 1:
        return some(sorted(work.files), 5)
    return work.attempt.origin or work.id
