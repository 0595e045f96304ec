"""Advise on a missing `;` or bracket, and on code outside every function."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import SEMICOLON, Advice, Diagnostic, ProgramFacts
from grader.cpp import syntax

_NO_SEMICOLON = re.compile(r"expected (?:(?:',' or )?';'|initializer before)")
_OUTSIDE = re.compile(
    r"expected unqualified-id before '(for|if|else|while|do|return|switch)'"
    r"|expected declaration before '}'|extraneous closing brace"
)
_NESTED = re.compile(
    r"(?:a function-|function )definition is not allowed here|qualified-id in declaration"
)


def punctuation(diagnostic: Diagnostic, program: ProgramFacts) -> Advice | None:
    if _OUTSIDE.match(diagnostic.text):
        return outside_function(diagnostic, program)
    if _NESTED.match(diagnostic.text):
        if program.unclosed_braces(diagnostic) > 0:
            hint = "the function above it is missing a `}`"
        else:
            hint = "define it outside the other one"
        return Advice("nested", "this function starts inside another one", hint, upsets="file")
    if bracket := re.match(r"expected '([)\]])'", diagnostic.text):
        return _bracket(bracket[1], diagnostic)
    return _semicolon(diagnostic, program) if _NO_SEMICOLON.match(diagnostic.text) else None


def outside_function(diagnostic: Diagnostic, program: ProgramFacts) -> Advice:
    if program.unclosed_braces(diagnostic) < 0:
        hint = "look above it for a `}` too many or a missing `{`"
    else:
        hint = "only declarations may stand there; a statement goes inside a function's `{ }`"
    return Advice("outside", "this code is outside every function", hint, upsets="file")


def _bracket(closing: str, diagnostic: Diagnostic) -> Advice:
    words = syntax.tokens(diagnostic.before + diagnostic.after)
    if words.count("(" if closing == ")" else "[") == words.count(closing) > 0:
        message = f"the compiler expected the `{closing}` here already"
        is_cut = diagnostic.after.lstrip().startswith(";")
        hint = "a `;` cannot stand here" if is_cut else "a `,` or an operator may be missing here"
        if closing == "]" and diagnostic.after.startswith(","):
            hint = "each dimension has its own brackets, as in `[rows][columns]`"
    else:
        message, hint = f"a `{closing}` is missing", "close every bracket that this statement opens"
    return Advice(message, message, hint, upsets="statement")


def _semicolon(diagnostic: Diagnostic, program: ProgramFacts) -> Advice:
    if "initializer before" in diagnostic.text and program.unclosed_braces(diagnostic) < 0:
        hint = "this file has more `}` than `{`; a function's body starts with `{`"
        return Advice("opening", "a `{` or a `;` is missing before this", hint, upsets="file")
    # Since C++17 a condition may hold a `;`, so that is what g++ asks for in an unclosed one.
    words = syntax.tokens(diagnostic.before + diagnostic.after)
    if {"if", "switch"} & {*words[:3]} and words.count("(") > words.count(")"):
        return _bracket(")", diagnostic)
    rest = diagnostic.after.strip()
    if diagnostic.before.strip() and rest and not rest.startswith("}"):
        message = "something is missing here, such as a `;`"
        hint = "put a `;` between two statements, and an operator or `,` between two values"
        if rest == ":":
            message, hint = "a statement ends with `;`, not `:`", "write `;`"
        elif not re.match(r"""[\w"']""", rest):
            message, hint = "the statement cannot go on like this", ""
        return Advice("joint", message, hint, upsets="statement")
    hint = "add it at the marked place"
    return Advice(SEMICOLON, "a `;` is missing", hint, upsets="statement")
