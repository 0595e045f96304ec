"""Deciding which provided files are hidden, from what the build reads and what cases name.

docs/hidden.md gives the rules. A hidden file is in no handout, and beside no shown build or run.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from posixpath import basename, dirname, splitext

from grader.assignment.case_files import INPUT_KEYS, OUTPUT_KEYS
from grader.assignment.definition import Assignment, Files
from grader.assignment.naming import Named, names_in
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.text.shown import decode

_BACKUP = re.compile(r"(~|#|\.(bak|backup|old|orig|rej|save|sw[a-p])\d*)$", re.I)
_SHORTEST_SECRET = 16
"""A shorter line, such as `return 0;`, does not show that one file is a copy of another."""


@dataclass(frozen=True)
class Hidden:
    files: tuple[str, ...]
    data: tuple[str, ...]
    """These may be opened by a hidden run. Code and answers lie beside no run."""
    unused: tuple[str, ...]
    """These are hidden only because no program, case or test has any use for them."""


def find_hidden(assignment: Assignment, public: Files, shown_reads: Collection[str]) -> Hidden:
    """Apply the rules to an inspected assignment, all of whose files are still in `provided`.

    `public` is those files with their hidden parts cut, and `shown_reads` lists what the shown
    programs then compile, include or link.
    """
    provided, listed = assignment.provided, assignment.table.table("build").strings("provided", [])
    reads = {file for target in assignment.targets.values() for file in target.files}
    for_students = _for_students(assignment, public, {*shown_reads}, reads, listed)
    code = [file for file in public if file in shown_reads or file in for_students]
    shown_texts = [*(public[file] for file in code), *assignment.solution.values()]
    shown = names_in(assignment, False, (*INPUT_KEYS, *OUTPUT_KEYS), shown_texts)
    texts = [provided[file] for file in provided if file in reads]
    inputs, answers = (
        names_in(assignment, True, keys, texts) for keys in (INPUT_KEYS, OUTPUT_KEYS)
    )

    hidden, data, unused, unnamed = (list[str]() for _ in range(4))
    for file in sorted(provided.keys() - code):
        named, original = shown.of(file), _BACKUP.sub("", file)
        if shown.numbers(file) and file not in inputs.paths | answers.paths:
            named = Named.ITSELF
        if named == Named.ITSELF and file not in reads:
            continue
        if file in reads or max(inputs.of(file), answers.of(file)) > named:
            hidden.append(file)
            is_input = file not in reads and file not in answers.paths - inputs.paths
            data += [file] if is_input else []
        elif original != file and (
            file not in listed or original in (*provided, *assignment.sources)
        ):
            hidden.append(file)
        elif syntax.is_binary(provided[file]) or (
            syntax.is_code(file) and not shown.has_folder_of(file)
        ):
            unused.append(file)
        else:
            unnamed.append(file)

    cases = [case for case in assignment.cases if case.hidden]
    of_cases = {
        each for case in cases for each in (case.stdin, case.expected, *case.files.values())
    }
    secrets = {provided[file] for file in hidden if not _BACKUP.search(file)}
    shown_lines = {line for file in code if file in reads for line in _lines(public[file])}
    cut = [_lines(provided[file]) - shown_lines for file in provided if file in reads]
    others = (file for file in for_students - reads if not is_framework(public[file]))
    for file in (file for file in (*unnamed, *sorted(others)) if provided[file]):
        lines = _lines(provided[file]) if any(cut) else set()
        is_copy = provided[file] in secrets or (provided[file] in of_cases and file not in listed)
        if is_copy or any(2 * len(each & lines) >= len(each) > 0 for each in cut):
            hidden.append(file)
    return Hidden((*hidden, *unused), tuple(data), tuple(unused))


def _for_students(
    assignment: Assignment,
    public: Files,
    shown_reads: set[str],
    reads: set[str],
    listed: Collection[str],
) -> set[str]:
    """List the further provided code that a student's own files may include.

    That is each source's own header, and each header that no target reads. With a solution to
    show what is needed, the latter must be listed by name.
    """
    headers = (file for file in public if file.endswith(syntax.HEADERS) and file not in shown_reads)
    found = [
        file
        for file in headers
        if any(_is_header_of(source, file, assignment) for source in assignment.sources)
        or (
            file not in reads
            and (file in listed or not assignment.solution or is_framework(public[file]))
        )
    ]
    for file in found:
        found += {*_included(public[file], public)} - {*found, *shown_reads}
    return {*found}


def _is_header_of(source: str, header: str, assignment: Assignment) -> bool:
    """Say whether a header has a source's stem, and lies where its compiler would look."""
    if splitext(basename(source))[0] != splitext(basename(header))[0]:
        return False
    units = (unit for target in assignment.targets.values() for unit in target.units)
    flags = (flag.rstrip("/") for unit in units if unit.source == source for flag in unit.flags)
    folder = dirname(header)
    return folder in ("", dirname(source)) or any(flag.endswith(folder) for flag in flags)


def _included(source: bytes, files: Iterable[str]) -> Iterator[str]:
    names = {basename(include.name) for include in syntax.includes(decode(source))}
    return (file for file in files if basename(file) in names)


def _lines(data: bytes) -> set[bytes]:
    lines = (line.strip() for line in data.splitlines())
    return {line for line in lines if len(line) >= _SHORTEST_SECRET and b"include" not in line}
