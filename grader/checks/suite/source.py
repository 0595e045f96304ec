"""One provided file as tokens, for finding where a test or a declaration starts and ends."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from grader.cpp.syntax import closing, lexemes, without_comments

Span = tuple[int, int]

_DIRECTIVE = re.compile(r"#(?:\\\n|[^\n])*")


@dataclass(frozen=True, order=True)
class Edit:
    """An edit replaces part of a file. It must not change the number of any line."""

    file: str
    start: int
    end: int
    text: str

    def starts_in(self, other: Edit) -> bool:
        return self.file == other.file and other.start <= self.start < other.end


def edited(sources: Mapping[str, Source], edits: Iterable[Edit]) -> dict[str, bytes]:
    """Apply edits, and return the files that they change."""
    changed: dict[str, str] = {}
    for edit in sorted(set(edits), reverse=True):
        text = changed.get(edit.file, sources[edit.file].text)
        changed[edit.file] = text[: edit.start] + edit.text + text[edit.end :]
    return {file: text.encode(errors="surrogateescape") for file, text in changed.items()}


def arguments(words: Sequence[str], opening: int) -> list[range]:
    """Split a macro's call at its commas, and return the places of each argument's words."""
    last, depth, starts = closing(words, opening), 0, [opening + 1]
    for at in range(opening + 1, last):
        depth += (words[at] == "(") - (words[at] == ")")
        if words[at] == "," and not depth:
            starts.append(at + 1)
    return list(map(range, starts, [*(start - 1 for start in starts[1:]), last]))


class Source:
    """A source holds a file's tokens outside comments and directives, each with its offset."""

    def __init__(self, text: str) -> None:
        self.text, self.code = text, without_comments(text)
        self.words: list[str] = []
        self.starts: list[int] = []
        self.directives: list[Span] = []
        for token in lexemes(self.code):
            if self.directives and token.start() < self.directives[-1][1]:
                continue
            if directive := _DIRECTIVE.match(self.code, token.start()):
                self.directives.append(directive.span())
            else:
                self.words.append(token[0])
                self.starts.append(token.start())

    def end(self, at: int) -> int:
        return self.starts[at] + len(self.words[at])

    def at_offset(self, offset: int) -> int | None:
        """Find the word that starts at an offset. There is none inside a directive."""
        at = bisect.bisect_left(self.starts, offset)
        return at if self.starts[at : at + 1] == [offset] else None

    def call_span(self, at: int) -> Span:
        """Return the extent of a macro's use, with its arguments and its body or semicolon."""
        last = closing(self.words, at + 1) if self.words[at + 1 : at + 2] == ["("] else at
        following = self.words[last + 1 : last + 2]
        last = closing(self.words, last + 1) if following == ["{"] else last + (following == [";"])
        return self.starts[at], self.end(last)

    def line_span(self, line: int, macros: Iterable[str]) -> Span:
        """Return the extent of the uses of any of `macros` that start on a line."""
        start = sum(len(each) + 1 for each in self.text.split("\n")[: line - 1])
        end = f"{self.text}\n".index("\n", min(start, len(self.text)))
        here = range(bisect.bisect_left(self.starts, start), bisect.bisect(self.starts, end))
        spans = [self.call_span(at) for at in here if self.words[at] in macros]
        return (spans[0][0], max(end for _, end in spans)) if spans else (start, start)
