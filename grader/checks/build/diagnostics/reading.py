"""Read what `make` printed as diagnostics, each at its place in the student's code."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from grader.checks.build.diagnostics.code import LONGEST, Code, Place
from grader.checks.build.diagnostics.diagnostic import Diagnostic
from grader.cpp.frameworks import is_framework_path

_LOCATED = re.compile(
    r"(?P<file>[^\s:][^:]*):(?P<line>\d{1,9}):(?:(?P<column>\d{1,9}):)? +"
    r"(?:(?P<level>(?:fatal )?error|warning|note): )?(?P<text>.*)"
)
_INCLUDED = re.compile(r"(?:In file included| +) from (?P<file>[^:]+):(?P<line>\d{1,9})")
_UNDEFINED = re.compile(
    r"""undefined (?:reference to [`'](.+)'|symbol: (.+))|^ +"(.+)", referenced from"""
)
_TWICE = re.compile(r"multiple definition of [`']([^']+)'")
_TEMPORARY = re.compile(r"(?<![^\s'`(])[^\s'`(]*/(?:cc\w{6}|\w+-[0-9a-f]{6})\.(?:o|s|res)\b")
_QUOTED_CODE = re.compile(r" *[\d+]* \|")
_FLAG = re.compile(r" \[-[Wf][^\]\[]*\]$")
_MOST_FIX_ITS = 10
_MOST_NOTED = 10


def tidied(log: str) -> list[str]:
    """Split a log into short lines without temporary names, keeping the ends that name warnings."""
    lines = (_TEMPORARY.sub("(temporary file)", line).rstrip() for line in log.split("\n"))
    return [
        line if len(line) <= LONGEST else f"{line[: LONGEST - 100]}…{line[-99:]}" for line in lines
    ]


def read_diagnostics(log: str, code: Code) -> list[Diagnostic]:
    """List a log's errors in order, or its warnings when there is no error."""
    printed = tidied(log)
    clang = any(re.match(r"\d+ (error|warning).* generated", line) for line in printed)
    errors: list[Diagnostic] = []
    warnings: list[Diagnostic] = []
    latest = errors
    trail: Place | None = None  # the student's last line on the way into a library header
    in_template = False
    for line, following in zip(printed, [*printed[1:], ""], strict=True):
        if _QUOTED_CODE.match(line):
            continue
        match = _INCLUDED.match(line) or _LOCATED.match(line)
        parts = match.groupdict() if match else {}
        level, text = parts.get("level"), parts.get("text", "")
        place = _place(parts, code, clang, following) if parts else None
        if line.startswith("fix-it:") and latest:
            latest[-1] = replace(latest[-1], fix_its=(*latest[-1].fix_its, line)[:_MOST_FIX_ITS])
        elif linked := _from_linker(line):
            errors.append(Diagnostic(linked))
        elif level == "note" and latest:
            last = latest[-1]
            # g++ names an unclosed brace in a note, as clang does the line that used a template.
            unclosed = text.startswith("to match this '{'") and " before " not in last.text
            expanded = last.in_library and text.startswith("in expansion of macro")
            if place and (unclosed or expanded or last.place is None):
                last = _at(last, place, code)
            elif place and not text.startswith(("in expansion of", "in definition of")):
                last = replace(last, noted=(*last.noted, (place, text))[:_MOST_NOTED])
            latest[-1] = replace(last, notes=f"{last.notes}\n{text}"[: 4 * LONGEST])
        elif not level:
            # A template of the student's says more than the provided line that used it.
            is_provided = place and place.file in code.provided
            if place and not (in_template and is_provided):
                trail, in_template = place, "required from" in text and not is_provided
        elif level != "note" and not text.startswith(" "):  # indented: the last one, continued
            in_template = False
            latest = warnings if level == "warning" else errors
            warning = level == "warning" or "[-Werror" in text
            text = re.sub(r" \{aka '[^']*'\}", "", _FLAG.sub("", text))
            file = parts["file"]
            in_library = place is None and (file.startswith("/") or is_framework_path(file))
            diagnostic = Diagnostic(text, warning, in_library=in_library, fatal="fatal" in level)
            place = place or (trail if in_library and not clang else None)
            latest.append(_at(diagnostic, place, code) if place else diagnostic)
    return errors or warnings


def _from_linker(line: str) -> str | None:
    if match := _UNDEFINED.search(line):
        return f"undefined reference to '{match[1] or match[2] or match[3]}'"
    if match := _TWICE.search(line):
        return f"multiple definition of '{match[1]}'"
    return None


def _place(parts: Mapping[str, str], code: Code, clang: bool, quoted: str) -> Place | None:
    """Find where a message points in the built files. `quoted` is the line printed after it."""
    file, number = posixpath.normpath(parts["file"]), int(parts["line"])
    if not 1 <= number <= len(code.written.get(file, ())):
        return None
    whole = code.written[file][number - 1]
    line, column = whole[:LONGEST], int(parts.get("column") or 1)
    # Before release 11 g++ counted bytes, like clang, and quoted a tab as one space.
    in_bytes = clang or (line.startswith("\t") and re.match(r" *\d+ \| {2,8}\S", quoted))
    reached = 1
    for index, char in enumerate(line):
        if reached >= column:
            return Place(file, number, index + 1)
        if in_bytes:
            reached += len(char.encode(errors="replace"))
        elif char == "\t":
            reached += 8 - (reached - 1) % 8
        elif not unicodedata.combining(char):
            reached += 2 if unicodedata.east_asian_width(char) in "WF" else 1
    return Place(file, number, min(len(line) + max(column - reached, 0), len(whole)) + 1)


def _at(diagnostic: Diagnostic, place: Place, code: Code) -> Diagnostic:
    line, index = code.lines[place.file][place.line - 1], place.column - 1
    before, after = line[max(index - LONGEST, 0) : index], line[index : index + LONGEST]
    return replace(diagnostic, place=place, before=before, after=after)
