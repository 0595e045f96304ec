"""Define `grader course`, and say what a roster shows about one assignment."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.options import write_output
from grader.model import ClassResults
from grader.terminal.console import painter, say, tell
from grader.text.shown import plural

if TYPE_CHECKING:
    from grader.course.store.folder import OutFolder


def course(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="The folder that contains course.toml.")
    ] = Path(),
) -> None:
    """Show each student's scores for the term, missing or unmarked work, and slip days left.

    This writes course.html and course.csv, and updates any report whose scores have changed.
    """
    from grader.course.settings import read_course
    from grader.course.store.folder import caught_up
    from grader.course.store.term import weeks
    from grader.course.term import gather_term
    from grader.errors import InputError
    from grader.reports.course import page, table

    given = read_course(folder)
    sheet = given.folder / "course.csv"
    if sheet.exists() and sheet.samefile(given.roster):
        raise InputError(f"{sheet} is the roster, and this command writes there", "rename it")
    graded = list(weeks(given))
    term = gather_term(given, graded)
    say(table.term_table(term, painter()))
    _list_strays([f"{each.assignment.name}: {each.id} {each.problem}" for each in term.strays])
    write_output(sheet, table.term_csv(term).encode())
    write_output(given.folder / "course.html", page.render(term))
    tell(f"Wrote {given.folder / 'course.html'} and {sheet}")
    _list_moved([line for week in graded for line in caught_up(week)])


def say_who_is_missing(results: ClassResults) -> None:
    """List the work that the roster does not match, and the students who have no work."""
    unclear = [
        (r.id, r.enrolment) for r in results.submissions if r.enrolment and r.enrolment.problem
    ]
    _list_strays([f"{work} {each.problem}" for work, each in unclear if each.counts])
    for work, each in unclear:
        if not each.counts:
            tell(f"{work} {each.problem}.")
    if results.absent:
        say(f"\nNo work from {plural(len(results.absent), 'student')} on the roster:")
        tell("; ".join(map(str, results.absent)), "  ")


def say_what_moved(folder: OutFolder) -> None:
    _list_moved(folder.elsewhere)


def _list_strays(lines: Sequence[str]) -> None:
    if lines:
        say(f"\n{plural(len(lines), 'submission')} to match:")
        for line in lines:
            tell(line, "  ")
        tell("To give one to a student, put its id in their row of the roster, under `aliases`.")


def _list_moved(lines: Sequence[str]) -> None:
    if lines:
        say(f"\n{plural(len(lines), 'score')} changed in the course's reports:")
        for line in lines:
            tell(line, "  ")
