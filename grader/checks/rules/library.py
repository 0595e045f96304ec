"""Catch a misspelt name in `forbid`, by asking the compiler for the words of its library."""

from __future__ import annotations

import re
from dataclasses import replace

from grader.checks.build.diagnostics.library import NAME_SINCE
from grader.checks.rules.entries import HEADERS, check_spelling
from grader.errors import GraderFault, InputError
from grader.files.settings import Table
from grader.grading.preparation import Preparation
from grader.sandbox.base import Sandbox, SessionLimits
from grader.sandbox.limits import BUILD_LIMITS, MIB
from grader.sandbox.steps import step
from grader.text.shown import decode

_POSIX_HEADERS = """dirent.h fcntl.h pthread.h regex.h search.h semaphore.h sys/mman.h sys/socket.h
    sys/stat.h sys/time.h sys/wait.h unistd.h"""
_STANDARDS = ("c++2b", "c++2a", "c++1z", "c++11")
_TOO_OLD_OR_NEW = "gets getch enumerate fold_left fold_right formatter zip"
_KNOWN = frozenset({"std", *NAME_SINCE, *_TOO_OLD_OR_NEW.split()})
"""These words are spelt right whether or not this compiler's library has them."""
_LIMITS = replace(BUILD_LIMITS, output_bytes=32 * MIB)


def check_names(table: Table, names: tuple[str, ...], preparation: Preparation) -> None:
    """Refuse a misspelt name. An old library may lack a right one, so there it only warns."""
    inspector, words, is_complete = preparation.inspector, _KNOWN, True
    if not all(_KNOWN.issuperset(name.split("::")) for name in names):
        words, is_complete = inspector.remember("library", lambda: _words(inspector.sandbox))
    for name in names:
        try:
            check_spelling(table, name, words)
        except InputError as doubt:
            if is_complete:
                raise
            preparation.notify(f"{doubt}. That may only be because this compiler is old.")


def _words(sandbox: Sandbox) -> tuple[frozenset[str], bool]:
    """Return the words of the standard and POSIX headers, and whether those are all of C++23's."""
    headers = (*HEADERS, *_POSIX_HEADERS.split())
    source = "".join(f"#if __has_include(<{h}>)\n#include <{h}>\n#endif\n" for h in headers)
    with sandbox.session(SessionLimits(_LIMITS.memory_bytes, _LIMITS.processes)) as session:
        for standard in _STANDARDS:
            command = ["g++", f"-std={standard}", "-w", "-E", "-dD", "-P", "-xc++", "-"]
            asked = step(command, sandbox.toolchain, _LIMITS)
            asked["stdin"] = source.encode()
            if (done := session.execute(asked)).ending != "exited":
                break
            if words := re.findall(r"\b[A-Za-z]\w+", decode(done.stdout)):
                return _KNOWN.union(words), done.succeeded and standard == _STANDARDS[0]
    problem = f"the compiler did not list its library's names for `forbid` ({done.ending})"
    raise GraderFault(problem, "run the same command again, or run `grader doctor`")
