"""Recognise slips in how a name is declared, and in how it is used."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.formats import NO_ADDRESS
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import NAME, Words
from grader.text.shown import clip

_AGAIN = r"re(definition|declaration) of|.*redeclared as different|.*shadows a parameter"
_UNKNOWN = (
    r"'(\w+)' (?:undeclared|was not declared|has not been declared|does not name a type)"
    r"|(?:use of undeclared identifier|unknown type name) '(\w+)'"
)
_INCOMPLETE = r".*(incomplete type|forward references to 'enum')|storage size of|use of enum"
_TYPE_HEAD = re.compile(r"(?:typedef )?(enum|struct)(?: class)?(?: (\w+))?")
_UNSET = r"'(\w+)' (is|may be) used uninit|variable '(\w+)' (is) uninit|variable '(\w+)' is used un"
_UNUSED = r"unused variable '(\w+)'|variable '(\w+)' set but not used"


def declared_again(site: Site) -> Advice | None:
    """Advise on a second declaration, which may be meant as an assignment or a parameter's type."""
    words, at = site.words, site.at
    function = words.function(at)
    if not (function and at in function.body and words.declares(at) and site.says(_AGAIN)):
        return None
    name = clip(words[at], 30)
    parameters = [words.spaced(part) for part in words.parts(function.name + 1, ",")]
    if any(each.endswith(f" {words[at]}") for each in parameters):
        message = f"`{name}` is a parameter of this function already"
        return Advice(message, message, "do not declare it again; a new variable needs a new name")
    if words[at] in parameters:
        message = "a parameter's type goes in the function's `( )`, not in its body"
        hint = "write each parameter's type before its name there, and do not declare it here"
        return Advice("untyped", message, hint, upsets="statement")
    earlier = next((place for place, _ in site.diagnostic.noted), None)
    if not earlier or earlier.file != site.place.file or words[at + 1] != "=":
        return None
    first, statement = words.index(earlier), words.statement(at)
    is_alone = statement.start == at - 1 and not any(words.find(",", statement))
    is_alike = words[words.statement(first).start] == words[at - 1] and words[first + 1] != "["
    if not (is_alone and is_alike and words[first - 1] != "*" and words.bracket(first) is None):
        return None
    message = f"`{name}` is declared already, on line {earlier.line}"
    hint = f"to assign to it, leave out `{words[at - 1]}`; a new variable needs a new name"
    return Advice("declared again", message, hint)


def type_below(site: Site) -> Advice | None:
    """Advise on an `enum` or a `struct` that is needed above its definition."""
    words = site.words
    unknown = site.says(_UNKNOWN)
    if not (unknown or site.says(_INCOMPLETE)):
        return None
    name = next(filter(None, unknown.groups())) if unknown else ""
    statement = words.statement(site.at)
    tags = {words[at + 1] for at in statement if words[at] in ("enum", "struct")}
    for opening in words.find("{", range(site.at, len(words.words))):
        head = _TYPE_HEAD.fullmatch(words.spaced(words.statement(opening)))
        if not head or words.block(opening) is not None:
            continue
        names = {head[2], *(words[part.start] for part in words.parts(opening, ","))}
        if head[1] == "struct":
            names = {head[2]}
        if head[0].startswith("typedef") and NAME.fullmatch(
            words[words.partners.get(opening, -2) + 1]
        ):
            names.add(words[words.partners[opening] + 1])
        if name in names if unknown else head[2] in tags:
            line = words.line(words.statement(opening).start)
            message = f"the `{head[1]}` on line {line} is used before its definition"
            return Advice(message, message, f"move that `{head[1]}` up, above its first use")
    return None


def unset(site: Site) -> Advice | None:
    words = site.words
    if not (match := site.says(_UNSET)):
        return None
    name = match[1] or match[3] or match[5]
    message = (
        f"`{name}` {'is' if 'is' in (match[2], match[4]) else 'may be'} used before it has a value"
    )
    function = words.function(site.at)
    uses = list(words.find(name, function.body)) if function else []
    is_read = (at for at in uses if words[at - 1] == ">>" or _is_scanned(words, at))
    read = next(is_read, None)
    if read is not None and words[read - 1] == ",":
        message, hint = f"`scanf` needs the address of `{name}`", f"write `&{name}`"
        declared = filter(words.declares, uses)
        if not any(words[at - 1] == "*" or words[at + 1] == "[" for at in declared):
            return Advice(NO_ADDRESS, message, hint, place=words.places[read])
    elif read is not None and words.line(read) > site.place.line:
        hint = f"it is not read until line {words.line(read)}; use it only after that read"
        return Advice("unset", message, hint, name)
    hint = "assign it, or read it from the input, before this line"
    if match[2] == "may be" or match[5]:
        hint = "make sure that every path to its use gives it one"
    return Advice("unset", message, hint, name)


def unused(site: Site) -> Advice | None:
    """Keep a student from removing, with a variable, the call that reads the input."""
    words = site.words
    function = words.function(site.at)
    if not ((match := site.says(_UNUSED)) and function):
        return None
    name = match[1] or match[2]
    for at in words.find(name, function.body):
        value = words.spaced(range(at + 1, words.statement(at).stop))
        if effect := re.match(r"= [^,]*?(?:(?!sizeof)\b([A-Za-z_]\w*) \(|\+\+|--)", value):
            hint = "use it where you meant to"
            if effect[1]:
                hint += f", or call `{clip(effect[1], 30)}` without storing its result"
            return Advice("unused result", f"the value of `{name}` is never used", hint, name)
    return None


def char_counter(site: Site) -> Advice | None:
    words = site.words
    if not site.says("array subscript (has|is of) type 'char'"):
        return None
    name = words[site.at + 1]
    is_counted = any(words[at + 1] == "++" or words[at - 1] == "++" for at in words.find(name))
    is_printed = any(words[at - 1] in ("<<", ">>") for at in words.find(name))
    if words[site.at + 2] != "]" or not is_counted or is_printed:
        return None
    message = f"the index `{clip(name, 30)}` is a `char`, which counts only to 127"
    return Advice("char counter", message, "declare it as an `int`")


def _is_scanned(words: Words, at: int) -> bool:
    opening = words.bracket(at)
    is_argument = words[at - 1] in (",", "&") and words[at + 1] in (",", ")")
    return opening is not None and words[opening - 1] == "scanf" and is_argument
