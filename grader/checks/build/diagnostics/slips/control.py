"""Recognise slips in the form of an `if`, an `else` or a loop."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice, Reach
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import CONTROLS, NAME, Words

NO_EFFECT = r".*has no effect|statement with no effect|value computed is not|.*result unused"

_COMPARES = re.compile(r" (?:[=!<>]=|[<>]|&&|\|\|) ")


def else_with_condition(site: Site) -> Advice | None:
    words = site.words
    if not (site.is_syntax_error or site.says(NO_EFFECT)):
        return None
    statement = words.statement(site.at - 1 if site.is_syntax_error else site.at)
    first = statement.start
    if words[first - 1] != "else":
        return None
    closing = words.partners.get(first, first) if words[first] == "(" else first
    following = words[closing + 1]
    is_bracketed = closing > first and (following == "{" or NAME.fullmatch(following))
    is_bracketed = is_bracketed and not (closing == first + 2 and words[first + 1] == "void")
    is_compared = _COMPARES.search(words.spaced(statement)) and words[first] not in CONTROLS
    before_block = words[statement.stop] == "{" or (closing > first and following == ";")
    if not (is_bracketed or (is_compared and before_block)):
        return None
    hint = "write `else if (...)`, or a plain `else` for all the other cases"
    hint += "; no `;` follows either" if following == ";" else ""
    fix = site.edit(words.after(first - 1), "", " if", "write `else if`")
    return Advice(
        "else (",
        "`else` takes no condition",
        hint,
        upsets="statement",
        place=words.places[first - 1],
        fixes=(fix,) if is_bracketed else (),
    )


def for_header(site: Site) -> Advice | None:
    words = site.words
    opening = words.header(site.at)
    if opening is None or words[opening - 1] != "for":
        return None
    if not (site.is_syntax_error or site.says("redefinition|redeclaration")):
        return None
    parts, commas = words.parts(opening, ";"), words.parts(opening, ",")
    if len(parts) in (0, 3) or len(words.parts(opening, ":")) > 1:
        return None
    place, hint = words.places[opening - 1], "write `for (start; condition; step)`"
    message = f"a `for` needs two `;` in its brackets, and this has {len(parts) - 1}"
    marks = [words.places[part.stop] for part in commas[:-1]]
    if len(marks) + len(parts) != 3:
        return Advice("for", message, hint, upsets="file", place=place)
    fixes = tuple(site.edit(mark, ",", ";", "change `,` to `;`") for mark in marks)
    message = "the parts of a `for` are separated by `;`, not `,`"
    return Advice("for", message, hint, upsets="file", place=marks[0], fixes=fixes)


def not_a_range(site: Site) -> Advice | None:
    opening = site.words.header(site.at)
    if opening is None or not site.says("'(begin|end)' was not declared"):
        return None
    if site.words[site.at] in ("begin", "end") or len(site.words.parts(opening, ":")) != 2:
        return None
    message = "what follows this `:` is not a container, or an array of known size"
    return Advice("range", message, "count with an index: `for (int i = 0; i < n; i++)`")


def condition_without_brackets(site: Site) -> Advice | None:
    words = site.words
    if not site.is_syntax_error:
        return None
    keyword = words[site.at - 1]
    if keyword in CONTROLS and words[site.at] != "(":
        message = f"`{keyword}` needs `( )` after it"
        inside = "start; condition; step" if keyword == "for" else "condition"
        hint = f"write `{keyword} ({'value' if keyword == 'switch' else inside})`"
        if words[site.at - 2] == "else" and words[site.at] == "{":
            hint += ", or a plain `else` for all the other cases"
        return Advice("no (", message, hint, upsets="file", place=words.places[site.at - 1])
    if words.ends_header(site.at - 1) and re.fullmatch(r"&&|\|\||[=!<>]=|[<>%]", words[site.at]):
        keyword = words[words.partners[site.at - 1] - 1]
    elif not (words.ends_header(site.at - 2) and words[site.at - 1] == "&&"):
        return None
    message = "the condition's brackets close before the condition ends"
    hint = "put one pair of `( )` round all of it"
    if any(each not in words.partners for each in words.find(")", words.statement(site.at))):
        hint = "there are more `)` than `(`: the `(` that starts it must pair with the last `)`"
    return Advice("short (", message, hint, upsets="file")


def missing_body(site: Site) -> Advice | None:
    words, last = site.words, site.at - 1
    if not (site.is_syntax_error and words[site.at] in ("}", "else")):
        return None
    owner = words.partners[last] - 1 if words.ends_header(last) else last
    is_do = words[owner] == "while" and words[words.partners.get(owner - 1, 0) - 1] == "do"
    if is_do or words[owner] not in (*CONTROLS, "else"):
        return None
    message = f"this `{words[owner]}` has no statement to run"
    hint = "write what it should do after it, inside `{ }`"
    return Advice("no body", message, hint, upsets="statement", place=words.places[owner])


def lone_else(site: Site) -> Advice | None:
    """Find what parted an `else` from its `if`: a `;`, or statements without braces."""
    words, at = site.words, site.at
    if not (words[at] == "else" and site.is_syntax_error) or site.says(r"expected (',' or )?';'"):
        return None
    if words[at - 1] == ";" and words[at - 2] == "}":
        return _stray_semicolon(site, at - 1, "this `;` parts the `else` from its `if`")
    statements, earlier = 0, at - 1
    while earlier > 0 and words[earlier] not in ("{", "else"):
        if words[earlier] == "if" and words[earlier + 1] == "(":
            body = words.partners.get(earlier + 1, earlier) + 1
            if words[body] == ";":
                return _stray_semicolon(
                    site, body, "this `;` ends the `if`, so its `else` has none"
                )
            if words[body] == "{" or statements < 2:
                return None
            message = "without `{ }` this `if` ends after one statement, before its `else`"
            hint = f"put `{{ }}` round its statements, up to the `else` on line {words.line(at)}"
            return Advice("else", message, hint, upsets="statement", place=words.places[earlier])
        statements += words[earlier] in (";", "}")
        earlier = min(words.partners.get(earlier, earlier), earlier) - 1
    if (
        words[earlier] == "else"
        and words[at - 1] == "}"
        and words.partners.get(at - 1) == earlier + 1
    ):
        message = f"this `else` follows the plain `else` on line {words.line(earlier)}"
        hint = "only the last branch can be a plain `else`; the others are `else if (...)`"
        return Advice("else", message, hint, upsets="statement")
    return None


def unguarded(site: Site) -> Advice | None:
    """Advise where the indentation shows more under an `if` or a loop than it controls."""
    words = site.words
    stated = site.says(r"this '(\w+)' clause does not guard|misleading indentation")
    if site.says(r"suggest braces around empty body|\w+ (statement|loop) has empty body"):
        body = site.at
    elif stated and stated[1]:
        body = _body(words, site.at)
    else:
        return None
    if words[body] == ";":
        keyword = words[words.partners.get(body - 1, body) - 1]
        if keyword in ("for", "while") and not _is_meant_as_body(site, body + 1):
            return None
        return _stray_semicolon(site, body, f"this `;` is all that the `{keyword}` controls")
    if not (following := next((at.line for at, _ in site.diagnostic.noted), None)):
        return None
    keyword = words[site.at]
    message = f"without `{{ }}` this `{keyword}` controls only one statement"
    other = words.index(site.diagnostic.noted[0][0])
    if words.starts_line(other):
        hint = f"if line {following} belongs to it, add the braces; if not, indent that line less"
    else:
        hint = "add the braces, or move what does not belong to it to a line of its own"
    return Advice("unguarded", message, hint)


def _is_meant_as_body(site: Site, at: int) -> bool:
    """Tell a loop that lost its body from one that does all its work in its brackets."""
    words = site.words
    condition = words.spaced(range(words.partners.get(at - 2, at), at))
    return words[at] == "{" or not re.search(r"\w \(", condition)


def _body(words: Words, keyword: int) -> int:
    return keyword + 1 if words[keyword] == "else" else words.partners.get(keyword + 1, -2) + 1


def _stray_semicolon(site: Site, at: int, message: str) -> Advice:
    place = site.words.places[at]
    fixes = (site.edit(place, ";", "", "remove `;`"),)
    upsets: Reach = "line" if site.diagnostic.warning else "statement"
    return Advice("stray ;", message, "remove the `;`", upsets=upsets, place=place, fixes=fixes)
