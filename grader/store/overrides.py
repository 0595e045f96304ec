"""overrides.toml: decisions made by people, in a file that they may edit by hand."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from grader.errors import InputError
from grader.files import plain_text, replace_file
from grader.model import Override, Result
from grader.settings_file import Table, read_settings
from grader.text import points

FORMAT_VERSION = 1

TEMPLATE = f"""\
# Scores decided by a person. They survive every regrade. `grader override` writes here,
# and so can you; `grader report` then brings the reports up to date. An entry looks like:
#
#   [overrides."z123456"]
#   score = 8.5
#   reason = "recursion is fine; discussed in office hours"

format_version = {FORMAT_VERSION}
"""


def read_overrides(path: Path) -> dict[str, Override]:
    if not path.exists():
        return {}
    entries = (
        read_settings(path, FORMAT_VERSION).only(("format_version", "overrides")).table("overrides")
    )
    return {student: _override(entries.table(student)) for student in entries.values}


def _override(table: Table) -> Override:
    for key, value in table.values.items():
        if isinstance(value, dict):
            table.refuse(key, "unknown key", 'put an id with a dot in quotes: [overrides."a.b"]')
    table.only(("score", "reason", "author", "time", "source"))
    time = table.values.get("time")
    return Override(
        table.number("score"),
        table.get("reason", str),
        table.get("author", str, ""),
        time.isoformat() if isinstance(time, datetime.date) else table.get("time", str, ""),
        table.get("source", str, ""),
    )


def check_maximum(path: Path, student: str, override: Override | None, maximum: Fraction) -> None:
    """85 for 8.5 must not reach a gradebook."""
    if override and override.score > maximum:
        raise InputError(
            f"{path}: overrides.{student}.score: {points(override.score)} is above the maximum",
            f"write a score from 0 to {points(maximum)}",
        )


def with_override(result: Result, overrides: Mapping[str, Override]) -> Result:
    """A hand-written entry is tied to the sources that were there when it was first seen."""
    override, earlier = overrides.get(result.id), result.override
    if override and not override.source_digest:
        known = earlier and replace(earlier, source_digest="") == override
        digest = earlier.source_digest if earlier and known else result.source_digest
        override = replace(override, source_digest=digest)
    return replace(result, override=override)


def write_override(path: Path, student: str, override: Override | None) -> None:
    """Set or remove one entry, and keep the rest of the file, comments included."""
    import tomlkit

    document = tomlkit.parse(plain_text(path.read_bytes()) if path.exists() else TEMPLATE)
    entries = document.setdefault("overrides", tomlkit.table(is_super_table=True))
    if override is None:
        del entries[student]
    else:
        entry = entries.setdefault(student, {})
        entry["score"] = (
            int(override.score) if override.score.denominator == 1 else float(override.score)
        )
        entry["reason"] = override.reason
        entry["author"] = override.author
        entry["time"] = override.time
        entry["source"] = override.source_digest
    replace_file(path, tomlkit.dumps(document).encode(), durable=True)
