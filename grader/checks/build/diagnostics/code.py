"""Hold the files of a build line by line, and name places in them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.cpp import syntax
from grader.cpp.frameworks import is_framework_path

LONGEST = 500
"""Only this many characters of a message or a line are read, which keeps every pattern cheap."""


class Place(NamedTuple):
    """A place has a line and a column of characters, both counted from 1."""

    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Code:
    written: Mapping[str, Sequence[str]]
    """Each file maps to its lines as they were written."""
    lines: Mapping[str, Sequence[str]]
    """Each file maps to its lines with the comments blanked."""
    provided: Collection[str]


def read_code(sources: Mapping[str, str], provided: Collection[str]) -> Code:
    """Split sources into lines, leaving out test frameworks."""
    vendored = set(filter(is_framework_path, provided))
    sources = {name: text for name, text in sources.items() if name not in vendored}
    written = {name: text.split("\n") for name, text in sources.items()}
    lines = {name: syntax.without_comments(text).split("\n") for name, text in sources.items()}
    return Code(written, lines, provided)
