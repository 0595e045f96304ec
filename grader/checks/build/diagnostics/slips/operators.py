"""Recognise an operator that is the wrong one: `=` and `==` above all."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.control import NO_EFFECT
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import CONTROLS, Words

_VARIABLE = r"(?:\* )?\w+(?: \[ [^=]* \]| (?:\.|->) \w+)*"
_ASSIGNS = r"suggest parentheses around assignment|using the result of an assignment"
_NOT_ASSIGNABLE = r"lvalue required as left operand|expression is not assignable"
_REVERSED = {"= <": "<=", "= >": ">=", "< >": "!=", "< =": "<=", "> =": ">=", "! =": "!="}
_REVERSED |= {"= =": "==", "== =": "==", "!= =": "!="}
_READS = ("getchar", "getc", "fgetc")
_NEEDS = {"new": "type", ">>": "variable"} | dict.fromkeys(
    ("<<", "=", "+", "-", "*", "/", "%", "+=", "-=", "return"), "value"
)


def assignment_as_condition(site: Site) -> Advice | None:
    words = site.words
    if not site.says(f"{_ASSIGNS}|{_NOT_ASSIGNABLE}"):
        return None
    opening = words.header(site.at + 1)
    if opening is None or words.partners.get(opening, 0) < site.at:
        return _not_assignable(site)
    keyword, parts = words[opening - 1], words.parts(opening, ";")
    condition = parts[1] if keyword == "for" and len(parts) == 3 else parts[0]
    signs = list(words.find("=", condition))
    signs = [at for at in signs if words.bracket(at) == opening] or signs
    if not signs or (site.says(_NOT_ASSIGNABLE) and site.at not in condition):
        return _not_assignable(site)
    sign = site.at if site.at in signs else signs[0]
    name, value = words[sign - 1], words.spaced(range(sign + 1, condition.stop))
    message, place = "this `=` assigns, and does not compare", words.places[sign]
    if words[sign + 1] == "!" and words.after(sign) == words.places[sign + 1]:
        hint = 'write `!=` for "is not equal to"'
    elif (
        site.says(_NOT_ASSIGNABLE) and words[sign + 1] in _READS and words[sign - 2] in ("&&", "||")
    ):
        message = "an assignment inside a condition needs its own brackets"
        hint = f"put `( )` round `{name} = {words[sign + 1]}(...)`".replace(
            "getchar(...)", "getchar()"
        )
    elif words[sign + 1] in _READS and keyword != "if" and not re.search(r"[=!<>]=|[<>]", value):
        message = f"this condition tests whether `{name}` is 0, which is not the end of the input"
        hint = f"to read to the end, write `({name} = {words[sign + 1]}(...)) != EOF`"
        hint = hint.replace("getchar(...)", "getchar()")
    elif call := re.match(r"(\w+) \( .*?\) ([=!<>]=|[<>]) ", value):
        message = f"this stores the result of the `{call[2]}` in `{name}`"
        hint = f"put the assignment in brackets: `({name} = {call[1]}(...)) {call[2]} ...`"
        hint = hint.replace("getchar(...)", "getchar()")
    elif re.match(r"\w+ \(" if keyword == "if" else r"\w+ \(|\w+ ->|\* |\w+ \[", value):
        hint = "write `==` to compare; to assign and then test, write `(... = ...) != 0`"
    elif keyword == "if" or site.says(_NOT_ASSIGNABLE):
        hint = "write `==` to compare"
    else:
        hint = "write the comparison under which the loop goes on, such as `<=`, `!=` or `==`"
    return Advice(hint, message, hint, place=place)


def _not_assignable(site: Site) -> Advice | None:
    statement = site.words.spaced(site.words.statement(site.at))
    if not site.says(_NOT_ASSIGNABLE):
        return None
    if re.match(r"return |.*(&&|\|\||\?)|.* = .* = ", statement):
        hint = "write `==` if you meant to compare"
    elif _macro_named(site, statement.partition(" ")[0]):
        hint = "a name from `#define` is a constant; use a variable for what changes"
    else:
        hint = "only a variable can stand on the left of `=`; the value goes on the right"
    return Advice(hint, "the left side of this `=` cannot be given a value", hint)


def _macro_named(site: Site, name: str) -> bool:
    pattern = re.compile(rf"\s*#\s*define\s+{re.escape(name)}\b")
    return any(map(pattern.match, site.code.lines[site.place.file]))


def reversed_operator(site: Site) -> Advice | None:
    words = site.words
    meant = _REVERSED.get(f"{words[site.at - 1]} {words[site.at]}")
    if not (meant and site.is_syntax_error and words.header(site.at) is not None):
        return None
    message = f"`{words.quote(range(site.at - 1, site.at + 1))}` is not an operator"
    place = words.places[site.at - 1]
    return Advice(message, message, f"write `{meant}`", upsets="statement", place=place)


def no_effect(site: Site) -> Advice | None:
    words = site.words
    if not site.says(NO_EFFECT):
        return None
    if site.says(".*comma|relational"):
        return _comma(site)
    opening = site.at + 1 if words[site.at] == "for" else words.header(site.at)
    if opening is None or len(parts := words.parts(opening, ";")) != 3:
        return _dropped(words, words.statement(site.at))
    start, condition, step = parts
    if len(start) == 1 and (site.at <= start.start or not _dropped(words, step)):
        name = words.quote(start)
        hint = f"give it its first value with `{name} = ...`, or leave this part empty"
        message = f"`{name}` alone does nothing as the start of a `for`"
        return Advice("idle start", message, hint, place=words.places[start.start])
    if re.search(r" [<>]=? ", words.spaced(step)) and re.search(
        r"\+\+|--", words.spaced(condition)
    ):
        message = "this `for` has its step before its condition"
        return Advice(message, message, "write `for (start; condition; step)`")
    if advice := _dropped(words, start) or _dropped(words, step):
        return advice
    if site.at in step and re.search(r" (?:[!<>]=|[<>]|&&) ", words.spaced(step)):
        message = "a test in the third part of a `for` does not stop the loop"
        return Advice(message, message, "the condition goes between the two `;`")
    return Advice("idle part", "this part of the `for` has no effect", "")


def _dropped(words: Words, part: range) -> Advice | None:
    text = words.spaced(part)
    if match := re.fullmatch(rf"({_VARIABLE}) == [^&|?]+", text):
        place = words.places[part[len(match[1].split())]]
        return Advice(
            "==", "`==` only compares, and stores nothing", "write `=` to assign", place=place
        )
    if len(part) == 3 and re.fullmatch(r"[A-Za-z_]\w* [-+*/%] \w+", text):
        name, sign, amount = text.split()
        message = f"`{words.quote(part)}` is worked out and dropped"
        hint = f"store it; to change `{name}` itself, write `{name} {sign}= {amount}`"
        return Advice("dropped", message, hint, place=words.places[part[1]])
    return None


def _comma(site: Site) -> Advice | None:
    words = site.words
    opening = site.at + 1 if words[site.at] == "for" else words.header(site.at)
    if opening is not None:
        parts = words.parts(opening, ";")
        condition = words.spaced(parts[1] if len(parts) == 3 else parts[0]) if parts else ""
        tests = [re.search(r" (?:[=!<>]=|[<>]) ", each) for each in condition.split(",")]
        if len(tests) > 1 and all(tests):
            message = "a `,` in a condition drops the test before it"
            return Advice(message, message, "join the tests with `&&` or `||`")
    return None


def unfinished_statement(site: Site) -> Advice | None:
    """Advise on a line that stops at an operator, which the compiler sees only on the next one."""
    words, at = site.words, site.at
    if not (
        site.says(r"expected (type-specifier|(primary-)?expression)") and words.starts_line(at)
    ):
        return None
    last = words[at - 1]
    if last not in _NEEDS or words[at] not in ("}", "return", "else", "do", *CONTROLS):
        return None
    message = f"this statement stops at `{last}`, with no {_NEEDS[last]} after it"
    hint = "finish the statement, and end it with `;`"
    return Advice("unfinished", message, hint, upsets="statement", place=words.places[at - 1])
