"""Choose the fixes to try on a failed build: the compiler's own, or those that we advise.

A source can print lines that look like fix-its. So a fix is never more than a word, some
punctuation or a library's #include, in a file that the student could have changed anyway.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from grader.checks.build.diagnostics.code import LONGEST, Code, read_code
from grader.checks.build.diagnostics.diagnostic import SEMICOLON, Advice, Diagnostic
from grader.checks.build.diagnostics.faults import Fault, best_place, read_faults
from grader.checks.build.diagnostics.program import read_facts
from grader.checks.build.diagnostics.slips import traced
from grader.grading.contract.fixes import Fix
from grader.text.shown import decode

_FIX_IT = re.compile(r'fix-it:"(.+)":\{(\d{1,9}):(\d{1,9})-\2:(\d{1,9})\}:"(.*)"')
_INCLUDE = re.compile(r"(#include <\w[\w./]{0,40}>)\\n", re.A)
_SMALL = re.compile(r"[\w:]{1,60}|[-;:,.()\[\]{}<>*&=]{0,3}", re.A)
# Directives, literals and members are matched whole, so that no word in them stands alone.
_WORD = re.compile(r"""^\s*#.*|"(\\.|[^"])*"?|'(\\.|[^'])*'?|(::|\.|->)\s*\w+|\w+""")


def read_fixes(
    log: str, files: Mapping[str, bytes], provided: Collection[str], *, graded: bool
) -> list[Fix]:
    """List the fixes, or none if the first error has none. Only its fix may be a guess.

    A program is `graded` only with the compiler's own. Otherwise the fixes follow our advice.
    """
    code = read_code({name: decode(data) for name, data in files.items()}, provided)
    program = read_facts(log, code)
    faults = [fault for fault in read_faults(log, program, code) if not fault[0].warning]
    advised = dict(traced(faults, program, code))
    offered = []
    for diagnostic, stated in faults:
        fixes, advice = _offered((diagnostic, stated), code), advised.get(diagnostic)
        if advice and not _agrees(advice, fixes):
            stopgaps = [replace(fix, stopgap=advice.traced) for fix in fixes]
            fixes = stopgaps if graded else [*advice.fixes]
        offered.append(fixes if advice or graded else [])
    if not (offered and offered[0]) or any(fix.file in provided for fix in offered[0]):
        return []
    sure = (fixes for fixes in offered[1:] if not any(fix.guess for fix in fixes))
    chosen: dict[Fix, None] = {}
    for fix in (fix for fixes in (offered[0], *sure) for fix in fixes):
        if fix not in chosen:
            chosen |= dict.fromkeys(_spread(fix, code))
    return list(chosen)


def _agrees(advice: Advice, fixes: Sequence[Fix]) -> bool:
    """Tell whether the compiler's fixes are what the student is advised to do."""
    if advice.traced:
        ours = [(fix.line, fix.start, fix.text) for fix in advice.fixes]
        return bool(ours) and ours == [(fix.line, fix.start, fix.text) for fix in fixes]
    told = f"{advice.message} {advice.hint}"
    return advice.kind == SEMICOLON or all(
        not fix.guess or f"`{fix.text}`" in told for fix in fixes
    )


def _offered(fault: Fault, code: Code) -> list[Fix]:
    diagnostic, advice = fault
    if diagnostic.fix_its:
        fixes = [fix for line in diagnostic.fix_its if (fix := _read(line, diagnostic, code))]
        return fixes if len(fixes) == len(diagnostic.fix_its) else []
    # After a declaration g++ asks for the `;` in words alone.
    place = best_place(fault, code)
    if advice.kind == SEMICOLON and place and not diagnostic.in_library:
        file, number, column = place
        at = len(_bytes(code.written[file][number - 1][: column - 1]))
        return [Fix(file, number, at, at, ";", "add `;`", "'{'" in diagnostic.text)]
    return []


def _read(printed: str, diagnostic: Diagnostic, code: Code) -> Fix | None:
    if not (match := _FIX_IT.fullmatch(printed)):
        return None
    name = re.sub(rb"\\([0-3][0-7]{2})", lambda octal: bytes([int(octal[1], 8)]), _bytes(match[1]))
    file, text = posixpath.normpath(decode(name)), match[5]
    number, start, end = int(match[2]), int(match[3]) - 1, int(match[4]) - 1
    if include := _INCLUDE.fullmatch(text):
        return Fix(file, None, 0, 0, include[1], f"add `{include[1]}`")
    if not 1 <= number <= len(code.written.get(file, ())):
        return None
    line = _bytes(code.written[file][number - 1])
    old = decode(line[start:end])
    small = _SMALL.fullmatch(old) and _SMALL.fullmatch(text)
    if not (small and 0 <= start <= end <= len(line)) or old == text:
        return None
    said = f"change `{old}` to `{text}`" if old else f"add `{text}`"
    said = said if text else f"remove `{old}`"
    rest = code.lines[file][number - 1][len(decode(line[:end])) :].strip()
    # Not so in `else (x > 1) {`, nor in `cout << "a" x`.
    ends_statement = (old, text) == ("", ";") and rest[:1] in "}" and "'{'" not in diagnostic.text
    return Fix(file, number, start, end, text, said, not (ends_statement or text == f"std::{old}"))


def _spread(fix: Fix, code: Code) -> Iterator[Fix]:
    """Extend a fix that adds `std::` to later uses, since g++ asks only once in each function."""
    yield fix
    if fix.guess or not (fix.line and fix.text.startswith("std::")):
        return
    name = fix.text.removeprefix("std::")
    for number, line in enumerate(code.lines[fix.file][fix.line - 1 :], fix.line):
        for word in _WORD.finditer(line[:LONGEST]):
            if word[0] == name:
                end = len(_bytes(code.written[fix.file][number - 1][: word.end()]))
                yield replace(fix, line=number, start=end - len(name), end=end)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
