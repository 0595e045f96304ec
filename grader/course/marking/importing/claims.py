"""Define what a file of marks says, whether it is a CSV or a saved page."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from grader.course.marking.decide import Marking
from grader.model import Signature


@dataclass(frozen=True)
class Claim:
    """A claim is one row of a CSV, or one edit of a saved page."""

    file: str
    place: str
    """This names the file and the row, for messages."""
    student: str
    by: Signature
    said: Marking
    thread: str
    version: str
    stamp: int | None = None
    """This orders the versions of a page's edit. Nothing orders those of a CSV."""
    digest: str = ""
    """This identifies the sources that the marker read, if they are known."""
    out_of: Fraction | None = None
    seen: str = ""

    @property
    def key(self) -> str:
        return f"{self.thread}@{self.version}"

    @property
    def is_erasure(self) -> bool:
        said = self.said
        says = said.score is not None or said.items or said.comment.strip() or said.accept
        return self.stamp is not None and not says


@dataclass(frozen=True)
class Problem:
    message: str
    hint: str = ""
    can_wait: bool = False
    """With --set-aside, the import goes on despite such a problem."""
