"""Define the commands that look after a machine: doctor, image and clean."""

from __future__ import annotations

from typing import Annotated

import typer

from grader.cli.options import (
    DEFAULT_ASSIGNMENT,
    AssignmentOption,
    BaseImageOption,
    open_plan,
)
from grader.errors import GraderFault
from grader.reports.layout import wrap
from grader.terminal.console import ExitCode, notify, painter, say, tell, warn

_LOST_WITHOUT = {
    "probe.so": "the recursion probe does not build here, so recursion goes to review",
    "preload.so": "memory cannot be filled here, so an uninitialised variable may go unnoticed",
}


def doctor(
    assignment: AssignmentOption = DEFAULT_ASSIGNMENT, base_image: BaseImageOption = None
) -> None:
    """Say which sandboxes work here, and how to fix the others."""
    from grader.actions.doctor import try_sanitizers
    from grader.build.smoke_test import smoke_test
    from grader.files.cache import Cache, cache_folder
    from grader.grading.preparation import prepare
    from grader.sandbox.choose import Request, open_sandbox

    plan = open_plan(assignment)
    loaded = plan.assignment
    request = Request(cache_folder(), notify, (), base_image, loaded.packages)
    paint = painter()
    working = []
    for name in ("docker", "local", "none"):
        try:
            sandbox = open_sandbox(name, request)
            ready, sandbox = prepare(plan, sandbox, Cache(request.cache), notify, read_cache=False)
            smoke_test(ready.assignment, sandbox)
        except GraderFault as fault:
            say(f"{name:<7} {paint('failed', 'does not work')}")
            _say_why(fault)
            continue
        working.append(name)
        caveat = " (limits only, no isolation)" if name == "none" else ""
        say(f"{name:<7} {paint('passed', 'works')}, with {sandbox.toolchain.compiler}{caveat}")
        for library, loss in _LOST_WITHOUT.items():
            if library not in sandbox.toolchain.libraries:
                tell(loss, " " * 8)
        try:
            try_sanitizers(loaded, sandbox)
        except GraderFault as fault:
            _say_why(fault)
            tell("so fewer bugs are explained, and a `memory` check is ungraded", " " * 8)
    say()
    if loaded.compiler:
        tell(f"{loaded.title} is graded with {loaded.compiler}.")
    tell(f"The cache is in {request.cache}")
    if not working:
        tell("Nothing can be built here yet. `grader verify` needs no compiler.")
        raise typer.Exit(ExitCode.OUR_FAULT)
    only_own = ", and only for your own code in the current folder" if working == ["none"] else ""
    tell(f"`grader check` will use {working[0]}{only_own}.")


def _say_why(fault: GraderFault) -> None:
    hint = wrap(fault.hint, "        hint: ") if fault.hint else []
    say("\n".join(wrap(str(fault), " " * 8) + hint))


def image(
    from_debian: Annotated[
        bool,
        typer.Option(
            "--from-debian", help="Build the base image with mmdebstrap instead of pulling it."
        ),
    ] = False,
    base_image: BaseImageOption = None,
    assignment: AssignmentOption = DEFAULT_ASSIGNMENT,
) -> None:
    """Build the Docker image now, with the assignment's packages, rather than on first use."""
    from grader.sandbox.docker import image as docker_image
    from grader.sandbox.docker.engine import connect

    packages = open_plan(assignment).assignment.packages
    client = connect()
    if from_debian:
        base_image = docker_image.DEBIAN_BASE
        if not docker_image.find_image(client, base_image):
            docker_image.make_debian_base(client, notify)
    ready = docker_image.ensure_image(client, base_image, notify, packages)
    tell(f"{ready['RepoTags'][0]} is ready.")


def clean(
    current_too: Annotated[
        bool,
        typer.Option("--all", help="Also remove this version's, which are rebuilt when needed."),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would be removed, and remove nothing.")
    ] = False,
) -> None:
    """Remove other versions' images, volumes and runtimes, and cached files unused for 30 days."""
    from grader.actions.clean import clean_cache, clean_engine
    from grader.files.cache import cache_folder

    found = list(clean_cache(cache_folder(), current_too=current_too, dry_run=dry_run))
    try:
        found += clean_engine(current_too=current_too, dry_run=dry_run)
    except GraderFault as fault:
        notify(f"Images and volumes are left as they are ({fault}).")
    verb = "Would remove" if dry_run else "Removed"
    gone = [each for each in found if not (each.in_use or each.problem)]
    if entries := sum(each.kind == "entry" for each in gone):
        say(f"{verb} {entries:,} of the cache's entries")
    for each in found:
        if each.problem:
            warn(each.problem)
        elif each.in_use:
            say(f"Kept {each.kind} {each.name}, which is in use")
        elif each.kind != "entry":
            say(f"{verb} {each.kind} {each.name}")
    if size := sum(each.size for each in gone):
        tell(f"That is {size / (1 << 20):,.1f} MiB of {cache_folder()}")
    if not found:
        say("Nothing to remove." if current_too else "Nothing old to remove. --all takes the rest.")
    if any(each.problem for each in found):
        raise typer.Exit(ExitCode.OUR_FAULT)
