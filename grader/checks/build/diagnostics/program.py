"""Collect what advice needs to know of the program as a whole."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from posixpath import basename, normpath

from grader.checks.build.diagnostics.code import LONGEST, Code, Place
from grader.checks.build.diagnostics.diagnostic import ProgramFacts
from grader.checks.build.diagnostics.standards import standard_year
from grader.checks.build.diagnostics.symbols import Symbols
from grader.checks.build.diagnostics.words import read_words
from grader.cpp import syntax
from grader.cpp.language import C, language_of

_NOT_TYPES = frozenset(
    {"case", "cin", "delete", "do", "else", "goto", "namespace", "new", "return"}
)
_MAIN = re.compile(r"(?:^|\b(?:int|auto|void)[ \t]+)(main)[ \t]*\(")
_C90 = re.compile(r" -(?:ansi|std=(?:c|gnu)(?:89|90))\b| ISO C90 | in C99 or C11 mode")
_UNKNOWN = re.compile(
    r"([^\s:]+):(\d{1,9}):\d+: error: "
    r"(?:'(\w+)' (?:was not declared|undeclared)|use of undeclared identifier '(\w+)')"
)
_LITERAL = re.compile(r"""'(?:\\.|[^'\\])'|"(?:\\.|[^"\\])*["]?""")
_HIDDEN_MAIN = re.compile(r"#[ \t]*define[ \t]+\w+_MAIN\b|\0main\0")  # a framework's, an object's


def read_facts(log: str, code: Code) -> ProgramFacts:
    lines, provided = code.lines, code.provided
    command = next((line for line in log.split("\n") if " -std=" in line), "")
    versions = re.findall(r" -std=(?:c|gnu)\+\+(\w\w)", command)
    whole = "\n".join(line for file in lines.values() for line in file)
    # Only the files that the log names had a part in this program.
    named = set(re.findall(r"[\w.+-]+", log))
    built = {file: text for file, text in lines.items() if basename(file) in named}
    mains = [main for file, text in built.items() for main in _mains(file, text)]
    drivers = (
        file
        for file in sorted(built, key=lambda file: file.endswith(syntax.HEADERS))
        if file in provided
        and (any(file == main.file for main in mains) or any(map(_HIDDEN_MAIN.search, built[file])))
    )
    symbols = Symbols(lines, provided)
    return ProgramFacts(
        standard=standard_year(versions[-1]) if versions else None,
        headers=frozenset(include.name for include in symbols.includes if not include.quoted),
        opens_std=bool(re.search(r"\busing\s+namespace\s+std\b", whole)),
        declarations=dict(reversed(list(_declarations(code)))),
        unknown=_unknown(log),
        braces={file: _unclosed(text) for file, text in built.items()},
        mains=tuple(main for main in mains if main.file not in provided),
        driver=next(drivers, None),
        symbols=symbols,
        only_c=language_of(built) is C,
        c90=bool(_C90.search(log)),
        words=cache(lambda file: read_words(file, lines[file])),
    )


def outside_literals(program: ProgramFacts, code: Code) -> ProgramFacts:
    """Drop the declarations that are only words in a string."""
    lines = {
        file: [_LITERAL.sub(lambda text: '"' * len(text[0]), line[:LONGEST]) for line in lines]
        for file, lines in code.lines.items()
    }
    found = list(_declarations(replace(code, lines=lines)))
    return replace(program, declarations=dict(reversed(found)))


def _unknown(log: str) -> dict[tuple[str, int], list[str]]:
    names: dict[tuple[str, int], list[str]] = {}
    for match in filter(None, (_UNKNOWN.match(line[:LONGEST]) for line in log.split("\n"))):
        names.setdefault((normpath(match[1]), int(match[2])), []).append(match[3] or match[4])
    return names


def _declarations(code: Code) -> Iterator[tuple[str, Place]]:
    """Yield the names that follow a type, which is as near to a declaration as a hint needs."""
    pattern = re.compile(r"\b([A-Za-z_]\w*)(?:>* +[*&]*|>*[*&]+ +)([A-Za-z_]\w*)(?= *[(=;,)\[{:])")
    for file, lines in code.lines.items():
        for number, line in enumerate(lines, 1):
            for match in pattern.finditer(line[:LONGEST].replace("\t", " ")):
                if match[1] not in _NOT_TYPES and not line.startswith("::", match.end()):
                    yield match[2], Place(file, number, match.start(2) + 1)


def _mains(file: str, lines: Collection[str]) -> Iterator[Place]:
    for number, line in enumerate(lines, 1):
        if (match := _MAIN.search(line[:LONGEST])) and '"' not in line[: match.start()]:
            yield Place(file, number, match.start(1) + 1)


def _unclosed(lines: Collection[str]) -> int:
    words = syntax.tokens("\n".join(lines))
    return words.count("{") - words.count("}")
