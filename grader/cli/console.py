"""Do all the printing. Results go to stdout; progress, warnings and errors go to stderr."""

from __future__ import annotations

import contextlib
import enum
import os
import sys
from collections.abc import Callable, Iterator
from typing import TextIO

import typer

from grader.reports.layout import Paint, plain, wrap

_COLOURS = {
    "passed": "green",
    "failed": "red",
    "review": "yellow",
    "ungraded": "magenta",
    "hint": "cyan",
}


class ExitCode(enum.IntEnum):
    OK = 0
    POINTS_LOST = 1
    BAD_INPUT = 2
    OUR_FAULT = 3
    INTERRUPTED = 130


def under_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def _is_fancy(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def painter(stream: TextIO | None = None) -> Paint:
    if not _is_fancy(stream or sys.stdout):
        return plain
    return lambda style, text: typer.style(
        text,
        fg=_COLOURS.get(style),
        bold=style not in ("faint", "skipped") or None,
        dim=style == "faint" or None,
    )


def say(text: str = "", stream: TextIO | None = None) -> None:
    """Print text whose untrusted parts have been through `visible`."""
    if under_github_actions():
        from grader.reports.github import defuse  # loaded only under GitHub Actions

        text = defuse(text)
    print(text.removesuffix("\n"), file=stream or sys.stdout, flush=True)


def tell(text: str, indent: str = "") -> None:
    """Print one untrusted paragraph."""
    say("\n".join(wrap(text, indent, indent + "  ")))


def notify(text: str) -> None:
    say("\n".join(wrap(text)), sys.stderr)


def warn(message: str, hint: str = "") -> None:
    _labelled("warning", "review", message, hint)


def complain(message: str, hint: str = "") -> None:
    _labelled("error", "failed", message, hint)


def _labelled(label: str, style: str, message: str, hint: str) -> None:
    lines = wrap(message, f"{label}: ", "  ")
    lines[0] = lines[0].replace(label, painter(sys.stderr)(style, label), 1)
    for number, line in enumerate(hint.splitlines()):
        lines += wrap(line, " " * 8 if number else "  hint: ")
    say("\n".join(lines), sys.stderr)


@contextlib.contextmanager
def progress(total: int) -> Iterator[Callable[[object], None]]:
    """Show a bar on a terminal, and nothing elsewhere. Call what it yields once per submission."""
    if total == 1 or not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield lambda finished: None
    elif not _is_fancy(sys.stderr):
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
