"""Read a transcript: a session as a handout shows it, with what was typed marked «like this»."""

from __future__ import annotations

import re

from grader.files.decoding import is_legacy_text, read_text
from grader.files.settings import Table
from grader.text.shown import clip

KEY = "transcript_file"

# Marks with only blanks between them were typed on one line. A word processor pads each inside.
_TYPED = re.compile(r"«[^«»]*»(?:[ \t]*«[^«»]*»)*(?:(?<!\n»)[ \t\xa0]*(?:\n|\Z))?")
_MARK = re.compile(r"«[\xa0\u202f]?|[\xa0\u202f]?»")
_END_OF_INPUT = re.compile(r"«(\^|ctrl[-+])d»", re.IGNORECASE)
_OTHER_MARKS = re.compile(r"<<[^\s<>][^<>\n]*>>|‹.*›|《.*》|≪.*≫")


def read_transcript(table: Table) -> tuple[str, str, str]:
    """Return what was typed, what was printed, and the file's name if it may have been misread."""
    name = table.get(KEY, str)
    data = table.read(KEY, name)
    text = read_text(data)
    outside = _TYPED.sub(lambda typed: "\n" * typed[0].count("\n"), text)
    for number, line in enumerate(outside.split("\n"), 1):
        if stray := re.search("[«»]", line):
            shown = clip(text.split("\n")[number - 1])
            hint = f"put each typed line between « and »\nthe line reads: {shown}"
            table.refuse(KEY, f"the {stray[0]} in {name} line {number} has no partner", hint)
    unmarked = "«" not in text and (_OTHER_MARKS.search(text) or is_legacy_text(data))
    if unmarked or "Â«" in text:
        hint = "mark what is typed «like this», and save the file as UTF-8"
        table.refuse(KEY, f"the marks in {name} cannot be read", hint)
    typed, printed = "".join(map(_keystrokes, _TYPED.findall(text))), _TYPED.sub("", text)
    return typed, printed, name if is_legacy_text(data) and not (typed + printed).isascii() else ""


def _keystrokes(marked: str) -> str:
    marked = marked[: marked.rindex("»") + 1]
    if _END_OF_INPUT.fullmatch(marked):
        return ""
    return _MARK.sub("", marked).removesuffix("\n") + "\n"
