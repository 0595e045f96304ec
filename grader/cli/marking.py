"""Define the commands by which several people mark: assign and import."""

from __future__ import annotations

import enum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import OutOption
from grader.course.store import DEFAULT_OUT
from grader.errors import InputError
from grader.terminal.console import complain, say, tell, warn
from grader.text.shown import plural, visible

_NOUNS = {"mark": "mark", "comment": "comment", "accept": "settled note", "withdrawn": "withdrawal"}
_MOST_LISTED = 100
_REFUSAL_HINT = """Add --set-aside to import all the rest. A disputed mark then goes on record \
without counting, and one on an earlier source waits in review.
Add --prefer NAME to settle every disagreement for that marker, or that file."""


class By(str, enum.Enum):
    student = "student"
    section = "section"


def assign(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...",
            help="The names of all the markers. Omit them to update the existing pages.",
        ),
    ] = None,
    rebalance: Annotated[
        bool, typer.Option("--rebalance", help="Redistribute the students who have no marks yet.")
    ] = False,
    by: Annotated[
        By | None,
        typer.Option(
            help="Divide by student, or keep each section of the roster with one marker. "
            "Later runs remember this."
        ),
    ] = None,
    out: OutOption = DEFAULT_OUT,
) -> None:
    """Divide the class among markers, and write a marking page for each."""
    from grader.actions import assign as action
    from grader.cli.remaining import command_line, offer_command
    from grader.course.store.folder import OutFolder

    folder = OutFolder(out)
    shares = action.assign(folder, names or (), rebalance, by.value if by else None)
    for notice in folder.notices:
        warn(*notice)
    for share in (share for share in shares if share.linked):
        problem = f"{share.marker}'s page has no room for {plural(share.linked, 'document')}"
        warn(
            problem,
            "they open only while it is in the results folder; more markers make smaller pages",
        )
    width = max(len(share.marker) for share in shares)
    for share in shares:
        new = f" ({share.new:,} new)" if 0 < share.new < share.students else ""
        load = f"{plural(share.students, 'student')}{new}, {share.waiting:,} to mark"
        load += f", in {', '.join(share.sections)}" if share.sections else ""
        say(visible(f"{share.marker:<{width}}  {load}  {share.page}"))
    say()
    for share in shares:
        for former, count in share.taken_over.items():
            tell(f"{share.marker} takes over {plural(count, 'student')} from {former}.")
    formers = {name for share in shares for name in share.taken_over}
    for name in sorted(formers - {share.marker for share in shares}):
        tell(f"{name} no longer has a share. Files that {name} saved can still be imported.")
    again = command_line(out, "assign", "--rebalance")
    if strays := sum(share.strays for share in shares):
        apart = f"{plural(strays, 'student is', 'students are')} not with their section's marker"
        moving = "" if rebalance else f" To move those who have no marks yet: {again}"
        tell(f"{apart}, since teams and earlier shares are kept.{moving}")
    sizes = [share.students for share in shares]
    if not min(sizes) and max(sizes) > 1:
        if 0 < sum(len(share.sections) for share in shares) < len(shares):
            by_student = command_line(out, "assign", "--by", "student", "--rebalance")
            tell(f"There are fewer sections than markers. To split them: {by_student}")
        elif not (rebalance or strays):
            tell(f"Earlier shares were kept. To even them out: {again}")
    tell("Send each marker their page. When they send back the files that it saves:")
    offer_command(out, "import", about=["FILE..."])


def import_(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Files that marking pages saved, or CSV files with a row or a column for "
            "each criterion.",
        ),
    ],
    author: Annotated[
        str, typer.Option(metavar="NAME", help="The marker of the CSV files. [default: your login]")
    ] = "",
    prefer: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The marker or file to follow when two marks disagree."),
    ] = None,
    set_aside: Annotated[
        bool,
        typer.Option(
            "--set-aside", help="Set aside conflicting or outdated marks, and import the rest."
        ),
    ] = False,
    out: OutOption = DEFAULT_OUT,
) -> None:
    """Merge the marks that markers send back.

    If any mark has a problem, nothing is imported. Importing a file twice changes nothing.
    """
    from grader.cli.remaining import say_what_remains
    from grader.course.marking import importing
    from grader.course.store.folder import OutFolder

    folder = OutFolder(out)
    try:
        outcome, results = importing.import_marks(folder, files, author, prefer or (), set_aside)
    except importing.Refused as refusal:
        for problem in refusal.problems[:_MOST_LISTED]:
            complain(problem.message, problem.hint)
        can_wait = any(problem.can_wait for problem in refusal.problems) and not set_aside
        message = f"nothing was imported, because of {plural(len(refusal.problems), 'problem')}"
        if refusal.problems[_MOST_LISTED:]:
            message += f", of which these are the first {_MOST_LISTED}"
        raise InputError(message, _REFUSAL_HINT if can_wait else "") from None
    finally:
        for notice in folder.notices:
            warn(*notice)

    for problem in outcome.problems:
        warn(f"set aside: {problem.message}", problem.hint)
    for remark in outcome.remarks:
        warn(remark.message, remark.hint)
    taken = [plural(count, _NOUNS[kind]) for kind in _NOUNS if (count := outcome.counts[kind])]
    known = outcome.counts["known"]
    before = f" {plural(known, 'entry', 'entries')} had been imported before." if known else ""
    if replaced := outcome.counts["replaced"]:
        before = f" That replaces {plural(replaced, 'earlier entry', 'earlier entries')}.{before}"
    tell((f"Imported {', '.join(taken)}." if taken else "Nothing new to import.") + before)
    say_what_remains(results.submissions, out)
