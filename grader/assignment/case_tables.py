"""Spell out the `[[cases]]` entries as a table for each case. An entry may stand for many."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Mapping, Sequence

from grader.assignment import each, generated
from grader.assignment.build_table import file_names
from grader.assignment.case_files import INPUT_KEYS, OUTPUT_KEYS, CaseTable, case_files, case_table
from grader.files.settings import Table


def case_tables(top: Table, has_checker: bool, recording: bool = False) -> list[CaseTable]:
    entries = top.tables("cases")
    criteria = top.table("criteria")
    has_inputs = any(generated.KEY in criteria.table(name).values for name in criteria.values)
    if has_checker and not (entries or has_inputs):
        return [CaseTable(top.path, {"name": "default"})]
    provided = file_names(top.table("build"), "provided", [])
    tables: list[CaseTable] = []
    names: set[str] = set()
    for entry in entries:
        own = [case_table(entry, entry.values)]
        if generated.KEY in entry.values:
            _check_name(own[0], names)
            own += generated.counted_cases(entry, recording)
        elif generated.COUNT in entry.values:
            entry.refuse(generated.COUNT, "has no effect here", f"add `{generated.KEY}`")
        elif each.KEY in entry.values:
            own += each.folder_cases(entry, provided, has_checker, recording)
        for table in own:
            _check_name(table, names)
            names.add(table.get("name", str))
        tables += own[1:] or own
    if folders := [entry for entry in entries if each.KEY in entry.values]:
        used = {*_paths(tables)}
        for entry in folders:
            each.refuse_strays(entry, used)
    return tables


def without_answers(provided: Mapping[str, bytes], tables: Sequence[CaseTable]) -> dict[str, bytes]:
    """Take out of the provided files each answer in a folder of cases, and any backup of one."""
    answers = {path for table in tables for path in table.answers.values()}
    return {
        name: data
        for name, data in provided.items()
        if answers.isdisjoint((name, name.removesuffix("~"), posixpath.splitext(name)[0]))
    }


def _check_name(table: Table, taken: set[str]) -> None:
    name = table.get("name", str)
    if odd := next((letter for letter in name if not letter.isprintable()), None):
        table.refuse("name", f"holds U+{ord(odd):04X}, which is invisible", "remove that")
    if name in taken or not name.strip():
        table.refuse("name", f'"{name}" cannot be used', "give each case its own name")


def _paths(tables: Sequence[CaseTable]) -> Iterable[str]:
    for table in tables:
        yield from table.parts
        files = case_files(table, (*INPUT_KEYS, *OUTPUT_KEYS))
        yield from (posixpath.normpath(file.path) for file in files)
