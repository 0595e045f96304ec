"""Options that several commands share."""

from __future__ import annotations

import enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.errors import InputError
from grader.terminal.console import notify

if TYPE_CHECKING:
    from grader.grading.contract.check import Plan
    from grader.sandbox.base import Sandbox


class SandboxName(str, enum.Enum):
    auto = "auto"
    docker = "docker"
    local = "local"
    none = "none"


AssignmentOption = Annotated[
    str,
    typer.Option(
        "--assignment",
        metavar="NAME|DIR",
        envvar="GRADER_ASSIGNMENT",
        help="The assignment's folder, or the name of a bundled assignment.",
    ),
]
SandboxOption = Annotated[
    SandboxName,
    typer.Option(
        "--sandbox",
        help="The sandbox that programs run in. auto uses docker if it works, and otherwise "
        "local. none applies the limits but does not isolate the program.",
    ),
]
BaseImageOption = Annotated[
    str | None,
    typer.Option(
        "--base-image",
        metavar="IMAGE",
        envvar="GRADER_BASE_IMAGE",
        help="Build the grader's Docker image on this one, to get another g++ or to work without "
        "a registry.",
    ),
]
Student = Annotated[
    str, typer.Argument(metavar="ID", help="The student's id in the class table, or their name.")
]
OutOption = Annotated[
    Path, typer.Option("--out", metavar="DIR", help="The results folder that `grader check` wrote.")
]
CaseOption = Annotated[
    str | None,
    typer.Option(
        "--case", metavar="NAME", help="The test case to use, if the assignment has several."
    ),
]

DEFAULT_ASSIGNMENT = "queens"


def prepared(
    plan: Plan, name: SandboxName, base_image: str | None, own_code: bool = False
) -> tuple[Plan, Sandbox]:
    """Open a sandbox, and prepare an assignment in it."""
    from grader.files.cache import Cache, cache_folder
    from grader.grading.preparation import prepare
    from grader.sandbox.choose import Request, choose_sandbox

    given = plan.assignment
    request = Request(cache_folder(), notify, (given.folder,), base_image, given.packages)
    sandbox = choose_sandbox(name.value, request, own_code=lambda: own_code)
    with sandbox.reusing():
        return prepare(plan, sandbox, Cache(cache_folder()), notify)


def write_output(to: Path, data: bytes) -> None:
    """Write the file that --to names."""
    from grader.files.writing import replace_file

    try:
        replace_file(to, data)
    except OSError as error:
        raise InputError(f"cannot write {to}: {error.strerror}") from None


def open_plan(name: str) -> Plan:
    from grader.assignment.bundled import find_assignment
    from grader.checks import load_plan

    return load_plan(find_assignment(name))
