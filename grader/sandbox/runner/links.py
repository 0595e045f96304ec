"""Links with which a program that runs at the top finds its files as if it ran in its folder."""

from __future__ import annotations

import os

from . import folder

_BELOW = ".grader-run"


def descend(depth: int, owner: int | None) -> None:
    """Make a new working folder, some levels below this one."""
    for _ in range(depth):
        folder.put(f"{_BELOW}/", b"", 0, owner)
        os.chdir(_BELOW)


def link_from_above(depth: int, expected: list[str]) -> None:
    """Link from each folder that `descend` passed to all that is here, or is `expected` to be."""
    for name in {*os.listdir(), *(path.partition("/")[0] for path in expected)}:
        for level in range(1, depth + 1):
            os.symlink(f"{_BELOW}/{name}", "../" * level + name)


def link_from_top(home: str, reserved: set[str], place: str = "") -> None:
    """Link to all that `home` holds from `place`, except where a path is taken or `reserved`."""
    for name in os.listdir(home) if _is_plain_folder(home) else ():
        held, link = f"{home}/{name}", place + name
        if _is_plain_folder(link):
            link_from_top(held, reserved, f"{link}/")
        elif not (os.path.lexists(link) or reserved & {held, link}):
            os.symlink(os.path.relpath(held, place or "."), link)


def _is_plain_folder(name: str) -> bool:
    return os.path.isdir(name) and os.path.realpath(name) == os.path.abspath(name)
