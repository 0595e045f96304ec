"""Recognise the head of a function or a class that does not fit its body or its declaration."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import CONTROLS, NAME, TYPES, Words
from grader.text.shown import clip, plural

_CLASS_HEAD = re.compile(r"(?:class|struct) \w+(?: : [\w ,:<>]+)?")
_UNKNOWN = r"'(\w+)' (?:does not name a type|was not declared|has not been declared)"


def no_parameter_list(site: Site) -> Advice | None:
    """Advise on `int main {`, which C++ reads as a variable with its value in braces."""
    words = site.words
    if site.says("cannot declare '::main' to be a global variable"):
        opening: int | None = site.at + 1
    elif site.is_syntax_error:
        is_past = words[site.at - 1] == "}" and words.block(site.at) is None
        opening = words.partners.get(site.at - 1) if is_past else words.block(site.at)
    else:
        return None
    if opening is None or words[opening] != "{" or words.block(opening) is not None:
        return None
    name, body = words[opening - 1], range(opening, words.partners.get(opening, opening))
    if words[opening - 2] not in (*TYPES, "void") or not NAME.fullmatch(name):
        return None
    if name != "main" and not any(words.find("return", body)):
        return None
    message = f"`{clip(name, 30)}` needs `( )` after it"
    hint = "write `main()`" if name == "main" else "they hold its parameters, and may be empty"
    place = words.places[opening - 1]
    return Advice("main {", message, hint, upsets="file", certain=True, place=place)


def semicolon_before_body(site: Site) -> Advice | None:
    words, at = site.words, site.at
    if words.function(at):
        return None
    if site.says(r"declaration of .* outside of class is not def|expected '\{' before ';'"):
        at = words.statement(at).stop + 1
    elif not site.is_syntax_error:
        return None
    if words.spaced(range(at - 1, at + 1)) != "; {":
        return None
    is_class = _CLASS_HEAD.fullmatch(words.spaced(words.statement(at - 1)))
    if not (is_class or words[at - 2] == ")"):
        return None
    place = words.places[at - 1]
    fixes = (site.edit(place, ";", "", "remove `;`"),)
    what = words[words.statement(at - 1).start] if is_class else "function"
    message = f"this `;` parts the {what} from its body"
    return Advice("; {", message, "remove the `;`", upsets="file", place=place, fixes=fixes)


def body_without_braces(site: Site) -> Advice | None:
    words, at = site.words, site.at
    if not (site.says("expected ';' at end of member decl") and words[at] == ")"):
        return None
    first = words[at + 1]
    is_statement = first in (*CONTROLS, "return", "cin", "cout", "this") or words[at + 2] == "="
    if not is_statement or site.program.unclosed_braces(site.diagnostic):
        return None
    message = "statements follow this function's head, but no `{`"
    hint = "put `{ }` round the function's statements"
    return Advice("no braces", message, hint, upsets="file", place=words.after(at))


def constructor_twice(site: Site) -> Advice | None:
    match = site.says(r"redefinition of '(\w+)(?:<[^(]*>)?::(~?)\1\(")
    if not (match and (lines := _noted_lines(site, "previously defined"))):
        return None
    what = "destructor" if match[2] else "constructor"
    message = f"this {what} is defined already, on line {lines[0]}"
    return Advice(message, message, "keep one of the two")


def unlike_its_declaration(site: Site) -> Advice | None:
    """Set a member function's definition beside the one declaration that has its name."""
    if not (match := site.says(r"no declaration matches '(.*?(\w+)\(.*)'")):
        return None
    name = clip(match[2], 30)
    if "no functions named" in site.diagnostic.notes and "operator" not in match[1]:
        message = f"the class declares no function called `{name}`"
        return Advice(message, message, "")
    declared = re.search(r"candidate is: '(.*)'", site.diagnostic.notes)
    if not (declared and (lines := _noted_lines(site, "candidate is"))):
        return None
    here, there = (re.sub(r"\w+::", "", each) for each in (match[1], declared[1]))
    if here == there or len(here + there) > 100 or "<" in here + there:
        return None
    message = f"this defines `{here}`, but line {lines[0]} declares `{there}`"
    return Advice(message, message, "make the two the same")


def unlike_its_definition(site: Site) -> Advice | None:
    """Advise on a call that fits a function's definition, but not the prototype above it."""
    words = site.words
    match = site.says(r"too (?:few|many) arguments to function '(?:[^'(]*[ *&])?(\w+)[(']")
    if not match or not (lines := _noted_lines(site, "declared here")):
        return None
    defined = [each.name for each in words.functions if words[each.name] == match[1]]
    named = [at for at in words.find(match[1]) if words[at + 1] == "(" and at not in defined]
    declared = [at for at in named if words.line(at) == lines[0] and words.block(at) is None]
    called = [at for at in named if words.line(at) == site.place.line]
    if not len(defined) == len(declared) == len(called) == 1:
        return None
    (body,), (prototype,), (call,) = defined, declared, called
    if words.block(body) is not None or words[body - 1] == "::":
        return None
    if not _count(words, call) == _count(words, body) != _count(words, prototype):
        return None
    message = (
        f"`{clip(match[1], 30)}` is declared with {plural(_count(words, prototype), 'parameter')}, "
        f"but defined on line {words.line(body)} with {_count(words, body)}"
    )
    hint = "give this declaration the same parameters as the definition"
    return Advice(message, message, hint, place=words.places[prototype])


def ambiguous_call(site: Site) -> Advice | None:
    match = site.says(r"call of overloaded '(\w+)[(<].* is ambiguous")
    lines = sorted(set(_noted_lines(site, "candidate")))
    if not match or len(lines) != 2:
        return None
    name = clip(match[1], 30)
    message = f"this call fits both the `{name}` on line {lines[0]} and the one on line {lines[1]}"
    return Advice(message, message, "")


def misplaced_template(site: Site) -> Advice | None:
    words = site.words
    statement = words.statement(site.at)
    if site.says("cannot declare '::main' to be a template"):
        message = "this `template` line applies to `main`, which cannot be a template"
        hint = "it belongs straight above the function or class that uses its types"
        return Advice("template", message, hint, upsets="file", place=words.places[statement.start])
    match = site.says(_UNKNOWN)
    if not match or words.block(site.at) is not None or any(words.find("template", statement)):
        return None
    for at in words.find(match[1], range(statement.start - 1, -1, -1)):
        if words[at - 1] in ("class", "typename") and words[at - 2] in ("<", ","):
            name, line = clip(match[1], 30), words.line(at)
            message = f"the `template` on line {line} gives `{name}` to only one function or class"
            hint = f"each one that uses `{name}` needs a `template` line straight above it"
            return Advice("no template", message, hint, upsets="file")
    return None


def _noted_lines(site: Site, said: str) -> list[int]:
    noted = site.diagnostic.noted
    return [at.line for at, note in noted if at.file == site.place.file and said in note]


def _count(words: Words, name: int) -> int:
    """Count the parameters or arguments that follow a function's name."""
    return sum(words.spaced(part) not in ("", "void") for part in words.parts(name + 1, ","))
