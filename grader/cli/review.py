"""Define the commands that work on a finished run: show and report."""

from __future__ import annotations

from typing import Annotated

import typer

from grader.cli.course import say_what_moved, say_who_is_missing
from grader.cli.options import OutOption, Student
from grader.course.store import DEFAULT_OUT
from grader.terminal.console import notify, painter, say, warn


def show(
    student: Student,
    staff: Annotated[
        bool, typer.Option("--staff", help="Include hidden tests and notes for staff.")
    ] = False,
    out: OutOption = DEFAULT_OUT,
) -> None:
    """Print one student's feedback, as they will receive it."""
    from grader.course.store.folder import OutFolder
    from grader.reports.feedback import result_text

    result = OutFolder(out).student(student)
    say(result_text(result, painter(), "staff" if staff else "student"))
    # On stderr, so that what is redirected to a file can be sent to the student.
    for finding in (*result.findings, *result.notes):
        if finding.private and not staff:
            code = "a note" if finding.hidden else finding.code
            said = "add --staff to read it" if result.has_hidden else finding.private
            notify(f"For instructors only, {code}: {said}")


def report(out: OutOption = DEFAULT_OUT) -> None:
    """Print the class's scores and what is left to do, and rewrite the reports.

    Nothing is graded again. Run this after editing overrides.toml by hand.
    """
    from grader.cli.remaining import say_what_remains
    from grader.course.store.folder import OutFolder
    from grader.reports.table import class_summary, class_table

    folder = OutFolder(out)
    results = folder.refresh()
    say(f"{class_table(results.submissions, painter())}\n\n{class_summary(results.submissions)}")
    say_who_is_missing(results)
    say_what_moved(folder)
    for problem in folder.problems(results):
        warn(*problem)
    say_what_remains(results.submissions, out)
