"""Read how much recursion an assignment asks for, and of what shape."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from grader.files.settings import Table

KEYS = ("min_depth", "min_calls", "prints", "search", "shape")


@dataclass(frozen=True)
class Shape:
    """These sizes tell a backtracking search from other recursion: see docs/recursion.md.

    The defaults are what `search = true` means in format version 1.
    """

    depth: int = 3
    work_percent: int = 20
    choices: int = 3
    lines_per_call: int = 12
    enough_calls: int = 64
    plain_calls_per_line: int = 2
    enough_plain_calls: int = 2000


@dataclass(frozen=True)
class RecursionRule:
    min_depth: int
    min_calls: int
    prints: bool
    search: Shape | None


def read_rule(table: Table) -> RecursionRule:
    shape = table.table("shape").only(usual := asdict(Shape()))
    sizes = {key: shape.get(key, int, default) for key, default in usual.items()}
    for key, size in sizes.items():
        if size < 1:
            shape.refuse(key, f"{size} is out of range", "write 1 or more")
    search = table.get("search", bool, False)
    if shape.values and not search:
        table.refuse("shape", "has no effect here", "add `search = true`")
    depth, calls = (table.get(key, int, 2) for key in ("min_depth", "min_calls"))
    prints = table.get("prints", bool, False)
    return RecursionRule(depth, calls, prints, Shape(**sizes) if search else None)
