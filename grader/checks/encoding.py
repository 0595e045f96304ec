"""Where a file's encoding, and not the student's reasoning, may have cost the points."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence

from grader.assignment.definition import LegacyText
from grader.cpp import syntax
from grader.files.decoding import is_plain_utf8, is_utf8, may_be_text, plain_source
from grader.model import Case, Finding
from grader.text.shown import decode

CODE = "encoding-unclear"

_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_RESAVE = "save the file as UTF-8; meanwhile an instructor will look"


def is_binary(data: bytes) -> bool:
    """For a case's data, in which text that was UTF-16 has already been converted."""
    return b"\0" in data or not may_be_text(data)


def doubt_build(findings: Sequence[Finding], files: Mapping[str, bytes]) -> Finding | None:
    """The compiler objected to a line that is not UTF-8, or lost a line to one."""
    blamed = {(finding.file, finding.line) for finding in findings}
    code = (found for found in _legacy_code(files) if (found.file, found.line) in blamed)
    return next(_joined_lines(files), None) or next(code, None)


def doubt_case(
    case: Case, legacy: LegacyText | None, printed: bytes, files: Mapping[str, bytes]
) -> Finding | None:
    """For a case that lost points. `files` are the student's and the provided ones."""
    data = {name: text for name, text in files.items() if not syntax.is_code(name)}
    own = case.files, {f"expected {name}": text for name, text in case.expected_files.items()}
    data |= {name: text for each in own for name, text in each.items() if not is_binary(text)}
    given = {"input": case.stdin, **data}
    if name := legacy.file if legacy else next(_misreadable(given, files), None):
        message = f"the assignment's {name} is not UTF-8, so it may have been misread"
        hint = "an instructor will look, and can save that file as UTF-8 and grade again"
        return Finding(CODE, message, hint, review=True)
    if joined := next(_joined_lines(files), None):
        return joined
    texts = (case.expected or b"", *map(str.encode, case.arguments), *given.values())
    is_known = case.expected is not None or case.expects_more
    if is_known and all(text.isascii() for text in (*texts, case.expected_stderr or b"")):
        return None  # a letter outside ASCII is then wrong in every encoding
    if literal := next(_legacy_code(files), None):
        return literal
    expected = case.expected or b""
    whole_letters = codecs.utf_8_decode(printed, "surrogateescape", False)[0]
    if is_utf8(expected) and not expected.isascii() and _NOT_UTF8.search(whole_letters):
        message = "the output is not UTF-8, but the expected output is"
        hint = "print letters outside ASCII as UTF-8; meanwhile an instructor will look"
        return Finding(CODE, message, hint, review=True)
    return None


def _misreadable(given: Mapping[str, bytes], files: Mapping[str, bytes]) -> Iterator[str]:
    """Data that may be text in another encoding, which a program could trip over or compare."""
    for name, data in given.items():
        if is_plain_utf8(data) or not may_be_text(data):
            continue
        code = (
            syntax.without_comments(decode(text)) for n, text in files.items() if syntax.is_code(n)
        )
        plain = plain_source(data)
        has_odd_lines = plain != data and b"\n" in plain
        if has_odd_lines or not all(text.isascii() for text in code):
            yield name


def _legacy_sources(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    for name, data in files.items():
        if syntax.is_code(name) and not is_utf8(data):
            yield name, decode(data)


def _legacy_code(files: Mapping[str, bytes]) -> Iterator[Finding]:
    for name, text in _legacy_sources(files):
        for number, line in enumerate(syntax.without_comments(text).split("\n"), 1):
            if _NOT_UTF8.search(line):
                message = "this line holds text that is not UTF-8, which may have cost the points"
                yield Finding(CODE, message, _RESAVE, number, file=name, review=True)


def _joined_lines(files: Mapping[str, bytes]) -> Iterator[Finding]:
    """In Shift-JIS, Big5 and GBK, the second byte of some letters is that of a backslash."""
    for name, text in _legacy_sources(files):
        for match in re.finditer(r"[^\0-\x7f]\\[ \t]*\n(?![ \t]*(\n|//))", text):
            message = (
                "this line is not UTF-8, and its last letter ends in the byte of a backslash, "
                "so the compiler joined the next line to it"
            )
            number = text.count("\n", 0, match.start()) + 1
            yield Finding(CODE, message, _RESAVE, number, file=name, review=True)
