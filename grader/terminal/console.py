"""Do all the printing. Results go to stdout; progress, warnings and errors go to stderr."""

from __future__ import annotations

import enum
import os
import sys
from typing import TextIO

from grader.reports.layout import Paint, plain, wrap

_RED, _GREEN, _YELLOW, _MAGENTA, _CYAN = (f"\033[{code}m" for code in (31, 32, 33, 35, 36))
_BOLD, _DIM, _RESET = "\033[1m", "\033[2m", "\033[0m"
_STYLES = {
    "passed": _GREEN + _BOLD,
    "failed": _RED + _BOLD,
    "review": _YELLOW + _BOLD,
    "ungraded": _MAGENTA + _BOLD,
    "hint": _CYAN + _BOLD,
    "faint": _DIM,
    "skipped": "",
}


class ExitCode(enum.IntEnum):
    OK = 0
    POINTS_LOST = 1
    BAD_INPUT = 2
    OUR_FAULT = 3
    INTERRUPTED = 130


def under_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def is_fancy(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def painter(stream: TextIO | None = None) -> Paint:
    if not is_fancy(stream or sys.stdout):
        return plain
    return lambda style, text: f"{_STYLES.get(style, _BOLD)}{text}{_RESET}"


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
