"""`grader check`: its options. actions/check.py does the work."""

from __future__ import annotations

import enum
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import ExitCode, notify, progress, tell, warn
from grader.cli.options import (
    DEFAULT_ASSIGNMENT,
    AssignmentOption,
    BaseImageOption,
    SandboxName,
    SandboxOption,
    locate_assignment,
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


@dataclass(frozen=True)
class Handout:
    """The context of a `check` that a student's .pyz has started."""

    file: Path
    assignment: Path
    notice: str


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
    assignment: AssignmentOption = DEFAULT_ASSIGNMENT,
    sandbox: SandboxOption = SandboxName.auto,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs",
            "-j",
            min=1,
            max=512,
            metavar="N",
            help="How many at once. [default: by cores]",
        ),
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(
            min=0.1,
            max=3600,
            metavar="SECONDS",
            callback=_finite,
            help="CPU time for a run; wall time is twice that.",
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
) -> None:
    """Grade one submission, or a whole class."""
    from grader.actions import check as action
    from grader.checks import load_plan
    from grader.cli.outcome import describe
    from grader.files.cache import cache_folder

    given = tuple(paths or ())
    when = explain.value if explain else None
    handout: Handout | None = context.obj
    if handout and times:
        raise InputError("--times is for staff, and a self-check charges nobody for lateness")
    ours = (handout.file, cache_folder()) if handout else ()
    options = action.CheckOptions(
        given, out, sandbox.value, jobs, no_cache, base_image, student, layout.value, when, ours
    )
    listener = action.Listener(notify, warn, progress)
    try:
        if handout:
            plan = load_plan(handout.assignment, time_limit, is_handout=True)
        else:
            plan = action.load_outside(assignment, locate_assignment(assignment), given, time_limit)
        checked = action.check(plan, replace(options, times=times), listener)
        code = describe(checked, fail_under)
        if handout and handout.notice:
            tell(handout.notice)
        raise typer.Exit(code)
    except KeyboardInterrupt:
        notify("Interrupted. The same command will carry on from what is already done.")
        raise typer.Exit(ExitCode.INTERRUPTED) from None
