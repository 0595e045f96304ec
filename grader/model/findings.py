"""These types say what is wrong with a submission, and how that is shown."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

Square = tuple[int, int]
"""A square is a row and a column, counted from 0."""

MISLAID = "had output that is laid out or worded differently"
"""This is the headline of a mismatch or of extra text in which no value is wrong."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    """An excerpt is one line with a caret under it. Make one with `api.excerpt`."""

    text: str
    start: int
    """The caret starts at this offset in `text`, counted from 0."""
    width: int = 1
    expected: str | None = None
    """This is the line as it should be."""


@dataclass(frozen=True)
class Diagram:
    """A diagram is a square grid with pieces, drawn in characters in text and as a grid in HTML."""

    size: int
    pieces: tuple[Square, ...]
    marked: tuple[Square, ...] = ()
    caption: str = ""
    piece: str = "X"
    empty: str = "-"


@dataclass(frozen=True, slots=True)
class Region:
    """A region holds neighbouring lines that differ. A long side ends with a count of the rest."""

    line: int
    """This numbers the first printed line, or with none, the line before the missing ones."""
    printed: tuple[str, ...]
    expected: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Rerun:
    """A rerun holds what a student needs to try a failed case again."""

    command: str = ""
    inputs: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Stdin and each file have words that introduce them, and their first lines."""
    hint: str = ""
    """This is the instructor's hint for the case."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A finding reports one kind of fault once: what it is, where, and what to try."""

    code: str
    message: str
    hint: str = ""
    line: int | None = None
    """This is a line of `file`, or of the program's output if `file` is None, counted from 1."""
    column: int | None = None
    count: int = 1
    file: str | None = None
    excerpt: Excerpt | None = None
    diagram: Diagram | None = None
    detail: tuple[str, ...] = ()
    """These lines are shown as they are, such as a compiler's notes or a list of files."""
    review: bool = False
    """A person should look at this finding, which costs nothing by itself."""
    case: str | None = None
    """The engine names the case that the finding arose in, when the assignment has several."""
    context: tuple[tuple[int, str], ...] = ()
    """The engine adds the numbered lines of output around `line`."""
    private: str = ""
    """This text is for instructors only, and is never part of what a student receives."""
    within: str = ""
    """This names the calls that led to `line`, as in "in is_safe, called from main at line 31"."""
    hidden: bool = False
    """The engine marks a finding that comes of a hidden case, test or criterion."""
    stream: str = ""
    """If `line` is not in stdout, it is in this stream: "stderr", or a file that was written."""
    regions: tuple[Region, ...] = ()
    """The regions show where the output differs, if that is in more than one line."""
    more_regions: int = 0
    """This many further regions were left out."""
    rerun: Rerun | None = None
    """The engine adds how to try the failed case again."""
    extra_credit: bool = False
    """The engine marks a finding that concerns only extra credit."""
    headline: str = field(default="", compare=False)
    """A class's summary puts this after a count, as in "3 students" and "leaked memory".

    Findings with one code and one headline are counted together. Without a headline, the summary
    quotes what their messages share.
    """
    headline_only: bool = field(default=False, compare=False)
    """The message adds nothing to the headline, so a class's summary leaves it out."""


@dataclass(frozen=True)
class Mark:
    """A mark is a check's verdict on one criterion, without points."""

    findings: tuple[Finding, ...] = ()
    credit: Fraction | None = None
    """Credit is the share earned, 0 to 1. With None, each distinct code costs its deduction."""
    summary: str = ""
    """The summary says what was seen in a few words, such as "3 of 4 answers"."""

    @property
    def faultless(self) -> bool:
        return not self.findings and self.credit in (None, 1)
