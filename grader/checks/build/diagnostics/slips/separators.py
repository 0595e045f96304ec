"""Recognise a `;`, a `,` or a bracket that is missing or out of place."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.code import LONGEST, Place
from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.patterns import PAIR_QUOTES
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import CONTROLS, NAME, TYPES
from grader.text.shown import clip

_STARTS = (*TYPES, "void", "struct", "static", "const", "typedef")
_STATEMENTS = (*CONTROLS, "return", "do", "printf", "scanf", "cin", "cout")
_LITERAL = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*["]"""
_OPENS_STRING = re.compile(r'\s*(?:(?:std::)?cout *<<|(?:printf|puts) *\() *(")[^"]*')
_OWN_TYPE = "write the type before each parameter's name"
_IN_PARAMETERS = (
    r"expected (?:'=', ','|declaration specifiers|'\{')|old-style param|parameter '\w+' is init"
    r"|storage class specified for param|declaration for parameter"
)


def unended_declaration(site: Site) -> Advice | None:
    """Advise on a declaration without its `;`, for which C's compiler asks in other words."""
    words, at = site.words, site.at
    if not (site.is_c and site.says(_IN_PARAMETERS)):
        return None
    if words.words.count("{") != words.words.count("}"):
        return None
    prototypes = (
        each
        for each in words.find(")", range(at))
        if words[each + 1] in _STARTS and words.starts_line(each + 1) and words.block(each) is None
    )
    last = next(prototypes, None)
    if last is not None and words[words.partners.get(last, last) + 1] not in (*_STARTS, ")"):
        return None
    if last is None and site.says("expected '=', ','") and words.starts_line(at) and at:
        last = at - 1 if words.function(at) or words[at] in _STARTS else None
    if last is None:
        return None
    place = words.after(last)
    fixes = (site.edit(place, "", ";", "add `;`"),)
    hint = "add it at the marked place"
    return Advice("declaration", "a `;` is missing", hint, upsets="file", place=place, fixes=fixes)


def declaration_list(site: Site) -> Advice | None:
    words, at = site.words, site.at
    statement = words.statement(at - 1)
    if not (site.is_syntax_error and words[statement.start] in TYPES):
        return None
    for comma in words.find(",", statement):
        following = words[comma + 1]
        if words.bracket(comma) is None and following in (*TYPES, *_STATEMENTS, ";", "}"):
            hint = "remove it" if following == ";" else "end the declaration with `;` in its place"
            message = "this `,` is not followed by another variable's name"
            return Advice(", type", message, hint, upsets="file", place=words.places[comma])
    if words.bracket(at) is not None:
        return None
    if words[at - 1] == "main" and words[at] == "{":
        return Advice("main {", "`main` needs `( )` after it", "write `main()`", upsets="file")
    if (
        words[at - 2] not in (*TYPES, ",")
        or not NAME.fullmatch(words[at - 1])
        or words.starts_line(at)
    ):
        return None
    if words[at][:1].isdecimal():
        name, joined = words[at - 1], words[at - 1] + words[at]
        if joined in words.words and NAME.fullmatch(joined):
            hint = f"if you mean `{clip(joined, 30)}`, write it without the space"
        else:
            hint = f"to give `{clip(name, 30)}` this value, write `=`; a name cannot hold a space"
        return Advice("no =", "a number stands straight after this name", hint, upsets="file")
    if NAME.fullmatch(words[at]) and words[at + 1] in (",", ";", "="):
        hint = "put a `,` between two variables; a name cannot hold a space"
        return Advice("two names", "two names stand side by side", hint, upsets="file")
    return None


def untyped_parameter(site: Site) -> Advice | None:
    words, at = site.words, site.at
    function = words.function(at)
    is_pointer = words[at - 1] == "," and words[at] in ("*", "&") and site.is_syntax_error
    if is_pointer and not (function and at in function.body) and words[at + 2] in (",", ")"):
        message = f"the parameter `{words.quote(range(at, at + 2))}` has no type"
        return Advice("untyped", message, _OWN_TYPE, upsets="file")
    if not (function and words.bracket(at) == function.name + 1):
        return None
    is_alone = words[at - 1] in (",", "(") and words[at + 1] in (",", ")")
    if not (is_alone and site.says(r"unknown type|.*not (been )?declared|type specifier missing")):
        return None
    message = f"the parameter `{words.quote(range(at, at + 1))}` has no type"
    return Advice("untyped", message, _OWN_TYPE, upsets="file")


def lone_number(site: Site) -> Advice | None:
    words, last = site.words, site.at - 1
    is_first = site.is_syntax_error and words.statement(last).start == last
    is_left_over = words[last - 1] == ";" and words[site.at] == "}"
    if not (
        is_first and words[last].isdecimal() and (is_left_over or NAME.fullmatch(words[site.at]))
    ):
        return None
    message = f"`{words.quote(range(last, site.at))}` stands alone, and is part of no statement"
    return Advice("lone", message, "remove it", upsets="statement", place=words.places[last])


