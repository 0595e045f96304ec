"""Recognise a class, or a word that belongs in one, where the compiler cannot use it."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import NAME, Words
from grader.text.shown import clip


def access_outside_class(site: Site) -> Advice | None:
    words, at = site.words, site.at
    if not (site.is_syntax_error and words[at] in ("public", "private", "protected")):
        return None
    function = words.function(at)
    if not function or words[at + 1] != ":" or words.block(at) != function.body.start - 1:
        return None
    if words.block(function.name) is not None or site.program.unclosed_braces(site.diagnostic):
        return None
    name = clip(words[function.name], 30)
    message = f"`{words[at]}:` belongs in a class, but this is the function `{name}`"
    return Advice("access", message, "", upsets="file")


def unknown_template(site: Site) -> Advice | None:
    """Advise on `int Box<T>::size()` where no `Box` has been seen."""
    words, at = site.words, site.at - 1
    if not (site.says("expected initializer before '<'") and NAME.fullmatch(words[at])):
        return None
    if not re.match(r"< [\w ,]+ > ::", words.spaced(range(site.at, site.at + 12))):
        return None
    head = re.compile(rf"\b(?:class|struct)\s+{words[at]}\b")
    if any(head.search(line) for lines in site.code.lines.values() for line in lines):
        return None
    message = f"no class template called `{clip(words[at], 30)}` is declared above this line"
    hint = "before `::`, write the name of the class that this function belongs to"
    return Advice(message, message, hint, upsets="statement", place=words.places[at])


def hidden_class(site: Site) -> Advice | None:
    words, name = site.words, site.words[site.at]
    if not (site.says(r"'\w+' does not name a type") and _is_class(words, name, site.at)):
        return None
    for at in words.find(name, range(site.at)):
        if words.declares(at) and words[at + 1] == ";" and words.block(at) == words.block(site.at):
            message = f"the variable `{clip(name, 30)}` on line {words.line(at)} hides the class"
            return Advice(message, message, "rename that variable", name, upsets="statement")
    return None


def constant_container(site: Site) -> Advice | None:
    match = site.says(r"passing 'const std::(?:__cxx11::)?(?:basic_)?(\w+)<.*' as 'this' argument")
    if not match:
        return None
    message = f"this `{clip(match[1], 30)}` is `const` here, and this operation may change it"
    hint = "read a `const` map with `.at(key)`" if "operator[]" in site.diagnostic.notes else ""
    return Advice(message, message, hint if "map" in match[1] else "")


def closed_member(site: Site) -> Advice | None:
    """Advise on a member that is protected, or is private for want of any label."""
    words = site.words
    match = site.says(r"'(?:[^(]*?(\w+)(?:<[^(]*>)?)::(~?\w+)([( ][^']*)?' is (private|protected) ")
    if not match:
        return None
    name, is_function = clip(match[2], 30), (match[3] or "").startswith("(")
    what = f"this constructor of `{name}`" if match[1] == match[2] else f"`{name}`"
    if match[4] == "protected":
        message = f"{what} is protected, so it cannot be used here"
        hint = "reach it through a public member function, if it should stay protected"
        return Advice(message, message, "" if is_function else hint)
    declared = [words.index(at) for at, _ in site.diagnostic.noted if at.file == site.place.file]
    opening = words.block(declared[0]) if declared else None
    if opening is None or not is_function or words[words.statement(opening).start] != "class":
        return None
    if {"public", "private", "protected"} & {*words.words[opening : declared[0]]}:
        return None
    message = f"{what} is private, as is all in a `class` until `public:`"
    hint = f"to use it here, declare it below a `public:` (it is on line {words.line(declared[0])})"
    return Advice(message, message, hint)


def _is_class(words: Words, name: str, before: int) -> bool:
    return any(words[at - 1] in ("class", "struct") for at in words.find(name, range(before)))
