"""Recognise a value of the wrong kind: a string for a character, or a function for its result."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice, Reach
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import CONTROLS, TYPES

_ONE_CHARACTER = re.compile(r'"(\\.|[^"\\])"')
_POINTER_FOR_NUMBER = (
    r".*comparison between pointer and integer|.*makes integer from pointer.*"
    r"|(?:invalid conversion from|cannot convert) 'const char ?\*' to '(?:char|int)'"
    r"|invalid conversion from 'const char\*' to '.*value_type'|case label does not reduce"
    r"|incompatible pointer to integer|.*comparison (?:with|against a) string literal"
    r"|conversion from 'const char\*' to '\w+' in a converted|integer constant expression must"
    r"|cast from 'const char\*' to 'char'"
    r"|.* from incompatible type 'const char ?\["
)
_NUMBER_FOR_POINTER = (
    r".*makes pointer from integer|invalid conversion from '(?:char|int)' to 'const char\*'"
    r"|.*comparison between pointer and integer|incompatible integer to pointer"
    r"|conversion from '(?:char|int)' to non-scalar type '.*string"
    r"|no match for 'operator[=!]=' \(operand types are '.*string.*' and '(?:char|int)'"
)
_TOO_LONG = r"multi-character (?:character constant|literal)|character constant too long"


def string_for_character(site: Site) -> Advice | None:
    words = site.words
    if not site.says(_POINTER_FOR_NUMBER):
        return None
    near = [site.at, site.at + 1, site.at - 1, site.at + 2, site.at + 3]
    near = near if words[site.at] == "(" else near[:-1]  # A cast stands before its value.
    literal = next((at for at in near if words[at].startswith('"')), None)
    if literal is None:
        return None
    if site.says(".*string literal") and "pointer and integer" not in site.alongside:
        return None
    shown, place = words.quote(range(literal, literal + 1)), words.places[literal]
    if not (match := _ONE_CHARACTER.fullmatch(words[literal])):
        message = f"{shown} is a string, but a single character or number is needed here"
        return Advice("string", message, "", place=place)
    character = {"'": "\\'", '\\"': '"'}.get(match[1], match[1])
    message = f"{words[literal]} is a string, but a single character is needed here"
    return Advice("character", message, f"write '{character}', in single quotes", place=place)


def character_for_string(site: Site) -> Advice | None:
    words = site.words
    if not site.says(f"{_TOO_LONG}|{_NUMBER_FOR_POINTER}"):
        return None
    literal = next((at for at in (site.at, site.at + 1) if words[at].startswith("'")), None)
    if literal is None:
        return None
    inside, place = words[literal][1:-1], words.places[literal]
    if site.says(".*comparison between") and len(inside.removeprefix("\\")) < 2:
        return None
    is_single = words[literal - 1] in ("==", "!=", "case") or words[literal - 2] == "putchar"
    if re.fullmatch(r"/[nt0]", inside):
        message, hint = f"'{inside}' is two characters", f"write '\\{inside[1]}', with a backslash"
    elif inside == "EOF":
        message, hint = "'EOF' is three characters", "write `EOF` without quotes"
    elif not inside.isascii() and len(inside) == 1:
        message, hint = "this letter takes more than one `char`", ""
    elif is_single and "pointer and integer" in site.alongside:
        message = "single quotes hold exactly one character"
        hint = "put text in double quotes, and compare it with `strcmp(a, b) == 0`"
    elif is_single and site.says(_TOO_LONG):
        message = "single quotes hold exactly one character"
        hint = "handle one character at a time; a number needs no quotes"
    else:
        message = "single quotes make a character, but a string is needed here"
        message = "single quotes hold exactly one character" if site.says(_TOO_LONG) else message
        is_text = words[literal - 1] == "<<" or re.search(_NUMBER_FOR_POINTER, site.alongside)
        hint = "put text in double quotes" + ("" if is_text else "; a number needs none")
    return Advice("quotes", message, hint, place=place)


def uncalled(site: Site) -> Advice | None:
    """Advise on a function that is named without `()`, where its result is wanted."""
    words = site.words
    is_pointer = site.says(r".*(?:from|type|convert) '[^']*\(\*?\)\((?:void)?\)")
    is_member = site.says(r"invalid use of (?:non-static )?member function|reference to non-static")
    is_member = is_member or site.says(r"cannot convert '.*' from type '[^']*::\)\(\)")
    if not (is_pointer or is_member or site.is_syntax_error or site.says(r".*pointer and integer")):
        return None
    for at in (site.at, site.at + 1, site.at - 1):
        name = words[at]
        is_known = name == "getchar" or (is_member and words[at - 1] in (".", "->"))
        is_own = is_pointer and any(words[each.name] == name for each in words.functions)
        if (is_known or is_own) and words[at + 1] != "(" and name.isidentifier():
            if site.is_syntax_error and not (at < site.at and words.starts_line(site.at)):
                return None
            hint = f"write `{name}()`" + (", and then a `;`" if site.is_syntax_error else "")
            message = f"`{name}` is a function, and is not called here"
            upsets: Reach = "statement" if site.is_syntax_error else "line"
            return Advice("uncalled", message, hint, upsets=upsets, place=words.places[at])
    return None


def empty_index(site: Site) -> Advice | None:
    words, at = site.words, site.at
    opening = words.bracket(at - 1)
    is_argument = words[at - 3] in ("(", ",") and words[at + 1] in (")", ",")
    if opening is None or not (site.is_syntax_error and is_argument):
        return None
    if words[at - 1] + words[at] != "[]" or words[opening - 1] in CONTROLS:
        return None
    hint = "pass a whole array by its name alone, and an element with its index"
    return Advice("[]", "an empty `[]` cannot stand in a call", hint, upsets="statement")


def types_in_call(site: Site) -> Advice | None:
    words = site.words
    opening = words.bracket(site.at)
    if opening is None or not (site.is_syntax_error and words[site.at] in TYPES):
        return None
    is_call = any(words[each.name] == words[opening - 1] for each in words.functions)
    function = words.function(site.at)
    if not (is_call and function and site.at in function.body and words[site.at + 1] != "("):
        return None
    message = "a call gives values, without their types"
    return Advice(message, message, f"leave out `{words[site.at]}`", upsets="statement")
