"""Do the work of `grader check`, which adds a class's results to the stored ones."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from grader.actions.check import Checked, Checking, opened
from grader.actions.check.compiler import doubting_build
from grader.actions.check.options import Listener
from grader.actions.check.staff_options import StaffOptions
from grader.course.intake import Intake
from grader.errors import InputError
from grader.grading.contract.check import Plan
from grader.model import ClassResults, LatePolicy, Result
from grader.text.shown import visible

if TYPE_CHECKING:
    from grader.actions.check.joining import Joining
    from grader.course.store.folder import OutFolder


@dataclass(frozen=True)
class Stored(Checked):
    out: OutFolder | None
    earlier: ClassResults | None
    stored: ClassResults
    """This is the whole class afterwards, or the same as `run` if nothing is stored."""
    warnings: Sequence[tuple[str, str]] = ()
    """These warnings are given after the scores."""

    @property
    def results(self) -> list[Result]:
        ids = {result.id for result in self.run.submissions}
        return [result for result in self.stored.submissions if result.id in ids]


def check(plan: Plan, options: StaffOptions, listener: Listener) -> Stored:
    """Grade the work, and store the results unless it is one student's with no --out."""
    with opened(plan, options, listener) as checking:
        intake = _take_in(checking, options)
        if options.out or not intake.single:
            from grader.actions.check.joining import join  # its libraries would slow a self-check

            return _joined(checking, join(intake, checking.plan, options, listener))
        if option := options.for_stored_results:
            hint = "name the folder of the class's results with --out"
            raise InputError(f"{option} is for stored results, and a self-check stores none", hint)
        checked = checking.self_check(intake)
        return Stored(intake, checked.run, checked.faults, None, None, checked.run)


def _take_in(checking: Checking, options: StaffOptions) -> Intake:
    intake = _with_commit_times(checking) if options.commit_times else checking.take_in()
    if options.student is None:
        return intake
    if not (len(intake.submissions) == 1 and options.student.strip()):
        raise InputError("--id needs an id, and exactly one submission")
    return intake.renamed({intake.submissions[0].id: visible(options.student)})


def _with_commit_times(checking: Checking) -> Intake:
    from grader.course.intake.commits import CommitTimes  # few runs need its processes

    with closing(CommitTimes()) as times:
        intake = checking.take_in(times.dated)
    for warning in times.warnings():
        checking.listener.warn(*warning)
    return intake


def _joined(checking: Checking, joining: Joining) -> Stored:
    checked, regraded = checking.grade(joining.intake, joining.before, joining.outranking)
    if joining.is_practice:
        checked = checking.as_practice(checked)
    elif note := checking.compiler_note:
        checking.listener.warn(note.message, note.hint)
        if joining.graded_with.folder:  # a bundled assignment's compiler is no course's promise
            results = tuple(doubting_build(result, note) for result in checked.results)
            checked = replace(checked, run=replace(checked.run, submissions=results))
            regraded = [doubting_build(result, note) for result in regraded]
    return _stored(checked, joining, regraded, checking.plan.assignment.late)


def _stored(
    checked: Checked, joining: Joining, regraded: Sequence[Result], policy: LatePolicy | None
) -> Stored:
    from grader.course.lateness.warnings import late_warnings  # as for `join`

    out, times = joining.options.out_folder, joining.times
    run = replace(checked.run, late=None if joining.is_practice else policy)
    earlier, stored = out.add_run(joining.addition(run, regraded))
    done = Stored(checked.intake, run, checked.faults, out, earlier, stored)
    about_late = late_warnings(done.results, stored.late, times.by_id if times else None)
    return replace(done, warnings=[*(times.warnings if times else ()), *about_late])
