"""Check one student's work from a handout, which carries whatever this module leads to.

It reads its options with argparse, so that a handout needs none of the command line's libraries.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from grader.actions.check import opened
from grader.actions.check.options import CheckOptions, Listener
from grader.checks import load_plan
from grader.errors import InputError
from grader.files.cache import cache_folder
from grader.files.holding import held
from grader.files.writing import update_file
from grader.terminal.console import ExitCode, notify, tell, warn
from grader.terminal.outcome import INTERRUPTED, conclude, say_feedback
from grader.terminal.running import run


def main(file: Path, assignment: Path, notice: str) -> None:
    """Run the handout `file`, whose assignment has been unpacked, and end with its `notice`."""
    with held(assignment.parent):
        run(lambda: sys.exit(_check(file, assignment, notice)))


def _check(file: Path, assignment: Path, notice: str) -> ExitCode:
    given = vars(_parser(file).parse_intermixed_args())
    paths, fail_under = tuple(given.pop("paths")), given.pop("fail_under")
    out: Path | None = given.pop("out")
    options = CheckOptions(paths=paths, not_work=(file, cache_folder()), **given)
    listener = Listener(notify, warn, lambda total: contextlib.nullcontext(lambda result: None))
    try:
        plan = load_plan(assignment, options.time_limit, is_handout=True)
        with opened(plan, options, listener) as checking:
            if not (intake := checking.take_in()).single:
                raise InputError(
                    "this looks like several submissions, and a handout checks one",
                    "give the path of the one to check; if it is all yours, add --layout student",
                )
            checked = checking.self_check(intake)
        say_feedback(checked)
        if out:
            from grader.reports import junit  # only a pipeline needs it, and a student is waiting

            update_file(out / "junit.xml", junit.render(checked.run))
        code = conclude(checked, fail_under)
    except KeyboardInterrupt:
        notify(INTERRUPTED)
        return ExitCode.INTERRUPTED
    if notice:
        tell(notice)
    return code


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message, f"`{self.prog} --help` lists the options")


def _parser(file: Path) -> argparse.ArgumentParser:
    parser = _Parser(
        f"python3 {file.name}",
        "%(prog)s [OPTIONS] [PATH]",
        "Check the work in this folder against the assignment that this file carries.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="Your source file or folder. [default: .]",
    )
    add(
        "--sandbox",
        choices=("auto", "docker", "local", "none"),
        default="auto",
        help="Where programs run. auto takes docker, else local. none has limits but no isolation.",
    )
    add(
        "--explain",
        choices=("always", "failing", "never"),
        help="When to look for the line of a run-time bug. It changes no score. [default: always]",
    )
    add(
        "--time-limit",
        type=_between(float, 0.1, 3600),
        metavar="SECONDS",
        help="CPU time for a run; wall time is twice that.",
    )
    add("--out", type=Path, metavar="FOLDER", help="Also write junit.xml there, for a CI system.")
    add("--no-cache", action="store_true", help="Build and run again, whatever is cached.")
    add(
        "--fail-under",
        type=_between(float, 0, 1_000_000),
        metavar="POINTS",
        help="Exit 1 if, and only if, the score is below this.",
    )
    add(
        "--layout",
        choices=("auto", "student"),
        default="auto",
        help="Give student if your folder is mistaken for several submissions.",
    )
    add("-j", "--jobs", type=_between(int, 1, 512), metavar="N", help="Give 1 to use one core.")
    add(
        "--base-image",
        default=os.environ.get("GRADER_BASE_IMAGE") or None,
        metavar="IMAGE",
        help="The Docker image to build ours on: for another g++, or a site with no registry.",
    )
    return parser


def _between(read: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= read(text) <= most:
            raise argparse.ArgumentTypeError(f"give a number from {least} to {most:,}")
        return read(text)

    return number
