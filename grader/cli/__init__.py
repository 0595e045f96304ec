"""Wire up the command line, which does all the printing and sets the exit code.

Commands import what they need when they run, so that `grader verify` starts quickly.
"""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from grader import __version__
from grader.cli import check
from grader.cli.console import ExitCode, complain, say
from grader.cli.directory import COMMANDS, Directory, name_of
from grader.errors import GraderFault, InputError
from grader.files.holding import held

_HELP = {"help_option_names": ["-h", "--help"]}

app = typer.Typer(
    cls=Directory,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings=_HELP,
    epilog="`grader COMMAND --help` gives a command's options.",
)

for command in dict.fromkeys(each for group in COMMANDS.values() for each in group):
    app.command(name_of(command))(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"grader {__version__}")
        raise typer.Exit


@app.callback()
def grader(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Grade C and C++ programs in a sandbox, and tell students what to fix."""


def main() -> None:
    # Typer reads the options of every command that it has, which takes a tenth of a self-check.
    if named := [each for each in app.registered_commands if [each.name] == sys.argv[1:2]]:
        app.registered_commands = named
    _run(lambda: app(prog_name="grader"))


def handout_main(file: Path, assignment: Path, notice: str) -> None:
    """Run `check` alone, for the one assignment that the handout `file` carries."""
    from grader.actions.check.options import Handout

    alone = typer.Typer(add_completion=False, rich_markup_mode=None)
    summary = "Check the work in this folder against the assignment that this file carries."
    alone.command(help=summary, context_settings=_HELP)(check.check)
    command = typer.main.get_command(alone)
    command.params = [each for each in command.params if each.name != "assignment"]
    handout = Handout(file, assignment, notice)
    with held(assignment.parent):
        _run(lambda: command(prog_name=f"python3 {file.name}", obj=handout))


def _run(command: Callable[[], object]) -> None:
    atexit.register(gc.freeze)  # nothing needs collecting on the way out
    gc.set_threshold(50_000)  # nor much while a class is being read
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a cancelled job tidies up too
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        command()
    except InputError as error:
        complain(str(error), error.hint)
        sys.exit(ExitCode.BAD_INPUT)
    except GraderFault as fault:
        complain(str(fault), fault.hint)
        sys.exit(ExitCode.OUR_FAULT)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(ExitCode.BAD_INPUT if error.filename else ExitCode.OUR_FAULT)
    except Exception as error:  # never exit 1, which would read as a student's lost points
        if os.environ.get("GRADER_DEBUG"):
            raise
        hint = "please report it, with the traceback that GRADER_DEBUG=1 shows"
        complain(f"a bug in the grader: {type(error).__name__}: {error}", hint)
        sys.exit(ExitCode.OUR_FAULT)
