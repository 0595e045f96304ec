"""Note sources that are the same but for comments and whitespace. It never costs points."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from grader.cpp import syntax
from grader.model import Finding, Result, Student
from grader.reports.audience import IDENTICAL_SOURCE
from grader.text.shown import decode

_NAMES_LISTED = 10
_MESSAGE = "apart from comments and spacing, another submission has the same source"


def note_identical(
    results: Sequence[Result], sources: Callable[[Result], Mapping[str, bytes]]
) -> tuple[Result, ...]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        if files := sources(result):
            words = ascii([syntax.tokens(decode(files[name])) for name in sorted(files)])
            groups.setdefault(hashlib.sha256(words.encode()).hexdigest(), []).append(result)
    found = {student: note for group in groups.values() for student, note in _notes(group)}
    return tuple(_noted(result, found.get(result.id)) for result in results)


def _notes(group: Sequence[Result]) -> Iterator[tuple[str, Finding]]:
    teams: dict[str, list[Student]] = {}
    for result in group:
        teams.setdefault(result.attempt.origin, []).append(result.student)  # one upload
    for result in group:
        own = teams[result.attempt.origin]
        if count := len(group) - len(own):
            rest = (each for team in teams.values() if team is not own for each in team)
            others = islice(rest, _NAMES_LISTED)
            names = [f"{other.name} ({other.id})" if other.name else other.id for other in others]
            more = f" and {count - _NAMES_LISTED} more" if count > _NAMES_LISTED else ""
            private = f"the same as {', '.join(names)}{more}"
            yield result.id, Finding(IDENTICAL_SOURCE, _MESSAGE, count=count, private=private)


def _noted(result: Result, note: Finding | None) -> Result:
    notes = (each for each in result.notes if each.code != IDENTICAL_SOURCE)
    return replace(result, notes=(*notes, note) if note else tuple(notes))
