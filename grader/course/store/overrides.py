"""Read and write overrides.toml, which holds totals that people set and may edit by hand."""

from __future__ import annotations

import datetime
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import cattrs
from cattrs import gen

from grader.course.store.backup import Notice
from grader.course.store.override_history import (
    OverrideHistory,
    history_path,
    read_history,
    write_history,
)
from grader.course.store.schema import first_problem, read_stored, strict_converter
from grader.errors import InputError
from grader.files.settings import Table, read_settings, read_toml
from grader.files.writing import replace_file
from grader.model import Override, Result
from grader.text.numbers import points
from grader.text.shown import some

FORMAT_VERSION = 1

_KEYS = {"source_digest": "source"}
"""These fields of the model have another name in the file."""

TEMPLATE = f"""\
# Scores decided by a person. They survive every regrade. `grader override` writes here,
# and so can you; `grader report` then brings the reports up to date. An entry looks like:
#
#   [overrides."z123456"]
#   score = 8.5
#   reason = "recursion is fine; discussed in office hours"

format_version = {FORMAT_VERSION}
revision = 0  # leave this as it is: it shows when an older file has come back
"""


@dataclass(frozen=True)
class _File:
    entries: dict[str, Override]
    """These are the entries that count, which include the changes in `missing`."""
    revision: int
    missing: dict[str, Override | None]
    """These later changes are not in the file, because it is an older one."""
    history: OverrideHistory


def read_overrides(path: Path) -> dict[str, Override]:
    """Read the overrides, with the later changes that an older file lacks."""
    return _read(path).entries if path.exists() else {}


def repair_overrides(path: Path) -> list[Notice]:
    """Write back what an older file lacks, and take note of what people have edited."""
    if not path.exists():
        return []
    file, notices = _read(path), []
    if file.missing or file.revision < file.history.revision:
        _write(path, file.missing, max(file.revision, file.history.revision))
    if file.missing:
        whose = some(sorted(file.missing))
        problem = f"{path} was an older version; the later changes for {whose} were put back"
        notices.append((problem, "to undo one, edit the file as it is now"))
    if gone := [
        s for s in file.history.changes if file.history.latest(s) and s not in file.entries
    ]:
        problem = f"{path} no longer has the override of {some(gone)}"
        notices.append((problem, f"if nobody meant that, {history_path(path)} has what it was"))
    write_history(path, file.history.having_seen(file.entries, file.revision))
    return notices


def _written(path: Path) -> tuple[Table, dict[str, Override]]:
    """Return the file's top table, and its entries just as it has them."""
    top = read_settings(path, FORMAT_VERSION).only(("format_version", "revision", "overrides"))
    tables = top.table("overrides")
    return top, {student: _override(tables.table(student)) for student in tables.values}


def _read(path: Path) -> _File:
    (top, entries), history = _written(path), read_history(path)
    revision = top.get("revision", int, history.unnumbered.get(_digest(path), history.revision))
    missing = history.missing_from(entries, revision)
    counting = {student: each for student, each in (entries | missing).items() if each}
    return _File(counting, revision, missing, history)


def _digest(path: Path) -> str:
    return hashlib.sha256(read_stored(path)).hexdigest()


def _override(table: Table) -> Override:
    for key, value in table.values.items():
        if isinstance(value, dict):
            table.refuse(key, "unknown key", 'put an id with a dot in quotes: [overrides."a.b"]')
    table.only([_KEYS.get(field.name, field.name) for field in fields(Override)])
    try:
        return _converter().structure(table.values, Override)
    except cattrs.BaseValidationError as error:
        table.refuse(*first_problem(error), "the top of a new overrides.toml shows an entry")


@cache
def _converter() -> cattrs.Converter:
    converter = strict_converter()
    converter.register_unstructure_hook(
        Fraction, lambda points: float(points) if points % 1 else int(points)
    )
    keys: dict[str, Any] = {name: gen.override(rename=key) for name, key in _KEYS.items()}
    keys["time"] = gen.override(
        struct_hook=lambda time, _: (
            time.isoformat() if isinstance(time, datetime.date) else converter.structure(time, str)
        )
    )
    converter.register_structure_hook(
        Override, gen.make_dict_structure_fn(Override, converter, **keys)
    )
    converter.register_unstructure_hook(
        Override, gen.make_dict_unstructure_fn(Override, converter, **keys)
    )
    return converter


def check_maximum(path: Path, student: str, override: Override | None, maximum: Fraction) -> None:
    """Refuse an override above the maximum, since 85 for 8.5 must not reach a gradebook."""
    if override and override.score > maximum:
        raise InputError(
            f"{path}: overrides.{student}.score: {points(override.score)} is above the maximum",
            f"write a score from 0 to {points(maximum)}",
        )


def with_override(result: Result, overrides: Mapping[str, Override]) -> Result:
    """Apply a student's override, tying a hand-written one to the sources and total first seen."""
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
    return result if override == earlier else replace(result, override=override)


def write_override(path: Path, student: str, override: Override | None) -> bytes:
    """Set or remove one entry of a file that has been repaired, and return the file."""
    history = read_history(path)
    if (values := read_toml(path)[1]) and "revision" not in values:
        history = replace(
            history, unnumbered={**history.unnumbered, _digest(path): history.revision}
        )
    data = _write(path, {student: override}, history.revision + 1)
    write_history(path, history.having_seen(_written(path)[1], history.revision + 1))
    return data


def _write(path: Path, changes: Mapping[str, Override | None], revision: int) -> bytes:
    """Set or remove entries, keep the rest with its comments, and return the file."""
    import tomlkit  # slow to import, and only writing needs it

    document = tomlkit.parse(read_toml(path)[0])
    document["revision"] = revision
    entries = document.setdefault("overrides", tomlkit.table(is_super_table=True))
    for student, override in changes.items():
        if override is None:
            del entries[student]
        else:
            values = _converter().unstructure(override)
            entry = entries.setdefault(student, {})
            entry.update({key: value for key, value in values.items() if value not in ("", None)})
            for key in [key for key in entry if values[key] in ("", None)]:
                del entry[key]
    data = tomlkit.dumps(document).encode()
    replace_file(path, data, durable=True)
    return data
