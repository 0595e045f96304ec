"""Remember what overrides.toml has held, to tell an older file from one that a person edited.

`grader override` raises the file's revision, and an editor leaves it. So in a file of an earlier
revision, an entry that is as it was then is out of date, and any other is a person's edit. A file
that the command wrote in another copy of the folder is joined to ours, and the later entry wins.
"""

from __future__ import annotations

import contextlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.course.store import backup, migrations
from grader.course.store.schema import read_json, strict_converter
from grader.errors import InputError
from grader.files.writing import update_file
from grader.model import Override


@dataclass(frozen=True)
class Change:
    revision: int
    by_hand: bool
    """It came after the command that wrote this revision."""
    override: Override | None


@dataclass(frozen=True)
class OverrideHistory:
    revision: int = 0
    changes: Mapping[str, tuple[Change, ...]] = field(default_factory=dict)
    unnumbered: Mapping[str, int] = field(default_factory=dict)
    """This gives a revision, by digest, to each file without one that a command has replaced."""

    def latest(self, student: str) -> Override | None:
        return changes[-1].override if (changes := self.changes.get(student)) else None

    def missing_from(
        self, entries: Mapping[str, Override], revision: int
    ) -> dict[str, Override | None]:
        """Return the later changes that a file of this `revision` lacks. None is a removal."""
        is_foreign = any(self._is_foreign(student, entry) for student, entry in entries.items())
        missing = {}
        for student, changes in self.changes.items():
            entry, latest = entries.get(student), self.latest(student)
            if is_foreign:  # its revision was counted elsewhere, and tells nothing
                is_outdated = not entry or _is_superseded(entry, changes)
            else:
                is_outdated = revision < self.revision and entry in _held_at(changes, revision)
            if is_outdated and entry != latest:
                missing[student] = latest
        return missing

    def _is_foreign(self, student: str, entry: Override) -> bool:
        """Tell whether `grader override` wrote an entry in another copy of the folder."""
        seen = (each.override.time for each in self.changes.get(student, ()) if each.override)
        return bool(entry.source_digest and entry.time) and entry.time not in seen

    def having_seen(self, entries: Mapping[str, Override], revision: int) -> OverrideHistory:
        newest, changes = max(revision, self.revision), dict(self.changes)
        for student in sorted({*entries, *changes}):
            if (entry := entries.get(student)) != self.latest(student):
                change = Change(newest, newest == self.revision, entry)
                changes[student] = (*changes.get(student, ()), change)
        return replace(self, revision=newest, changes=changes)


def _is_superseded(entry: Override, changes: Sequence[Change]) -> bool:
    known = [each.override for each in changes if each.override]
    later = (each for each in known if 0 < entry.signature.seconds < each.signature.seconds)
    return entry in known or any(later)


def _held_at(changes: Sequence[Change], revision: int) -> list[Override | None]:
    """List what a student's entry has been in the files of one revision."""
    before = [
        each.override for each in changes if (each.revision, each.by_hand) <= (revision, False)
    ]
    during = (each.override for each in changes if each.revision == revision)
    return [before[-1] if before else None, *during]


def read_history(overrides: Path) -> OverrideHistory:
    with contextlib.suppress(InputError):  # one that is missing or damaged is begun again
        return read_json(
            history_path(overrides),
            migrations.OVERRIDE_HISTORY,
            lambda data: strict_converter().structure(data, OverrideHistory),
        )
    return OverrideHistory()


def write_history(overrides: Path, history: OverrideHistory) -> None:
    head = {"format_version": migrations.newest_version(migrations.OVERRIDE_HISTORY)}
    text = json.dumps(head | strict_converter().unstructure(history))
    update_file(history_path(overrides), f"{text}\n".encode())


def history_path(overrides: Path) -> Path:
    return backup.copy_of(overrides).with_suffix(".json")
