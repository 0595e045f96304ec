"""Look at TOML's text for what its parsers do not tell: how deep it nests, and a key's line."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any

Route = tuple[str | int, ...]
"""A route is the keys that lead to a value, and the numbers of entries in lists, from 1."""

# A string that is never closed ends where the text or its line does, so nothing is tried twice.
_TOKEN = re.compile(
    r'"""(?:[^\\]|\\.?)*?(?:"{3,5}|\Z)'
    r"|'''.*?(?:'{3,5}|\Z)"
    r'|"(?:[^"\\\n]+|\\.)*"?'
    r"|'[^'\n]*'?"
    r"|#[^\n]*"
    r"|[][{}.,=\n\xa0]",
    re.DOTALL,
)
_CLOSERS = {"[": "]", "{": "}"}


def with_plain_spaces(text: str) -> str:
    """Turn each no-break space outside strings and comments into a space."""
    if "\xa0" not in text:
        return text
    return _TOKEN.sub(lambda token: " " if token[0] == "\xa0" else token[0], text)


def line_deeper_than(most: int, text: str) -> int | None:
    """Find the first line with more than `most` brackets open, or parts in one dotted key."""
    brackets, parts = 0, 1
    for token in _TOKEN.finditer(text):
        brackets += (token[0] in "[{") - (token[0] in "]}")
        parts = 1 if token[0] in "[]{},=\n" else parts + (token[0] == ".")
        if max(brackets, parts) > most:
            return text.count("\n", 0, token.start()) + 1
    return None


def line_of(route: Route, text: str, parse: Callable[[str], dict[str, Any]]) -> int | None:
    """Return the line of valid TOML at which `route` first appears, or else the table around it.

    The parser is asked for the fewest lines from the top that hold it.
    """
    cuts = list(_cuts(text))

    def depth_within(cut: tuple[int, str]) -> int:
        return _depth(parse(text[: cut[0]] + cut[1]), route)

    found = bisect_left(cuts, depth_within(cuts[-1]), key=depth_within)
    return text.count("\n", 0, cuts[found - 1][0]) + 1 if found else None


def _cuts(text: str) -> Iterator[tuple[int, str]]:
    """Yield each place at which a line starts outside a string, with the brackets to close."""
    yield 0, ""
    closers = ""
    for token in _TOKEN.finditer(text):
        if token[0] == "\n":
            yield token.end(), closers
        elif token[0] in _CLOSERS:
            closers = _CLOSERS[token[0]] + closers
        elif token[0] in "]}":
            closers = closers[1:]
    yield len(text), ""


def _depth(value: Any, route: Route) -> int:
    """Count how many steps of `route` exist in a parsed value."""
    for depth, step in enumerate(route):
        inner = dict(enumerate(value, 1)) if isinstance(value, list) else value
        if not (isinstance(inner, dict) and step in inner):
            return depth
        value = inner[step]
    return len(route)
