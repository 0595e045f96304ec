"""Run a command as a process, and turn whatever stops it into a message and an exit code."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
from collections.abc import Callable

from grader.errors import GraderFault, InputError
from grader.terminal.console import ExitCode, complain


def run(command: Callable[[], object]) -> None:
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
