"""Recognise slips in where and how a variable is declared, and in how it is used."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.formats import NO_ADDRESS
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import TYPES, Words
from grader.text.shown import clip

_DECLARATION = re.compile(r"((?:\w+ )+?)(?:\* )*(\w+)(?= [=,\[]|$)")
_UNSET = r"'(\w+)' (is|may be) used uninit|variable '(\w+)' (is) uninit|variable '(\w+)' is used un"
_UNUSED = r"unused variable '(\w+)'|variable '(\w+)' set but not used"


def declaration_in_for(site: Site) -> Advice | None:
    """Advise on C90's rule, by which a second such loop also defines its variable again."""
    words = site.words
    stated = site.says(r"'for' loop initial decl|variable declaration in for loop")
    if not (stated or (site.program.c90 and site.says(r"re(definition|declaration)|conflicting"))):
        return None
    opening = site.at + 1 if words[site.at] == "for" else words.header(site.at)
    if opening is None or not (parts := words.parts(opening, ";")):
        return None
    if not (match := _DECLARATION.match(words.spaced(parts[0]))):
        return None
    kind, name = match[1].strip(), match[2]
    function = words.function(opening)
    above = words.find(name, range(function.name if function else opening, opening))
    visible = [at for at in above if _is_declared(words, at) and _is_visible(words, at, opening)]
    hint = f"declare `{name}` at the top of the function, and leave out `{kind}` here"
    if re.search(r" , \w+ =", words.spaced(parts[0])):
        hint = f"declare these at the top of the function, and leave out `{kind}` here"
    elif _is_outer_counter(words, name, opening):
        hint = f"an outer loop uses `{name}`: declare a counter with another name at the top"
    elif function and any(at < function.body.start for at in visible):
        hint = (
            f"declare it at the top of the function, with another name than the parameter `{name}`"
        )
    elif visible:
        hint = f"`{name}` is declared above already, so leave out `{kind}` here"
    message = "the assignment's C standard, C90, has no declarations in a `for`"
    return Advice("for (int", message, hint, certain=True, place=words.places[opening + 1])


def _is_outer_counter(words: Words, name: str, opening: int) -> bool:
    block = words.block(opening)
    ends = [opening - 2]
    while block is not None:
        ends.append(block - 1)
        block = words.block(block)
    headers = (range(words.partners[end], end) for end in ends if words.ends_header(end))
    loops = (each for each in headers if words[each.start - 1] in ("for", "while"))
    return any(any(words.find(name, each)) for each in loops)


def late_declaration(site: Site) -> Advice | None:
    words = site.words
    if not site.says(r"ISO C90 forbids mix|mixing declarations and code"):
        return None
    statement = words.statement(site.at)
    text, start = words.spaced(statement), statement.start
    if words[start - 1] == words[start - 2] == ";":
        message = "this second `;` is a statement, and in C90 no declaration may follow one"
        return Advice(";;", message, "remove it", place=words.places[start - 1])
    match = _DECLARATION.match(text)
    size = re.search(r"\[ ([A-Za-z_]\w*) ", text.partition("=")[0])
    if size and any(_is_declared(words, at) for at in words.find(size[1])):
        return _variable_size(site, size[1])
    if match and re.match(r"(?!const [^*]*=|static )[^\[]* = ", text):
        hint = f"declare `{match[2]}` at the top of the block, and keep `{match[2]} = ...;` here"
        if re.fullmatch(r"[^=,]* = (- )?(\d\w*|'')( \. \w+)?", text):
            hint = "move this line up, above the first statement of its block"
        elif len(re.findall(r" , \w+(?: =| ,|$)", re.sub(r"\(.*\)", "", text))):
            hint = "declare them at the top of the block, and keep only the assignments here"
    elif re.match(r"const [^\[]* = .*[A-Za-z]", text):
        hint = "declare it at the top of the block, without `const`, and assign it here"
    else:
        hint = "move this line up, above the first statement of its block"
    message = "in C90, the assignment's standard, declarations precede statements"
    return Advice("late declaration", message, hint, certain=True)


def variable_size(site: Site) -> Advice | None:
    if not (
        site.is_c and site.says(r"ISO C90 forbids (variable length|array)|variable length arr")
    ):
        return None
    size = re.search(r"\[ ([A-Za-z_]\w*) ", site.words.spaced(site.words.statement(site.at)))
    return _variable_size(site, size[1] if size else "")


def _variable_size(site: Site, size: str) -> Advice:
    words = site.words
    message = "in C90, the assignment's standard, an array's size is a constant"
    hint = "declare it at the top, with a fixed size that is large enough, or use `malloc`"
    declarations = (words.spaced(words.statement(at)) for at in words.find(size))
    constant = re.fullmatch(r"const .* = (\d{1,9})", next(declarations, ""))
    if words.bracket(site.at) is not None:
        hint = "leave a parameter's first `[]` empty; any other needs a constant"
    elif constant:
        hint = f"`const` is not enough in C: write `#define {size} {constant[1]}` instead"
    return Advice("variable size", message, hint, certain=True)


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
        if not any(words[at - 1] == "*" and _is_declared(words, at) for at in uses):
            return Advice(NO_ADDRESS, message, hint, place=words.places[read])
    elif read is not None and words.line(read) > site.place.line:
        hint = f"it is not read until line {words.line(read)}; it needs a value before this line"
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


def _is_declared(words: Words, at: int) -> bool:
    """Tell whether a name stands in a declaration of a basic type, as what is declared."""
    if words[at - 1] in TYPES:
        return True
    first = words[words.statement(at).start]
    return words[at - 1] in (",", "*") and first in TYPES and words.bracket(at) is None


def _is_visible(words: Words, declared: int, used: int) -> bool:
    block = words.block(declared)
    is_open = block is None or words.partners.get(block, used) >= used
    return is_open and words.header(declared) is None
