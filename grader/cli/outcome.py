"""Print the outcome of `grader check`, and choose its exit code."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from grader.actions.check import Checked
from grader.cli import console
from grader.cli.console import ExitCode, complain, notify, painter, say, tell, warn
from grader.cli.course import say_what_moved, say_who_is_missing
from grader.course.intake import OTHER_SOURCE, Intake
from grader.course.store.changes import changes
from grader.model import Result
from grader.reports.audience import for_terminal
from grader.reports.feedback import result_text
from grader.reports.table import class_summary, class_table
from grader.reports.waiting import to_mark
from grader.text.numbers import points
from grader.text.shown import plural, some

if TYPE_CHECKING:
    from grader.course.store.folder import OutFolder


def describe(checked: Checked, fail_under: float | None) -> ExitCode:
    intake, results = checked.intake, checked.results
    if intake.single:
        _mention_other_sources(intake)
        say(result_text(results[0], painter()))
    elif any(result.error is None for result in checked.run.submissions):
        say(f"{class_table(results, painter())}\n\n{class_summary(results)}")
    if checked.out:
        _describe_folder(checked.out, checked)
    for warning in checked.warnings:
        warn(*warning)
    if console.under_github_actions():
        _tell_github(checked.run.title, results, intake)
    if checked.faults:
        _describe_faults(checked)
    code = ExitCode.OUR_FAULT if checked.faults else _exit_code(results, intake.single, fail_under)
    if checked.out and (not intake.single or checked.stored.submissions[1:]):
        from grader.cli.remaining import say_what_remains  # a self-check never loads it

        say_what_remains(checked.stored.submissions, checked.out.path)
    return code


def _mention_other_sources(intake: Intake) -> None:
    """Name ungraded sources, in case they are classmates' and this is really a small class."""
    others = [entry.path for entry in intake.entries if entry.reason == OTHER_SOURCE]
    if others:
        notify(
            f"Not graded: {some(others, 5)}. To grade one, give its path. "
            "If they are other students', add --layout class."
        )


def _describe_folder(out: OutFolder, checked: Checked) -> None:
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


def _describe_faults(checked: Checked) -> None:
    graded, results = checked.run.submissions, checked.results
    for fault in (for_terminal(each, graded[0].has_hidden) for each in checked.faults[:3]):
        complain(str(fault), fault.hint)
    failed = sum(result.error is not None for result in graded)
    kept = failed - sum(result.error is not None for result in results)
    stands = f" For {kept}, an earlier grade of the same source stands." if kept else ""
    if len(results) > 1 or kept:
        notify(f"{plural(failed, 'submission')} could not be graded. That is not a zero.{stands}")


def _tell_github(title: str, results: Sequence[Result], intake: Intake) -> None:
    from grader.reports import github  # loaded only under GitHub Actions

    workspace = os.environ.get("GITHUB_WORKSPACE") or "."
    for line in github.annotation_commands(results, intake.submissions, workspace):
        print(line)  # the only lines that are meant as commands, so not through `say`
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(path, "a", encoding="utf-8") as summary:
                summary.write(github.step_summary(title, results))
        except OSError as error:
            warn(f"could not write the step summary: {error.strerror}")


def _exit_code(results: Sequence[Result], single: bool, fail_under: float | None) -> ExitCode:
    if fail_under is None:
        lost = single and results[0].without_unmarked.status != "passed"
        return ExitCode.POINTS_LOST if lost else ExitCode.OK
    threshold = Fraction(repr(fail_under))
    below = [result for result in results if _is_below(result, threshold)]
    if below:
        notify(f"{plural(len(below), 'score is', 'scores are')} below {points(threshold)}.")
    return ExitCode.POINTS_LOST if below else ExitCode.OK


def _is_below(result: Result, threshold: Fraction) -> bool:
    """Tell whether a score fails `threshold`. While staff have yet to mark, the rest will do."""
    if to_mark(result) and threshold <= result.max_score:
        threshold = min(threshold, result.without_unmarked.max_score)
    return (result.score or 0) < threshold
