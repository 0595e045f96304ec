"""Advise on a header that the compiler did not find."""

from __future__ import annotations

import difflib
import re
from dataclasses import replace

from grader.checks.build.diagnostics.diagnostic import Advice, Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.library import HEADER_SINCE, INSTEAD
from grader.checks.build.diagnostics.macos import macos_header
from grader.checks.build.diagnostics.standards import too_new
from grader.checks.build.diagnostics.windows import windows_header
from grader.text.shown import clip

_C_HEADERS = ("stdio.h", "stdlib.h", "string.h", "math.h", "ctype.h", "limits.h", "stdbool.h")


def missing_header(diagnostic: Diagnostic, program: ProgramFacts) -> Advice | None:
    match = re.match(r"(.+): No such file or directory|'(.+)' file not found", diagnostic.text)
    if not (match and diagnostic.fatal):
        return None
    header, quoted = clip(match[1] or match[2]), '"' in diagnostic.marked
    if advice := windows_header(header, quoted) or macos_header(header, quoted):
        return advice
    remedy = INSTEAD.get(header, "do without it")
    if program.predates(year := HEADER_SINCE.get(header)):
        return replace(too_new(f"<{header}>", year, remedy, program), upsets="file")
    standard = header.lower().removesuffix(".h")
    is_c = program.is_c(diagnostic)
    known = _C_HEADERS if is_c else (*_C_HEADERS, *HEADER_SINCE)
    close = difflib.get_close_matches(header.lower(), known, 1, 0.8)
    if year:
        hint = f"the assignment's compiler does not have it yet; {remedy}"
    elif (
        not is_c and standard in HEADER_SINCE and (not quoted or standard.startswith("io"))
    ):  # not "list.h"
        hint = f"write `#include <{standard}>`"
        if header.endswith(".h") and not program.opens_std:
            hint += ", and `using namespace std;` below your #include lines"
    elif quoted:
        hint = "hand it in with your source, and check that its name and capitals match this line"
    elif close:
        hint = f"did you mean <{close[0]}>?"
    else:
        hint = 'check its spelling; a header of your own goes in quotes, as in `#include "mine.h"`'
    return Advice(header, f"the header {header} was not found", hint, upsets="file", certain=True)
