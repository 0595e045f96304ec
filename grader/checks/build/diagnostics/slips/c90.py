"""Recognise the declarations that C90 does not allow."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice, Several
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import TYPES, Words

_DECLARATION = re.compile(r"((?:\w+ )+?)(?:\* )*(\w+)(?= [=,\[]|$)")
_MOVE = "move this line up, above the first statement of its block"
_LATE = "in C90, the assignment's standard, declarations precede statements"
_ALL_LATE = "declare every variable at the top of its block; assign values where you do now"


def declaration_in_for(site: Site) -> Advice | None:
    """Advise on C90's rule, by which a second such loop also defines its variable again."""
    words = site.words
    stated = site.says(r"'for' loop initial decl|variable declaration in for loop")
    if not (stated or (site.program.c90 and site.says(r"re(definition|declaration)|conflicting"))):
        return None
    opening = site.at + 1 if words[site.at] == "for" else words.header(site.at)
    if opening is None and not stated:
        earlier = (at for at, _ in site.diagnostic.noted if at.file == site.place.file)
        opening = next((words.header(words.index(at)) for at in earlier), None)
    if opening is None or not (parts := words.parts(opening, ";")):
        return None
    if not (match := _DECLARATION.match(words.spaced(parts[0]))):
        return None
    kind, name = match[1].strip(), match[2]
    function = words.function(opening)
    above = words.find(name, range(function.name if function else opening, opening))
    visible = [at for at in above if words.declares(at) and _is_visible(words, at, opening)]
    place, clash = words.places[opening + 1], ""
    if _is_outer_counter(words, name, opening):
        clash = f"an outer loop uses `{name}`"
    elif function and any(at < function.body.start for at in visible):
        clash = f"`{name}` is taken outside this function's body"
    if clash:
        message = f"C90 has no declarations in a `for`, and {clash}"
        hint = "give this counter another name, and declare it at the top of the function"
        return Advice("for (taken", message, hint, certain=True, place=place)
    hint = f"declare `{name}` at the top of the function, and leave out `{kind}` here"
    if re.search(r" , \w+ =", words.spaced(parts[0])):
        hint = f"declare these at the top of the function, and leave out `{kind}` here"
    elif visible:
        hint = f"`{name}` is declared above already, so leave out `{kind}` here"
    message = "the assignment's C standard, C90, has no declarations in a `for`"
    for_all = "declare each counter once, at the top of its function, with no type in the `for`"
    several = Several(name, message, for_all)
    return Advice("for (int", message, hint, certain=True, place=place, several=several)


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
    size = re.search(r"\[ ([A-Za-z_]\w*) ", text.partition("=")[0])
    if size and any(map(words.declares, words.find(size[1]))):
        return _variable_size(site, size[1])
    # The compiler names only the first of the declarations that follow one another.
    hints = [_late_hint(text)]
    while words[statement.stop] == ";" and words[statement.stop + 1] in (*TYPES, "const"):
        statement = words.statement(statement.stop + 1)
        hints.append(_late_hint(words.spaced(statement)))
    hint = hints[0]
    if len(hints) > 1:
        lines = f"as far as line {words.line(statement.stop)}"
        hint = f"declare these, {lines}, at the top of the block; keep only assignments here"
        if set(hints) == {_MOVE}:
            hint = f"move these declarations, {lines}, above the block's first statement"
    several = Several("", _LATE, _ALL_LATE)
    return Advice("late declaration", _LATE, hint, certain=True, several=several)


def _late_hint(declaration: str) -> str:
    """Advise moving a declaration whole only if its values do not depend on the code above it."""
    values = " ".join(re.findall(r"= ([^,]*)", declaration))
    match = _DECLARATION.match(declaration)
    if declaration.startswith("static ") or not re.search(r"\b[A-Za-z_]", values):
        return _MOVE
    if declaration.startswith("const "):
        return "declare it at the top of the block, without `const`, and assign it here"
    if match and " , " not in re.sub(r"\(.*\)", "", declaration):
        return f"declare `{match[2]}` at the top of the block, and keep `{match[2]} = ...;` here"
    return "declare them at the top of the block, and keep only the assignments here"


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
    hint = "give it a fixed size that is large enough for every input"
    if re.search("forbids mixed|mixing decl", site.alongside):
        hint = "declare it at the top of the block, with a fixed size that is large enough"
    declared = [words.statement(at) for at in words.find(size) if words.declares(at)]
    constant = len(declared) == 1 and re.fullmatch(
        r"const .* = (\d{1,9})", words.spaced(declared[0])
    )
    if words.bracket(site.at) is not None:
        hint = "leave a parameter's first `[]` empty; any other needs a constant"
    elif constant:
        hint = f"`const` is not enough in C: write `#define {size} {constant[1]}` instead"
    return Advice("variable size", message, hint, certain=True)


def _is_visible(words: Words, declared: int, used: int) -> bool:
    block = words.block(declared)
    is_open = block is None or words.partners.get(block, used) >= used
    return is_open and words.header(declared) is None
