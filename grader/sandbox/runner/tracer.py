"""Trace a command, so that the runner hears how each of its descendants ends."""

from __future__ import annotations

import os

from . import kernel
from .kernel import signal
from .launcher import may

_TRACE_ME, _CONTINUE, _SET_OPTIONS = 0, 7, 0x4200
_FOLLOW_FORK_VFORK_AND_CLONE = 0xE
BEGIN = may("ptrace", _TRACE_ME)
"""This call has the runner trace a process. Without it, the runner hears only of its children."""


def resume(pid: int, status: int) -> None:
    """Let a stopped process go on, with its signal unless the tracing itself sent that."""
    number = os.WSTOPSIG(status)
    _try(_SET_OPTIONS, pid, _FOLLOW_FORK_VFORK_AND_CLONE)
    _try(_CONTINUE, pid, 0 if number in (signal.SIGTRAP, signal.SIGSTOP) else number)


def _try(request: int, pid: int, data: int) -> None:
    try:
        kernel.call("ptrace", request, pid, 0, data)
    except OSError:  # this machine allows no tracing, or the process has been killed
        return
