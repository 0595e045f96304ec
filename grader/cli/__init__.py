"""Wire up the command line.

Commands import what they need when they run, so that `grader verify` starts quickly.
"""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from grader import __version__
from grader.cli.directory import COMMANDS, Directory, name_of
from grader.terminal.console import say
from grader.terminal.running import run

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
    run(lambda: app(prog_name="grader"))
