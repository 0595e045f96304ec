"""Print the outcome of `grader check`: the scores, and what became of the results folder."""

from __future__ import annotations

import os
from collections import Counter
from typing import TYPE_CHECKING

from grader.actions.check.storing import Stored
from grader.cli.course import say_what_moved, say_who_is_missing
from grader.course.intake import OTHER_SOURCE, Intake
from grader.course.store.changes import changes
from grader.cpp.syntax import COMPILED
from grader.reports.table import class_summary, class_table
from grader.terminal.console import ExitCode, notify, painter, say, tell, warn
from grader.terminal.outcome import conclude, say_feedback
from grader.text.shown import plural

if TYPE_CHECKING:
    from grader.course.store.folder import OutFolder


def describe(checked: Stored, fail_under: float | None) -> ExitCode:
    intake, results = checked.intake, checked.results
    if intake.single:
        _suggest_a_class(intake)
        say_feedback(checked)
    elif any(result.error is None for result in checked.run.submissions):
        say(f"{class_table(results, painter())}\n\n{class_summary(results)}")
    if checked.out:
        _describe_folder(checked.out, checked)
    for warning in checked.warnings:
        warn(*warning)
    code = conclude(checked, fail_under)
    if checked.out and (not intake.single or checked.stored.submissions[1:]):
        from grader.cli.remaining import say_what_remains  # a self-check never loads it

        say_what_remains(checked.stored.submissions, checked.out.path)
    return code


def _suggest_a_class(intake: Intake) -> None:
    """Where one source of several was graded, allow that the others are classmates'.

    The feedback names them, in its `source-not-built` note.
    """
    units = [name for name in intake.submissions[0].files if name.endswith(COMPILED)]
    if len(units) == 1 and any(entry.reason == OTHER_SOURCE for entry in intake.entries):
        notify(
            "To grade another source here, give its path. "
            "If they are other students', add --layout class."
        )


def _describe_folder(out: OutFolder, checked: Stored) -> None:
    intake, stored = checked.intake, checked.stored
    fates = Counter(entry.fate for entry in intake.entries if entry.fate != "graded")
    if fates and not intake.single:
        counts = ", ".join(f"{count} {fate}" for fate, count in sorted(fates.items()))
        tell(f"Files not graded: {counts}. The report lists them.")
    if checked.earlier:
        changed = changes(checked.earlier, stored)
        heading = f"\n{plural(len(changed), 'score')} changed:"
        say(heading if changed else "No earlier score changed.")
        for change in changed:
            tell(change, "  ")
    graded_now = {submission.id for submission in intake.submissions}
    if kept := [result for result in stored.submissions if result.id not in graded_now]:
        tell(f"Kept {plural(len(kept), 'other result')} from earlier runs.")
        rules = {result.assignment_digest for result in stored.submissions}
        if len(rules) > 1:
            warn("some of them were graded under other settings", "regrade the whole class")
    say_what_moved(out)
    if not intake.single or any(
        each.enrolment and each.enrolment.problem for each in checked.results
    ):
        say_who_is_missing(stored)
    for problem in out.problems(stored):
        warn(*problem)
    tell(f"Reports are in {out.path}{os.sep}; open report.html to review them.")
