"""Decide which of a student's files could be the source that the assignment asks for."""

from __future__ import annotations

import hashlib
import posixpath
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from grader.course.intake.files import contents, limits, names
from grader.course.intake.files.tree import Unreadable
from grader.course.intake.files.walk import StudentFile
from grader.course.intake.sources import includes
from grader.files.decoding import plain_source
from grader.text.shown import decode

_MOST_COMPARED = 50


def by_name(wanted: str, files: Sequence[StudentFile], *, canvas: bool) -> list[StudentFile]:
    """List the best of the files that are named like `wanted`. More than one is a real doubt."""
    name = posixpath.basename(wanted)
    alike = _filled([item for item in files if names.resembles(item.name, name)])
    in_place = [item for item in alike if "/" in wanted and "/".join(item.parts).endswith(wanted)]
    alike = in_place or current(alike) or alike

    def is_exact(item: StudentFile) -> bool:
        # Canvas counts name clashes, so its list-1.cpp was list.cpp as much as any other.
        counted = canvas and len(item.parts) == 1
        return name in (item.name, counted and names.without_canvas_counter(item.name))

    ranks = {(item.folder, is_exact(item)) for item in alike}

    def is_outranked(item: StudentFile) -> bool:
        """Tell whether a name at least as good is in the same folder, or in one above it."""
        folder, exact = item.folder, is_exact(item)
        rivals = {(folder[:depth], at) for depth in range(len(folder) + 1) for at in (True, exact)}
        return bool(ranks & rivals - {(folder, exact)})

    return _distinct([item for item in alike if not is_outranked(item)])


def by_spelling(
    wanted: str, sources: Sequence[str], files: Sequence[StudentFile]
) -> list[StudentFile]:
    """List the files named nearest to `wanted`, and nearer to it than to the other sources."""

    def nearness(item: StudentFile) -> float:
        rates = {name: names.nearness(item.name, posixpath.basename(name)) for name in sources}
        own = rates.pop(wanted)
        return own if own > max(rates.values(), default=0) else 0

    rated = {item: nearness(item) for item in current(files) if not _is_spare(item, wanted)}
    best = max(rated.values(), default=0)
    return _distinct(_filled([item for item, rate in rated.items() if rate == best > 0]))


def _is_spare(item: StudentFile, wanted: str) -> bool:
    """Tell whether a file is named as a source's test or backup, like `test_list.cpp`."""
    return names.is_set_aside(item.name) and not names.is_set_aside(posixpath.basename(wanted))


def by_kind(
    wanted: str, files: Sequence[StudentFile], named: Sequence[StudentFile], main: bool
) -> list[StudentFile]:
    """Widen the search to other names, unless a good file among `named` makes that needless.

    `main` says that the program's `main` must be in this file.
    """
    if any(not _is_blank(item) for item in current(named)):
        return list(named)
    stem, kind = names.likeness(posixpath.basename(wanted))
    others = [item for item in files if names.likeness(item.name)[1] == kind]
    others = current(others) or ([] if named else others)
    if len(others) <= _MOST_COMPARED:
        fitting = [item for item in others if contents.has_main(item.node) == main]
        real = [item for item in others if not names.is_leftover(item.name)]
        # An editor's scratch copy can be a whole program, and the only one.
        others = [item for item in fitting if item in real] or (fitting if main else [])
        others = others or ([] if named else real)
    if not others and kind in names.UNITS:
        others = [
            item
            for item in files
            if (len(files) == 1 or names.likeness(item.name)[0] == stem) and is_misnamed(item)
        ]
    return _distinct(_filled([*named, *_not_included(others)]))


def is_misnamed(item: StudentFile) -> bool:
    """Tell whether a file is a program, though its name does not say so."""
    return names.extension(item.name) in ("", "txt", "c") and contents.is_program(item.node)


def further(
    patterns: Sequence[str],
    files: Sequence[StudentFile],
    chosen: Mapping[str, StudentFile],
    main: bool,
) -> dict[str, StudentFile]:
    """Return the other files that are allowed, or that a wildcard takes, by their build names.

    Copies of one of them, and a second `main`, would only stop the build.
    """
    first_name, first = next(iter(chosen.items()))
    homes = {
        item: home
        for pattern in reversed(patterns)
        for item in files
        if item not in chosen.values() and not names.is_leftover(item.name)
        if (home := _home(item, pattern, first, first_name)) is not None
    }
    beside = [item for item in files if item in homes]
    found: dict[str, StudentFile] = {}
    for item in _distinct(sorted(beside[: limits.PROGRAM_FILES], key=lambda one: len(one.name))):
        taken = map(posixpath.basename, (*chosen, *found))
        is_copy = any(names.resembles(item.name, name) for name in taken)
        if not is_copy and (main or not contents.has_main(item.node)):
            name = re.sub(r"^-|[^\w.+-]", "_", item.name)  # make and the shell read the others
            found.setdefault(posixpath.join(homes[item], name), item)
    return {name: item for name, item in found.items() if name not in chosen}


def _home(item: StudentFile, pattern: str, first: StudentFile, first_name: str) -> str | None:
    """Return a matching file's folder in the build. An LMS may have flattened the folders."""
    folder, glob = posixpath.split(pattern)
    folder = folder or posixpath.dirname(first_name)
    top = first.parts[: -1 - first_name.count("/")]
    in_place = item.folder in (first.folder, (*top, *filter(None, folder.split("/"))))
    return folder if in_place and fnmatchcase(item.name, glob) else None


def current(items: Sequence[StudentFile]) -> list[StudentFile]:
    """Select the files that are not in a folder such as `old` or `build`."""
    return [item for item in items if not item.is_set_aside]


def _filled(items: list[StudentFile]) -> list[StudentFile]:
    if not 1 < len(items) <= _MOST_COMPARED:
        return items
    return [item for item in items if not _is_blank(item)] or items


def _is_blank(item: StudentFile) -> bool:
    text = _text(item)
    return text is not None and contents.does_nothing(text)


def _not_included(items: list[StudentFile]) -> list[StudentFile]:
    """Drop files that another one includes: they are part of that program, and no rivals to it."""
    if not 1 < len(items) <= _MOST_COMPARED:
        return items
    parts = {
        names.likeness(posixpath.basename(include.name))
        for item in items
        for include in includes.included(_text(item) or "")
    }
    return [item for item in items if names.likeness(item.name) not in parts] or items


def _distinct(items: list[StudentFile]) -> list[StudentFile]:
    if not 1 < len(items) <= _MOST_COMPARED:
        return items
    first: dict[object, StudentFile] = {}
    for item in items:
        text = _text(item)
        first.setdefault(
            item if text is None else hashlib.sha256(ascii(text).encode()).digest(), item
        )
    return list(first.values())


def _text(item: StudentFile) -> str | None:
    try:
        return decode(plain_source(contents.source_bytes(item.node)))
    except Unreadable:
        return None
