"""Recognise a variable that has a function's name, or is taken for a function of the library."""

from __future__ import annotations

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.library import LIKELY_HEADER
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import NAME, Words
from grader.text.shown import clip

_AS_VALUE = (
    r"overloaded function with no contextual|assignment of function|.*<unresolved overloaded"
    r"|(?:no match for 'operator|invalid operands).*'[\w *]+\([^']*\)(?: noexcept)?'"
    r"|invalid conversion from '[^']*\(\*\)\([^']*' to '(?:int|double|char|long[\w ]*)'"
    r"|cannot resolve overloaded|no (?:post|pre)-(?:in|de)crement"
)
_OF_THE_LIBRARY = frozenset(
    {"index", "j0", "j1", "y0", "y1", "left", "right", "next", "prev", "begin", "end", "distance"}
    | {"remove", "div", "read", "time"}
)


def taken_name(site: Site) -> Advice | None:
    match = site.says(r"'(?:[^'(]*[ *&])?(\w+)(?: \[[^']*|\([^']*)?' redeclared as different kind")
    if not match:
        return None
    name = clip(match[1], 30)
    if site.diagnostic.noted:
        message = f"the name `{name}` is taken already, on line {site.diagnostic.noted[0][0].line}"
        hint = "give one of the two another name"
    else:
        message, hint = f"`{name}` is already a name in the library", "rename yours, everywhere"
    return Advice(message, message, hint, name, upsets="statement")


def function_as_variable(site: Site) -> Advice | None:
    words = site.words
    if site.diagnostic.in_library or not site.says(_AS_VALUE):
        return None
    if site.says("no matching|too |.*'operator(<<|>>)'.* and '(?!<unres|[^']*\\()"):
        return None
    own = {words[each.name] for each in words.functions}
    for at in (site.at, site.at - 1, site.at + 1, site.at - 2):
        name = words[at]
        if not NAME.fullmatch(name) or words[at + 1] in ("(", "<", "::", "."):
            continue
        if words[at - 1] in (".", "->") and words[at + 1] == "[" and site.says("invalid types"):
            message = f"`{clip(name, 30)}` is a function, so it takes `( )`, not `[ ]`"
            return Advice(message, message, "", place=words.places[at])
        if words[at - 1] in (".", "->", "::") or _may_be_variable(words, name, at):
            continue
        if name in own:
            message = f"`{clip(name, 30)}` is a function, but is used like a variable"
            return Advice(message, message, "", place=words.places[at])
        is_library = name in _OF_THE_LIBRARY or LIKELY_HEADER.get(name) in ("algorithm", "cmath")
        if is_library:
            message = f"no variable `{name}` is declared here, so this is the library's function"
            hint = "if you mean a variable, declare it before this line"
            return Advice(message, message, hint, place=words.places[at])
    return None


def _may_be_variable(words: Words, name: str, used: int) -> bool:
    """Tell whether something above a use, in its function or outside all, may declare the name."""
    return any(
        words[at + 1] != "("
        and words.function(at) in (None, words.function(used))
        and (words[at - 1] in (",", "*", "&", ">", ">>") or words[at - 1].isidentifier())
        for at in words.find(name, range(used))
    )


def variable_as_function(site: Site) -> Advice | None:
    match = site.says(r"called object '(\w+)' is not|'(\w+)' cannot be used as a function")
    name = match and (match[1] or match[2])
    own = {site.words[each.name] for each in site.words.functions}
    opening = site.at if site.words[site.at] == "(" else site.at + 1
    is_library = name in ("max", "min", "pow") and len(site.words.parts(opening, ",")) == 2
    if not name or not (name in own or (is_library and not site.is_c)):
        return None
    message = f"the variable `{clip(name, 30)}` hides the function of that name"
    return Advice(message, message, "rename the variable")


def library_overload(site: Site) -> Advice | None:
    match = site.says(r"call (?:of overloaded|to) '(\w+).* is ambiguous")
    own = {site.words[each.name] for each in site.words.functions}
    if not (match and match[1] in own and f" std::{match[1]}(" in site.diagnostic.notes):
        return None
    name = clip(match[1], 30)
    message = f"this call fits both your `{name}` and the library's `std::{name}`"
    return Advice(message, message, "rename yours, everywhere")
