"""Read a source as words, and find the brackets, statement and function around each."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.checks.build.diagnostics.code import Place
from grader.cpp import syntax
from grader.text.shown import clip

CONTROLS = ("if", "while", "for", "switch")
NAME = re.compile(r"[A-Za-z_]\w*")
TYPES = ("int", "char", "float", "double", "long", "short", "unsigned", "bool", "size_t", "string")

_OPERATOR = re.compile(r"[-+*/%&|^=!<>]=|<<|>>|&&|\|\||\+\+|--|->|::")
_DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\r?\n|.)*", re.M)
_OPENER = {")": "(", "]": "[", "}": "{"}
_REACH = 300
"""No statement is followed for more than this many words."""


class Function(NamedTuple):
    """A function's definition has the index of its name, and those of its body's words."""

    name: int
    body: range


@dataclass(frozen=True)
class Words:
    """Words are a file's tokens outside comments and directives. Methods take their indexes."""

    text: str
    words: Sequence[str]
    offsets: Sequence[int]
    places: Sequence[Place]
    partners: dict[int, int]
    """Each bracket that has a partner maps to it."""
    functions: list[Function]

    def __getitem__(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def index(self, place: Place) -> int:
        """Find the word at a place, or else the next one."""
        at = bisect_right(self.places, place) - 1
        line, column = self.places[at][1:] if at >= 0 else (0, 0)
        return at if line == place.line and place.column < column + len(self[at]) else at + 1

    def find(self, word: str, among: range | None = None) -> Iterator[int]:
        among = range(len(self.words)) if among is None else among
        return (at for at in among if self[at] == word)

    def line(self, at: int) -> int:
        return self.places[max(min(at, len(self.places) - 1), 0)].line if self.places else 0

    def starts_line(self, at: int) -> bool:
        return at == 0 or self.line(at - 1) < self.line(at)

    def after(self, at: int) -> Place:
        """Return the place just past a word."""
        return self.places[at]._replace(column=self.places[at].column + len(self[at]))

    def quote(self, part: range) -> str:
        if not part or part.start < 0 or part.stop > len(self.words):
            return ""
        text = self.text[self.offsets[part[0]] : self.offsets[part[-1]] + len(self[part[-1]])]
        return clip(" ".join(text.split()), 30)

    def spaced(self, part: range) -> str:
        """Join words with spaces, for a pattern. Each literal is emptied to its quotes."""
        return " ".join(self[at][0] * 2 if self[at][:1] in ("'", '"') else self[at] for at in part)

    def bracket(self, at: int) -> int | None:
        """Find the innermost `(` or `[` that is open at a word."""
        earlier, limit = at - 1, max(at - _REACH, 0)
        while earlier >= limit and self[earlier] not in ("{", "}"):
            if self[earlier] in ("(", "["):
                return earlier
            is_closing = self[earlier] in _OPENER
            earlier = (self.partners.get(earlier, earlier) if is_closing else earlier) - 1
        return None

    def brackets(self, at: int) -> Iterator[int]:
        """Yield each `(` and `[` that is open at a word, from the innermost."""
        opening = self.bracket(at)
        while opening is not None:
            yield opening
            opening = self.bracket(opening)

    def block(self, at: int) -> int | None:
        """Find the innermost `{` that is open at a word."""
        earlier = self.find("{", range(at - 1, -1, -1))
        return next((each for each in earlier if self.partners.get(each, at) >= at), None)

    def header(self, at: int) -> int | None:
        """Find the `(` of the `if`, `while`, `for` or `switch` whose brackets hold a word."""
        return next((each for each in self.brackets(at) if self[each - 1] in CONTROLS), None)

    def ends_header(self, at: int) -> bool:
        """Tell whether a word is the `)` of an `if`, `while`, `for` or `switch`."""
        return self[at] == ")" and self[self.partners.get(at, 0) - 1] in CONTROLS

    def parts(self, opening: int, separator: str) -> list[range]:
        """Split what a pair of brackets holds. There are no parts if it is never closed."""
        if opening not in self.partners:
            return []
        parts, start, at = [], opening + 1, opening + 1
        while at < self.partners[opening]:
            if self[at] == separator:
                parts.append(range(start, at))
                start = at + 1
            at = max(self.partners.get(at, at), at) + 1
        return [*parts, range(start, self.partners[opening])]

    def statement(self, at: int) -> range:
        """Find the simple statement around a word, without the `if (...)` before it or its `;`."""
        start = stop = at
        while start > max(at - _REACH, 0) and not self.ends_header(start - 1):
            if self[start - 1] in (";", "{", "}", "else", "do"):
                break
            start -= 1
        while stop < at + _REACH and self[stop] not in (";", "{", "}", ""):
            stop += 1
        return range(start, stop)

    def declares(self, at: int) -> bool:
        """Tell whether a name stands in a declaration of a basic type, as what is declared."""
        if self[at - 1] in TYPES:
            return True
        first = self[self.statement(at).start]
        return self[at - 1] in (",", "*") and first in TYPES and self.bracket(at) is None

    def function(self, at: int) -> Function | None:
        """Find the function whose first line or body holds a word."""
        return next((each for each in self.functions if each.name <= at <= each.body.stop), None)


def read_words(file: str, lines: Sequence[str]) -> Words:
    """Split a file whose comments are blanked."""
    text = _DIRECTIVE.sub(lambda line: re.sub(r".", " ", line[0]), "\n".join(lines))
    words: list[str] = []
    offsets: list[int] = []
    places: list[Place] = []
    line, line_start, reached = 1, 0, 0
    for token in syntax.lexemes(text):
        start = token.start()
        if words and start == reached + 1 and _OPERATOR.fullmatch(words[-1] + token[0]):
            words[-1] += token[0]
            continue
        if breaks := text.count("\n", reached, start):
            line, line_start = line + breaks, text.rfind("\n", reached, start) + 1
        words.append(token[0])
        offsets.append(reached := start)
        places.append(Place(file, line, start - line_start + 1))
    partners = _partners(words)
    return Words(text, words, offsets, places, partners, list(_functions(words, partners)))


def _partners(words: Sequence[str]) -> dict[int, int]:
    partners: dict[int, int] = {}
    unclosed: dict[str, list[int]] = {opener: [] for opener in _OPENER.values()}
    for at, word in enumerate(words):
        if word in unclosed:
            unclosed[word].append(at)
        elif word in _OPENER and unclosed[_OPENER[word]]:
            partners[at] = unclosed[_OPENER[word]].pop()
            partners[partners[at]] = at
    return partners


def _functions(words: Sequence[str], partners: dict[int, int]) -> Iterator[Function]:
    reached = 0
    for at, word in enumerate(words):
        if word != "{" or at < max(reached, 2):
            continue
        last = at - 1 - (words[at - 1] in ("const", "override", "noexcept"))
        name = partners.get(last, 0) - 1
        if words[last] == ")" and name >= 0 and words[name] not in CONTROLS:
            reached = partners.get(at, len(words))
            yield Function(name, range(at + 1, reached))
