"""Reading what a compiler prints for `-E`, with each line at its place in a source."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import NamedTuple

_MARKER = re.compile(r'# (\d+) "(.*)"[ \d]*')


class Line(NamedTuple):
    file: str
    number: int
    text: str


def read_lines(output: str, name_of: Callable[[str], str]) -> list[Line]:
    """List the lines that are not blank. `name_of` gives the name for a path that it printed."""
    name_of = functools.cache(name_of)
    lines, file, number = [], "", 0
    for text in output.split("\n"):
        if text.startswith("# ") and (marker := _MARKER.fullmatch(text)):
            file, number = name_of(marker[2]), int(marker[1])
            continue
        if text:
            lines.append(Line(file, number, text))
        number += 1
    return lines
