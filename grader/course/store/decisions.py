"""Read and write decisions.json: every mark, comment and adjustment, by student and in order."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import cattrs

from grader.course.store import migrations
from grader.course.store.schema import read_json, strict_converter
from grader.files.writing import replace_file
from grader.model import Decision

FORMAT_VERSION = migrations.newest_version(migrations.DECISIONS)

Log = Mapping[str, Sequence[Decision]]
"""The log only grows: a decision is withdrawn in its place, which is its number."""


def read_log(path: Path, only: str | None = None) -> dict[str, tuple[Decision, ...]]:
    def structure(data: Any) -> dict[str, tuple[Decision, ...]]:
        wanted = {each: log for each, log in data["decisions"].items() if only in (None, each)}
        return _converter().structure(wanted, dict[str, tuple[Decision, ...]])

    return read_json(path, migrations.DECISIONS, structure) if path.exists() else {}


def write_log(path: Path, changed: Log) -> bytes:
    """Store the logs in `changed`, one student a line, keep the rest, and return the file."""
    log = read_json(path, migrations.DECISIONS, itemgetter("decisions")) if path.exists() else {}
    log |= {student: _converter().unstructure(each) for student, each in changed.items()}
    lines = (f"{json.dumps(student)}: {json.dumps(log[student])}" for student in sorted(log))
    head = f'{{"format_version": {FORMAT_VERSION}, "decisions": {{\n'
    data = (head + ",\n".join(lines) + "\n}}\n").encode()
    replace_file(path, data, durable=True)
    return data


@cache
def _converter() -> cattrs.Converter:
    return strict_converter(omit_if_default=True)
