"""overrides.toml: decisions made by people, in a file that they may edit by hand."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from grader.errors import InputError
from grader.files import replace_file
from grader.model import Override, Result
from grader.settings_file import Table, read_settings, read_toml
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
    table.only(("score", "reason", "author", "time", "source", "out_of"))
    time = table.values.get("time")
    return Override(
        table.number("score"),
        table.get("reason", str),
        table.get("author", str, ""),
        time.isoformat() if isinstance(time, datetime.date) else table.get("time", str, ""),
        table.get("source", str, ""),
        table.number("out_of") if "out_of" in table.values else None,
    )


def check_maximum(path: Path, student: str, override: Override | None, maximum: Fraction) -> None:
    """85 for 8.5 must not reach a gradebook."""
    if override and override.score > maximum:
        raise InputError(
            f"{path}: overrides.{student}.score: {points(override.score)} is above the maximum",
            f"write a score from 0 to {points(maximum)}",
        )


def with_override(result: Result, overrides: Mapping[str, Override]) -> Result:
    """A hand-written entry is tied to the sources and the total of when it was first seen."""
    override, earlier = overrides.get(result.id), result.override
    if override:
        first_seen = replace(override, source_digest=result.source_digest, out_of=result.max_score)
        if earlier and (earlier.score, earlier.reason) == (override.score, override.reason):
            first_seen = earlier
        override = replace(
            override,
            source_digest=override.source_digest or first_seen.source_digest,
            out_of=override.out_of or first_seen.out_of,
        )
    return replace(result, override=override)


def write_override(path: Path, student: str, override: Override | None) -> None:
    """Set or remove one entry, and keep the rest of the file, comments included."""
    import tomlkit

    document = tomlkit.parse(read_toml(path)[0] if path.exists() else TEMPLATE)
    entries = document.setdefault("overrides", tomlkit.table(is_super_table=True))
    if override is None:
        del entries[student]
    else:
        entry = entries.setdefault(student, {})
        entry["score"] = _written(override.score)
        entry["out_of"] = _written(override.out_of or override.score)
        entry["reason"] = override.reason
        entry["author"] = override.author
        entry["time"] = override.time
        entry["source"] = override.source_digest
    replace_file(path, tomlkit.dumps(document).encode(), durable=True)


def _written(value: Fraction) -> float:
    return int(value) if value.denominator == 1 else float(value)
