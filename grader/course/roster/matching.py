"""Decide whose each piece of work is. Work that fits nobody, or several, is nobody's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.course.gradebook.index import Entries, is_number
from grader.course.gradebook.matching import candidates
from grader.course.lookup import loose_key
from grader.course.roster.clones import clone_owners
from grader.course.roster.members import Member, Roster
from grader.model import Attempt, Student
from grader.text.shown import clip, some

Work = tuple[Student, Attempt]
NOBODY = "fits nobody on the roster"


@dataclass(frozen=True)
class Owner:
    member: Member | None = None
    problem: str = ""
    is_claimed: bool = False
    """The roster's column of aliases names this very work."""
    counts: bool = True


def owners(roster: Roster, works: Sequence[Work]) -> list[Owner]:
    """Return the owner of each work, with a problem wherever one student seems to have several."""
    found = list(fitting(roster, works))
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


def fitting(roster: Roster, works: Sequence[Work]) -> Iterator[Owner]:
    """Yield the student whom each work fits, whatever else of theirs there may be."""
    has_moodle = any(attempt.is_from_moodle for _, attempt in works)
    students = [_for_matching(*work, has_moodle) for work in works]
    matches = candidates(roster.index, students)
    plain = [match.student.id for match in matches if not (match.entries or match.student.name)]
    clones = clone_owners(roster, plain)
    for (student, _), match in zip(works, matches, strict=True):
        if claimants := roster.by_claim.get(loose_key(student.id)):
            rows = frozenset(member.entry for member in claimants)
            yield replace(_owner(roster, rows), is_claimed=True)
        elif match.doubt:
            yield Owner(problem=f"{_could_be(match.entries | match.namesakes)}: {match.doubt}")
        else:
            yield _owner(roster, match.entries or clones.get(match.student.id, frozenset()))


def _for_matching(student: Student, attempt: Attempt, has_moodle: bool) -> Student:
    """Leave out Moodle's number, which holds for one assignment and may be anyone's on a roster."""
    is_numbered = has_moodle and is_number(student.id)
    if is_numbered and (student.name or attempt.is_from_moodle):
        return replace(student, id=student.name or "")
    return student


def _owner(roster: Roster, rows: Entries) -> Owner:
    if len(rows) == 1:
        return Owner(roster.by_entry[next(iter(rows))])
    return Owner(problem=_could_be(rows) if rows else NOBODY)


def _could_be(rows: Entries) -> str:
    in_order = sorted(rows, key=lambda entry: entry.row.line)
    more = " or others" if in_order[3:] else ""
    return f"could be {' or '.join(clip(str(entry)) for entry in in_order[:3])}{more}"
