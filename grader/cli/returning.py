"""Define the commands that take a finished run back to the LMS: export and feedback."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import OutOption, write_output
from grader.course.store import DEFAULT_OUT
from grader.errors import InputError
from grader.terminal.console import tell, warn


def export(
    gradebook: Annotated[
        Path, typer.Argument(metavar="GRADEBOOK", help="The gradebook file that your LMS exported.")
    ],
    to: Annotated[
        Path, typer.Option(metavar="FILE", help="Where to write the filled copy, for upload.")
    ],
    column: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help="The column to fill, if its title is not the assignment's."
        ),
    ] = None,
    whole: Annotated[
        bool,
        typer.Option(
            "--whole/--minimal",
            help="Write the whole gradebook, or only the scores that change. Uploading the whole "
            "gradebook can undo marks entered since you downloaded it.",
        ),
    ] = False,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Also replace grades and comments changed in the LMS."),
    ] = False,
    comments: Annotated[
        bool, typer.Option("--comments", help="Also enter the feedback (Moodle, Blackboard).")
    ] = False,
    include_review: Annotated[
        bool, typer.Option("--include-review", help="Also enter scores that are still in review.")
    ] = False,
    missing_zero: Annotated[
        bool, typer.Option("--missing-zero", help="Enter 0 for students who handed nothing in.")
    ] = False,
    ungraded_zero: Annotated[
        bool,
        typer.Option("--ungraded-zero", help="Enter 0 for submissions that the grader failed on."),
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help=f"The results folder that `grader check` wrote. [default: {DEFAULT_OUT}]",
        ),
    ] = None,
    course: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Fill a column for each assignment in this folder's course.toml."
        ),
    ] = None,
) -> None:
    """Fill in an assignment's scores, or a whole course's, in your LMS's gradebook.

    It takes Canvas's, Blackboard's or Brightspace's gradebook, or Moodle's grading worksheet,
    and lists everyone whom it leaves out. A grade that someone changed in the LMS is kept.
    """
    from grader.actions import export as action
    from grader.course.gradebook import Options, summary
    from grader.course.settings import read_course
    from grader.course.store.own_files import refuse_stored_file

    if course and (column or out):
        hint = "course.toml lists the results, and names their columns under [columns]"
        raise InputError(f"--course takes no {'--column' if column else '--out'}", hint)
    refuse_stored_file(to)
    if to.exists() and gradebook.exists() and to.samefile(gradebook):
        raise InputError(
            "--to names the gradebook itself", "give a new name; inputs are never changed"
        )
    options = Options(
        column=column,
        whole=whole,
        overwrite=overwrite,
        comments=comments,
        include_review=include_review,
        missing_zero=missing_zero,
        ungraded_zero=ungraded_zero,
    )
    source = read_course(course) if course else out or DEFAULT_OUT
    done = action.export(gradebook, source, options, to, write_output)
    lines = [line for filled in done.filled.values() for line in ("", *summary(filled))][1:]
    if not any(filled.edit.rows for filled in done.filled.values()):
        lines.append("No grade changes, so there is nothing to upload.")
    _report(to, lines, done.warnings)


def feedback(
    to: Annotated[Path, typer.Option(metavar="ZIP", help="The zip to write, for upload.")],
    students: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="The students to include. [default: everyone]"),
    ] = None,
    include_review: Annotated[
        bool,
        typer.Option("--include-review", help="Also include students who are still in review."),
    ] = False,
    worksheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Check each name against this Moodle grading worksheet."),
    ] = None,
    out: OutOption = DEFAULT_OUT,
) -> None:
    """Zip every student's feedback, laid out as your LMS takes it back.

    Canvas, Moodle and Brightspace take the zip as it is. For any other work, it holds one file
    for each student. Feedback that might reach the wrong student is left out, and listed.
    """
    from grader.course.feedback import may_replace, pack, summary
    from grader.course.gradebook.formats import load_gradebook
    from grader.course.store.folder import OutFolder
    from grader.course.store.own_files import refuse_stored_file

    refuse_stored_file(to)
    if not may_replace(to):
        raise InputError(
            f"{to} exists, and is not a zip of feedback",
            "give a new name; inputs are never changed",
        )
    folder = OutFolder(out)
    results = folder.read(setting := folder.setting())
    packed = pack(
        results,
        set(map(setting.lookup(results.students).id_of, students or ())),
        include_review=include_review,
        worksheet=load_gradebook(worksheet) if worksheet else None,
    )
    write_output(to, packed.data)
    _report(to, summary(packed, out), folder.problems(results))


def _report(to: Path, lines: Iterable[str], problems: Iterable[tuple[str, str]]) -> None:
    for line in lines:
        tell(line.lstrip(), line[: len(line) - len(line.lstrip())])
    for problem in problems:
        warn(*problem)
    tell(f"Wrote {to}")
