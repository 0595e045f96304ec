"""Deciding which provided files are hidden, from what the build reads and what cases name.

docs/hidden.md gives the rules. A hidden file is in no handout, and beside no shown build or run.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from posixpath import basename, dirname, splitext

from grader.assignment.case_files import INPUT_KEYS, OUTPUT_KEYS
from grader.assignment.definition import Assignment, Files
from grader.assignment.naming import Named, names_in
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework

_BACKUP = re.compile(r"(~|#|\.(bak|backup|old|orig|rej|save|sw[a-p])\d*)$", re.I)
_STAGES = (".i", ".ii", ".s", ".ll", ".bc")
"""A compiler leaves these on its way from a source to an object."""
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
        named = shown.of(file)
        if shown.numbers(file) and file not in inputs.paths | answers.paths:
            named = Named.ITSELF
        if named == Named.ITSELF and file not in reads:
            continue
        if file in reads or max(inputs.of(file), answers.of(file)) > named:
            hidden.append(file)
            is_input = file not in reads and file not in answers.paths - inputs.paths
            data += [file] if is_input else []
        elif _is_leftover(file, assignment, listed):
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
    solved = [_lines(data) - shown_lines for data in assignment.solution.values()]
    others = (file for file in for_students - reads if not is_framework(public[file]))
    for file in (file for file in (*unnamed, *sorted(others)) if provided[file]):
        originals = [*cut, *(() if file in for_students or file in listed else solved)]
        lines = _lines(provided[file]) if any(originals) else set()
        is_copy = provided[file] in secrets or (provided[file] in of_cases and file not in listed)
        if is_copy or any(2 * len(each & lines) >= len(each) > 0 for each in originals):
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

    That is each source's own header, and each header that no target reads if the author lists it
    by name, or if it belongs to a framework or a library of headers.
    """
    sources = assignment.sources
    units = [unit for target in assignment.targets.values() for unit in target.units]
    theirs = (unit for unit in units if not set(sources).isdisjoint(unit.files))
    searched = {folder for unit in theirs for folder in unit.include_folders}
    headers = [file for file in public if file.endswith(syntax.HEADERS) and file not in shown_reads]
    found = [file for file in headers if any(_is_header_of(s, file, searched) for s in sources)]
    # A folder that the build puts on the students' include path, and has no other use for.
    others = (*reads, *sources, *found, *(n for n in public if n.endswith(syntax.COMPILED)))
    folders = (f"{folder}/" for folder in searched if not assignment.solution)
    libraries = tuple(each for each in folders if not any(n.startswith(each) for n in others))
    found += [
        file
        for file in headers
        if file not in reads
        and (file in listed or file.startswith(libraries) or is_framework(public[file]))
    ]
    for file in found:
        names = syntax.included_names([public[file]])
        found += {each for each in public if basename(each) in names} - {*found, *shown_reads}
    return {*found}


def _is_header_of(source: str, header: str, searched: Collection[str]) -> bool:
    """Say whether a header has a source's stem, and lies where its compiler would look."""
    is_namesake = splitext(basename(source))[0] == splitext(basename(header))[0]
    return is_namesake and dirname(header) in ("", dirname(source), *searched)


def _is_leftover(file: str, assignment: Assignment, listed: Collection[str]) -> bool:
    """Say whether a file is named like a backup, or like a version of a student's source."""
    original, name = _BACKUP.sub("", file), basename(file)
    if file in listed:
        return original != file and original in (*assignment.provided, *assignment.sources)
    return original != file or any(
        name.startswith(f"{source}.") or name in (splitext(source)[0] + end for end in _STAGES)
        for source in map(basename, assignment.sources)
    )


def _lines(data: bytes) -> set[bytes]:
    lines = (line.strip() for line in data.splitlines())
    return {line for line in lines if len(line) >= _SHORTEST_SECRET and b"include" not in line}
