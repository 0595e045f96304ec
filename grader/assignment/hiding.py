"""Deciding which provided files are hidden, from what the build reads and what cases name.

docs/builds.md gives the rules. A hidden file is in no handout, and beside no shown build or run.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from posixpath import basename, normpath

from grader.assignment.case_files import INPUT_KEYS, OUTPUT_KEYS, case_files
from grader.assignment.definition import Assignment
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.text.shown import decode

Files = Mapping[str, bytes]

_BACKUP = re.compile(r"(~|#|\.(bak|backup|old|orig|rej|save|sw[a-p])\d*)$", re.I)
_SHORTEST_SECRET = 16
"""A shorter line, such as `return 0;`, does not show that one file is a copy of another."""


@dataclass(frozen=True)
class Hidden:
    files: tuple[str, ...]
    data: tuple[str, ...]
    """Those of `files` that a hidden run may open. Code and answers lie beside no run."""


@dataclass(frozen=True)
class _Names:
    """The ways in which some cases and code may name a file."""

    paths: frozenset[str]
    """Words that may be the whole path of a file or folder."""
    literals: frozenset[str]
    """Strings in code, which may also be the end or the start of a path."""

    def closeness(self, file: str) -> int:
        """Return 2 if the file itself is named, 1 if only a folder or a prefix is, and else 0."""
        whole = f"/{file}"
        if file in self.paths:
            return 2
        if any(whole.endswith(f"/{each}") or each.endswith(whole) for each in self.literals):
            return 2
        starts = (re.split("[%{]", literal)[0] for literal in self.literals)
        prefixes = (*(f"{path}/" for path in self.paths), *(s for s in starts if "/" in s))
        return int(file.startswith(prefixes))


def find_hidden(assignment: Assignment, public: Files, shown_reads: Collection[str]) -> Hidden:
    """Apply the rules to an inspected assignment, all of whose files are still in `provided`.

    `public` is those files with their hidden parts cut, and `shown_reads` lists what the shown
    programs then compile, include or link.
    """
    provided = assignment.provided
    reads = {file for target in assignment.targets.values() for file in target.files}
    code = _shown_code(assignment, public, set(shown_reads), reads)
    shown_texts = [*(public[file] for file in code), *assignment.solution.values()]
    shown = _names(assignment, False, (*INPUT_KEYS, *OUTPUT_KEYS), shown_texts)
    texts = [provided[file] for file in provided if file in reads]
    inputs = _names(assignment, True, INPUT_KEYS, texts)
    answers = _names(assignment, True, OUTPUT_KEYS, texts)

    hidden, data, unnamed = list[str](), list[str](), list[str]()
    for file in (file for file in provided if file not in code):
        closeness = shown.closeness(file)
        if inputs.closeness(file) > closeness:
            hidden.append(file)
            data += [] if file in reads or file in answers.paths - inputs.paths else [file]
        elif answers.closeness(file) > closeness:
            hidden.append(file)
        elif closeness < 2:
            is_code = syntax.is_code(file) or syntax.is_binary(provided[file])
            (hidden if is_code or _BACKUP.search(file) else unnamed).append(file)

    cases = [case for case in assignment.cases if case.hidden]
    secrets = {each for case in cases for each in (case.stdin, case.expected) if each}
    secrets |= {each for case in cases for each in case.files.values() if each}
    secrets |= {provided[file] for file in hidden if not _BACKUP.search(file) and provided[file]}
    shown_lines = {line for file in shown_reads for line in _lines(public.get(file, b""))}
    cut = [_lines(provided[file]) - shown_lines for file in provided if file in reads]

    def is_copy(data: bytes) -> bool:
        lines = _lines(data) if any(cut) else set()
        return data in secrets or any(2 * len(each & lines) >= len(each) > 0 for each in cut)

    unread = (file for file in code if file not in shown_reads and not is_framework(public[file]))
    hidden += [file for file in (*unnamed, *unread) if is_copy(provided[file])]
    return Hidden(tuple(hidden), tuple(data))


def _shown_code(
    assignment: Assignment, public: Files, shown_reads: set[str], reads: set[str]
) -> set[str]:
    """List the provided code that shown programs use, or that a student's own files may include.

    Those are the headers that no target reads, and any that has the name of a student's source.
    """
    stems = {basename(source).rpartition(".")[0] for source in assignment.sources}
    headers = [file for file in public if file.endswith(syntax.HEADERS)]
    waiting = [
        file
        for file in headers
        if file not in shown_reads
        and (file not in reads or basename(file).rpartition(".")[0] in stems)
    ]
    for file in waiting:
        waiting += _included(public[file], public) - {*waiting, *shown_reads}
    return {*waiting, *(file for file in shown_reads if file in public)}


def _included(source: bytes, files: Iterable[str]) -> set[str]:
    names = {basename(include.name) for include in syntax.includes(decode(source))}
    return {file for file in files if basename(file) in names}


def _names(
    assignment: Assignment, hidden: bool, keys: Collection[str], code: Iterable[bytes]
) -> _Names:
    paths: set[str] = set()
    literals: set[str] = set()
    for case, table in zip(assignment.cases, assignment.table.tables("cases"), strict=False):
        if case.hidden == hidden:
            paths.update(file.path for file in case_files(table, keys))
            words = (*case.arguments, *case.environment.values())
            paths.update(*(word.split("=") for word in words))
            typed = set(decode(case.stdin).split())
            paths.update(typed & assignment.provided.keys())
            paths.update(word for word in typed if "/" in word)
    for source in (each for each in code if not (is_framework(each) or syntax.is_binary(each))):
        text = re.sub(r"(?m)^[ \t]*#[ \t]*include.*", "", decode(source))
        strings = (token.strip('"') for token in syntax.tokens(text) if token.startswith('"'))
        literals.update(part for each in strings for part in (each, *re.split(r"[\s<>|]+", each)))
    tidy = (re.sub(r"^(\.{0,2}/)+", "", literal) for literal in literals)
    return _Names(frozenset(map(normpath, filter(None, paths))), frozenset(filter(None, tidy)))


def _lines(data: bytes) -> set[bytes]:
    lines = (line.strip() for line in data.splitlines())
    return {line for line in lines if len(line) >= _SHORTEST_SECRET and b"include" not in line}
