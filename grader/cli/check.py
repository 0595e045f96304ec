"""`grader check`: its options. actions/check/ does the work."""

from __future__ import annotations

import enum
import math
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import (
    DEFAULT_ASSIGNMENT,
    BaseImageOption,
    SandboxName,
    SandboxOption,
)
from grader.cli.progress import progress
from grader.terminal.console import ExitCode, notify, warn


class Layout(str, enum.Enum):
    auto = "auto"
    canvas = "canvas"
    blackboard = "blackboard"
    moodle = "moodle"
    brightspace = "brightspace"
    gradescope = "gradescope"
    whole_class = "class"
    student = "student"


class Explain(str, enum.Enum):
    always = "always"
    failing = "failing"
    never = "never"


def _finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("give a number")
    return value


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="A source file, a student's folder, a class folder, or an LMS's download. "
            "[default: .]",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The folder for results and reports. "
            "[default: grader-results for a class, none for one student]",
        ),
    ] = None,
    assignment: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|DIR",
            envvar="GRADER_ASSIGNMENT",
            help="The assignment's folder, or the name of a bundled assignment. "
            f"[default: that of the results in --out, or else {DEFAULT_ASSIGNMENT}]",
        ),
    ] = None,
    sandbox: SandboxOption = SandboxName.auto,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs",
            "-j",
            min=1,
            max=512,
            metavar="N",
            help="How many submissions to grade at once. "
            "[default: set by the number of cores; 1 with --sandbox none]",
        ),
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(
            min=0.1,
            max=3600,
            metavar="SECONDS",
            callback=_finite,
            help="The CPU time allowed for each run. The wall-clock limit is twice this. "
            "Later runs into the same --out remember it.",
        ),
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Build and run again, even if nothing changed.")
    ] = False,
    fail_under: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="POINTS",
            callback=_finite,
            help="Exit with status 1 if, and only if, a score is below this.",
        ),
    ] = None,
    base_image: BaseImageOption = None,
    student: Annotated[
        str | None,
        typer.Option("--id", metavar="ID", help="The student that a single submission belongs to."),
    ] = None,
    layout: Annotated[
        Layout,
        typer.Option(
            metavar="NAME",
            help="How the submissions are arranged, if the grader guesses wrong: canvas, "
            "blackboard, moodle, brightspace, gradescope, class (a file or folder for each "
            "student) or student.",
        ),
    ] = Layout.auto,
    explain: Annotated[
        Explain | None,
        typer.Option(
            help="When to look for the line of a run-time bug. This changes no score. "
            "[default: always for one student, failing for a class]",
        ),
    ] = None,
    times: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Submission times for the late penalty, as a CSV with the columns id,time "
            "or as Moodle's grading worksheet. Later runs remember them.",
        ),
    ] = None,
    commit_times: Annotated[
        bool,
        typer.Option(
            "--commit-times",
            help="Use the time of each repository's last commit as its submission time. "
            "Students can falsify that time.",
        ),
    ] = False,
    roster: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The class list, as a CSV with the columns id,name or as your LMS's gradebook. "
            "Later runs remember it.",
        ),
    ] = None,
    replace_assignment: Annotated[
        bool,
        typer.Option(
            "--replace-assignment", help="Regrade the results in --out with another assignment."
        ),
    ] = False,
    replace_attempts: Annotated[
        bool,
        typer.Option(
            "--replace-attempts",
            help="Accept resubmissions that look like work for another assignment.",
        ),
    ] = False,
) -> None:
    """Grade one submission, or a whole class."""
    from grader.actions.check import storing
    from grader.actions.check.loading import load
    from grader.actions.check.options import Listener
    from grader.actions.check.staff_options import StaffOptions
    from grader.cli.outcome import describe
    from grader.terminal.outcome import INTERRUPTED

    options = StaffOptions(
        paths=tuple(paths or ()),
        out=out,
        assignment=assignment,
        sandbox=sandbox.value,
        jobs=jobs,
        time_limit=time_limit,
        no_cache=no_cache,
        base_image=base_image,
        student=student,
        layout=layout.value,
        explain=explain.value if explain else None,
        times=times,
        commit_times=commit_times,
        roster=roster,
        replace_assignment=replace_assignment,
        replace_attempts=replace_attempts,
    )
    listener = Listener(notify, warn, progress)
    try:
        checked = storing.check(load(options, DEFAULT_ASSIGNMENT, listener), options, listener)
        raise typer.Exit(describe(checked, fail_under))
    except KeyboardInterrupt:
        notify(INTERRUPTED)
        raise typer.Exit(ExitCode.INTERRUPTED) from None
