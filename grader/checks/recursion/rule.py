"""Read how much recursion an assignment asks for, and of what shape."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass

from grader.files.settings import Table

SIZES = ("min_depth", "min_calls", "prints", "search", "shape")
KEYS = ("functions", *SIZES)
_NAME = re.compile(r"(?:[^\W\d]\w*::)*(?:~?[^\W\d]\w*|operator(?:\(\)|\[\]|[-+*/%^&|~!=<>]{1,3}))")


@dataclass(frozen=True)
class Shape:
    """These sizes tell a backtracking search from other recursion.

    See docs/reference/runtime-checks.md.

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
    functions: tuple[str, ...] = ()
    """Each of these must recurse. With none, any function may."""
    in_tests: bool = False
    """The suites' tests are watched, as well as the cases."""


def read_rule(table: Table, has_cases: bool, is_plain: bool) -> RecursionRule:
    """Read a rule. A plain [criteria.recursion] keeps to the cases, if there are any."""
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
    if (prints or search) and not has_cases:
        problem = "goes by what [[cases]] print, and there are none"
        table.refuse("prints" if prints else "search", problem, "remove it")
    in_tests = not (prints or search or (is_plain and has_cases))
    shaped = Shape(**sizes) if search else None
    return RecursionRule(depth, calls, prints, shaped, _functions(table), in_tests)


def _functions(table: Table) -> tuple[str, ...]:
    written = table.strings("functions", [])
    if "functions" in table.values and not written:
        table.refuse("functions", "is empty", "name a function, or remove the key to accept any")
    names = [
        re.sub(r"(?<!operator)\(\)$", "", name.replace("operator ", "operator")) for name in written
    ]
    for name in (name for name in names if len(name) > 200 or not _NAME.fullmatch(name)):
        hint = 'write the name alone, without types or parameters: "sum", or "Tree::height"'
        table.refuse("functions", f'"{name}" is not the name of a function', hint)
    return tuple(dict.fromkeys(names))


def is_called(function: str, name: str) -> bool:
    """Tell whether a name, which may leave out namespaces and classes, fits a function's own."""
    return f"::{function}".endswith(f"::{name}") and " " not in function  # not a lambda in it


def plain_name(name: str) -> str:
    return name.rpartition("::")[2]
