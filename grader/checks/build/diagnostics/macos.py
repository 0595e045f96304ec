"""Advise on headers that only macOS has, which an editor there adds while it completes a name."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice

_HEADERS = re.compile(
    r"(xlocale|_ctype|TargetConditionals|Availability(Macros)?|MacTypes|sys/syslimits)\.h|__config"
    r"|(mach|mach-o|libkern|xlocale|CoreFoundation|_types|sys/_types|sys/_pthread)/.+"
    r"|malloc/_?malloc\w*\.h"
)
_INNER_HEADERS = re.compile(
    r"__[a-z][\w/.]*"  # libc++'s parts, such as <__algorithm/sort.h>
    r"|_(stdio|stdlib|strings?|time|types|wctype|locale|xlocale|printf|abort)\.h"
    r"|(sys|secure|machine|arm|i386)/_\w+\.h|(arm|i386)/(types|limits|endian)\.h"
)
"""In quotes, one of these names could be a header of the student's own."""


def macos_header(header: str, quoted: bool) -> Advice | None:
    if not (_HEADERS.fullmatch(header) or (_INNER_HEADERS.fullmatch(header) and not quoted)):
        return None
    hint = (
        "remove this line, which your editor may have added, "
        "and include the standard headers that you use"
    )
    message = f"{header} is a macOS header, which the assignment's compiler does not have"
    return Advice(header, message, hint, upsets="file", certain=True)
