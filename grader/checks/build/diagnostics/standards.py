"""Advise on features of a later standard than the assignment's."""

from __future__ import annotations

import re
from dataclasses import replace

from grader.checks.build.diagnostics.diagnostic import Advice, Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.library import HEADER_OF, INSTEAD, MEMBERS_SINCE, NAME_SINCE
from grader.text.shown import clip

_OTHERWISE = "write it another way"
# What the compiler says, and what its line must hold where those words have other causes too.
_FEATURES = (
    (2014, r"deduced return type|'auto' return without", "",
     "an `auto` return type", "name the type"),
    (2014, r"'auto' (in|not allowed in) lambda", "", "`auto` in a lambda", "name the type"),
    (2014, r"body of '?constexpr", "",
     "a `constexpr` function with statements", "remove `constexpr`"),
    (2014, r"""literal operator 'operator""(s|ms|us|ns|min|h)'""", "",
     "this suffix on a literal", "name the type, as in `std::string(...)`"),
    (2014, r"wrong number of template arguments \(0,", r"\b(greater|less|plus|multiplies) *<‸?>",
     "an empty `<>` here", "name the type inside it"),
    (2017, r"""literal operator 'operator""sv'""", "", "the suffix `sv`", "leave it out"),
    (2017, r"structured binding|decomposition decl", "",
     "`auto [a, b]`", "use `.first` and `.second`, or the members' names"),
    (2017, r"init-statement in sel", "", "`if (int n = ...; ...)`", "declare it a line earlier"),
    (2017, r"'if constexpr'|constexpr if", "", "`if constexpr`", "use a plain `if`, or overloads"),
    (2017, r"inline variables", "", "an `inline` variable", "define it in one source file"),
    (2017, r"fold.expression", "", "a fold with `...`", "use a recursive template"),
    (2017, r"missing template arguments before|invalid use of template-name",
     r"‸[\w: ]*(=|\{|\((?!\)|\w+[ &*]+\w+ *[,)]))", "leaving out `<...>`", "name the type"),
    (2017, r"parameter declared 'auto'", r"template *<",
     "`auto` in `template <>`", "name the type"),
    (2020, r"'auto' in parameter|in function prototype", "",
     "`auto` as a parameter", "name the type"),
    (2020, r"", r"‸(operator *)?<=>|<=‸>", "`<=>`", "write `<` and `==` separately"),
    (2020, r"", r"\bconcept +\w+ *=|[>)] *‸?requires\b|^ *‸?requires[ ‸]",
     "a concept or `requires`", "use a plain `template <typename T>`"),
    (2020, r"", r"‸const(eval|init) +\w", "this keyword", "use `constexpr`"),
    (2020, r"'import' does not name", "", "`import`", "use `#include`"),
)  # fmt: skip
_STATED = re.compile(
    r"only available (?:with '?-std=c|from C)\+\+(\w\w)|(?:is|are) a C\+\+(\w\w) extension"
)
_DRAFTS = {"0x": "11", "1y": "14", "1z": "17", "2a": "20", "2b": "23", "2c": "26"}


def standard_year(version: str) -> int | None:
    """Return the year meant by the last two characters of -std=c++NN."""
    digits = _DRAFTS.get(version, version)
    return int(digits) + (1900 if digits >= "90" else 2000) if digits.isdecimal() else None


def too_new(what: str, year: int | None, remedy: str, program: ProgramFacts) -> Advice:
    needs = f"C++{year % 100:02}" if year else "a newer C++"
    message = f"{what} needs {needs}"
    if program.standard:
        message += f", but this assignment is built as C++{program.standard % 100:02}"
    return Advice(what, message, remedy, certain=True)


def newer_name(name: str, diagnostic: Diagnostic, program: ProgramFacts) -> Advice | None:
    """Advise on a name that was meant as the library's, if it needs a later standard."""
    year = _stated(diagnostic.notes)
    if not year and program.predates(NAME_SINCE.get(name)):
        year = NAME_SINCE[name]
    if not year:
        return None
    header = HEADER_OF.get(name, name)
    remedy = INSTEAD.get(name) or INSTEAD.get(header, _OTHERWISE)
    advice = too_new(f"`std::{clip(name, 40)}`", year, remedy, program)
    # Every name from a namespace that is not there is unknown as well.
    whole_namespace = "is not a namespace" in diagnostic.text
    kind = header if header in NAME_SINCE else name
    return replace(advice, kind=f"newer {kind}", upsets="file" if whole_namespace else "line")


def newer_feature(diagnostic: Diagnostic, program: ProgramFacts) -> Advice | None:
    said = f"{diagnostic.text}\n{diagnostic.notes}"
    stated = _stated(said)
    separator = "terminating '" in diagnostic.text and re.search(r"\d$", diagnostic.before)
    if separator and program.predates(2014):
        advice = too_new("`'` inside a number", 2014, "leave the `'` out", program)
        return replace(advice, upsets="file")
    for year, words, code, what, remedy in _FEATURES:
        fits = re.search(words, said) and re.search(code, diagnostic.marked)
        if fits and (stated or program.predates(year)):
            return too_new(what, year, remedy, program)
    if member := re.search(r"'(?:class )?(std::[\w:]+).*' has no member named '(\w+)'", said):
        for year, classes, names in MEMBERS_SINCE:
            fits = re.search(f"({classes})$", member[1])
            if fits and member[2] in names.split() and program.predates(year):
                return too_new(f"`{member[2]}`", year, INSTEAD.get(member[2], _OTHERWISE), program)
    if year_stated := _stated(diagnostic.text):
        return too_new("this feature", year_stated, _OTHERWISE, program)
    return None


def _stated(said: str) -> int | None:
    match = _STATED.search(said)
    return standard_year(match[1] or match[2]) if match else None
