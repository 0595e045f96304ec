"""Recognise slips in a statement that prints with `cout` or reads with `cin`."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.control import NO_EFFECT
from grader.checks.build.diagnostics.slips.site import Site

_NO_OPERATOR = r"no match for 'operator|invalid operands|reference to overloaded function"
_LOOSER = ("==", "!=", "<=", ">=", "&", "^", "|")


def stream_statement(site: Site) -> Advice | None:
    words, at = site.words, site.at
    if site.is_c:
        return None
    if site.is_syntax_error and words[at] in ("<<", ">>") and words[at - 1] == ";":
        message = f"this `;` ends the statement before the next `{words[at]}`"
        place = words.places[at - 1]
        return Advice("; <<", message, "remove the `;`", upsets="statement", place=place)
    statement = words.statement(at - 1 if site.is_syntax_error else at)
    if not (stream := re.match(r"(?:std :: )?(cin|cout|cerr)\b", words.spaced(statement))):
        return None
    name, arrows = stream[1], ">>" if stream[1] == "cin" else "<<"
    outer = [each for each in statement if words.bracket(each) is None]
    if site.is_syntax_error:
        return _missing_arrows(site, name, arrows) if at in outer else None
    if site.says(NO_EFFECT) and any(words[each] == "," for each in outer):
        message = f"`{name}` stops at the `,`"
        return Advice(message, message, f"put `{arrows}` between the items, in place of `,`")
    for each in outer if site.says(_NO_OPERATOR) else ():
        is_first = words[each - 1] == name
        is_item = words[each + 1] == "endl" or '"' in words[each + 1][:1] + words[each - 1][:1]
        is_halved = words[each] in ("<", ">") and (is_first or is_item or name == "cin")
        if (name == "cin" and words[each + 1][:1] == '"') or (name, words[each + 1]) == (
            "cin",
            "endl",
        ):
            message = "`cin` only reads into variables"
            hint = f"remove `{words.quote(range(each, each + 2))}`; only `cout` prints"
            return Advice("cin prints", message, hint, place=words.places[each])
        if is_halved or (words[each] in ("<<", ">>") and words[each] != arrows):
            message = f"`{name}` takes `{arrows}`, not `{words[each]}`"
            return Advice("arrows", message, f"write `{arrows}`", place=words.places[each])
        if words[each] in _LOOSER and name != "cin":
            message = f"`<<` is applied before this `{words[each]}`"
            hint = "put `( )` round the value to print"
            return Advice("looser", message, hint, place=words.places[each])
    return None


def _missing_arrows(site: Site, name: str, arrows: str) -> Advice | None:
    words, at = site.words, site.at
    is_between = re.match(r"""[\w"']""", words[at]) and re.search(r"""[\w"')\]]$""", words[at - 1])
    is_item = words[at][:1] in "\"'" or words[at] == "endl" or words[at + 1] in (arrows, ";")
    is_statement = {words[at], words[at + 2]} & {"cin", "cout", "cerr"} or words[at] in (
        "return",
        "break",
        "continue",
    )
    if not is_between or is_statement or (words.starts_line(at) and not is_item):
        return None
    hint = f"`{name}` needs `{arrows}` before each item"
    return Advice(arrows, f"a `{arrows}` is missing here", hint, upsets="statement")
