"""The `header` rule wants labels, each followed by text, in the comment that opens a file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.checks.rules.work import BROKEN, STANDS, UNCLEAR
from grader.cpp import syntax
from grader.model import Finding
from grader.text.shown import clip, excerpt

_HEADLINE = "broke the rule about the opening comment"
_GUARD = re.compile(r"#\s*(?:pragma\s+once|ifndef\s+(\w+)\s+#\s*define\s+\1\b)")
_TEXT = re.compile(r"[^\W_]|[\udc80-\udcff]")
_ANY_LABEL = re.compile(r"[\W_]*\w[\w #'./-]{0,24}:(?:\s|$)")


def header_comment(file: str, source: str, labels: Sequence[str]) -> Iterator[Finding]:
    opening = _opening(source)
    missing = [label for label in labels if not _pattern(label).search(opening)]
    if missing:
        listed = ", ".join(f'"{label}"' for label in missing)
        message = f"the opening comment of {clip(file)} lacks {listed}"
        if not opening.strip():
            message = f"{clip(file)} does not open with a comment, which must have {listed}"
        hint = f"above all code and #include lines, write: /* {missing[0]} ... */"
        yield Finding(BROKEN, message, hint, 1, file=file, headline=_HEADLINE)
    for label in labels:
        found = list(_pattern(label).finditer(opening))
        # "File name: list.h" is not the "Name:" of a comment that has that too.
        leading = [each for each in found if not re.search(r"\w *$", _line_before(each))]
        answers = [_has_text(each, labels) for each in leading or found]
        if answers and not any(answers):
            place = (leading or found)[0]
            number, column = opening.count("\n", 0, place.start()), len(_line_before(place))
            line = source.split("\n")[number].replace("\t", " ").rstrip()
            message, hint = f'nothing follows "{label}"', "fill it in, on the same line"
            finding = Finding(BROKEN, message, hint, number + 1, file=file, headline=_HEADLINE)
            if None in answers:
                message += " on its line, and the next may be about something else"
                finding = replace(finding, code=UNCLEAR, message=message, hint=STANDS, review=True)
            yield replace(finding, excerpt=excerpt(line, column + 1, len(place[0])))


def _opening(source: str) -> str:
    """Return the source up to its first code. An include guard may come first, and is blanked."""
    code = syntax.without_comments(source)
    start = len(code) - len(code.lstrip())
    while guard := _GUARD.match(code, start):  # a header may have both kinds of guard
        blank = re.sub(r".", " ", guard[0])
        source = source[:start] + blank + source[guard.end() :]
        start = len(code) - len(code[guard.end() :].lstrip())
    return source[:start]


def _pattern(label: str) -> re.Pattern[str]:
    """Make a pattern for a label in any case, with any spaces between its words and marks."""
    body = r"[^\S\n]*".join(map(re.escape, re.findall(r"\w+|\S", label)))
    word_end = r"(?![^\W_])" if label[-1].isalnum() else ""
    return re.compile(rf"(?<![^\W_]){body}{word_end}", re.I)


def _line_before(place: re.Match[str]) -> str:
    return place.string[: place.start()].rpartition("\n")[2]


def _has_text(place: re.Match[str], labels: Sequence[str]) -> bool | None:
    """Tell whether text follows a label, or return None if the next line may or may not be its."""
    text = place.string[place.end() :]
    for label in labels:
        text = _pattern(label).split(text)[0]
    rest, *later = text.split("\n")
    if _TEXT.search(rest):
        return True
    below = next(((line, found) for line in later if (found := _TEXT.search(line))), None)
    if not below or _ANY_LABEL.match(below[0]):
        return False
    return below[1].start() > len(_line_before(place)) or len(below[0].split()) > 5 or None
