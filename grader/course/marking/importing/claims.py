"""Define what a file of marks says, whether it is a CSV or a saved page."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from grader.course.lookup import Lookup
from grader.course.marking.decide import Marking
from grader.model import ClassResults, Signature


@dataclass(frozen=True)
class Sheet:
    """This says which CSV a row is from. A CSV has no times, and may be edited and given again."""

    file: str
    """This is a hash of its path."""
    owner: str
    """This is a hash of its author. Without one it is `file`: two files may be two people's."""
    has_comments: bool
    """Its marks have a column for their words."""
    forerunners: tuple[str, ...]
    """These owners may be the same sheet: an earlier download, or its path without --author."""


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

    corrects: Fraction | None = None
    """This is the automatic score that the marker saw, if it is known."""
    hidden: bool = False
    """The marker was told that the student would not see the comment."""
    sheet: Sheet | None = None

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


@dataclass(frozen=True)
class Remark:
    """A remark is worth saying, and stops nothing."""

    message: str
    hint: str = ""


@dataclass
class ImportSummary:
    counts: Counter[str] = field(default_factory=Counter)
    """This counts each kind of decision, and those "withdrawn", "replaced" or "known" already."""
    problems: list[Problem] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


class Strangers:
    """This words the problems with a file's unknown ids. Each hint compares the whole class."""

    _MOST_HINTS = 10

    def __init__(self, results: ClassResults) -> None:
        self._lookup = Lookup(results.students, members=results.members)
        self._count = 0

    def problem(self, place: str, wanted: str) -> Problem:
        self._count += 1
        error = self._lookup.stranger(wanted, with_hint=self._count <= self._MOST_HINTS)
        return Problem(f"{place}: {error}", error.hint)
