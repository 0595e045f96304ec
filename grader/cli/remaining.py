"""Say what remains to do for a class, and offer the next command."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from grader.course.store import DEFAULT_OUT
from grader.model import Result
from grader.reports.waiting import to_mark, to_review
from grader.terminal.console import say, tell
from grader.text.shell import shell_word


def offer_command(out: Path, command: str, *options: str, about: Sequence[str] = ()) -> None:
    """Print a command without wrapping it, so that it can be copied."""
    say(f"  {command_line(out, command, *options, about=about)}")


def command_line(out: Path, command: str, *options: str, about: Sequence[str] = ()) -> str:
    if out != DEFAULT_OUT or command == "check":  # `check` of one student has no default
        options += ("--out", str(out))
    dashed = any(word.startswith("-") for word in about)
    words = (*options, "--", *about) if dashed else (*about, *options)
    return f"grader {' '.join(map(shell_word, (command, *words)))}"


def say_what_remains(results: Sequence[Result], out: Path) -> None:
    offer = partial(offer_command, out)
    say()
    if ungraded := [result for result in results if result.status == "ungraded"]:
        tell(f"{len(ungraded):,} ungraded. Read why, fix that, and check their work again:")
        offer("show", "--staff", about=[ungraded[0].id])
    if doubted := [result for result in results if to_review(result)]:
        first, question = doubted[0], to_review(doubted[0])[0]
        tell(f"{len(doubted):,} to review. Read and settle {'the first' if doubted[1:] else 'it'}:")
        offer("show", "--staff", about=[first.id])
        if first.override:
            offer("override", "--score", "N", "--reason", "TEXT", about=[first.id])
        elif any(each.id == question and each.status == "review" for each in first.criteria):
            offer("mark", "--score", "N", about=[first.id, question])
        else:
            offer("mark", "--accept", question, about=[first.id])
            if question == "late-unclear":
                _offer_times(first, out)
    if unmarked := [names for result in results if (names := to_mark(result))]:
        criteria = ", ".join(dict.fromkeys(name for names in unmarked for name in names))
        lead = f"{len(unmarked):,} to mark, for {criteria}."
        if (out / "shares.json").exists():  # naming one marker would drop the others
            tell(f"{lead} Remake the markers' pages, or merge their files:")
            offer("assign")
            offer("import", about=["FILE..."])
        else:
            tell(f"{lead} Name one or more markers, and each gets a page:")
            offer("assign", about=["NAME"])
    if not (ungraded or doubted or unmarked):
        tell("Nothing is left to review or mark. With the gradebook from your LMS:")
        offer("export", "--to", "filled.csv", about=["GRADEBOOK.csv"])
        offer("feedback", "--to", "back.zip")


def _offer_times(result: Result, out: Path) -> None:
    tell(
        "That keeps the score as it is. To apply the late penalty instead, list the submission "
        "times in times.csv, with the columns id,time, and check the same work again:"
    )
    if result.attempt.by_hand:
        offer_command(out, "check", f"--id={result.id}", "--times", "times.csv", about=["FILE"])
    else:
        offer_command(out, "check", "--times", "times.csv", about=["DOWNLOAD"])
