"""The commands for an assignment's author: init, record, selftest, handout and gradescope."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import (
    DEFAULT_ASSIGNMENT,
    AssignmentOption,
    BaseImageOption,
    SandboxName,
    SandboxOption,
    open_plan,
    prepared,
    write_output,
)
from grader.errors import InputError
from grader.terminal.console import ExitCode, painter, say, tell, warn


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The new assignment's folder.")],
    # An option takes one value, so the other files after --source arrive as arguments.
    more_sources: Annotated[
        list[str] | None, typer.Argument(metavar="[--source FILE...]", hidden=True)
    ] = None,
    original: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="NAME|DIR",
            help="Your solved make or CMake project, or an assignment to copy: queens, hanoi, "
            "linked-list, commonest-number, or a folder.",
        ),
    ] = None,
    sources: Annotated[
        list[str] | None,
        typer.Option(
            "--source", metavar="FILE...", help="The files in your project that students write."
        ),
    ] = None,
    sandbox: SandboxOption = SandboxName.auto,
    base_image: BaseImageOption = None,
) -> None:
    """Create an assignment, from your solved project or from an example."""
    import shlex

    from grader.assignment.bundled import bundled_assignments, start_assignment
    from grader.cli import starting

    if more_sources and not sources:
        hint = "put --source before the files that students write"
        raise InputError(f"init makes one folder, and {more_sources[0]} would be a second", hint)
    # A bare name could also mean the bundled assignment.
    name = shlex.quote(f"./{folder}" if str(folder) in bundled_assignments() else str(folder))
    if sources:
        starting.from_project(
            folder, original, [*sources, *(more_sources or ())], sandbox, base_image
        )
        tell(f"Read {folder / 'assignment.toml'}. If you change it, test it with:")
    else:
        for path in start_assignment(starting.assignment_to_copy(original or "starter"), folder):
            tell(str(path), "  ")
        tell(f"Edit {folder / 'assignment.toml'}, then test it with:")
    tell(f"grader selftest {name}", "  ")


def record(
    solution: Annotated[
        Path, typer.Argument(metavar="SOLUTION", help="Your solution's source file or folder.")
    ],
    assignment: AssignmentOption,
    sandbox: SandboxOption = SandboxName.auto,
    base_image: BaseImageOption = None,
) -> None:
    """Run your solution, and store the test cases' expected output and generated inputs."""
    from grader.actions import record as action
    from grader.assignment.bundled import find_assignment
    from grader.cli.recorded import describe

    folder = find_assignment(assignment)
    done = action.record(solution, folder, lambda plan: prepared(plan, sandbox, base_image))
    raise typer.Exit(describe(done))


def selftest(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="The assignment's folder.")],
    sandbox: SandboxOption = SandboxName.auto,
    base_image: BaseImageOption = None,
) -> None:
    """Grade an assignment's example submissions, and compare with their declared scores."""
    from grader.actions.selftest import try_examples
    from grader.files.cache import Cache, cache_folder
    from grader.reports.findings import findings_text
    from grader.reports.rubric import score_text
    from grader.text.shown import plural, visible

    plan = open_plan(folder)
    assignment = plan.assignment
    if not assignment.examples:
        raise InputError(
            f"{folder} declares no examples", "add an [[examples]] entry with `path` and `score`"
        )
    trials = try_examples(*prepared(plan, sandbox, base_image), Cache(cache_folder()))
    paint = painter()
    for result, mismatches in trials:
        verdict = (
            paint("failed", "not as declared") if mismatches else paint("passed", "as declared")
        )
        say(f"{visible(result.id)}  {score_text(result)}  {verdict}")
        for mismatch in mismatches:
            tell(mismatch, "  ")
        if mismatches and result.findings:
            say(f"\n{findings_text(result.findings, paint)}\n")
    right = sum(not mismatches for _, mismatches in trials)
    say(f"{right} of {plural(len(trials), 'example')} graded as declared")
    raise typer.Exit(ExitCode.OK if right == len(trials) else ExitCode.POINTS_LOST)


def handout(
    to: Annotated[Path, typer.Option(metavar="FILE.pyz", help="The file to give to students.")],
    assignment: AssignmentOption = DEFAULT_ASSIGNMENT,
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Also hand out this file from the assignment's folder."),
    ] = None,
    with_checker: Annotated[
        bool,
        typer.Option(
            "--with-checker", help="Hand out checker.py even though it also judges hidden cases."
        ),
    ] = False,
    sandbox: SandboxOption = SandboxName.auto,
    base_image: BaseImageOption = None,
) -> None:
    """Build one file with which students check their work. Nothing hidden goes in."""
    from grader.cpp.syntax import HEADERS
    from grader.files.cache import Cache, cache_folder
    from grader.grading.preparation import prepare
    from grader.packaging.handout.archive import build_handout
    from grader.packaging.handout.folder import shown_folder
    from grader.text.numbers import points

    if to.suffix != ".pyz":
        raise InputError(f"{to} does not end in .pyz", "write, for example, --to check.pyz")
    plan, opened = prepared(open_plan(assignment), sandbox, base_image, own_code=True)
    folder = shown_folder(plan, include or (), with_checker)
    made = build_handout(plan, folder, lambda shown: prepare(shown, opened, Cache(cache_folder())))
    _write(to, made.data)
    shown, total = points(made.shown_points), points(plan.max_score)
    tell(f"Wrote {to}, which checks {shown} of the {total} points. Students can read all of it:")
    held = {"cases": folder.cases, "criteria": folder.criteria, "files": list(folder.files)}
    withheld = [name for name in plan.assignment.hidden if not folder.files.get(name)]
    for what, names in held.items():
        tell(f"{what}: {', '.join(names) or 'none'}", "  ")
    if withheld:
        tell(f"Hidden, and so left out or empty: {', '.join(withheld)}")
    if any(name.endswith(HEADERS) for name in withheld):
        tell("If students are to #include one, add a solution that does, under [[examples]].", "  ")
    tell(f"They run it beside their work, with: python3 {to.name}")
    if packages := ", ".join(plan.assignment.packages):
        tell(f"Tell those who have no Docker to install Debian's {packages}, or the like.")
    for warning in made.warnings:
        warn(*warning)


def gradescope(
    to: Annotated[Path, typer.Option(metavar="ZIP", help="The file to upload to Gradescope.")],
    assignment: AssignmentOption = DEFAULT_ASSIGNMENT,
    minutes: Annotated[
        int,
        typer.Option(min=1, max=40, metavar="N", help="The autograder timeout set in Gradescope."),
    ] = 10,
) -> None:
    """Build a Gradescope autograder bundle."""
    from grader.packaging.gradescope.bundle import build_bundle
    from grader.packaging.gradescope.time_limit import overrun
    from grader.text.numbers import points

    plan = open_plan(assignment)
    _write(to, build_bundle(plan.assignment, minutes))
    tell(
        f"Wrote {to}. Upload it as the autograder of a programming assignment "
        f"worth {points(plan.max_score)} points."
    )
    if warning := overrun(plan, minutes):
        warn(*warning)
    if plan.assignment.late:
        hint = "to charge it, run `grader check` on Gradescope's export of the submissions"
        warn("the late policy is not applied inside Gradescope", hint)


def _write(to: Path, data: bytes) -> None:
    from grader.course.store.own_files import refuse_stored_file

    refuse_stored_file(to)
    write_output(to, data)
