"""Define what people decide, and what the late policy does."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Literal, NewType

Signed = NewType("Signed", Fraction)
"""Signed points may be below 0."""


@dataclass(frozen=True)
class Signature:
    author: str
    time: str

    @property
    def seconds(self) -> float:
        """Return the time in seconds since 1970, or 0 if it cannot be read."""
        try:
            return datetime.fromisoformat(self.time).timestamp()
        except ValueError:
            return 0


@dataclass(frozen=True)
class Decision:
    """A decision is about one student, and stacks with their others, unlike an override."""

    kind: Literal["mark", "comment", "accept", "adjust", "extend"]
    by: Signature
    reason: str = ""
    """This is the reason, or the comment itself. The student sees it."""
    criterion: str = ""
    """This names the criterion or, for "accept", the code of the note."""
    points: Signed | None = None
    """This is a mark's score before its items, an adjustment, or the days of an extension."""
    out_of: Fraction | None = None
    items: tuple[str, ...] = ()
    file: str = ""
    line: int | None = None
    quote: str = ""
    """This is the text that the line had, since the source may change."""
    source_digest: str = ""
    """This identifies the sources that it was made for, and is empty if it holds for any."""
    key: str = ""
    """This identifies an imported decision, so that it is imported only once."""
    withdrawn: Signature | None = None
    replaced: bool = False
    """It was withdrawn because a later version of its sheet or page said something else."""
    corrects: Fraction | None = None
    """This is the automatic score that a mark was given in place of."""
    manual: bool = False
    """A mark is known to be on a criterion that only people mark, so it corrects nothing."""
    hidden: bool | None = None
    """It was written for staff only, whatever becomes of its criterion. None is unknown."""
    settles: tuple[str, ...] = ()
    """These criteria had left the rubric, and this decision answers for the marks on them."""


@dataclass(frozen=True)
class LatePolicy:
    due: str
    """The due date is in ISO form, with its offset."""
    per_day: Fraction
    grace_minutes: int = 0
    zero_after_days: int | None = None
    zone: str = ""
    """This is the zone's IANA name. Without one, the offset of `due` holds all year."""
    is_suspect: bool = False
    """Nobody was in time and most are past the cut-off, so `due` is likely a mistake."""


@dataclass(frozen=True)
class Lateness:
    days: int = 0
    """This counts the days begun since the student's own due date."""
    penalty: Fraction = Fraction()
    doubt: str = ""
    """This tells the student why a person must look. The penalty is then the least possible."""
    handed_in: str = ""
    """This is the hand-in time to show, in the policy's zone. It is empty if unknown."""
    due: str = ""
    """This is the due date to show, in the policy's zone and with the student's extensions."""
    slip_days: int = 0
    """Slip days cover this many of the `days`."""

    @property
    def is_excused(self) -> bool:
        """Tell whether work that Canvas marked late is in time after all."""
        return not (self.days or self.doubt)


@dataclass(frozen=True)
class Override:
    """An override is a person's decision that replaces one student's total."""

    score: Fraction
    reason: str
    author: str = ""
    time: str = ""
    source_digest: str = ""
    """This identifies the sources that it was made for. A hand-written entry may leave it empty."""
    out_of: Fraction | None = None
    """This is the assignment's total when the override was made."""

    @property
    def signature(self) -> Signature:
        return Signature(self.author, self.time)
