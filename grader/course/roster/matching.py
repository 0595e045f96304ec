"""Decide whose each piece of work is. Work that fits nobody, or several, is nobody's."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from grader.course.gradebook.index import Entries, is_number
from grader.course.gradebook.matching import Match, candidates
from grader.course.lookup import loose_key
from grader.course.names import orders
from grader.course.roster.clones import Clone, read_clones
from grader.course.roster.members import Member, Roster
from grader.model import Attempt, Student
from grader.text.shown import clip, some

Work = tuple[Student, Attempt]


@dataclass(frozen=True)
class Owner:
    member: Member | None = None
    problem: str = ""
    is_claimed: bool = False
    """The roster's column of aliases names this very work."""
    counts: bool = True
    has_namesakes: bool = False
    """Several students have, or have had, the name on this work."""
    prefix: str = ""
    """This is what comes before the login, if the work is a clone."""

    def known(self, given: Student) -> Student:
        """Add to a download's student what the roster knows of them. Their id stays."""
        if not (self.member and self.counts):
            return given
        listed = self.member.student
        is_squashed = given.name in orders(listed.name or "")  # as Canvas's are
        name = listed.name if is_squashed else given.name or listed.name
        keys = dict.fromkeys(filter(None, (*given.aliases, *self.member.known_as, given.name)))
        aliases = tuple(key for key in keys if key not in (given.id, name))
        return Student(given.id, name, aliases, listed.section)


def owners(
    roster: Roster, works: Sequence[Work], assignment: str, had_namesakes: Collection[str] = ()
) -> list[Owner]:
    """Return the owner of each work, with a problem wherever one student seems to have several."""
    found = fitting(roster, works, assignment, had_namesakes)
    places = defaultdict(list)
    for at, owner in enumerate(found):
        if owner.member:
            places[owner.member].append(at)
    for member, shared in ((member, each) for member, each in places.items() if each[1:]):
        claimed = [at for at in shared if found[at].is_claimed]
        rivals = claimed or shared
        for at in shared:
            others = some((clip(works[each][0].id) for each in rivals if each != at), 3)
            if at not in rivals:
                problem = f"does not count, as the roster names {others} for {member.entry}"
                found[at] = replace(found[at], problem=problem, counts=False)
            elif others:
                found[at] = replace(found[at], problem=f"fits {member.entry}, and so does {others}")
    return found


def fitting(
    roster: Roster, works: Sequence[Work], assignment: str, had_namesakes: Collection[str] = ()
) -> list[Owner]:
    """Return the student whom each work fits, whatever else of theirs there may be.

    Work whose id is in `had_namesakes` is never matched by name: its student may have left.
    """
    has_moodle = any(attempt.is_from_moodle for _, attempt in works)
    matches: dict[Work, Match] = {}
    for is_from_lms in (True, False):  # the ids of each kind say which column that kind is from
        alike = [work for work in works if work[0].is_named_by_lms(work[1]) == is_from_lms]
        students = [_for_matching(*work, has_moodle) for work in alike]
        matches.update(zip(alike, candidates(roster.index, students), strict=True))
    plain = [
        each.student.id for each in matches.values() if not (each.entries or each.student.name)
    ]
    clones = read_clones(roster, plain, assignment)
    return [
        _owner(roster, work[0], matches[work], clones.get(work[0].id), work[0].id in had_namesakes)
        for work in works
    ]


def _for_matching(student: Student, attempt: Attempt, has_moodle: bool) -> Student:
    """Leave out Moodle's number, which holds for one assignment and may be anyone's on a roster."""
    if has_moodle and is_number(student.id) and (student.name or attempt.is_from_moodle):
        return replace(student, id=student.name or "")
    return student


def _owner(
    roster: Roster, student: Student, match: Match, clone: Clone | None, had_namesakes: bool
) -> Owner:
    key, rows = _own_key(student), match.entries | match.namesakes
    has_namesakes = match.by == "name" and (had_namesakes or len(rows) > 1)
    claims = (roster.by_claim.get(loose_key(each), ()) for each in (key, student.id))
    claimed = frozenset(member.entry for members in claims for member in members)
    if claimed:
        is_anothers = match.by == "key" and not match.doubt and not student.aliases
        owner = _one_of(roster, claimed | rows if is_anothers else claimed)
    elif match.doubt or (has_namesakes and rows):
        owner = Owner(
            problem=f"{_could_be(rows)}: {match.doubt or 'a namesake has left the roster'}"
        )
    else:
        owner = _one_of(roster, clone.owners if clone else rows)
    return replace(
        owner,
        problem=owner.problem
        and owner.problem + (f"; its id for aliases is {key}" * (key != student.id)),
        is_claimed=bool(claimed),
        has_namesakes=has_namesakes,
        prefix=clone.prefix if clone else "",
    )


def _own_key(student: Student) -> str:
    """Return a work's id, or Brightspace's number for its student, whose name is their id there."""
    numbers = (re.fullmatch(r"(\d+)-\d+", alias) for alias in student.aliases)
    is_name = student.name and student.id.startswith(student.name)
    return next((found[1] for found in numbers if found and is_name), student.id)


def _one_of(roster: Roster, rows: Entries) -> Owner:
    if len(rows) == 1:
        return Owner(roster.by_entry[next(iter(rows))])
    return Owner(problem=_could_be(rows) if rows else "fits nobody on the roster")


def _could_be(rows: Entries) -> str:
    in_order = sorted(rows, key=lambda entry: entry.row.line)
    more = " or others" if in_order[3:] else ""
    return f"could be {' or '.join(clip(str(entry)) for entry in in_order[:3])}{more}"
