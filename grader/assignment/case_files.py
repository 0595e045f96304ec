"""A case's table and the files that it names, for the commands that write them or carry them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.files.settings import Table

INPUT_KEYS = ("stdin_file", "transcript_file", "files")
OUTPUT_KEYS = ("expected_file", "expected_files")
GENERATOR = "generator"


@dataclass(frozen=True)
class CaseTable(Table):
    """The keys of one case. A refusal gives the line of the entry that the case comes from."""

    group: str = ""
    """This is the name of that entry, if it stands for many cases."""
    stem: str = ""
    """In a folder of cases, the files whose paths are this and an ending belong to this case."""
    parts: tuple[str, ...] = ()
    """The keys were made from these files."""
    answers: Mapping[str, str] = field(default_factory=dict)
    """Among the parts, these hold the right "stdout", "stderr" and "status"."""
    setup: str = ""
    """This line for bash runs before the case's command."""
    size: int = 0
    """A generator made the input for this size, unless it is 0."""
    all_or_nothing: bool = False
    unwritten: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """A generator has just made these parts, which `record` has yet to write."""

    def read(self, key: str, name: str) -> bytes:
        return self.unwritten[name] if name in self.unwritten else super().read(key, name)


def case_table(entry: Table, values: Mapping[str, Any], **origin: Any) -> CaseTable:
    return CaseTable(entry.path, values, entry.route, entry.advise, entry.tally, **origin)


@dataclass(frozen=True)
class CaseFile:
    case: Table
    key: str
    path: str
    """The path is as it was written, from the assignment's folder."""
    name: str | None = None
    """The program knows the file by this name, unless it stands for stdin or stdout."""


def case_files(case: Table, keys: Collection[str]) -> Iterator[CaseFile]:
    for key in filter(case.values.__contains__, keys):
        if key.endswith("_file"):
            yield CaseFile(case, key, case.get(key, str))
        else:
            files = case.table(key)
            yield from (CaseFile(case, key, files.get(name, str), name) for name in files.values)


def with_paths(case: Table, keys: Collection[str], move: Callable[[str], str]) -> dict[str, Any]:
    """Return a case's keys, with the path that `move` gives for each of its files."""
    values = dict(case.values)
    for file in case_files(case, keys):
        path = move(file.path)
        values[file.key] = path if file.name is None else {**values[file.key], file.name: path}
    return values
