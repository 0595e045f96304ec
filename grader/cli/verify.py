"""Define the commands that need no compiler or sandbox: verify and expected."""

from __future__ import annotations

import codecs
import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import DEFAULT_ASSIGNMENT, AssignmentOption, CaseOption, open_plan
from grader.errors import InputError
from grader.files.decoding import is_unicode_text, plain_source
from grader.terminal.console import ExitCode, notify, painter, say, tell


def verify(
    file: Annotated[
        Path | None, typer.Argument(help="A file with the program's output. [default: stdin]")
    ] = None,
    assignment: AssignmentOption = DEFAULT_ASSIGNMENT,
    case: CaseOption = None,
) -> None:
    """Check a program's output, without building it: ./program | grader verify"""
    from grader.actions import verify as action
    from grader.reports.findings import findings_text

    plan = open_plan(assignment)
    chosen = action.pick_case(plan.assignment, case)
    most_bytes = plan.assignment.run_limits.output_bytes + 1
    if sys.platform == "win32":  # where a program's '\n' is written as two bytes
        output = _read_output(file, 2 * most_bytes).replace(b"\r\n", b"\n")
    else:
        output = _read_output(file, most_bytes)
    verified = action.verify(plan, chosen, output)
    summary = "".join(f": {summary}" for summary in verified.summaries)
    if chosen.expects_more:
        notify("This is stdout alone. `grader check` also checks files, stderr and exit status.")
    if not verified.right:
        say(findings_text(verified.findings, painter()) + "\n")
        tell(f"The output is not right yet{summary}")
        raise typer.Exit(ExitCode.POINTS_LOST)
    tell(f"The output is right{summary}")


def expected(assignment: AssignmentOption = DEFAULT_ASSIGNMENT, case: CaseOption = None) -> None:
    """Print the expected output of a test case."""
    from grader.actions.verify import pick_case

    given = open_plan(assignment).assignment
    output = pick_case(given, case).expected
    if output is None:
        why = "its checker decides what is right" if given.checker else "it does not check stdout"
        raise InputError("this case has no reference output", why)
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()


def _read_output(file: Path | None, most_bytes: int) -> bytes:
    if file is None or str(file) == "-":
        if file is None and sys.stdin.isatty():
            raise InputError(
                "there is no output to check",
                "pipe it in (./program | grader verify), or name a file",
            )
        return sys.stdin.buffer.read(most_bytes)
    with file.open("rb") as stream:
        data = stream.read(most_bytes)
    if file.suffix == ".cpp" or data.startswith(b"\x7fELF"):
        raise InputError(
            f"{file} is a program, not its output", "use `grader check` to build and run it"
        )
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and is_unicode_text(data):
        notify("This file is UTF-16, as PowerShell's > saves output; reading it as plain text.")
        return plain_source(data)
    return data
