"""`grader check`: its options. actions/check/ does the work."""

from __future__ import annotations

import enum
import math
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import ExitCode, notify, progress, tell, warn
from grader.cli.options import (
    DEFAULT_ASSIGNMENT,
    BaseImageOption,
    SandboxName,
    SandboxOption,
)
from grader.errors import InputError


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
    context: typer.Context,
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
            help="Where reports go. [default: grader-results for a class, none for one student]",
        ),
    ] = None,
    assignment: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|DIR",
            envvar="GRADER_ASSIGNMENT",
            help="A bundled assignment, or an assignment folder. "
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
            help="How many at once. [default: by cores; 1 with --sandbox none]",
        ),
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(
            min=0.1,
            max=3600,
            metavar="SECONDS",
            callback=_finite,
            help="CPU time for a run; wall time is twice that. Stored results remember it.",
        ),
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Build and run again, whatever is cached.")
    ] = False,
    fail_under: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="POINTS",
            callback=_finite,
            help="Exit 1 if, and only if, a score is below this.",
        ),
    ] = None,
    base_image: BaseImageOption = None,
    student: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="Whose work a single submission is.")
    ] = None,
    layout: Annotated[
        Layout,
        typer.Option(
            metavar="NAME",
            help="What the paths hold, if that is misread: canvas, blackboard, moodle, "
            "brightspace, gradescope, class (an entry per student) or student.",
        ),
    ] = Layout.auto,
    explain: Annotated[
        Explain | None,
        typer.Option(
            help="When to look for the line of a run-time bug. It changes no score. "
            "[default: always for one student, failing for a class]",
        ),
    ] = None,
    times: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Hand-in times, for the late policy: a CSV with the columns id,time, "
            "or Moodle's grading worksheet. They are stored.",
        ),
    ] = None,
    commit_times: Annotated[
        bool,
        typer.Option(
            "--commit-times",
            help="Take each repository's last commit for its hand-in time. Students can set that.",
        ),
    ] = False,
    roster: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Who is in the class: a CSV with the columns id,name, or your LMS's gradebook. "
            "Stored results remember it.",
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
            help="Accept work that looks like another assignment's.",
        ),
    ] = False,
) -> None:
    """Grade one submission, or a whole class."""
    from grader.actions import check as action
    from grader.actions.check.loading import load
    from grader.actions.check.options import CheckOptions, Handout, Listener
    from grader.cli.outcome import describe

    handout: Handout | None = context.obj
    options = CheckOptions(
        paths=tuple(paths or ()),
        out=out,
        assignment=assignment,
        handout=handout,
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
    if handout and (option := options.for_stored_results):
        raise InputError(f"{option} is for staff, and a self-check charges nobody for lateness")
    listener = Listener(notify, warn, progress)
    try:
        checked = action.check(load(options, DEFAULT_ASSIGNMENT, listener), options, listener)
        code = describe(checked, fail_under)
        if handout and handout.notice:
            tell(handout.notice)
        raise typer.Exit(code)
    except KeyboardInterrupt:
        notify("Interrupted. The same command will carry on from what is already done.")
        raise typer.Exit(ExitCode.INTERRUPTED) from None
