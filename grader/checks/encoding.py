"""Ask for review of work that may have lost its points to a file that is not UTF-8."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence

from grader.cpp import syntax
from grader.files.decoding import is_utf8
from grader.model import Case, Finding
from grader.text.shown import decode

CODE = "encoding-unclear"

_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_NO_BREAK_SPACE = re.compile("[^\"'\udc80-\udcff]*\udca0(?![\udc80-\udc9f\udca1-\udcff])")
"""Outside a literal, this space compiles in no encoding, so saving the file again is no cure."""
_RESAVE = "save the file as UTF-8; meanwhile an instructor will look"


def doubt_build(findings: Sequence[Finding], files: Mapping[str, bytes]) -> Finding | None:
    """Ask for review if the compiler objected to a line that is not UTF-8, or lost one to it."""
    blamed = {(finding.file, finding.line) for finding in findings}
    code = (found for found in _legacy_code(files) if (found.file, found.line) in blamed)
    return next(_joined_lines(files), None) or next(code, None)


def doubt_case(case: Case, printed: bytes, files: Mapping[str, bytes]) -> Finding | None:
    """Ask for review of a lost case if its text, the code or the output is not UTF-8."""
    if case.not_unicode:
        message = f"the assignment's {case.not_unicode} is not UTF-8, so it may have been misread"
        hint = "an instructor will look, and can save that file as UTF-8 and grade again"
        return Finding(CODE, message, hint, review=True)
    if joined := next(_joined_lines(files), None):
        return joined
    expected = case.expected or b""
    texts = [expected, case.expected_stderr or b"", case.stdin, *map(str.encode, case.arguments)]
    texts += [*case.files.values(), *case.expected_files.values()]
    texts += [data for name, data in files.items() if not syntax.is_code(name)]
    if (case.expected is not None or case.expects_more) and all(map(bytes.isascii, texts)):
        return None  # a letter outside ASCII is then wrong in every encoding
    if literal := next(_legacy_code(files), None):
        return literal
    whole_letters = codecs.utf_8_decode(printed, "surrogateescape", False)[0]
    if is_utf8(expected) and not expected.isascii() and _NOT_UTF8.search(whole_letters):
        message = "the output is not UTF-8, but the expected output is"
        hint = "print letters outside ASCII as UTF-8; meanwhile an instructor will look"
        return Finding(CODE, message, hint, review=True)
    return None


def _legacy_sources(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    for name, data in files.items():
        if syntax.is_code(name) and not is_utf8(data):
            yield name, decode(data)


def _legacy_code(files: Mapping[str, bytes]) -> Iterator[Finding]:
    for name, text in _legacy_sources(files):
        for number, line in enumerate(syntax.without_comments(text).split("\n"), 1):
            if _NOT_UTF8.search(line):
                message = "this line holds text that is not UTF-8, which may have cost the points"
                hint = "an instructor will look" if _NO_BREAK_SPACE.match(line) else _RESAVE
                yield Finding(CODE, message, hint, number, file=name, review=True)


def _joined_lines(files: Mapping[str, bytes]) -> Iterator[Finding]:
    """Find lines ending in a Shift-JIS, Big5 or GBK letter whose second byte is a backslash."""
    for name, text in _legacy_sources(files):
        for match in re.finditer(r"[^\0-\x7f]\\[ \t]*\n(?![ \t]*(\n|//))", text):
            message = (
                "this line is not UTF-8, and its last letter ends in the byte of a backslash, "
                "so the compiler joined the next line to it"
            )
            number = text.count("\n", 0, match.start()) + 1
            yield Finding(CODE, message, _RESAVE, number, file=name, review=True)
