"""Find the line of a key in valid TOML, which the parsers do not keep."""

from __future__ import annotations

import contextlib
from bisect import bisect_left
from collections.abc import Callable
from typing import Any

Route = tuple[str | int, ...]
"""A route is the keys that lead to a value, and the numbers of entries in lists, from 1."""

_CLOSERS = ("", "]", '"""', "'''")


def line_of(route: Route, text: str, parse: Callable[[str], dict[str, Any]]) -> int | None:
    """Return the line at which `route` first appears, or else the nearest table around it.

    The parser is asked for the fewest lines from the top that hold it.
    """
    lines = text.split("\n")

    def depth_within(count: int) -> int:
        for closer in _CLOSERS:  # the cut may fall inside a list or a text of several lines
            with contextlib.suppress(ValueError):
                return _depth(parse("\n".join([*lines[:count], closer])), route)
        return -1

    def reaches(count: int) -> bool:
        depths = map(depth_within, range(count, len(lines) + 1))
        return next(depth for depth in depths if depth >= 0) == deepest

    deepest = depth_within(len(lines))
    return bisect_left(range(len(lines)), True, key=reaches) or None


def _depth(value: Any, route: Route) -> int:
    """Count how many steps of `route` exist in a parsed value."""
    for depth, step in enumerate(route):
        inner = dict(enumerate(value, 1)) if isinstance(value, list) else value
        if not (isinstance(inner, dict) and step in inner):
            return depth
        value = inner[step]
    return len(route)
