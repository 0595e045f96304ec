"""The flags of an assignment's build with which its precompiled headers must be made."""

from __future__ import annotations

import re
from collections.abc import Iterable

from grader.assignment.targets import Unit

Flags = tuple[str, ...]

# A header is made without the assignment's own macros, since any student can read it. g++ rejects
# one whose text mentions a macro that has been defined since.
_LEFT_OUT = re.compile(r"-[lL].+|-Wl,.*|-pipe|-[DU](?!_|NDEBUG\b).+", re.S)
_WARNING = re.compile(r"-W(?![pa],).*|-w|--?pedantic.*")
# None of these names a file, or a folder in which a student's file could pass for the library's.
_REPEATABLE = re.compile(
    r"--?std=.+|-ansi|-g[0-3]?|-ggdb[0-3]?|-gdwarf(-\d)?|-O\w*|-[DU]\w+(=\w*)?|-pthread"
    r"|-fsanitize=[\w,-]+|-fno-[\w-]+(=\w+)?|-f[Pp][Ii][CcEe]"
)
_STANDARD = re.compile(r"--?std=(c\+\+\w\w)")


def header_flags(units: Iterable[Unit]) -> Flags | None:
    """Return the flags of a header that would suit every unit, or None if there are none."""
    each = [[flag for flag in unit.flags if not _LEFT_OUT.fullmatch(flag)] for unit in units]
    deciding = {without_warnings(flags) for flags in each}
    if len(deciding) != 1 or not all(map(_REPEATABLE.fullmatch, shared := deciding.pop())):
        return None
    return (*shared, *dict.fromkeys(f for flags in each for f in flags if _WARNING.fullmatch(f)))


def without_warnings(flags: Iterable[str]) -> Flags:
    return tuple(flag for flag in flags if not _WARNING.fullmatch(flag))


def standard_in(flags: Flags) -> str | None:
    """Name the standard that some flags choose, if they name just one, such as "c++17"."""
    named = [flag for flag in flags if "std=" in flag]
    found = _STANDARD.fullmatch(named[0]) if len(named) == 1 else None
    return found[1] if found else None
