"""When a precompiled <iostream> can stand in for the real one without changing a build."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from grader import cpp
from grader.evidence import Execution

UNITS = (".cpp", ".cc", ".cxx")
MOVABLE_HEADERS = (
    *("algorithm", "array", "cmath", "cstdio", "cstdlib", "cstring", "ctime", "fstream"),
    *("iomanip", "math.h", "sstream", "stdio.h", "stdlib.h", "string", "vector"),
)
"""The program is the same whether these come before <iostream> or after it. Others, such as
<map>, define objects, whose addresses would change."""

_INCLUDE = re.compile(r'\s*#[ \t]*include[ \t]*(?:<([\w./+]+)>|"([\w./+-]+)")[ \t]*\n')
# A guard with a name that no library header uses.
_GUARD = re.compile(r"\s*(?:#pragma once|#ifndef ([A-Z]\w*_H\w*)\s+#define \1)[ \t]*\n")


def may_precompile(units: Iterable[str], files: Mapping[str, bytes]) -> bool:
    """Whether every unit includes <iostream> itself, with only movable headers before it.

    A macro or a pragma ahead of it could change its meaning, and a unit that forgot the include
    must still fail.
    """
    return all(_opens_with_iostream(name, files, is_header=False) for name in units)


def _opens_with_iostream(name: str, files: Mapping[str, bytes], is_header: bool) -> bool:
    text = cpp.without_comments(files.get(name, b"")[:8192].decode(errors="replace"))
    guard = _GUARD.match(text) if is_header else None
    position = guard.end() if guard else 0
    while include := _INCLUDE.match(text, position):
        library, own = include.groups()
        if library == "iostream":
            return True
        if own:
            return not is_header and "/" not in name and _opens_with_iostream(own, files, True)
        if library not in MOVABLE_HEADERS:
            break
        position = include.end()
    return False


def only_about_sources(build: Execution, names: Iterable[str]) -> bool:
    """Whether a failed build's messages are surely the ones that the plain command prints.

    A trail of includes would name our header, and it could sway a spelling suggestion.
    """
    own = tuple(f"{name}:".encode() for name in names)
    harmless = (*own, b" ", b"cc1plus: all warnings being", b"make: *** [")
    messages = build.stdout.splitlines()[1:]  # after make's echo of the command
    doubtful = (b"did you mean", b"internal compiler error", b"fatal error", b"/grader/")
    return (
        any(line.startswith(own) for line in messages)
        and all(line.startswith(harmless) for line in messages)
        and not any(words in line for words in doubtful for line in messages)
    )
