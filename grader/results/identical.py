"""Noting sources that are the same but for comments and whitespace. It never costs points."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from grader.model import Finding, Result
from grader.reports.audience import IDENTICAL_SOURCE
from grader.text import cpp
from grader.text.shown import decode

_NAMES_LISTED = 10


def note_identical(
    results: Sequence[Result], sources: Callable[[Result], Mapping[str, bytes]]
) -> tuple[Result, ...]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        if files := sources(result):
            words = ascii([cpp.tokens(decode(files[name])) for name in sorted(files)])
            groups.setdefault(hashlib.sha256(words.encode()).hexdigest(), []).append(result)
    group_of = {result.id: group for group in groups.values() for result in group}
    return tuple(_noted(result, group_of.get(result.id, [])) for result in results)


def _noted(result: Result, group: Sequence[Result]) -> Result:
    notes = [note for note in result.notes if note.code != IDENTICAL_SOURCE]
    # The members of a team share one upload, and so one origin.
    others = [other for other in group if other.origin != result.origin]
    if others:
        names = [
            f"{other.name} ({other.id})" if other.name else other.id
            for other in others[:_NAMES_LISTED]
        ]
        more = f" and {len(others) - _NAMES_LISTED} more" * (len(others) > _NAMES_LISTED)
        notes.append(
            Finding(
                IDENTICAL_SOURCE,
                "apart from comments and spacing, another submission has the same source",
                count=len(others),
                private=f"the same as {', '.join(names)}{more}",
            )
        )
    return replace(result, notes=tuple(notes))
