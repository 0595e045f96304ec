"""Make findings that point at a place in the output."""

from __future__ import annotations

from dataclasses import dataclass
from os.path import commonprefix

from grader.api import Finding, clip, excerpt

from .printed import line_bounds, line_number


@dataclass(frozen=True)
class Place:
    """A place is where a fault first shows."""

    text: str
    offset: int
    width: int = 1
    expected: str | None = None
    """This is the whole line as it should be."""

    def finding(self, code: str, message: str, hint: str, count: int = 1) -> Finding:
        start, end = line_bounds(self.text, self.offset)
        column = self.offset - start + 1
        # Spaces under the caret are drawn as dots, which would clutter a phrase.
        first_word = self.text[self.offset : self.offset + self.width].partition(" ")[0]
        shown = excerpt(self.text[start:end], column, len(first_word) or self.width, self.expected)
        line = line_number(self.text, self.offset)
        return Finding(code, message, hint, line, column, count, excerpt=shown)


def difference(text: str, start: int, printed: str, expected: str) -> Place:
    """Locate the part of `printed`, which stands at `start`, that is not as expected."""
    same = len(commonprefix([printed, expected]))  # noqa: RUF071 (these are not paths)
    same_end = len(commonprefix([printed[same:][::-1], expected[same:][::-1]]))  # noqa: RUF071
    return Place(text, start + same, max(1, len(printed) - same - same_end), expected)


def quoted(text: str) -> str:
    """Quote a student's text, short and safe, for the middle of a sentence."""
    return f'"{clip(text, 24)}"'


def blanks(text: str) -> str:
    """Quote text, or name it if it is blanks that could not be seen in quotes."""
    for char, name in ((" ", "space"), ("\t", "tab")):
        if text and not text.strip(char):
            return f"a {name}" if len(text) == 1 else f"{len(text):,} {name}s"
    return quoted(text) if text else "nothing"
