"""Recognise a keyword that is misspelt, used as a name, or borrowed from another language."""

from __future__ import annotations

import difflib
import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import CONTROLS, NAME, TYPES

USING = "using namespace"
"""Advice of this kind is on a mistyped `using namespace std;`."""

_UNKNOWN = (
    r"implicit decl|.*(?:not declared|undeclared|not been declared|does not name a type)"
    r"|unknown type"
)
_KEYWORDS = (*CONTROLS, "else", "return", "do", "break", "case", "continue", "default")
_BEFORE_A_VALUE = (
    *("return", "int", "char", "float", "double", "void", "const", "else", "using"),
    *("unsigned", "long", "bool", "struct", "typedef", "template"),
)
_RESERVED = (*_KEYWORDS, "union", "struct", "enum", "goto", "register", "auto", "extern")
_RESERVED_IN_CPP = (
    *("new", "class", "delete", "this", "friend", "template", "try", "catch", "throw", "export"),
    *("public", "private", "and", "or", "xor", "not", "true", "false", "namespace", "using"),
)
_ALONE = {"elif": "else if", "elseif": "else if", "elsif": "else if", "return0": "return 0"}
_IN_A_STREAM = {"end1": "endl", "end": "endl", "enl": "endl", "edl": "endl", "ednl": "endl"}
_BORROWED = {"True": "true", "False": "false", "boolean": "bool", "null": "NULL", "Null": "NULL"}
_LOGICAL = {"and": "&&", "or": "||", "not": "!", "mod": "%"}


def misspelt_using(site: Site) -> Advice | None:
    file, number, _ = site.place
    match = re.fullmatch(r"\s*(\w[\w ]{12,24};)\s*", site.code.lines[file][number - 1], re.A)
    if site.is_c or not match or not (site.is_syntax_error or site.says(_UNKNOWN)):
        return None
    right, typed = "using namespace std;", match[1]
    is_other = typed.split()[:2] == ["using", "namespace"]
    is_close = bool(difflib.get_close_matches(typed.lower(), [right], 1, 0.85))
    is_close = is_close or bool(re.fullmatch(r"(using +\w+|\w+ +namespace) +std *;", typed))
    if is_other or not is_close or not re.search(r"std ?;", typed.lower()):
        return None
    place, hint = site.place._replace(column=match.start(1) + 1), f"write `{right}`"
    fixes = (site.edit(place, typed, right, hint),)
    message = "this `using` line is mistyped"
    return Advice(USING, message, hint, upsets="file", certain=True, place=place, fixes=fixes)


def misspelt_keyword(site: Site) -> Advice | None:
    words = site.words
    if not (site.is_syntax_error or site.says(_UNKNOWN)):
        return None
    at = site.at
    if words[at] in _IN_A_STREAM and words[at - 1] == "<<" and words[at + 1] == ";":
        meant: str | None = _IN_A_STREAM[words[at]]
    elif words[at] in _LOGICAL and site.is_c and words.header(at) is not None:
        is_operator = site.is_syntax_error or NAME.fullmatch(words[at + 1])
        meant = _LOGICAL[words[at]] if is_operator else None
    else:
        at = words.statement(at - 1).start if site.is_syntax_error else at
        meant = _meant(site, at)
    if not meant or meant == words[at] or words[at] in site.program.symbols.names:
        return None
    word, place = words[at], words.places[at]
    fixes = (site.edit(place, word, meant, f"write `{meant}`"),)
    message = f"`{word}` is not a word of {site.program.language(site.diagnostic).name}"
    return Advice(word, message, f"write `{meant}`", upsets="file", place=place, fixes=fixes)


def _meant(site: Site, at: int) -> str | None:
    """Find the keyword that fits what follows the first word of a statement."""
    words = site.words
    word, following = words[at].lower(), words[at + 1]
    if words.statement(at).start != at or following in ("=", ".", "[") or len(word) > 10:
        return None
    if word in _ALONE or word in _KEYWORDS:
        return _ALONE.get(word, word)
    if following == "(" and words[words.partners.get(at + 1, at) + 1] == "{" and words.function(at):
        candidates: tuple[str, ...] = CONTROLS
    elif re.match(r"[\w{]", following) and words[at] not in TYPES:
        candidates = ("else",) if following == "{" else _BEFORE_A_VALUE
    else:
        return None
    swapped = [each for each in candidates if sorted(each) == sorted(word)]
    close = difflib.get_close_matches(word, candidates, 1, 0.8) if len(word) > 4 else []
    return next(iter(swapped or close), None)


def keyword_as_name(site: Site) -> Advice | None:
    words = site.words
    if not (site.is_syntax_error or site.says("multiple types|two or more data types")):
        return None
    for at in (site.at, site.at - 1):
        word, following = words[at], words[at + 1]
        is_reserved = word in _RESERVED or (not site.is_c and word in _RESERVED_IN_CPP)
        is_function = following == "(" and not words.function(at - 2)
        is_named = is_function or following in ("=", ",", ";", "[", ")")
        if is_reserved and is_named and (words[at - 1] == "void" or words.declares(at)):
            what = "function" if is_function else "variable"
            message = f"`{word}` is a keyword, so it cannot name a {what}"
            hint = "choose another name"
            return Advice(message, message, hint, upsets="file", place=words.places[at])
    return None


def borrowed_word(site: Site) -> Advice | None:
    word = site.words[site.at]
    if word not in _BORROWED or word in site.program.declarations or not site.says(_UNKNOWN):
        return None
    if site.is_c and _BORROWED[word] != "NULL":
        return None
    message = f"`{word}` is not a word of {site.program.language(site.diagnostic).name}"
    is_pointer = _BORROWED[word] == "NULL"
    hint = "a pointer to nothing is `NULL`" if is_pointer else f"write `{_BORROWED[word]}`"
    meant = _BORROWED[word]
    fix = site.edit(site.words.places[site.at], word, meant, f"write `{meant}`")
    return Advice(word, message, hint, word, fixes=() if is_pointer else (fix,))


def boolean_in_c(site: Site) -> Advice | None:
    word = site.words[site.at]
    if not (site.is_c and site.says(_UNKNOWN) and word in ("bool", "true", "false")):
        return None
    hint = "add `#include <stdbool.h>` at the top of the file"
    return Advice("<stdbool.h>", f"`{word}` needs the header <stdbool.h>", hint, upsets="statement")
