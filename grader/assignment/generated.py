"""Read `generator`: cases whose inputs `grader record` has made, and stored with their outputs."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from grader.assignment.case_files import GENERATOR, OUTPUT_KEYS, CaseTable, case_table
from grader.files.decoding import plain_data
from grader.files.settings import Table, read_file

KEY, COUNT = GENERATOR, "count"
FOLDER = "recorded"
MOST_INPUTS = 1_000

CHECKSUMS = "checksums.json"
_RIVALS = ("each", "stdin", "stdin_file", "transcript_file", "expected", *OUTPUT_KEYS)


def counted_cases(entry: Table, recording: bool) -> list[CaseTable]:
    """Make a table for each size from 1 to the `count` of a `[[cases]]` entry."""
    count = entry.get(COUNT, int)
    if not 1 <= count <= MOST_INPUTS:
        entry.refuse(COUNT, f"{count:,} is out of range", f"write 1 to {MOST_INPUTS:,}")
    credit = entry.choice("credit", ("all", "cases", "lines"), "all")
    dropped = (COUNT,) if credit == "lines" else (COUNT, "credit")
    values = {key: value for key, value in entry.values.items() if key not in dropped}
    name, sizes = entry.get("name", str), range(1, count + 1)
    return sized_cases(entry, name, values, sizes, recording, all_or_nothing=credit == "all")


def sized_cases(
    entry: Table,
    name: str,
    values: Mapping[str, Any],
    sizes: Sequence[int],
    recording: bool,
    all_or_nothing: bool = True,
) -> list[CaseTable]:
    """Make a table for each size, with `values` as its keys. For `recording`, generate anew."""
    for key in filter(entry.values.__contains__, _RIVALS):
        entry.refuse(key, f"`{KEY}` is given too", "keep one of them")
    if not re.fullmatch(r"(.*/)?[^/.]+\.py", entry.get(KEY, str)):
        entry.refuse(KEY, "is not the path of a Python module", 'write, for example, "generate.py"')
    folder = folder_of(name)
    checksums, unwritten = f"{folder}/{CHECKSUMS}", {}
    if recording:
        from grader.assignment.generator import generate  # grading never runs one

        made = generate(entry, name, sizes)
        unwritten = {f"{folder}/{size}.in": data for size, data in made.inputs.items()}
        sums = {file: _checksum(entry.path.parent / file) for file in made.files}
        record = {KEY: entry.get(KEY, str), "files": sums}
        unwritten[checksums] = f"{json.dumps(record, indent=1)}\n".encode()
    tables = []
    for size in sizes:
        files = {"stdin_file": f"{folder}/{size}.in", "expected_file": f"{folder}/{size}.out"}
        for path in () if recording else (checksums, *files.values()):
            if not os.path.isfile(entry.path.parent / path):
                record_again(entry, f"its inputs are not recorded: there is no {path}")
        table = case_table(
            entry,
            {**values, **files, "name": f"{name}/{size}"},
            group=name,
            stem=f"{folder}/{size}",
            parts=(*files.values(), checksums),
            answers={"stdout": files["expected_file"]},
            size=size,
            all_or_nothing=all_or_nothing,
            unwritten=unwritten,
        )
        tables.append(table)
    return tables


def folder_of(name: str) -> str:
    """Return the path of an entry's recording, which is the same on any file system."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
        return f"{FOLDER}/{name}"
    plain = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:40]
    return f"{FOLDER}/{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def refuse_stale(tables: Iterable[CaseTable]) -> None:
    """Refuse a recording whose generator has changed. One that is absent is not needed."""
    for table in {each.group: each for each in tables if each.size and not each.unwritten}.values():
        generator, sums = _checksums(table)
        if Path(generator) != Path(table.get(KEY, str)):
            record_again(table, f"its inputs were recorded with {generator}")
        for file, checksum in sums.items():
            source = table.path.parent / file
            if os.path.isfile(source) and _checksum(source) != checksum:
                record_again(table, f"{file} has changed since its inputs were recorded")


def private_files(tables: Sequence[CaseTable], listed: Collection[str]) -> dict[str, bool]:
    """Map each file that would give away a generator's work to whether programs might open it.

    Those are the recordings, the generators' modules, and the data behind hidden inputs unless it
    is `listed` among the provided files.
    """
    private = {path: False for table in tables if table.size for path in table.parts}
    for table in {each.group: each for each in tables if each.size}.values():
        for file in _checksums(table)[1]:
            is_data = not file.endswith(".py")
            if not is_data or (table.get("hidden", bool, False) and file not in listed):
                private[file] = is_data
    return private


def record_again(entry: Table, problem: str) -> NoReturn:
    entry.refuse(KEY, problem, f"run: grader record SOLUTION --assignment {entry.path.parent}")


def _checksums(table: CaseTable) -> tuple[str, dict[str, str]]:
    """Return the generator that an entry was recorded with, and a checksum of each file it read."""
    path = f"{folder_of(table.group)}/{CHECKSUMS}"
    try:
        record = json.loads(table.read(KEY, path))
        return str(record[KEY]), {**record["files"]}
    except (ValueError, LookupError, TypeError, RecursionError):
        record_again(table, f"{path} is damaged")


def _checksum(path: Path) -> str:
    """Return a checksum that other line ends, as git may give a file, do not change."""
    return hashlib.sha256(plain_data(read_file(path)).rstrip()).hexdigest()
