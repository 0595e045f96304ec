"""Define what a comparison of submissions finds. None of it is part of any grade."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from grader.model.students import Student

WORTH_READING = 50
"""A pair with at least this score, out of 100, stands out from its class."""


@dataclass(frozen=True, eq=False)
class Work:
    """A work is the code of one submission, which teammates may share."""

    students: tuple[Student, ...]
    files: Mapping[str, bytes]
    term: str = ""
    """This is the path that an earlier term's work came from. It is empty for the class's own."""

    @property
    def labels(self) -> list[str]:
        """Name each student by id, and an earlier term's by where the work came from too."""
        prefix = f"earlier: {self.term}: " if self.term else ""
        return [prefix + student.id for student in self.students]


@dataclass(frozen=True)
class Pair:
    a: Work
    """This work is always one of the class's own."""
    b: Work
    score: int
    code: float
    """The two have this share of their own code in common, whatever they call things."""
    names: float
    """They have this share of their own names and strings in common."""
    through: Work | None = None
    """Both are closer to this third work than to each other, which raised their score."""


@dataclass(frozen=True)
class Lines:
    file: str
    first: int
    last: int


@dataclass(frozen=True)
class Passage:
    """A passage is the same code in two works, apart from names, literals and layout."""

    a: Lines
    b: Lines
    others: int | None
    """At most this many other works hold all of it, if that was counted."""


@dataclass(frozen=True)
class Overlap:
    """An overlap is what the two works of a pair have in common. Rarer words come first."""

    passages: tuple[Passage, ...]
    names: tuple[str, ...]
    comments: tuple[str, ...]


@dataclass(frozen=True)
class Comparison:
    works: tuple[Work, ...]
    pairs: tuple[Pair, ...]
    """The pairs are sorted by score, the highest first."""
    groups: tuple[tuple[Work, ...], ...]
    """Pairs that are worth reading link each of these groups of three or more."""
    too_short: tuple[Work, ...]
    """These works of the class have too little code of their own to be compared."""
    cautions: tuple[str, ...]
    """These sentences say why the scores of this class mean less than usual."""

    @property
    def worth_reading(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.score >= WORTH_READING]
