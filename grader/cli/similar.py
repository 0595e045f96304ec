"""Define `similar`, which shows staff the submissions that are most alike."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import OutOption, write_output
from grader.course.store import DEFAULT_OUT
from grader.terminal.console import say, tell, warn
from grader.text.shown import clip, plural, visible

_MOST_PRINTED = 10


def similar(
    also: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="Also compare with an earlier term's results folder or submissions.",
        ),
    ] = None,
    starter: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Ignore the starter code in this file or folder."),
    ] = None,
    out: OutOption = DEFAULT_OUT,
) -> None:
    """List the most similar pairs of submissions, for staff to read. No score changes."""
    from grader.course.similarity.overlap import overlap
    from grader.course.similarity.ranking import Corpus, compare
    from grader.course.similarity.works import collect
    from grader.model.similarity import WORTH_READING
    from grader.reports import similar as report

    given = collect(out, also or (), starter or (), warn)
    corpus = Corpus(given.works, given.starter)
    found = compare(corpus)
    page, table = out / "similar.html", out / "similar.csv"
    write_output(page, report.render(given.title, found, partial(overlap, corpus)))
    write_output(table, report.table(found))

    for caution in found.cautions:
        warn(caution)
    high, earlier = found.worth_reading, len(found.works) - corpus.in_class
    tell(
        f"Compared {plural(corpus.in_class, 'submission')}"
        + (f", and {earlier:,} from earlier terms. " if earlier else ". ")
        + (plural(len(high), "pair scores", "pairs score") if high else "No pair scores")
        + f" {WORTH_READING} or more out of 100."
    )
    for pair in high[:_MOST_PRINTED]:
        a, b = (clip(" + ".join(work.labels), 200) for work in (pair.a, pair.b))
        say(f"  {pair.score}  {a}  and  {b}")
    if more := high[_MOST_PRINTED:]:
        say(f"  and {len(more):,} more")
    if found.too_short:
        count = plural(len(found.too_short), "submission has", "submissions have")
        tell(f"{count} next to nothing but starter code, or code that most of the class has.")
    say()
    tell("A match is evidence to weigh, and no proof. Read the pairs side by side:")
    say(visible(f"  {page}"))
    say(visible(f"  {table}"))
