"""Advise on a name of the student's own that is not declared where it is used."""

from __future__ import annotations

import re
from dataclasses import replace

from grader.checks.build.diagnostics.code import Place
from grader.checks.build.diagnostics.diagnostic import Advice, Diagnostic, ProgramFacts, Several
from grader.checks.build.diagnostics.library import HEADER_OF, LIKELY_HEADER, NAME_SINCE
from grader.checks.build.diagnostics.words import CONTROLS, TYPES, Words
from grader.cpp import syntax
from grader.text.shown import clip

_OF_C = ("cassert", "cctype", "cfloat", "climits", "cmath", "cstdio", "cstdlib", "cstring", "ctime")
_COMMON = ("int", "char", "bool", "void", "long", "float", "double", "unsigned")
_COMMON_IN_CPP = ("string", "vector", "ifstream", "ofstream", "stringstream")


def undeclared(
    name: str, declared: Place | None, guess: str, diagnostic: Diagnostic, program: ProgramFacts
) -> Advice:
    """Advise on `name`, which is `declared` somewhere or else may be a misspelling of `guess`."""
    shown, place = f"`{clip(name, 40)}`", diagnostic.place
    following = diagnostic.after.removeprefix(name).lstrip()
    following = re.sub(r"^(?:and|or)\b", "||", following)
    is_call = following.startswith("(")
    declares = re.match(r"(<.*> *|[*&] ?|)[A-Za-z_]\w* *([;=,()\[{:]|$)", following)
    is_type = declares and ("type" in diagnostic.text or following[0] not in "*&<")
    starts_declaration = not diagnostic.before.strip() and re.match(r"[*&]+ ?\w+ *[=;]", following)
    is_type = is_type or bool(starts_declaration)
    header = library_header(name, diagnostic, program)
    message = f"{shown} has not been declared"
    if place and not (declared or is_call):
        declared = _listed_later(name, place, program.words(place.file))
    if declared and place:
        declared = _nearest(name, place, program.words(place.file)) or declared
        message, hint = _out_of_sight(shown, declared, place, is_call, program)
    elif header and (is_call or name.isupper() or re.match(r"< *[A-Za-z].*>", following)):
        is_reached = program.opens_std or diagnostic.before.endswith("std::")
        needs_std = not (is_reached or header in _OF_C or program.is_c(diagnostic))
        advice = needs_header(name, header, needs_std=needs_std)
        return replace(advice, kind=f"undeclared {name}", name=name, certain=False)
    elif name in LIKELY_HEADER and is_call and not program.is_c(diagnostic):
        hint = "" if program.opens_std else f"if you mean the library's, write `std::{name}`"
    elif name == "gets":
        message, hint = (
            "`gets` is no longer in the language",
            "use `fgets`, which keeps the line's '\\n'",
        )
    elif is_type and (meant := _common_type(name, program.is_c(diagnostic))):
        message = f"{shown} stands where a type belongs, but no such type is declared"
        hint = f"if you mean `{meant}`, correct the spelling"
    elif _is_misspelling(name, guess, is_call, diagnostic, program):
        hint = f"did you mean `{clip(guess, 40)}`? spelling and capitals must match"
    elif is_call:
        hint = "write this function above its first call, or correct the name"
    elif is_type:
        message = f"{shown} stands where a type belongs, but no such type is declared"
        hint = "correct the name, or define the type above this line"
    elif following.startswith("::"):
        message, hint = f"no class or namespace called {shown} is declared above this line", ""
    elif "type" in diagnostic.text or re.match(r"\w", following):
        message, hint = f"{shown} is neither a keyword nor a name declared above this line", ""
    elif name.isupper() and len(name) > 1:
        hint = "define this constant at the top of the file, or correct the name"
    else:
        where = "at the top of the function" if program.c90 else "before this line"
        hint = f"declare it, with its type, {where}, or correct the name"
    return Advice(f"undeclared {name}", message, hint, name)


def library_header(name: str, diagnostic: Diagnostic, program: ProgramFacts) -> str | None:
    """Name the header that would declare a library name, unless it is included already."""
    header = LIKELY_HEADER.get(name)
    if header and program.is_c(diagnostic):
        header = f"{header[1:]}.h" if header in _OF_C else None
    is_included = {header, "bits/stdc++.h"} & program.headers
    return None if is_included or NAME_SINCE.get(name, 0) > 2011 else header


def needs_header(name: str, header: str, *, needs_std: bool = False) -> Advice:
    hint = for_all = f"add `#include <{header}>` at the top of the file"
    name = clip(name, 40)
    if needs_std:
        hint += f", and write `std::{name}`"
        for_all += ", and write `std::` before each"
    several = Several(name, f"{{}} need the header <{header}>", for_all)
    message = f"`{name}` needs the header <{header}>"
    return Advice(f"<{header}>", message, hint, certain=True, several=several)


