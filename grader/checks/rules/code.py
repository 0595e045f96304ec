"""Read the student's preprocessed code as tokens that know their lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grader.cpp import syntax

_MARKER = re.compile(r'^# (\d+) "/student/(\d+)"(.*)\n', re.M)
_LINE_END = re.compile(r"(?<!\\)\n")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    text: str
    file: str = ""
    line: int = 0
    own: bool = True
    """A token is not the student's own if a macro of the library or of a provided file made it."""

    @property
    def place(self) -> tuple[str, int]:
        return self.file, self.line


@dataclass(frozen=True)
class Unit:
    """A unit is the student's part of what one run of the compiler reads."""

    tokens: tuple[Token, ...]
    includes: tuple[Token, ...] = ()
    is_c: bool = False

    def at(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def find(self, *texts: str) -> Iterator[int]:
        """Yield each index at which the student wrote these tokens, one after the other."""
        for index in self._places.get(texts[0], ()):
            if all(self.at(index + n) == text for n, text in enumerate(texts)):
                yield index

    def closer(self, index: int) -> int:
        """Return the index that closes the bracket at `index`. Any other token closes itself."""
        return self._closers.get(index, index)

    def opener(self, index: int) -> str:
        """Return the innermost bracket that is open at `index`."""
        around = (start for start, end in self._closers.items() if start < index < end)
        return self.at(max(around, default=-1))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for index, token in enumerate(self.tokens):
            if token.own:
                places.setdefault(token.text, []).append(index)
        return places

    @cached_property
    def _closers(self) -> dict[int, int]:
        closers, opened = {}, []
        for index, token in enumerate(self.tokens):
            if token.text in _CLOSERS:
                opened.append(index)
            elif opened and token.text == _CLOSERS[self.at(opened[-1])]:
                closers[opened.pop()] = index
        return closers


def read_units(record: str, files: Sequence[str]) -> list[Unit]:
    units = []
    for text in re.split(r"^#unit ", record, flags=re.M)[1:]:
        parts = _MARKER.split(text)
        found = [
            token
            for line, number, flags, code in zip(*(parts[n::4] for n in range(1, 5)), strict=True)
            for file in files[int(number) : int(number) + 1]
            for token in _tokens(code, file, int(line), "3" not in flags)
        ]
        tokens = tuple(token for token in found if token.text[0] != "#")
        includes = (
            token._replace(text=include.name)
            for token in found
            if token.text[0] == "#"
            for include in syntax.includes(token.text)
        )
        units.append(Unit(tokens, tuple(includes), text.startswith("cc1\n")))
    return units


def as_written(source: str, file: str = "") -> Unit:
    """Make a unit of a file that has not been preprocessed, leaving out its directives."""
    return Unit(tuple(token for token in _tokens(source, file, 1, True) if token.text[0] != "#"))


def directives(source: str, file: str) -> list[Token]:
    return [token for token in _tokens(source, file, 1, True) if token.text[0] == "#"]


def _tokens(code: str, file: str, line: int, own: bool) -> Iterator[Token]:
    """Split code into tokens, of which `::`, `->` and a whole directive are one each."""
    counted = reached = 0
    for match in syntax.lexemes(code):
        text, start = match[0], match.start()
        if start < reached or match["comment"]:
            continue
        if text == "#":
            text = code[start : end.start() if (end := _LINE_END.search(code, start)) else None]
        elif code.startswith(("::", "->"), start):
            text = code[start : start + 2]
        line, counted, reached = line + code.count("\n", counted, start), start, start + len(text)
        yield Token(text, file, line, own)
