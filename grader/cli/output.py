"""`grader verify` and `grader expected`: output alone, with no compiler or sandbox."""

from __future__ import annotations

import codecs
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.console import ExitCode, notify, painter, say, tell
from grader.cli.options import DEFAULT_ASSIGNMENT, AssignmentOption, CaseOption, open_assignment
from grader.errors import InputError

if TYPE_CHECKING:
    from grader.assignment.definition import Assignment, GradedCase


def verify(
    file: Annotated[
        Path | None, typer.Argument(help="What the program printed. [default: stdin]")
    ] = None,
    assignment: AssignmentOption = DEFAULT_ASSIGNMENT,
    case: CaseOption = None,
) -> None:
    """Check a program's output alone: ./queens | grader verify"""
    from grader.judge.output import judge_output
    from grader.judge.run import output_limit
    from grader.model import Output
    from grader.reports.feedback import findings_text

    loaded = open_assignment(assignment)
    graded = _pick_case(loaded, case)
    cap = loaded.run_limits.output_bytes
    data = _read_output(file, cap + 1)
    marks = judge_output(graded, Output(data[:cap], cut_off=len(data) > cap), loaded).values()
    findings = [output_limit(data, b"", loaded.run_limits, False)] if len(data) > cap else []
    findings += [finding for mark in marks for finding in mark.findings]
    summary = "".join(f": {mark.summary}" for mark in marks if mark.summary)
    if findings or any(mark.credit not in (None, 1) for mark in marks):
        say(findings_text(findings, painter()) + "\n")
        tell(f"The output is not right yet{summary}")
        raise typer.Exit(ExitCode.POINTS_LOST)
    tell(f"The output is right{summary}")


def expected(assignment: AssignmentOption = DEFAULT_ASSIGNMENT, case: CaseOption = None) -> None:
    """Print the reference output."""
    output = _pick_case(open_assignment(assignment), case).case.expected
    if output is None:
        raise InputError("this case has no reference output", "its checker decides what is right")
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()


def _pick_case(assignment: Assignment, name: str | None) -> GradedCase:
    from grader.settings_file import suggestion

    cases = {graded.case.name: graded for graded in assignment.cases}
    if name is None and len(cases) > 1:
        raise InputError(
            "this assignment has several cases", f"add --case with one of: {', '.join(cases)}"
        )
    if name is not None and name not in cases:
        raise InputError(f"there is no case called {name}", suggestion(name, cases, "cases"))
    return cases[name] if name else assignment.cases[0]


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
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        from grader.decoding import plain_source

        notify("This file is UTF-16, as PowerShell's > saves output; reading it as plain text.")
        return plain_source(data)
    return data
