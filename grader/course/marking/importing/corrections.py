"""Work out what a sheet's rows on one student change, when it may have been imported before.

A row is news if it differs from what its sheet last said. So the same sheet never undoes what a
person has decided since, and a sheet that was edited does what its author meant.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from grader.course.marking.importing.claims import Claim, Sheet
from grader.course.store.applying import in_force
from grader.model import Decision
from grader.reports.marking.saved import thread_of, version_of


@dataclass
class Corrections:
    news: list[Claim] = field(default_factory=list)
    known: list[tuple[Claim, Decision]] = field(default_factory=list)
    """Each of these rows was imported before, as this decision."""
    clashes: list[tuple[Claim, Claim]] = field(default_factory=list)
    outdated: list[tuple[Claim, Decision]] = field(default_factory=list)
    """Each of these rows has words that take the place of this comment's, or this mark's."""


def corrections(rows: Sequence[Claim], log: Sequence[Decision]) -> Corrections:
    found = Corrections()
    groups: dict[tuple[str, str], dict[str, Claim]] = defaultdict(dict)
    for row in rows:
        groups[_sheet(row).owner, row.said.criterion].setdefault(row.version, row)
    for (_, criterion), group in groups.items():
        about = [each for each in log if each.criterion == criterion and each.kind != "accept"]
        _take_group([*group.values()], about, found)
    return found


def _take_group(rows: Sequence[Claim], about: Sequence[Decision], found: Corrections) -> None:
    """Sort one owner's rows on one criterion, given the decisions `about` it."""
    sheet, marks = _sheet(rows[0]), [row for row in rows if row.said.score is not None]
    comments = [row for row in rows if row.said.score is None]
    # A mark's words can be corrected by a sheet that gives no score.
    worded = (each for each in in_force(about) if each.reason)
    shown = {
        _words(each.reason): each
        for each in worded
        if _owner(each) in sheet.forerunners
        or (_owner(each) == sheet.owner and (each.kind == "comment" or not marks))
    }
    kept = {_words(row.said.comment) for row in comments}
    stale = [
        (correction, each)
        for words, each in shown.items()
        if words not in kept
        if (correction := next((row for row in rows if _corrects(row, each)), None))
    ]
    versions, before = {version_of(each): each for each in about}, len(found.news)
    if marks:
        _take_mark(marks, about, found)
    for row in comments:
        twin = shown.get(_words(row.said.comment)) or versions.get(row.version)
        if twin and not (twin.replaced and stale):
            found.known.append((row, twin))
        else:
            found.news.append(row)
    if found.news[before:]:
        found.outdated += stale


def _take_mark(rows: Sequence[Claim], about: Sequence[Decision], found: Corrections) -> None:
    """Choose among one owner's rows that mark one criterion."""
    versions = {version_of(each): each for each in about}
    if rows[1:]:  # as when an old sheet is given along with its correction
        found.known += [(row, versions[row.version]) for row in rows if row.version in versions]
        rows = [row for row in rows if row.version not in versions]
        found.clashes += [(rows[0], other) for other in rows[1:]]
        if not rows:
            return
    row = rows[-1]
    last = next((each for each in reversed(about) if thread_of(each) == row.thread), None)
    if last is None:
        # The sheet may have been moved. It may also be another's, which then has to agree.
        twin = versions.get(row.version)
        standing = [each for each in in_force(about) if each.kind == "mark"]
        last = twin if twin and all(each.points == twin.points for each in standing) else None
        is_same = last is not None
    elif _sheet(row).has_comments:
        is_same = version_of(last) == row.version
    else:
        is_same = float(last.points or 0) == row.said.score
        row = replace(row, said=replace(row.said, comment="" if last.withdrawn else last.reason))
    if last and is_same:
        found.known.append((row, last))
    else:
        found.news.append(row)


def _owner(decision: Decision) -> str | None:
    return decision.key.split(":")[1] if decision.key.startswith("csv:") else None


def _corrects(row: Claim, earlier: Decision) -> bool:
    """Tell whether a row corrects its author's earlier words.

    A general comment in another file may be about something else, and a forerunner may be another
    person's sheet. So those are corrected only by words that are mostly the same.
    """
    sheet = _sheet(row)
    if _owner(earlier) != sheet.owner:
        agreeing = (None, float(earlier.points or 0))
        is_rescored = earlier.kind == "mark" and row.said.score not in agreeing
        if is_rescored or _words(earlier.reason) == _words(row.said.comment):
            return False
    elif earlier.criterion or sheet.owner == sheet.file or thread_of(earlier).endswith(sheet.file):
        return bool(row.said.comment)
    return is_rewording(earlier.reason, row.said.comment)


def is_rewording(one: str, other: str) -> bool:
    """Tell whether most of the words of two comments are the same."""
    old, new = ({*re.findall(r"\w+", text.casefold())} for text in (one, other))
    return 2 * len(old & new) > max(len(old), len(new))


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _sheet(row: Claim) -> Sheet:
    assert row.sheet
    return row.sheet
