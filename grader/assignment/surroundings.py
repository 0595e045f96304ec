"""Read the files and environment variables that a case gives its program."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from grader.files.settings import Table

_RESERVED = re.compile(
    r"LD_\w+|DYLD_\w+|GLIBC_TUNABLES|MALLOC_\w+|\w*SAN_OPTIONS|FILL_(WORD|BELOW)|PROBE_INSTRUMENTED"
)


def read_environment(case: Table) -> dict[str, str]:
    table = case.table("environment")
    for name in table.values:
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            table.refuse(name, "cannot be the name of a variable", "use letters, digits and _")
        if _RESERVED.fullmatch(name):
            table.refuse(name, "would change how the grader runs and checks programs", "remove it")
        if "\0" in table.get(name, str):
            table.refuse(name, "a variable cannot hold a zero byte")
    return dict(table.values)


def read_files(case: Table, key: str) -> dict[str, bytes]:
    """Read the files that a case lists under `key`, by the names that the program uses."""
    form = f'write {key} = {{ "data.txt" = "cases/one.txt" }}, with both names in quotes'
    values = case.values.get(key, {})
    if not (isinstance(values, dict) and all(isinstance(path, str) for path in values.values())):
        case.refuse(key, "must give your file for each name that the program uses", form)
    files = {}
    for written, path in values.items():
        parts = PurePosixPath(written).parts
        if not (parts and written.isprintable()) or re.search(r"^/|/$|\\|(^|/)\.\.(/|$)", written):
            hint = "name a file in the program's folder, such as out.txt or results/out.txt"
            case.refuse(key, f'"{written}" cannot be used', hint)
        files["/".join(parts)] = case.read(key, path)
    return files


def folders_of(names: Collection[str]) -> set[str]:
    return {str(folder) for name in names for folder in PurePosixPath(name).parents} - {"."}


def check_names(case: Table, key: str, names: Collection[str], others: Collection[str]) -> None:
    """Refuse a name that would be both a file and a folder."""
    every = {*names, *others}
    for name in every & folders_of(every) & {*names, *folders_of(names)}:
        case.refuse(key, f"{name} would be both a file and a folder", "rename one of them")
