"""What is wrong, and how it is shown."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

Square = tuple[int, int]
"""Row and column, counted from 0."""


@dataclass(frozen=True)
class Excerpt:
    """One line with a caret under it. Make one with `api.excerpt`."""

    text: str
    start: int
    """Offset of the caret in `text`, from 0."""
    width: int = 1
    expected: str | None = None
    """The line as it should be."""


@dataclass(frozen=True)
class Diagram:
    """A square grid with pieces on it: drawn with characters in a terminal, and as such in HTML."""

    size: int
    pieces: tuple[Square, ...]
    marked: tuple[Square, ...] = ()
    caption: str = ""
    piece: str = "X"
    empty: str = "-"


@dataclass(frozen=True)
class Region:
    """Neighbouring lines that differ. A side that is long ends with a count of the rest."""

    line: int
    """The first of `printed`; or without any, the line after which `expected` belongs."""
    printed: tuple[str, ...]
    expected: tuple[str, ...]


@dataclass(frozen=True)
class Rerun:
    """What a student needs to try a failed case again."""

    command: str = ""
    inputs: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """For stdin and each file: words that introduce it, and its first lines."""
    hint: str = ""
    """The instructor's, for this case."""


@dataclass(frozen=True)
class Finding:
    """One kind of fault, reported once: what, where, and what to try."""

    code: str
    message: str
    hint: str = ""
    line: int | None = None
    """From 1: a line of `file`, or of the program's output when `file` is None."""
    column: int | None = None
    count: int = 1
    file: str | None = None
    excerpt: Excerpt | None = None
    diagram: Diagram | None = None
    detail: tuple[str, ...] = ()
    """Lines shown as they are, such as a compiler's notes or a list of files."""
    review: bool = False
    """A person should look. Such a finding costs nothing by itself."""
    case: str | None = None
    """The case it arose in, when the assignment has several. Set by the engine."""
    context: tuple[tuple[int, str], ...] = ()
    """Numbered lines of output around `line`. Set by the engine."""
    private: str = ""
    """For instructors only: never part of what a student receives."""
    within: str = ""
    """The calls that led to `line`, such as "in is_safe, called from main at line 31"."""
    hidden: bool = False
    """It comes of a hidden case, test or criterion. Set by the engine."""
    stream: str = ""
    """What `line` is a line of, if not stdout: "stderr", or a file that the program wrote."""
    regions: tuple[Region, ...] = ()
    """Where it differs, if that is in more than one line."""
    more_regions: int = 0
    """How many were left out."""
    rerun: Rerun | None = None
    """How to try the failed case again. The engine sets it."""
    headline: str = field(default="", compare=False)
    """What its student did, to follow "3 students" in a class's summary: "leaked memory".

    Findings with one code and one headline are counted together. Without a headline, the summary
    quotes what their messages share.
    """
    headline_only: bool = field(default=False, compare=False)
    """The message adds nothing to the headline, so a class's summary leaves it out."""


@dataclass(frozen=True)
class Mark:
    """A verdict on one criterion, without points."""

    findings: tuple[Finding, ...] = ()
    credit: Fraction | None = None
    """The share earned, 0 to 1. None lets each distinct finding code cost its deduction."""
    summary: str = ""
    """What was seen, in a few words, such as "3 of 4 answers"."""

    @property
    def faultless(self) -> bool:
        return not self.findings and self.credit in (None, 1)
