"""Advise on what is never defined, and on a second `main`."""

from __future__ import annotations

import difflib
import re
from dataclasses import replace

from grader.checks.build.diagnostics.diagnostic import Advice, Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.interface import undefined_for_caller, without_class
from grader.checks.build.diagnostics.windows import windows_name
from grader.text.shown import clip

_SECOND_MAIN = re.compile(
    r"(?:multiple definition|redefinition|conflicting declaration)[^']*'(?:int )?main[('] *"
    r"|conflicting types for 'main'"
)
_C_FUNCTIONS = ("printf", "scanf", "getchar", "putchar", "strlen", "strcmp", "strcpy", "malloc")
_OF_A_LIBRARY = re.compile(
    r"(?:testing|Catch|doctest)::|pthread_\w+$"
    r"|(?:sqrt|cbrt|pow|exp|log(?:2|10)?|floor|ceil|l?round|fmod|fmin|fmax|hypot|a?(?:sin|cos|tan)[h2]?)f?$"
)


def second_main(diagnostic: Diagnostic, program: ProgramFacts) -> Advice | None:
    if not (_SECOND_MAIN.match(diagnostic.text) and program.mains):
        return None
    if program.driver:
        driver = clip(program.driver, 40)
        message = f"you have a `main` of your own, but the provided {driver} already has one"
        hint = f"remove yours, or comment it out: the program starts in {driver}"
        return Advice("two mains", message, hint, certain=True, place=program.mains[0])
    if len(program.mains) < 2:
        return None
    file, number, _ = program.mains[0]
    message = f"this is a second `main`; the first is in {clip(file, 40)} on line {number}"
    hint = "a program has one `main`; remove the other, or comment it out"
    return Advice("two mains", message, hint, certain=True, place=program.mains[1])


def undefined(diagnostic: Diagnostic, program: ProgramFacts) -> Advice | None:
    if not (match := re.match(r"undefined reference to '(.+)'", diagnostic.text)):
        return None
    symbol = match[1].replace("[abi:cxx11]", "")
    language = program.language(diagnostic)
    if symbol in ("main", "_main", "WinMain"):
        for name, place in program.declarations.items():
            if name.lower().endswith("main") and (advice := windows_name(name, language)):
                return replace(advice, place=place)
        own = program.symbols.lines.keys() - program.symbols.provided
        if own and not any(program.words(file).words for file in own):
            message = "what you handed in is empty of code, so there is no `main`"
            return Advice("main", message, "hand in the file with your program saved in it")
        hint = f"every program starts at `{language.main}`, spelt exactly so, in lower case"
        return Advice("main", "the program has no `main` function", hint)
    if advice := undefined_for_caller(symbol, program.symbols):
        return advice
    name = symbol.partition("(")[0]
    shown, bare = clip(name, 40), name.rpartition("::")[2]
    if name not in program.declarations and _OF_A_LIBRARY.match(symbol):
        hint = "the assignment's build does not link its library; an instructor will look"
        return Advice("library", f"`{shown}` was not linked", hint, blame="unclear")
    if "(" in symbol:
        hint = "write its body, with exactly the name and parameter types of its declaration"
        hint += f"; outside the class, call it `{shown}`" if "::" in name else ""
    elif program.only_c:
        return _undefined_in_c(name, program)
    elif name.startswith("vtable for"):
        hint = "give every virtual function of the class a body"
    else:
        hint = f"define it once outside every class and function: its type, then `{shown};`"
    declared = program.declarations.get(bare)
    bodies = list(filter(program.symbols.has_body, program.symbols.own(bare)))
    if "::" in name and (stray := without_class(name, program.symbols)):
        declared, hint, bodies = stray, f"this is not a member until you write `{shown}`", []
    detail = tuple(
        f"you define, in {clip(at.file, 40)} on line {at.line}: {program.symbols.quote(at)}"
        for at in bodies[:3]
    )
    message = f"`{shown}` is declared but never defined"
    return Advice(symbol, message, hint, place=declared, detail=detail)


def _undefined_in_c(name: str, program: ProgramFacts) -> Advice:
    """Advise on a function that C let the student call with no declaration at all."""
    place = program.declarations.get(name)
    hint = "write its body, or correct the name"
    if any(map(program.symbols.has_body, program.symbols.own(name))):
        hint = "define it outside every other function, without `static` or `inline`"
    elif not place:
        files = sorted(program.symbols.lines.keys() - program.symbols.provided)
        uses = (words.places[at] for words in map(program.words, files) for at in words.find(name))
        place = next(uses, None)
        known = [*_C_FUNCTIONS, *program.declarations.keys() - {"main"}]
        close = difflib.get_close_matches(name.lower(), sorted(known), 1, 0.8)
        if close and len(name) > 3:
            hint = f"did you mean `{clip(close[0], 40)}`? if not, write its body"
    return Advice(name, f"`{clip(name, 40)}` is used but never defined", hint, place=place)
