"""Recognise text that is not code, and statements, outside every function."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.punctuation import outside_function
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import TYPES

_NOT_A_DECLARATION = r"expected |'\w+' does not name a type|unknown type name"
_OF_CODE = frozenset(
    {*TYPES, "void", "struct", "class", "enum", "union", "typedef", "using", "namespace", "const"}
    | {"template", "static", "auto", "main", "public", "private", "else", "return", "include"}
)


def stray_text(site: Site) -> Advice | None:
    words = site.words
    at = min(site.at, len(words.words) - 1)
    if not site.says(_NOT_A_DECLARATION) or at < 0 or words.block(at) is not None:
        return None
    if words.words.count("{") != words.words.count("}") or words.function(at):
        return None
    line = [each for each in range(at - 50, at + 50) if words[each]]
    line = [each for each in line if words.line(each) == words.line(at)]
    first, text = line[0], " ".join(words[each] for each in line)
    if words[first - 1] not in ("", ";", "}"):
        return None
    place = words.places[first]
    if text == "* /":
        return Advice("*/", "this `*/` closes no comment", "", upsets="file", place=place)
    if re.fullmatch(r"\w+ \( .*\)( ;)?", text) and site.says("expected (constr|declaration spec)"):
        is_call = any(re.match(r"""["'\d&]""", words[each]) for each in line)
        is_call = is_call and not _OF_CODE & {*text.split()} and words[line[-1] + 1] != "{"
        return outside_function(site.diagnostic, site.program) if is_call else None
    # A declaration may go on in the next line, as in `Node*` above `find(...)`.
    following = line[-1] + 1
    goes_on = words[following] not in ("", *_OF_CODE) and re.search(
        r"[;(=]", words.spaced(range(following, following + 3))
    )
    if re.search(r"[;(){}=\[<]", text) or _OF_CODE & {*text.split()} or goes_on:
        return None
    if len(line) > 1 and words[first].isidentifier() and words.words.count(words[first]) > 1:
        return None  # It may be a type of the program's own.
    if words[following] == "{" or site.code.lines[place.file][place.line - 2].endswith("\\"):
        return None
    message = "this text is outside every function, and is not a declaration"
    hint = "if it is not part of the program, remove it or make it a comment"
    return Advice("stray text", message, hint, upsets="file", place=place)
