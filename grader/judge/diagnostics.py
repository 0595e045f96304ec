"""From what `make` printed to the few findings that a beginner should start with."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader import cpp
from grader.judge.compiler_hints import (
    SEMICOLON,
    Advice,
    Complaint,
    Place,
    Program,
    advise,
    standard_year,
)
from grader.model import Excerpt, Finding
from grader.text import clip, excerpt, plural

MOST_FINDINGS = 3

_LONGEST = 500
"""Characters read of any one message or line of code, which keeps every pattern cheap."""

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
_NOT_TYPES = frozenset(
    {"case", "cin", "delete", "do", "else", "goto", "namespace", "new", "return"}
)

_Fault = tuple[Complaint, Advice]
_Code = Mapping[str, Sequence[str]]
"""Each file's lines: as `written`, or as `lines` with the comments blanked."""


def explain(code: str, diagnostics: str, sources: Mapping[str, str]) -> tuple[Finding, ...]:
    """The first one to three faults in a failed build, each as a finding with `code`."""
    printed = [_tidied(line) for line in diagnostics.split("\n")]
    written = {name: text.split("\n") for name, text in sources.items()}
    lines = {name: cpp.without_comments(text).split("\n") for name, text in sources.items()}
    program = _program(diagnostics, lines)
    complaints = sorted(_complaints(printed, written, lines), key=lambda one: one.warning)
    faults = [(complaint, advise(complaint, program)) for complaint in complaints]
    kinds: dict[str, list[_Fault]] = {}
    for fault in _causes(faults, lines):
        kinds.setdefault(fault[1].kind, []).append(fault)
    if not kinds:
        first = [clip(line, 200) for line in printed if line][:8]
        hint = "run `make` yourself and start with the first message"
        return (Finding(code, "the build failed", hint, detail=tuple(first)),)
    shown = list(kinds.values())[:MOST_FINDINGS]
    findings = [_finding(code, repeats, written, lines) for repeats in shown]
    if left_out := len(kinds) - len(shown):
        more = f"{plural(left_out, 'more problem')} not shown; mend these and build again"
        findings[-1] = replace(findings[-1], detail=(*findings[-1].detail, more))
    return tuple(findings)


def _tidied(line: str) -> str:
    """Without temporary names, and short; the end is kept because it names the warning."""
    line = _TEMPORARY.sub("(temporary file)", line).rstrip()
    return line if len(line) <= _LONGEST else f"{line[: _LONGEST - 100]}…{line[-99:]}"


def _program(diagnostics: str, lines: _Code) -> Program:
    command = next((line for line in diagnostics.split("\n") if " -std=" in line), "")
    versions = re.findall(r" -std=(?:c|gnu)\+\+(\w\w)", command)
    code = "\n".join(line for file in lines.values() for line in file)
    return Program(
        standard_year(versions[-1]) if versions else None,
        frozenset(re.findall(r"#[ \t]*include[ \t]*<([\w./]+)>", code)),
        bool(re.search(r"\busing\s+namespace\s+std\b", code)),
        dict(reversed(list(_declarations(lines)))),
    )


def _declarations(lines: _Code) -> Iterator[tuple[str, Place]]:
    """Names that follow a type, which is as near to a declaration as a hint needs."""
    pattern = re.compile(r"\b([A-Za-z_]\w*)(?:>* +[*&]*|>*[*&]+ +)([A-Za-z_]\w*)(?= *[(=;,)\[{:])")
    for file, code in lines.items():
        for number, line in enumerate(code, 1):
            for match in pattern.finditer(line[:_LONGEST].replace("\t", " ")):
                if match[1] not in _NOT_TYPES:
                    yield match[2], (file, number, match.start(2) + 1)


def _complaints(printed: Sequence[str], written: _Code, lines: _Code) -> list[Complaint]:
    """The errors in order, or the warnings when there is no error."""
    clang = any(re.match(r"\d+ (error|warning).* generated", line) for line in printed)
    errors: list[Complaint] = []
    warnings: list[Complaint] = []
    latest = errors
    trail: Place | None = None  # the student's last line on the way into a library header
    for line, following in zip(printed, [*printed[1:], ""], strict=True):
        if _QUOTED_CODE.match(line):
            continue
        match = _INCLUDED.match(line) or _LOCATED.match(line)
        parts = match.groupdict() if match else {}
        level, text = parts.get("level"), parts.get("text", "")
        place = _place(parts, written, clang, following) if parts else None
        if linked := _from_linker(line):
            errors.append(Complaint(linked))
        elif level == "note" and latest:
            last = latest[-1]
            # g++ names an unclosed brace in a note, as clang does the line that used a template.
            unclosed = text.startswith("to match this '{'") and " before " not in last.text
            if place and (unclosed or last.place is None):
                last = _at(last, place, lines)
            latest[-1] = replace(last, notes=f"{last.notes}\n{text}"[: 4 * _LONGEST])
        elif not level:
            trail = place or trail
        elif level != "note" and not text.startswith(" "):  # indented: the last one, continued
            latest = warnings if level == "warning" else errors
            warning = level == "warning" or "[-Werror" in text
            text = re.sub(r" \{aka '[^']*'\}", "", _FLAG.sub("", text))
            in_library = place is None and parts["file"].startswith("/")
            complaint = Complaint(text, warning, in_library=in_library)
            place = place or (trail if in_library and not clang else None)
            latest.append(_at(complaint, place, lines) if place else complaint)
    return errors or warnings


