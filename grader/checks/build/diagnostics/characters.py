"""Advise on characters that are not part of the language."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice, Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.patterns import PAIR_QUOTES

_LOOKALIKES = {
    "“”„": ("a curly quote", 'a straight quote (")'),
    "‘’´`": ("a curly quote", "a straight quote (')"),
    "–—−‐‑": ("a typographic dash", "a minus sign (-)"),
    "\u00a0\u2002\u2003\u2009\u202f\u3000": ("a special space", "an ordinary space"),
    "\u200b\ufeff": ("an invisible character", "nothing"),
}
_STRAY = re.compile(
    r"extended character |stray '|null character|unexpected character|non-ASCII characters"
    r"|treating Unicode character|character <U\+\w+> not allowed|source file is not valid UTF-8"
)


def stray_character(diagnostic: Diagnostic, program: ProgramFacts) -> Advice | None:
    if not _STRAY.match(diagnostic.text):
        return None
    if re.match(r"stray '\\(\d\d?|177)'|null character", diagnostic.text):
        return Advice(
            "binary",
            "this file holds bytes that are not text",
            "hand in the source code as plain text, not a compiled program, a document or a zip",
            upsets="file",
            certain=True,
        )
    # g++ points at the start of the word that the character has become part of.
    named = re.match(r"extended character (.) |stray '(.)'", diagnostic.text)
    found = re.search(re.escape(named[1] or named[2]) if named else r"[^\0-~]", diagnostic.after)
    offset = found.start() if found else 0
    character = diagnostic.after[offset : offset + 1]
    what, hint = "this character", "it can stand only inside a string or a comment"
    if character == "\\" and re.match(r"\\[nt0]", diagnostic.after):
        hint = _bare_escape(diagnostic.before, diagnostic.after)
    elif character == "#":
        hint = "a directive must start its line, and a comment is written `/* ... */`"
    elif character.isalpha():
        hint = "write names with the letters a to z, without accents"
    for characters, (name, plain) in _LOOKALIKES.items():
        if character and character in characters:
            what = name
            hint = "retype the line" if plain == "nothing" else f"type {plain} in its place"
    place = diagnostic.place and diagnostic.place._replace(column=diagnostic.place.column + offset)
    message = f"{what} is not part of {program.language(diagnostic).name}"
    message = "this `#` is not the first thing on its line" if character == "#" else message
    return Advice(what, message, hint, upsets="statement", certain=True, place=place)


def _bare_escape(before: str, after: str) -> str:
    """Advise on an escape outside quotes, between the code `before` it and `after` its start."""
    escape = after[:2]
    if len(re.findall(r"""(?<![\\'])"|(?<=')"(?!')""", before + after)) % 2:
        is_opening = '"' not in before and re.search(r"(<<|[(=,]) *$", before)
        return f'the opening `"` is missing before `{escape}`' if is_opening else PAIR_QUOTES
    is_alone = re.search(r"(<<|[(=,]) *$", before) and re.match(r" *(<<|&&|\|\||[;,)])", after[2:])
    if is_alone and not re.search(r"(printf|puts|scanf) *\( *$", before):
        return f"write '{escape}', in single quotes"
    return f"`{escape}` goes inside the double quotes of a string"
