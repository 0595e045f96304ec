"""Define the commands by which people decide: mark, adjust, override and withdraw."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.course import say_what_moved
from grader.cli.options import OutOption, Student
from grader.course.store import DEFAULT_OUT
from grader.errors import InputError
from grader.model import Decision, Override, Result
from grader.terminal.console import say, tell, warn
from grader.text.numbers import points, signed_points
from grader.text.shown import clip

if TYPE_CHECKING:
    from grader.course.store.folder import OutFolder

Author = Annotated[
    str,
    typer.Option(metavar="NAME", help="Your name, which the student sees. [default: your login]"),
]
Reason = Annotated[
    str, typer.Option(metavar="TEXT", help="The reason, which is required. The student sees it.")
]


def mark(
    student: Student,
    criterion: Annotated[
        str, typer.Argument(help="The rubric criterion to score. Omit it to only comment.")
    ] = "",
    score: Annotated[float | None, typer.Option(metavar="N", help="The criterion's score.")] = None,
    item: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Apply one of the criterion's rubric items. May be repeated."
        ),
    ] = None,
    comment: Annotated[
        str,
        typer.Option(
            metavar="TEXT", help="A comment, which the student sees unless the criterion is hidden."
        ),
    ] = "",
    at: Annotated[
        str, typer.Option(metavar="FILE:LINE", help="The source line that the comment is about.")
    ] = "",
    accept: Annotated[
        str,
        typer.Option(
            metavar="CODE", help="Settle the review that the note with this code asks for."
        ),
    ] = "",
    author: Author = "",
    out: OutOption = DEFAULT_OUT,
) -> None:
    """Score one criterion of a student's rubric, settle a review, or add a comment."""
    from grader.course.marking import decide
    from grader.course.store.documents import commentable
    from grader.course.store.folder import OutFolder

    file, _, line = at.rpartition(":")
    if at and not (file and line.isdecimal() and len(line) < 10):
        problem = f"--at takes a file and a line, not {clip(at)}"
        raise InputError(problem, "such as --at main.cpp:12")
    said = decide.Marking(criterion, score, item or (), comment, file, int(line or 0), accept)

    def add(result: Result, log: Sequence[Decision]) -> list[Decision]:
        sources = commentable(out, result) if at else {}
        if at and not sources:
            problem = f"{out / 'sources'} does not hold a graded source of {result.id}"
            raise InputError(problem, "leave --at out, or run `grader check` on their work again")
        return decide.added(log, decide.marks(result, said, decide.signed(author), sources))

    folder = OutFolder(out)
    before, after = folder.decide_for(student, add)
    replaced = decide.replacement(before, said)
    _tell_change(folder, student, before, after, replaced)


def adjust(
    student: Student,
    by: Annotated[
        float | None,
        typer.Option(metavar="POINTS", help="Add this many points. A negative number deducts."),
    ] = None,
    extend: Annotated[
        float | None,
        typer.Option(metavar="DAYS", help="Extend the student's due date by this many days."),
    ] = None,
    reason: Reason = "",
    author: Author = "",
    out: OutOption = DEFAULT_OUT,
) -> None:
    """Add or deduct points, or give an extension. Adjustments add up, and survive regrading."""
    from grader.course.marking import decide
    from grader.course.store.folder import OutFolder

    if (by is None) == (extend is None):
        raise InputError("give either --by POINTS or --extend DAYS")

    def add(result: Result, log: Sequence[Decision]) -> list[Decision]:
        signed = decide.signed(author)
        if by is None:
            return decide.added(log, [decide.extension(extend or 0, reason, signed)])
        return decide.added(log, [decide.adjustment(result, by, reason, signed)])

    folder = OutFolder(out)
    before, after = folder.decide_for(student, add)
    _tell_change(folder, student, before, after)
    if extend and before.sum_of("extend"):
        tell(f"Their extensions add up to {points(after.sum_of('extend'))} days.")
    if by and before.sum_of("adjust"):
        tell(f"Their adjustments add up to {signed_points(after.sum_of('adjust'))}.")
    if extend and (not before.lateness or before.lateness.is_excused):
        tell("No late penalty applies to them now. The extension is kept in case one does.")


def override(
    student: Student,
    score: Annotated[float | None, typer.Option(metavar="N", help="The new total score.")] = None,
    reason: Reason = "",
    author: Author = "",
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove the override, and use the rubric's score.")
    ] = False,
    out: OutOption = DEFAULT_OUT,
) -> None:
    """Replace a student's total score. The override survives regrading."""
    from grader.course.marking import decide
    from grader.course.store.folder import OutFolder

    def change(result: Result) -> Override | None:
        if remove and not result.override:
            raise InputError(f"{result.id} has no override")
        if remove and score is not None:
            raise InputError("--remove takes no --score")
        return None if remove else decide.override(result, score, reason, decide.signed(author))

    folder = OutFolder(out)
    _tell_change(folder, student, *folder.override_for(student, change))


def withdraw(
    student: Student,
    number: Annotated[
        int | None,
        typer.Argument(help="The number of the entry to take back. Omit it to list the entries."),
    ] = None,
    author: Author = "",
    out: OutOption = DEFAULT_OUT,
) -> None:
    """Take back a mark, a comment or an adjustment. It stays on record but stops counting."""
    from grader.course.marking import decide
    from grader.course.store.folder import OutFolder
    from grader.reports.decisions import log_lines

    folder = OutFolder(out)
    if number is None:
        result = folder.student(student)
        if lines := log_lines(folder.log_of(result)):
            say("\n".join(lines))
        elif not result.override:
            say("There are no decisions.")
        if result.override:
            _offer_removal(out, result, "To take it back")
    else:
        by = decide.signed(author)
        change = folder.decide_for(student, lambda _, log: decide.withdrawn(log, number, by))
        _tell_change(folder, student, *change)


def _tell_change(
    folder: OutFolder, wanted: str, before: Result, after: Result, remark: str = ""
) -> None:
    """Say how a score moved, and who was found if `wanted` is not the student's id."""
    from grader.reports.rubric import score_text

    for notice in folder.notices:
        warn(*notice)
    who = after.id if wanted == after.id else after.student
    tell(f"{who}: {score_text(before)} -> {score_text(after)}. The reports are up to date.")
    if remark:
        tell(remark)
    if after.override and after.override == before.override:
        _offer_removal(folder.path, after, "To use the marks")
    elif after.score is None:
        tell("This work is not graded yet. Decisions count once it is.")
    elif waiting := after.open_questions:
        tell(f"Still to decide: {', '.join(waiting)}.")
    say_what_moved(folder)


def _offer_removal(out: Path, result: Result, purpose: str) -> None:
    from grader.cli.remaining import offer_command

    tell(f"An override sets the total. {purpose}:")
    offer_command(out, "override", "--remove", about=[result.id])