def _from_linker(line: str) -> str | None:
    if match := _UNDEFINED.search(line):
        return f"undefined reference to '{match[1] or match[2] or match[3]}'"
    if match := _TWICE.search(line):
        return f"multiple definition of '{match[1]}'"
    return None


def _place(parts: Mapping[str, str], written: _Code, clang: bool, quoted: str) -> Place | None:
    """Where a message points in the student's files; `quoted` is the line printed after it."""
    file, number = posixpath.normpath(parts["file"]), int(parts["line"])
    if not 1 <= number <= len(written.get(file, ())):
        return None
    whole = written[file][number - 1]
    line, column = whole[:_LONGEST], int(parts.get("column") or 1)
    # Before release 11 g++ counted bytes, like clang, and quoted a tab as one space.
    in_bytes = clang or (line.startswith("\t") and re.match(r" *\d+ \| {2,8}\S", quoted))
    reached = 1
    for index, char in enumerate(line):
        if reached >= column:
            return file, number, index + 1
        if in_bytes:
            reached += len(char.encode(errors="replace"))
        elif char == "\t":
            reached += 8 - (reached - 1) % 8
        elif not unicodedata.combining(char):
            reached += 2 if unicodedata.east_asian_width(char) in "WF" else 1
    return file, number, min(len(line) + max(column - reached, 0), len(whole)) + 1


def _at(complaint: Complaint, place: Place, lines: _Code) -> Complaint:
    file, number, column = place
    line, index = lines[file][number - 1], column - 1
    before, after = line[max(index - _LONGEST, 0) : index], line[index : index + _LONGEST]
    return replace(complaint, place=place, before=before, after=after)


def _causes(faults: Sequence[_Fault], lines: _Code) -> Iterator[_Fault]:
    """The faults that are not just the compiler stumbling on after an earlier one."""
    real = [complaint for complaint, _ in faults if not complaint.warning]
    # g++ says this first, and only then what it did not understand in the parameters.
    explained = {one.place[:2] for one in real if one.place and "declared void" not in one.text}
    broken: set[tuple[str, int]] = set()
    lost_names: set[str] = set()
    unreadable_from: dict[str, int] = {}
    kinds: set[str] = set()
    misread = False
    for complaint, advice in faults:
        file, number, _ = complaint.place or ("", 0, 0)
        if complaint.place:
            if number >= unreadable_from.get(file, number + 1):
                continue
            if "declared void" in complaint.text and (file, number) in explained:
                continue
            if (file, number) in broken and (complaint.warning or not advice.certain):
                continue
        if advice.kind not in kinds and not advice.certain:
            if advice.name in lost_names:
                continue
            if misread and (advice.upsets != "line" or (complaint.warning and advice.name)):
                continue
        kinds.add(advice.kind)
        yield complaint, advice
        if not complaint.place or (complaint.warning and advice.upsets == "line"):
            continue
        broken.add((file, number))
        misread = misread or advice.upsets != "line"
        if advice.upsets == "file":
            unreadable_from[file] = number
        skipped = lines[file][number - 1 : number + (0 if advice.upsets == "line" else 2)]
        for text in (*skipped, complaint.text):
            lost_names.update(re.findall(r"\w+", text[:_LONGEST]))


def _finding(code: str, repeats: Sequence[_Fault], written: _Code, lines: _Code) -> Finding:
    complaint, advice = repeats[0]
    places = list(dict.fromkeys(_best_place(fault, lines) for fault in repeats))
    detail = []
    if advice.message != clip(complaint.text, 160):
        level = "warning" if complaint.warning else "error"
        detail.append(f"compiler {level}: {clip(complaint.text, 200)}")
    finding = Finding(code, advice.message, advice.hint, count=len(places))
    if not (place := places[0]):
        return replace(finding, detail=tuple(detail))
    file, number, column = place
    others = dict.fromkeys(
        f"line {other[1]}" if other[0] == file else f"{clip(other[0], 30)} line {other[1]}"
        for other in places
        if other and other[:2] != place[:2]
    )
    if others:
        listed = ", ".join(list(others)[:5]) + (" and more" if len(others) > 5 else "")
        detail.append(f"likewise on {listed}")
    shown = _excerpt(written[file][number - 1], column)
    return replace(
        finding, file=file, line=number, column=column, excerpt=shown, detail=tuple(detail)
    )


def _best_place(fault: _Fault, lines: _Code) -> Place | None:
    complaint, advice = fault
    if advice.kind != SEMICOLON or not complaint.place or complaint.before.strip():
        return advice.place or complaint.place
    # The compiler misses a `;` only on reaching the next word, which may be lines further down.
    file, number, _ = complaint.place
    for earlier in range(number - 1, max(number - 50, 0), -1):
        if code := lines[file][earlier - 1].rstrip():
            return file, earlier, len(code) + 1
    return complaint.place


def _excerpt(line: str, column: int) -> Excerpt:
    """The line without its indentation, with the word at `column` underlined."""
    line = line.replace("\t", " ")
    indent = min(len(line) - len(line.lstrip(" ")), column - 1)
    line, index = line[indent:].rstrip(" \r"), column - 1 - indent
    word = re.match(r"\w+|[=!<>]=|<<|>>|&&|\|\|", line[index:])
    return excerpt(line, index + 1, len(word[0]) if word else 1)
