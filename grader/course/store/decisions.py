"""Read and write decisions.json: every mark, comment and adjustment, by student and in order."""

from __future__ import annotations

import contextlib
import heapq
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import cattrs

from grader.course.store import backup, migrations
from grader.course.store.schema import read_json, read_stored, strict_converter
from grader.errors import InputError
from grader.files.writing import update_file
from grader.model import Decision, Result
from grader.text.shown import some

FORMAT_VERSION = migrations.newest_version(migrations.DECISIONS)

Log = Mapping[str, Sequence[Decision]]
"""The log only grows: a decision is withdrawn in its place, which is its number."""


def read_log(path: Path, results: Iterable[Result] = (), only: str | None = None) -> Log:
    """Read the log, with whatever an older file lacks of its copy and of the stored `results`."""
    return _whole(_read(path, only), path, results, only)


def write_log(path: Path, changed: Log) -> bytes:
    """Store the logs in `changed`, one student a line, keep the rest, and return the file."""
    log = read_json(path, migrations.DECISIONS, itemgetter("decisions")) if path.exists() else {}
    log |= {student: _converter().unstructure(each) for student, each in changed.items()}
    lines = (f"{json.dumps(student)}: {json.dumps(log[student])}" for student in sorted(log))
    head = f'{{"format_version": {FORMAT_VERSION}, "decisions": {{\n'
    data = (head + ",\n".join(lines) + "\n}}\n").encode()
    backup.write_with_copy(path, data)
    return data


def repair_log(path: Path, results: Iterable[Result]) -> list[backup.Notice]:
    """Write back what the file has lost, and bring its copy up to date."""
    found = _read(path)
    whole = _whole(found, path, results)
    if lost := {student: log for student, log in whole.items() if log != found.get(student, ())}:
        write_log(path, lost)
        problem = f"{path} had lost its later decisions on {some(sorted(lost))}; they were put back"
        return [(problem, "to take a decision back, use `grader withdraw`")]
    if path.exists():
        update_file(backup.copy_of(path), read_stored(path))
    return []


def _read(path: Path, only: str | None = None) -> dict[str, tuple[Decision, ...]]:
    def structure(data: Any) -> dict[str, tuple[Decision, ...]]:
        wanted = {each: log for each, log in data["decisions"].items() if only in (None, each)}
        return _converter().structure(wanted, dict[str, tuple[Decision, ...]])

    return read_json(path, migrations.DECISIONS, structure) if path.exists() else {}


def _whole(found: Log, path: Path, results: Iterable[Result], only: str | None = None) -> Log:
    log, copy = dict(found), backup.copy_of(path)
    with contextlib.suppress(InputError):  # a copy that is missing or damaged is written again
        if not path.exists() or read_stored(copy) != read_stored(path):
            for student, copied in _read(copy, only).items():
                log[student] = _joined(log.get(student, ()), copied)
    for result in results:
        if not {*result.decisions} <= {*log.get(result.id, ())}:
            log[result.id] = _joined(log.get(result.id, ()), result.decisions)
    return log


def _joined(one: Sequence[Decision], other: Sequence[Decision]) -> tuple[Decision, ...]:
    """Join two versions of a student's log. What either has withdrawn stays withdrawn."""
    longer, shorter = map(_by_identity, (one, other) if len(one) > len(other) else (other, one))
    both = [max(each, shorter.get(key, each), key=_progress) for key, each in longer.items()]
    rest = [each for key, each in shorter.items() if key not in longer]
    return tuple(heapq.merge(rest, both, key=lambda each: each.by.seconds))


def _by_identity(log: Sequence[Decision]) -> dict[tuple[Decision, int], Decision]:
    """Key decisions by what never changes in them, numbering any that are alike in all of it."""
    seen: Counter[Decision] = Counter()
    keyed = {}
    for each in log:
        unpinned = replace(each, corrects=None, manual=False, hidden=None)
        fixed = replace(unpinned, key="", withdrawn=None, replaced=False)
        seen[fixed] += 1
        keyed[fixed, seen[fixed]] = each
    return keyed


def _progress(decision: Decision) -> tuple[bool, ...]:
    """Order the versions of one decision, from the oldest."""
    pins = (decision.hidden is not None, decision.corrects is not None, decision.manual)
    return bool(decision.withdrawn), *pins


@cache
def _converter() -> cattrs.Converter:
    return strict_converter(omit_if_default=True)
