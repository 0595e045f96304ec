"""Define the file that a marking page saves, and how its edits are found among the decisions."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from fractions import Fraction

from grader.model import Decision

FORMAT = "grader marks"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Edit:
    """An edit is a marker's last word on one thing. An empty one takes back what they had said."""

    student: str
    slot: str
    """The slot is `mark:CRITERION`, `accept:CODE`, or `comment:` and any name."""
    stamp: int
    """The stamp is in milliseconds since 1970, and is above that of the edit which it replaces."""
    digest: str
    score: float | None = None
    out_of: Fraction | None = None
    items: tuple[str, ...] = ()
    comment: str = ""
    file: str = ""
    line: int | None = None
    accept: bool = False
    seen: str = ""
    """This is the `fingerprint` of somebody else's mark that the page showed."""
    corrects: Fraction | None = None
    """This is the automatic score that the page showed."""
    hidden: bool = False
    """The page said that the student would not see the comment."""


@dataclass(frozen=True)
class Saved:
    assignment: str
    marker: str
    edits: tuple[Edit, ...]


def thread_of(decision: Decision) -> str:
    """Return the thread of a key THREAD@VERSION. The versions of one thread replace each other."""
    return decision.key.rpartition("@")[0]


def version_of(decision: Decision) -> str:
    return decision.key.rpartition("@")[2]


def page_thread(marker: str, slot: str = "") -> str:
    return f"page:{short_hash(marker.casefold())}:{slot}"


def fingerprint(mark: Decision) -> str:
    return short_hash(mark.by.author, mark.by.time, str(mark.points), *mark.items)


def short_hash(*words: str) -> str:
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:12]
