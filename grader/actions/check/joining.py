"""Line a run up with the stored results before anything is graded."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from grader.actions.check.identities import Identities, roster_for
from grader.actions.check.options import Listener
from grader.actions.check.staff_options import StaffOptions
from grader.course.intake import Intake
from grader.course.store import attempts
from grader.course.store.attempts import Manner
from grader.course.store.completing import completed
from grader.course.store.enrolling import with_namesakes
from grader.course.store.folder import OutFolder
from grader.course.store.merge import Addition
from grader.course.store.namesakes import stored_ids
from grader.course.store.remembered import graded_with, refuse_another
from grader.course.store.results_file import Head
from grader.grading.contract.check import Plan
from grader.model import ClassResults, GradedWith, Result, Student, Submission, digest_of

if TYPE_CHECKING:
    from grader.course.lateness.times import Times


@dataclass(frozen=True)
class Joining:
    """A joining is a run's work, as it relates to the results that it will be added to."""

    options: StaffOptions
    intake: Intake
    manner: Manner
    before: Sequence[Result]
    outranking: Sequence[Submission]
    """These stored attempts count instead of the run's, and are graded under its rules."""
    times: Times | None
    graded_with: GradedWith
    time_limit: float | None
    has_roster: bool
    roster_paths: tuple[str, ...]

    @property
    def is_practice(self) -> bool:
        """Tell whether this is a student's own CI: one folder's only student, with no hand-in."""
        new = self.intake.submissions[0]
        seen = [new.attempt, *(result.attempt for result in self.before)]
        is_timed = self.times or any(each.order or each.late or each.given_time for each in seen)
        is_only = all(result.id == new.id and not result.lateness for result in self.before)
        is_for_staff = self.has_roster or self.options.commit_times
        return self.manner == "alone" and is_only and not (is_timed or is_for_staff)

    def addition(self, run: ClassResults, regraded: Sequence[Result]) -> Addition:
        return Addition(
            replace(
                run,
                graded_with=self.graded_with,
                time_limit=self.time_limit,
                roster=self.roster_paths,
            ),
            self.intake.submissions,
            self.manner,
            regraded,
            self.times,
            self.options.replace_assignment,
            self.options.replace_attempts,
        )


def join(intake: Intake, plan: Plan, options: StaffOptions, listener: Listener) -> Joining:
    """Raises `InputError` for whatever would stop the run's results from being saved."""
    out, assignment = options.out_folder, plan.assignment
    given, earlier = graded_with(assignment.folder, assignment.sources, out.path), out.earlier()
    if earlier and not options.replace_assignment:
        refuse_another(earlier, assignment.name, given, out.path)
    head = replace(Head.of(earlier) if earlier else Head(), late=assignment.late)
    roster, roster_paths = roster_for(out.path, head, options.roster)
    before = out.prepare(plan.attainable)
    who = Identities(roster, before, assignment.name, with_namesakes(earlier))
    manner: Manner = "alone" if intake.single else "in a class"
    if options.student is None:
        intake = intake.renamed(stored_ids([each.student for each in before], intake.submissions))
        intake = intake.renamed(who.stored_ids(intake.submissions, options.replace_attempts))
    else:
        named, manner = intake.submissions[0].id, "by id"
        intake = intake.renamed({named: who.id_meant(named)})
    by_id = {result.id: result for result in before}
    work = (completed(out.path, by_id.get(new.id), new, manner) for new in intake.submissions)
    intake = replace(intake, submissions=tuple(work))
    return Joining(
        options,
        intake,
        manner,
        before,
        list(_outranking(intake, by_id, out, manner, listener)),
        _read_times(options.times, who.known(intake.submissions), who.members)
        if options.times
        else None,
        given,
        options.time_limit or (earlier.time_limit if earlier else None),
        roster is not None,
        roster_paths,
    )


def _read_times(path: Path, students: Sequence[Student], members: Sequence[Student]) -> Times:
    from grader.course.lateness.times import read_times  # few runs need it

    return read_times(path, students, members)


def _outranking(
    intake: Intake, by_id: Mapping[str, Result], out: OutFolder, manner: Manner, listener: Listener
) -> Iterator[Submission]:
    for new in intake.submissions:
        if (old := by_id.get(new.id)) is None:
            if by_id and manner != "in a class":
                other = " --id would name an existing one." if manner == "alone" else ""
                listener.notify(f"Adding {new.id} as a new student.{other}")
            continue
        choice, stored, offered = attempts.choose(old, new, manner), old.attempt, new.attempt
        if choice in ("stored", "unclear"):
            which = "the later work" if choice == "stored" else "work that may be older,"
            hint = f"to grade {offered.origin} instead, check it alone into this --out, with --id"
            listener.warn(f"{old.id} is graded on {which} from {stored.origin}", hint)
            if kept := out.submission_of(old):
                yield kept
            elif attempts.code_of(old) != digest_of({}):
                lost = f"sources/ no longer holds that work, so {old.id} is not regraded"
                listener.warn(lost, f"check {stored.origin} again")
        elif manner == "alone" and stored.origin != offered.origin:
            listener.notify(f"Replacing the result of {old.id}, which was for {stored.origin}.")
