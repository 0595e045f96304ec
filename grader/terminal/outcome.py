"""Print one student's feedback and the faults of a check, and choose its exit code."""

from __future__ import annotations

import os
from collections.abc import Sequence
from fractions import Fraction

from grader.actions.check import Checked
from grader.course.intake import Intake
from grader.model import Result
from grader.reports.audience import for_terminal
from grader.reports.feedback import result_text
from grader.reports.waiting import to_mark
from grader.terminal import console
from grader.terminal.console import ExitCode, complain, notify, painter, say, warn
from grader.text.numbers import points
from grader.text.shown import plural

INTERRUPTED = "Interrupted. The same command will carry on from what is already done."


def say_feedback(checked: Checked) -> None:
    """Print the feedback on a check's only submission."""
    say(result_text(checked.results[0], painter()))


def conclude(checked: Checked, fail_under: float | None) -> ExitCode:
    """Tell GitHub Actions the results, name the grader's own faults, and choose the exit code."""
    if console.under_github_actions():
        _tell_github(checked.run.title, checked.results, checked.intake)
    if checked.faults:
        _describe_faults(checked)
        return ExitCode.OUR_FAULT
    return _exit_code(checked.results, checked.intake.single, fail_under)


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
        return ExitCode.POINTS_LOST if single and _has_failed(results[0]) else ExitCode.OK
    threshold = Fraction(repr(fail_under))
    below = [result for result in results if _is_below(result, threshold)]
    if below:
        notify(f"{plural(len(below), 'score is', 'scores are')} below {points(threshold)}.")
    return ExitCode.POINTS_LOST if below else ExitCode.OK


def _has_failed(result: Result) -> bool:
    """Tell whether work lost points, or failed a criterion of a handout that has none to lose."""
    checked = result.without_unmarked
    if not checked.attainable and any(each.status == "failed" for each in checked.criteria):
        return True
    return checked.status != "passed"


def _is_below(result: Result, threshold: Fraction) -> bool:
    """Tell whether a score fails `threshold`. While staff have yet to mark, the rest will do."""
    if to_mark(result) and threshold <= result.max_score:
        threshold = min(threshold, result.without_unmarked.max_score)
    return (result.score or 0) < threshold
