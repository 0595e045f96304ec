"""Say in plain words what the compiler expected at a place, and what it found there."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Diagnostic
from grader.text.shown import clip

_EXPECTED = re.compile(r"expected (.+?)(?: before (.+?)(?: token)?)?")
_WANTED = (
    (r"(?:primary-)?expression", "a value"),
    (r"unqualified-id|identifier(?: or '\(')?|nested-name-specifier|id-expression", "a name"),
    (r"type-specifier|declaration specifiers.*|specifier-qualifier-list|a type", "a type"),
    (r"class-name", "the name of a class"),
    (r"declaration(?: or statement)?", "a declaration"),
    (r"statement", "a statement"),
    (r"constructor, destructor, or type conversion", "a declaration, which starts with a type,"),
    (r"'=', ',', ';', 'asm' or '__attribute__'", "`=`, `,` or `;` after the name"),
    (r"',' or '\.\.\.'", "`,` or `)` after the parameter"),
)
_FOUND = {"numeric constant": "a number", "string constant": "a string"}
_TOKEN = re.compile(r"'([^' ]{1,30})'")


def unexpected(diagnostic: Diagnostic) -> tuple[str, str] | None:
    """Return a message, and an empty hint, since such a diagnostic does not show the cure."""
    if not (match := _EXPECTED.fullmatch(diagnostic.text)):
        return None
    wanted = next((told for each, told in _WANTED if re.fullmatch(each, match[1])), "")
    if not wanted and not _TOKEN.sub("", match[1]).replace("or", "").strip(", "):
        wanted = clip(_TOKEN.sub(r"`\1`", match[1]), 60)
    if not wanted:
        return None
    token = _TOKEN.fullmatch(match[2] or "")
    found = f"`{clip(token[1], 30)}`" if token else _FOUND.get(match[2])
    message = f"the compiler expected {wanted} here"
    return f"{message}, but found {found}" if found else message, ""
