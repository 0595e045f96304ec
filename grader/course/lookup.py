"""Find the student whom a person means, on the command line or in a spreadsheet's cell."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from grader.errors import InputError
from grader.files.settings import suggestion
from grader.model import Student
from grader.text.shown import clip


def bare_key(text: str) -> str:
    """Strip a key of Brightspace's "#", and a spreadsheet's quotes and decimals."""
    return re.sub(r'^="(.*)"$|^(\d+)[.,]0+$', r"\1\2", text.lstrip("#'"))


def plain_key(text: str) -> str:
    """Return `bare_key` without regard to case or spacing."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return bare_key(text.replace("’", "'"))


def loose_key(text: str) -> str:
    """Return `plain_key` without a number's leading zeros, which a spreadsheet drops."""
    key = plain_key(text)
    return key.lstrip("0") or "0" if key.isdecimal() else key


class Lookup:
    """A lookup finds students by id, or else by a name or an alias that only one of them has.

    `column` holds the cells that will be looked up, if they come from a spreadsheet. Unless one
    of them has a leading zero, 41 may then have been 041. `members` are those of the roster.
    """

    def __init__(
        self,
        students: Iterable[Student],
        column: Iterable[str] | None = None,
        members: Sequence[Student] = (),
    ):
        self._students, self._members = list(students), members
        self._positions = {student.id: at for at, student in enumerate(self._students)}
        self._zeros_kept = column is None or any(re.fullmatch(r"0\d+", cell) for cell in column)

    def find(self, wanted: str) -> str | None:
        """Return the id of the student meant, or None. Raises `InputError` if several fit."""
        is_id = wanted in self._positions
        if is_id and self._members:
            self._expect_one_meaning(self._students[self._positions[wanted]])
        elif self._members:
            self._roster.find(wanted)  # which refuses a name that a student with no work has too
        if is_id and (self._zeros_kept or not wanted.isdecimal()):
            return wanted
        key = loose_key(wanted)
        fitting = [each for each in self._index.get(key, ()) if not is_id or loose_key(each) == key]
        if len(fitting) > 1:
            hint = "give one of those ids"
            if not self._zeros_kept and key.isdecimal():
                hint = "a spreadsheet drops leading zeros; keep the column of ids as text"
            raise InputError(f"{wanted} could be {' or '.join(sorted(fitting))}", hint)
        return fitting[0] if fitting else None

    def id_of(self, wanted: str) -> str:
        """Return the id of the student meant. Raises `InputError` unless exactly one fits."""
        if (found := self.find(wanted)) is None:
            raise self.stranger(wanted)
        return found

    def stranger(self, wanted: str, with_hint: bool = True) -> InputError:
        """Say why nobody was found. A hint compares `wanted` with the whole class."""
        if listed := self._roster.find(wanted):
            problem = f"{listed} is on the roster, but has no work in these results"
            return InputError(problem, "check their work first; an extension counts if given later")
        hint = suggestion(wanted, self._positions, "ids") if with_hint else ""
        return InputError(f"no student has the id {clip(wanted, 200)}", hint)

    def position(self, wanted: str) -> int:
        """Return the index of the student meant. Raises `InputError` unless exactly one fits."""
        return self._positions[self.id_of(wanted)]

    def _expect_one_meaning(self, student: Student) -> None:
        """Refuse an id, such as Moodle's number for a student, that is another's on the roster."""
        at = self._roster._positions.get(student.id)
        if at is not None and student.name:
            member = self._members[at]
            if not {member.name, *member.aliases} <= {
                None,
                student.id,
                student.name,
                *student.aliases,
            }:
                problem = f"{student.id} is {student.name} in these results, but "
                problem += f"{member.name or 'someone else'} on the roster"
                raise InputError(problem, "give the name or the address of the one that you mean")

    @cached_property
    def _roster(self) -> Lookup:
        return Lookup(self._members)

    @cached_property
    def _index(self) -> dict[str, set[str]]:
        index = defaultdict(set)
        for student in self._students:
            for key in (student.id, student.name or "", *student.aliases):
                index[loose_key(key)].add(student.id)
        index.pop("", None)
        return index