def add_prototype(words: Words, call: Place) -> str:
    return f"put its prototype (its first line and a `;`) above {_user(words, call)}"


def _user(words: Words, used: Place) -> str:
    """Name the function that holds a place, or else its line."""
    function = words.function(words.index(used))
    return f"`{clip(words[function.name], 30)}`" if function else "this line"


def _listed_later(name: str, used: Place, words: Words) -> Place | None:
    """Find a variable that is declared after a `,`, as `b` is in `int a, b;`."""
    listed = (at for at in words.find(name) if words[at - 1] == "," and words.declares(at))
    places = (words.places[at] for at in listed if words[at + 1] in (",", ";", "=", "["))
    return next((place for place in places if place != used), None)


def _nearest(name: str, used: Place, words: Words) -> Place | None:
    """Find the last declaration of a variable above a use, in the same function."""
    at = words.index(used)
    function = words.function(at)
    above = words.find(name, range(at - 1, function.name if function else at, -1))
    return next((words.places[each] for each in above if words.declares(each)), None)


def _out_of_sight(
    shown: str, declared: Place, used: Place, is_call: bool, program: ProgramFacts
) -> tuple[str, str]:
    theirs, ours = program.words(declared.file), program.words(used.file)
    at = theirs.index(declared)
    owner = theirs.function(at)
    is_local = owner and owner.name != at
    where = f"on line {declared.line}"
    where += "" if declared.file == used.file else f" of {clip(declared.file, 30)}"
    hidden = f"{shown} is not visible here"
    user = ours.function(ours.index(used))
    if owner and is_local and (theirs is not ours or owner != user):
        if user and any(theirs.find(ours[user.name], owner.body)):
            hidden += f": the one {where} belongs to `{clip(theirs[owner.name], 30)}`"
        elif user:
            hidden = f"{shown} has not been declared in {_user(ours, used)}"
        return hidden, "declare it here or as a parameter, or correct the name" if user else ""
    if not is_local and (theirs.bracket(at) is not None or theirs.block(at) is not None):
        block = theirs.block(at)
        is_member = block is not None and theirs[block - 2] in ("class", "struct")
        if block is not None and is_member and theirs.bracket(at) is None:
            hidden += f": the one {where} is a member of `{clip(theirs[block - 1], 30)}`"
        return hidden, ""  # It is a member, or a prototype's parameter.
    if declared.file != used.file:
        if declared.file.endswith(syntax.HEADERS):
            return hidden, f"it is declared in {clip(declared.file)}; include that before this line"
        return hidden, f"it is in {clip(declared.file)}; this file needs a declaration of it too"
    if declared > used:
        hint = f"move that declaration above {_user(ours, used)}"
        if is_call:
            hint = add_prototype(ours, used)
        elif is_local:
            hint = "if you mean that one, declare it above this line; if not, correct the name"
        return f"{shown} is used before its declaration {where}", hint
    if not is_local:
        return f"the compiler does not know {shown} here, although it appears {where}", ""
    message = f"{hidden}: the one {where} ends with its block or loop"
    return (
        message,
        f"use a variable that is visible here, or declare {shown} where this line sees it",
    )


def _common_type(name: str, is_c: bool) -> str | None:
    """Find the everyday type that a name is one slip of the finger from."""
    for meant in _COMMON if is_c else (*_COMMON, *_COMMON_IN_CPP):
        at = next(at for at in range(len(meant), -1, -1) if name.startswith(meant[:at]))
        typed, right = name[at:], meant[at:]
        is_swapped = typed[1::-1] + typed[2:] == right
        is_edited = typed[1:] in (right, right[1:]) or typed == right[1:]
        if name != meant and (is_swapped or (is_edited and len(meant) > 4)):
            return meant
    return None


def _is_misspelling(
    name: str, guess: str, is_call: bool, diagnostic: Diagnostic, program: ProgramFacts
) -> bool:
    """Trust the compiler's guess, unless the name may as well be one that was never declared."""
    if guess.lower() == name.lower():
        return True
    words = program.words(diagnostic.place.file).words if diagnostic.place else ()
    if guess in HEADER_OF and guess not in program.declarations:
        return len(name) > 3 and (is_call or guess in ("cout", "endl", "string"))
    if guess in (*TYPES, *CONTROLS, "main") or not (
        guess in words or guess in program.declarations
    ):
        return False
    is_sibling = re.sub(r"\d", "", name) == re.sub(r"\d", "", guess)
    is_opposite = {"min", "max"} <= set(re.findall("min|max", f"{name} {guess}".lower()))
    return len(name) > 3 and words.count(name) <= 2 and not (is_sibling or is_opposite)
