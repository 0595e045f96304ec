"""Which of a student's files could be the source that the assignment asks for."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Sequence

from grader.intake import contents, includes, names
from grader.intake.tree import Unreadable
from grader.intake.walk import Item

_MOST_COMPARED = 50


def by_name(wanted: str, files: Sequence[Item], *, canvas: bool) -> list[Item]:
    """The best of the files that are named like `wanted`. More than one is a real doubt."""
    name = posixpath.basename(wanted)
    alike = _filled([item for item in files if names.resembles(item.name, name)])
    in_place = [item for item in alike if "/" in wanted and "/".join(item.parts).endswith(wanted)]
    alike = in_place or current(alike) or alike

    def is_exact(item: Item) -> bool:
        # Canvas counts name clashes, so its queens-1.cpp was queens.cpp as much as any other.
        counted = canvas and len(item.parts) == 1
        return name in (item.name, counted and names.without_canvas_counter(item.name))

    ranks = {(item.parts[:-1], is_exact(item)) for item in alike}

    def is_outranked(item: Item) -> bool:
        """By a name at least as good, in the same folder or one above it."""
        folder, exact = item.parts[:-1], is_exact(item)
        rivals = {(folder[:depth], at) for depth in range(len(folder) + 1) for at in (True, exact)}
        return bool(ranks & rivals - {(folder, exact)})

    return _distinct([item for item in alike if not is_outranked(item)])


def by_kind(wanted: str, files: Sequence[Item], named: Sequence[Item]) -> list[Item]:
    """Widen the search to other names, unless a good file among `named` makes that needless."""
    if any(not _is_blank(item) for item in current(named)):
        return list(named)
    stem, kind = names.likeness(posixpath.basename(wanted))
    others = [item for item in files if names.likeness(item.name)[1] == kind]
    others = current(others) or ([] if named else others)
    if not others and not named and kind == "cpp":
        others = [
            item
            for item in files
            if names.extension(item.name) in ("", "txt", "c")
            and (len(files) == 1 or names.likeness(item.name)[0] == stem)
            and contents.is_program(item.node)
        ]
    return _distinct(_filled([*named, *_not_included(others)]))


def current(items: Sequence[Item]) -> list[Item]:
    """Those that are not in a folder such as `old` or `build`."""
    return [item for item in items if not any(map(names.is_set_aside, item.parts[:-1]))]


def _filled(items: list[Item]) -> list[Item]:
    if not 1 < len(items) <= _MOST_COMPARED:
        return items
    return [item for item in items if not _is_blank(item)] or items


def _is_blank(item: Item) -> bool:
    text = _text(item)
    return text is not None and not text.strip()


def _not_included(items: list[Item]) -> list[Item]:
    """A file that another one includes is part of that program, and no rival to it."""
    if not 1 < len(items) <= _MOST_COMPARED:
        return items
    parts = {
        names.likeness(posixpath.basename(match[1]))
        for item in items
        for match in includes.included(_text(item) or "")
    }
    return [item for item in items if names.likeness(item.name) not in parts] or items


def _distinct(items: list[Item]) -> list[Item]:
    if not 1 < len(items) <= _MOST_COMPARED:
        return items
    first: dict[object, Item] = {}
    for item in items:
        text = _text(item)
        first.setdefault(item if text is None else hashlib.sha256(text.encode()).digest(), item)
    return list(first.values())


def _text(item: Item) -> str | None:
    try:
        return contents.source_text(item.node)[0]
    except Unreadable:
        return None
