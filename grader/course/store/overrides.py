"""Read and write overrides.toml, which holds totals that people set and may edit by hand."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from dataclasses import fields, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import cattrs
from cattrs import gen

from grader.course.store.schema import first_problem, strict_converter
from grader.errors import InputError
from grader.files.settings import Table, read_settings, read_toml
from grader.files.writing import replace_file
from grader.model import Override, Result
from grader.text.numbers import points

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
    """Set or remove one entry, keep the rest with its comments, and return the file."""
    import tomlkit  # slow to import, and only writing needs it

    document = tomlkit.parse(read_toml(path)[0] if path.exists() else TEMPLATE)
    entries = document.setdefault("overrides", tomlkit.table(is_super_table=True))
    if override is None:
        del entries[student]
    else:
        entries.setdefault(student, {}).update(_converter().unstructure(override))
    data = tomlkit.dumps(document).encode()
    replace_file(path, data, durable=True)
    return data
