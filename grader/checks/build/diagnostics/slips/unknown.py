"""Recognise an unknown name that is neither the library's nor a variable to declare."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.library import ARGUMENTS, LIKELY_HEADER
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import NAME, TYPES
from grader.text.shown import clip, plural

_UNDECLARED = r"'(\w+)' (?:was not declared|undeclared)|use of undeclared identifier '(\w+)'"
_OF_JAVA = re.compile(
    r"\s*(?:import +java\.|public +(?:final +)?class +\w+|package +[\w.]+;"
    r"|.*\bpublic +static +void +main *\( *String\b)"
)
_MOST_NAMES = 6


def size_of_type(site: Site) -> Advice | None:
    words = site.words
    for at in (site.at, site.at - 2):
        is_size = words[at].lower() in ("size", "sizof", "siezof", "size_of", "sizeoff")
        is_of_type = words[at + 2] in TYPES and (words[at + 1], words[at + 3]) == ("(", ")")
        if is_size and is_of_type and words[at] in _unknown_here(site):
            message = f"`{words[at]}` has not been declared, and is given a type"
            hint = "the size of a type is written with `sizeof`"
            return Advice("sizeof", message, hint, upsets="statement", place=words.places[at])
    return None


def unlike_the_library(site: Site) -> Advice | None:
    """Advise on a call with a number of arguments that the library's function does not take."""
    words, at = site.words, site.at
    name = words[at]
    if not (site.says(_UNDECLARED) and name in ARGUMENTS and words[at + 1] == "("):
        return None
    parts = words.parts(at + 1, ",")
    given = sum(map(bool, parts))
    if not parts or given in ARGUMENTS[name] or name in site.program.declarations:
        return None
    if words[at - 1] == "::" or site.is_c or any(words.find("<", range(at, parts[-1].stop))):
        return None
    message = f"no function `{name}` with {plural(given, 'argument')} has been declared"
    return Advice(message, message, "", name)


def undefined_macro(site: Site) -> Advice | None:
    """Advise on `rep(i, n) {`, where the compiler complains of the arguments first."""
    words = site.words
    opening = site.at + 1 if words[site.at + 1] == "(" else words.bracket(site.at)
    if opening is None or opening not in words.partners or not site.says(_UNDECLARED):
        return None
    name, following = words[opening - 1], words[words.partners[opening] + 1]
    is_unknown = any(name in names for names in site.program.unknown.values())
    if not is_unknown or words.statement(opening).start != opening - 1:
        return None
    is_new = words[opening + 1] in _unknown_here(site) and words[opening + 2] == ","
    if not (is_new and (following == "{" or NAME.fullmatch(following))):
        return None
    message = f"`{clip(name, 30)}` is used like a loop, but no such macro is defined"
    hint = "write the loop with `for`, or `#define` the macro above this line"
    return Advice(message, message, hint, upsets="file", place=words.places[opening - 1])


def several_unknown(site: Site) -> Advice | None:
    """Name all the variables on a line that the program declares nowhere."""
    words, names = site.words, _unknown_here(site)
    if not (site.says(_UNDECLARED) and 1 < len(names) <= _MOST_NAMES and words[site.at] in names):
        return None
    for name in names:
        is_other = name in LIKELY_HEADER or name in site.program.declarations
        if is_other or any(
            words.declares(at) or re.match(r"[\w(]", words[at + 1]) for at in words.find(name)
        ):
            return None
    if "did you mean" in site.diagnostic.text:
        return None
    *others, last = (f"`{clip(name, 20)}`" for name in names)
    message = f"{', '.join(others)} and {last} have not been declared"
    return Advice(message, message, "declare each with its type, or correct the names", names[0])


def java(site: Site) -> Advice | None:
    line = site.code.lines[site.place.file][site.place.line - 1]
    if not (_OF_JAVA.match(line) and re.search(r"\bSystem\.(?:out|in)\b", site.words.text)):
        return None
    message = f"this is Java, but is built as {site.program.language(site.diagnostic).name}"
    return Advice("java", message, "", upsets="file")


def _unknown_here(site: Site) -> list[str]:
    return [*dict.fromkeys(site.program.unknown.get(site.place[:2], ()))]