def extra_bracket(site: Site) -> Advice | None:
    words, at = site.words, site.at
    if not (site.is_syntax_error and words[at] == ")" and at not in words.partners):
        return None
    hint = "remove it, or add the `(` that it should close"
    return Advice("extra )", "this `)` has no `(`", hint, upsets="file", place=words.places[at])


def unclosed_bracket(site: Site) -> Advice | None:
    words = site.words
    if not (site.is_syntax_error and words[site.at] in ("{", ";")):
        return None
    if all(each in words.partners or words[each] == "[" for each in words.brackets(site.at)):
        return None
    hint = "close every bracket that this statement opens"
    return Advice("no )", "a `)` is missing", hint, upsets="file")


def missing_comma(site: Site) -> Advice | None:
    words, at = site.words, site.at
    opening = words.bracket(at)
    if opening is None or words[opening - 1] in CONTROLS:
        return None
    if not (words[at - 1].startswith('"') or words[opening - 1] == "scanf"):
        return None
    is_value = site.is_syntax_error and NAME.fullmatch(words[at]) and words[at + 1][:1] != '"'
    is_address = words[at] == "&" and site.says("invalid operands")
    if opening not in words.partners or not (is_value or is_address):
        return None
    hint = "put one between each two arguments"
    return Advice(",", "a `,` is missing here", hint, upsets="statement")


def quote_in_string(site: Site) -> Advice | None:
    words = site.words
    if not (site.is_syntax_error or site.says(r"unable to find string lit|invalid suffix on lit")):
        return None
    for at in range(site.at - 1, site.at + 3):
        is_between = words[at - 1][:1] == words[at + 1][:1] == '"' and words[at].isalnum()
        is_between = is_between and words[at + 1][1:].endswith('"')
        if is_between and (words.after(at - 1), words.after(at)) == (*words.places[at : at + 2],):
            joint = "a `,`" if site.is_c else "`<<`"
            hint = f'write `\\"` to print a quote, or put {joint} between text and a variable'
            place = words.places[at]._replace(column=words.places[at].column - 1)
            return Advice(
                "quote", "the string ends at this quote", hint, upsets="file", place=place
            )
    return None


def odd_quotes(site: Site) -> Advice | None:
    """Advise on a string that never ends, where the compiler first stumbles on the code by it."""
    line = site.code.lines[site.place.file][site.place.line - 1]
    if not site.is_syntax_error or len(line) > LONGEST or re.search(r'R"|\\\r?\n', site.words.text):
        return None
    if '"' not in re.sub(_LITERAL, "", line):
        return None
    return Advice("odd quotes", 'the quote " is never closed', PAIR_QUOTES, upsets="file")


def unclosed_before_stray(site: Site) -> Advice | None:
    """Advise on a string that a final `\\` joins to the next line, whose text becomes code."""
    file, number, _ = site.place
    lines, place = site.code.written[file], None
    if not site.says("stray '"):
        return None
    while number and (place is None or lines[number - 1].rstrip().endswith("\\")):
        if not (match := _OPENS_STRING.fullmatch(lines[number - 1][:LONGEST])):
            break
        place, number = Place(file, number, match.start(1) + 1), number - 1
    if not place or place.line == site.place.line:
        return None
    message = 'the quote " is never closed'
    return Advice("odd quotes", message, PAIR_QUOTES, upsets="file", place=place)


def escaped_quote(site: Site) -> Advice | None:
    if not (site.says("missing terminating") and site.words[site.at].startswith("'\\'")):
        return None
    if site.words[site.at][3:4] in ("'", "n", "t", "0"):
        return None
    message = "the `\\` takes the closing quote as its character"
    return Advice("backslash", message, "a backslash is written '\\\\'", upsets="file")


def decimal_comma(site: Site) -> Advice | None:
    words, at = site.words, site.at
    number = words.quote(range(at - 2, at + 1))
    if not (site.is_syntax_error and re.fullmatch(r"\d+,\d{1,2}", number)):
        return None
    if words[words.statement(at).start] not in ("float", "double") or words[at + 1] != ";":
        return None
    if words[at - 3] != "=":
        return None
    message = "a `,` is not a decimal point"
    hint = f"if this is one number, write `{number.replace(',', '.')}`"
    return Advice("1,5", message, hint, upsets="statement", place=words.places[at - 1])


def no_break_space(site: Site) -> Advice | None:
    """Advise on a no-break space, whether it is saved in UTF-8 or as the single byte 0xA0."""
    is_byte = set(re.findall(r"stray '\\(\d+)'", site.alongside)) == {"240"}
    if not ((is_byte and site.says(r"stray '\\240'")) or site.says("extended character \u00a0")):
        return None
    place = site.place
    if not is_byte:  # g++ points at the start of the word that the space has become part of.
        place = place._replace(column=place.column + max(site.diagnostic.after.find("\u00a0"), 0))
    message = "this is a no-break space, which only looks like an ordinary one"
    hint = "replace each with an ordinary space"
    return Advice("no-break space", message, hint, upsets="statement", certain=True, place=place)
