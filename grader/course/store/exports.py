"""Read and write exports.json, which records what `export` has written in each gradebook."""

from __future__ import annotations

import json
from pathlib import Path

from grader.course.gradebook.record import Record, Sent
from grader.course.store.migrations import Migrations, newest_version
from grader.course.store.schema import read_json, strict_converter
from grader.files.writing import replace_file

_NAME = "exports.json"
_MIGRATIONS: Migrations = ()
_COLUMNS = dict[str, dict[str, Sent]]


def read_exports(out: Path) -> Record:
    if not (path := out / _NAME).exists():
        return {}
    return read_json(
        path, _MIGRATIONS, lambda data: strict_converter().structure(data["columns"], _COLUMNS)
    )


def write_exports(out: Path, record: Record) -> None:
    """Replace the record. The caller holds the folder's lock."""
    columns = strict_converter(omit_if_default=True).unstructure(record, _COLUMNS)
    text = json.dumps({"format_version": newest_version(_MIGRATIONS), "columns": columns})
    replace_file(out / _NAME, f"{text}\n".encode(), durable=True)
