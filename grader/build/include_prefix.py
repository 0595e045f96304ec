"""The includes that programs begin with, and which of those are worth precompiling for a class."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import takewhile

Prefix = tuple[str, ...]

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.S)
# A line that is joined to the next, as by the second byte of some Shift-JIS characters.
_SPLICE = re.compile(r"\\[^\S\n]*\n|\?\?/|\r")
_INCLUDE = re.compile(r'\s*#[ \t]*include[ \t]*(<[\w./+]+>|"[\w./+-]+")[ \t]*\n', re.A)
# A guard with a name that no library header uses.
_GUARD = re.compile(r"\s*(?:#pragma once|#ifndef ([A-Z]\w*_H\w*)\s+#define \1)[ \t]*\n", re.A)

# The headers that may be precompiled, by the time that reading them takes: 1 is about 25 ms.
_EVERYTHING = "bits/stdc++.h"
_STREAMS = re.compile(r"iomanip|(io|i|o|f|s)stream")
_OF_C = "(assert|ctype|float|limits|stddef|stdint|stdio|stdlib|string|time)"
_FREE = re.compile(rf"c{_OF_C}|{_OF_C}\.h|unistd\.h")
_OTHERS = re.compile(
    r"algorithm|array|bitset|chrono|cmath|deque|exception|functional|iterator|limits|list|math\.h"
    r"|memory|numeric|queue|random|stack|stdexcept|string|tuple|(unordered_)?(map|set)|utility|vector"
)
_MAKING = 3
"""Precompiling a header takes this many times what it then saves in each build."""


def include_prefix(units: Iterable[str], files: Mapping[str, bytes]) -> Prefix:
    """List the standard headers that every unit begins with, in the same order.

    Another order would move the program's functions, a macro or a pragma ahead of an include
    could change its meaning, and a unit that forgot an include must still fail.
    """
    each = (dict.fromkeys(_first_headers(name, files)) for name in units)
    in_turn = (set(names) for names in zip(*each, strict=False))
    shared = (names.pop() for names in takewhile(lambda names: len(names) == 1, in_turn))
    return tuple(takewhile(_is_known, shared))


def fullest(available: Collection[Prefix], whole: Prefix) -> Prefix:
    """Find the longest available prefix that `whole` begins with, which may be empty."""
    return next((part for part in _beginnings(whole) if part in available), ())


def worthwhile(
    prefixes: Iterable[Prefix], ready: Collection[Prefix], share: float, most: int
) -> list[Prefix]:
    """Choose the prefixes that save more than they cost, if a `share` of the programs is built."""
    counts, chosen = Counter(prefixes), list[Prefix]()
    while len(chosen) < most:
        gains: dict[Prefix, float] = {}
        for whole, count in counts.items():
            already = _cost(fullest({*ready, *chosen}, whole))
            for part in _beginnings(whole):
                saved = share * count * max(0, _cost(part) - already)
                gains[part] = gains.get(part, -_MAKING * _cost(part)) + saved
        best = max(gains, key=lambda part: (gains[part], -len(part)), default=())
        if gains.get(best, 0) <= 0:
            break
        chosen.append(best)
    return chosen


@functools.cache
def _cost(names: Prefix) -> int:
    if _EVERYTHING in names:
        return 45
    return 9 * any(map(_STREAMS.fullmatch, names)) + sum(not _FREE.fullmatch(n) for n in names)


def _is_known(name: str) -> bool:
    return name == _EVERYTHING or any(kind.fullmatch(name) for kind in (_STREAMS, _FREE, _OTHERS))


def _beginnings(whole: Prefix) -> Iterator[Prefix]:
    return (whole[:length] for length in range(len(whole), 0, -1))


def _first_headers(name: str, files: Mapping[str, bytes], nested: bool = False) -> Iterator[str]:
    for spelt in first_includes(files.get(name, b""), guarded=nested):
        if spelt.startswith('"'):
            if not nested and "/" not in name:
                yield from _first_headers(spelt[1:-1], files, nested=True)
            return
        yield spelt[1:-1]


def first_includes(source: bytes, guarded: bool = False) -> Iterator[str]:
    """Yield the includes that come before anything else, each with its brackets or quotes."""
    start = source[:8192].decode("latin-1")  # one character for each byte
    text = _COMMENT.sub(" ", _SPLICE.split(start)[0])
    guard = _GUARD.match(text) if guarded else None
    position = guard.end() if guard else 0
    while include := _INCLUDE.match(text, position):
        yield include[1]
        position = include.end()
