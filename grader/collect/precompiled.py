"""When a precompiled header can stand in for the real ones without changing a build."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from grader import cpp
from grader.evidence import Execution

MOVABLE_HEADERS = (
    *("algorithm", "array", "cmath", "cstdio", "cstdlib", "cstring", "ctime", "fstream"),
    *("iomanip", "math.h", "sstream", "stdio.h", "stdlib.h", "string", "vector"),
)
"""In whatever order these and <iostream> come, a program has the same functions, and the same
variables in the same places. Others, such as <map>, define objects that would move."""

_INCLUDE = re.compile(r'\s*#[ \t]*include[ \t]*(?:<([\w./+]+)>|"([\w./+-]+)")[ \t]*\n')
# A guard with a name that no library header uses.
_GUARD = re.compile(r"\s*(?:#pragma once|#ifndef ([A-Z]\w*_H\w*)\s+#define \1)[ \t]*\n")


def choose_header(
    available: Iterable[str], standard: str | None, units: Sequence[str], files: Mapping[str, bytes]
) -> str | None:
    """The fullest precompiled header that holds only what every unit opens by including.

    A macro or a pragma ahead of an include could change its meaning, and a unit that forgot an
    include must still fail.
    """
    openings = [set(_opening_includes(name, files)) for name in units]
    common = set.intersection(*openings) if openings else set()
    fitting = {}
    for name in available:
        its_standard, *extras = name.split("_")
        if its_standard == standard and {"iostream", *extras} <= common:
            fitting[name] = (len(extras), "cmath" in extras, name)  # <cmath> is the slowest
    return max(fitting, key=fitting.__getitem__, default=None)


def _opening_includes(name: str, files: Mapping[str, bytes], nested: bool = False) -> Iterator[str]:
    text = cpp.without_comments(files.get(name, b"")[:8192].decode(errors="replace"))
    guard = _GUARD.match(text) if nested else None
    position = guard.end() if guard else 0
    while include := _INCLUDE.match(text, position):
        library, own = include.groups()
        if own and not nested and "/" not in name:
            yield from _opening_includes(own, files, nested=True)
        if library not in ("iostream", *MOVABLE_HEADERS):
            return
        yield library
        position = include.end()


def only_about_sources(build: Execution, files: Mapping[str, bytes]) -> bool:
    """Whether a failed build's messages are surely the ones that the plain command prints.

    A trail of includes would name our header, and it could sway which of the library's names is
    suggested for a misspelt one.
    """
    own = tuple(f"{name}:".encode() for name in files)
    harmless = (*own, b" ", b"cc1plus: all warnings being", b"make: *** [")
    messages = build.stdout.splitlines()[1:]  # after make's echo of the command
    suggested = set(re.findall(rb"did you mean '([^'\n]*)'", build.stdout))
    written = {word for data in files.values() for word in re.findall(rb"\w+", data)}
    doubtful = (b"internal compiler error", b"fatal error", b"/grader/")
    return (
        any(line.startswith(own) for line in messages)
        and suggested <= written
        and all(line.startswith(harmless) for line in messages)
        and not any(words in line for words in doubtful for line in messages)
    )
