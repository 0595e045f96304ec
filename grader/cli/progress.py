"""Show how much of a class has been graded."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator

from grader.terminal.console import is_fancy


@contextlib.contextmanager
def progress(total: int) -> Iterator[Callable[[object], None]]:
    """Show a bar on a terminal, and nothing elsewhere. Call what it yields once per submission."""
    if total == 1 or not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield lambda finished: None
    elif not is_fancy(sys.stderr):
        counts = iter(range(1, total + 1))
        yield lambda finished: print(
            f"\rGraded {next(counts)} of {total}", end="", file=sys.stderr, flush=True
        )
        print(file=sys.stderr)
    else:
        from rich.console import Console  # slow to import, and only a class has a bar
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=total)
            yield lambda finished: bar.advance(task)
