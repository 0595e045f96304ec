"""Find the student whom a person means, on the command line or in a spreadsheet's cell."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from grader.course.names import orders, squashed, words
from grader.errors import InputError
from grader.files.settings import closest
from grader.model import Student
from grader.text.shown import clip, some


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
        """Return the id of the student meant. Raises `InputError` unless exactly one fits.

        Unlike `find`, this takes a whole name in any order. It is for a command that then says
        who was found, and whose student cannot be a new one.
        """
        if found := self.find(wanted):
            return found
        if not self._roster.find(wanted):
            named = _called(wanted, self._everyone)
            if len({(each.id, each.aliases) for each in named}) > 1:
                problem = f"{clip(wanted, 200)} could be {some(map(str, named))}"
                raise InputError(problem, "give one of those ids")
            if named and named[0] in self._members and named[0] not in self._students:
                raise _no_work(str(named[0]))
            if named:
                return named[0].id
        raise self.stranger(wanted)

    def stranger(self, wanted: str, with_hint: bool = True) -> InputError:
        """Say why nobody was found. A hint compares `wanted` with the whole class."""
        if listed := self._roster.find(wanted):
            return _no_work(listed)
        hint = self._suggestion(wanted) if with_hint else ""
        return InputError(f"no student has the id {clip(wanted, 200)}", hint)

    def position(self, wanted: str) -> int:
        """Return the index of the student meant. Raises `InputError` unless exactly one fits."""
        return self._positions[self.id_of(wanted)]

    def _suggestion(self, wanted: str) -> str:
        # Part of a name is never acted on, since it may be that of a student with no work.
        part = squashed(wanted)
        if named := [each for each in self._students if part and part in squashed(each.name or "")]:
            return f"did you mean {some(map(str, named))}?"
        by_key = {key: each for each in self._students for key in (each.name, each.id) if key}
        if close := closest(wanted, by_key):
            return f"did you mean {by_key[close]}?"
        listed = some(map(str, self._students))
        return f"the students are: {listed}" if listed else "there are no students"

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
    def _everyone(self) -> list[Student]:
        """List the students, then the roster's, who take the ids of their work if they have any."""
        by_key = {key: each for each in self._students for key in (each.id, *each.aliases)}
        listed = []
        for member in self._members:
            own = by_key.get(member.id)
            if own and member.name in (own.name, *own.aliases):
                listed.append(replace(own, name=member.name))
            else:
                listed.append(member)
        return list(dict.fromkeys((*self._students, *listed)))

    @cached_property
    def _index(self) -> dict[str, set[str]]:
        index = defaultdict(set)
        for student in self._students:
            for key in (student.id, student.name or "", *student.aliases):
                index[loose_key(key)].add(student.id)
        index.pop("", None)
        return index


def _no_work(student: str) -> InputError:
    problem = f"{student} is on the roster, but has no work in these results"
    return InputError(problem, "check their work first; an extension counts if given later")


def _called(wanted: str, students: Sequence[Student]) -> list[Student]:
    """List the students whose whole name is `wanted`, in any order."""
    spellings = orders(wanted) if words(wanted) else ()
    return [each for each in students if squashed(each.name or "") in spellings]
