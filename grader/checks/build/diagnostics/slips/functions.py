"""Recognise slips in a function's first line, and in what it returns."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.undeclared import add_prototype, library_header, needs_header
from grader.checks.build.diagnostics.words import NAME, TYPES, Words
from grader.text.shown import clip

_NO_RETURN = r"control reaches end of non-void|no return statement in|non-void function does not"
_NOT_INT = (
    r"return type of 'main'|'(::)?main' must return|return type defaults|'return' with a value"
    r"|void function .* should not"
)
_UNKNOWN = r"'(\w+)' was not declared|use of undeclared identifier '(\w+)'|invalid use of 'this'"
_NOT_A_MEMBER = r"non-member function .*cannot have|.* must have exactly|invalid use of 'this'"


def missing_return(site: Site) -> Advice | None:
    words = site.words
    if not (site.says(_NO_RETURN) and (function := words.function(site.at))):
        return None
    name = clip(words[function.name], 30)
    if name == "main":
        message = "`main` ends without a `return`"
        return Advice("main's return", message, "add `return 0;` before its closing `}`")
    if any(words.find("return", function.body)):
        message = f"`{name}` can reach its end without returning a value"
        return Advice("path", message, "end it with a `return`, for when no other is reached")
    calls = [at for at in words.find(name) if not _is_declared(words, at)]
    is_dropped = calls and all(words.statement(at).start == at for at in calls)
    if is_dropped and name not in site.program.symbols.provided_words:
        message = f"`{name}` returns nothing, but is not declared `void`"
        return Advice("void", message, "no call uses its result, so make its return type `void`")
    message = f"`{name}` has no `return`"
    return Advice("no return", message, "end it with `return` and its result")


def _is_declared(words: Words, name: int) -> bool:
    function = words.function(name)
    return not function or function.name == name


def main_type(site: Site) -> Advice | None:
    words = site.words
    if not site.says(_NOT_INT):
        return None
    function = words.function(site.at) or words.function(site.at + 1)
    if not (function and words[function.name] == "main"):
        return None
    written = words.spaced(range(words.statement(function.name).start, function.name))
    hint = "write `int` in front of `main`"
    if written:
        hint = f"write `int` in place of `{clip(written, 30)}`"
    returns = [words[at + 1] for at in words.find("return", function.body)]
    if ";" in returns:
        hint += ", and `return 0;` in place of `return;`"
    elif site.program.c90 and not returns:
        hint += ", and end with `return 0;`"
    place = words.places[function.name]
    return Advice("main's type", "`main` must return `int`", hint, place=place)


def unused_parameter(site: Site) -> Advice | None:
    words = site.words
    match = site.says(r"unused parameter '(\w+)'|parameter '(\w+)' set but not used")
    if not (match and (function := words.function(site.at))):
        return None
    name, owner = clip(match[1] or match[2], 30), words[function.name]
    message = f"the parameter `{name}` is never used"
    if match[2]:
        message = f"the parameter `{name}` is assigned, but never read"
        return Advice("parameter set", message, "it is a copy, so the caller sees no change", name)
    listed = {words[at] for at in range(function.name + 1, function.body.start)}
    parameters = set(filter(NAME.fullmatch, listed)) - {*TYPES, "const"}
    if owner == "main" and not any(words[at] in parameters for at in function.body):
        hint = f"write `{site.program.language(site.diagnostic).main}`"
    elif all(words[words.statement(at).start] in TYPES for at in function.body):
        hint = f"`{clip(owner, 30)}` has no statements yet: write them"
    else:
        hint = f"use it where you meant to, or write `(void) {name};` if it is not needed"
    return Advice("unused parameter", message, hint, name)


def member_without_class(site: Site) -> Advice | None:
    """Advise on a member function that is defined without `Class::`, and so sees no members."""
    words = site.words
    if site.is_c or not site.says(f"{_UNKNOWN}|{_NOT_A_MEMBER}|.*is private|.*with no type"):
        return None
    function = words.function(site.at) or words.function(words.statement(site.at).stop)
    if not function or words[function.name - 1] in ("::", "~") or _class_of(words, function.name):
        return None
    name, unknown = words[function.name], site.says(_UNKNOWN)
    member = (unknown[1] or unknown[2]) if unknown else None
    for file in site.code.lines:
        other = site.program.words(file)
        for at in other.find(name):
            found = other[at + 1] == "(" and not other.function(at) and _class_of(other, at)
            if not found or "friend" in other.spaced(other.statement(at)):
                continue
            owner, body = found
            if not member or any(other.find(member, body)):
                place, full = words.places[function.name], f"{clip(owner, 30)}::{clip(name, 30)}"
                fixes = (site.edit(place, "", f"{owner}::", f"write `{full}`"),)
                message = (
                    f"without `{clip(owner, 30)}::` this function is not a member of the class"
                )
                hint = f"write `{full}` here"
                return Advice("no class", message, hint, upsets="file", place=place, fixes=fixes)
    return None


def _class_of(words: Words, at: int) -> tuple[str, range] | None:
    """Find the name and the body of the class that directly holds a word."""
    opening = words.block(at)
    if opening is None or opening not in words.partners:
        return None
    head = re.search(r"\b(?:class|struct) (\w+)", words.spaced(words.statement(opening)))
    return head and (head[1], range(opening, words.partners[opening]))


def called_too_early(site: Site) -> Advice | None:
    """Advise on a definition that conflicts only with what C assumed at an earlier call."""
    match = site.says(r"conflicting types for '(\w+)'")
    calls = [at for at, note in site.diagnostic.noted if "implicit declaration" in note]
    if not (match and calls):
        return None
    message = f"`{clip(match[1], 40)}` is used before its declaration on line {site.place.line}"
    hint = add_prototype(site.program.words(calls[0].file), calls[0])
    return Advice(f"undeclared {match[1]}", message, hint, place=calls[0])


def overload_in_header(site: Site) -> Advice | None:
    """Advise on a library function of which another header declares only other versions."""
    match = site.says(r"no matching function for call to '(\w+)")
    if (
        not match
        or match[1] in site.program.symbols.names
        or site.words[site.at - 2] in (".", "->")
    ):
        return None
    header = library_header(match[1], site.diagnostic, site.program)
    if (
        header != "algorithm"
        or "iterator" not in site.diagnostic.text
        or match[1] in ("max", "min", "swap")
    ):
        return None
    needs_std = not (site.program.opens_std or site.diagnostic.before.endswith("std::"))
    advice = needs_header(match[1], header, needs_std=needs_std)
    return Advice(advice.kind, advice.message, advice.hint, several=advice.several)
