"""Define the students of a roster, and the ways to look them up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from grader.course.gradebook.book import Book, Entry
from grader.course.gradebook.index import RowIndex
from grader.course.lookup import loose_key
from grader.model import Student

GITHUB = "github_username"


@dataclass(frozen=True, eq=False)
class Member:
    """A member is one student on the roster."""

    student: Student
    """The student's aliases are only those keys that an LMS may know."""
    entry: Entry
    claims: tuple[str, ...] = ()
    """A person has said that work with one of these ids is this student's."""
    extra_days: Fraction = Fraction()

    @cached_property
    def known_as(self) -> tuple[str, ...]:
        """List everything by which a command may name the student."""
        return tuple(filter(None, (*self.entry.keys.values(), *self.claims, self.student.name)))


@dataclass(frozen=True, eq=False)
class Roster:
    members: Sequence[Member]
    book: Book
    """This holds the members' rows, so that work is matched as it is to a gradebook."""
    path: Path
    digest: str

    @cached_property
    def index(self) -> RowIndex:
        return RowIndex(self.book)

    @cached_property
    def by_entry(self) -> Mapping[Entry, Member]:
        return {member.entry: member for member in self.members}

    @cached_property
    def by_claim(self) -> Mapping[str, Sequence[Member]]:
        found = defaultdict(list)
        for member in self.members:
            # A namesake's work would have the same id in another week.
            own = (key for key in member.claims if self.index.with_name(key) <= {member.entry})
            for key in set(map(loose_key, own)):
                found[key].append(member)
        return dict(found)

    @cached_property
    def students(self) -> list[Student]:
        """List the members with everything that they are known as, for a `Lookup`."""
        return [replace(m.student, aliases=m.known_as) for m in self.members]
