"""Advise on C, wherever its compiler's words or the remedy differ from those of C++."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice, Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.library import HEADER_SINCE
from grader.checks.build.diagnostics.windows import windows_name
from grader.text.shown import clip

_UNKNOWN = re.compile(
    r"'(\w+)' undeclared|unknown type name '(\w+)'|use of undeclared identifier '(\w+)'"
    r"|(?:incompatible )?implicit declaration of (?:built-in )?function '(\w+)'"
)
_INSTEAD = {
    "cin": "read with `scanf` or `fgets`",
    "class": "use a `struct`",
    "cout": "print with `printf`",
    "delete": "use `free`",
    "new": "use `malloc`",
    "nullptr": "write `NULL`",
    "string": "use an array of `char`",
    "using": "remove this line",
}
_RULES = (
    (r"'(\w+)' is a pointer; did you mean to use '->'",
     "`{}` is a pointer", "reach its members with `->`, not `.`"),
    (r"'.*' has no member named '(\w+)'",
     "this struct has no member `{}`", "check the spelling against the struct's declaration"),
    (r".* makes pointer from integer",
     "a number is used where a pointer is needed", "look for a missing `&`, or a `*` too many"),
    (r".* makes integer from pointer|comparison between pointer and integer",
     "a pointer or a string is used where a single value is needed",
     "look for a missing `*` or `[ ]`; one character goes in single quotes ('a')"),
    (r".* incompatible pointer type",
     "this pointer is not of the type that is needed", "compare the two types, and count the `*`"),
    (r"format '.*' expects argument of type '[^']*\*', but .* type '[^'*]*'",
     "the format needs an address here",
     "`scanf` takes `&` before a variable, and `%s` takes a string"),
    (r"comparison (?:of integer\w* .*different sign|between signed and unsigned)",
     "this compares a signed number with an unsigned one",
     "give both the same type; `strlen` and `sizeof` give a `size_t`"),
    (r"comparison with string literal",
     "this compares addresses, not text", "compare strings with `strcmp(a, b) == 0`"),
    (r"assignment to expression with array type",
     "an array cannot be assigned as a whole", "use a loop, or `strcpy` for a string"),
    (r"variable-sized object|variably modified|ISO C90 forbids variable length",
     "the size of this array is not a constant", "give the size with `#define`, or use `malloc`"),
    (r"'for' loop initial declarations|ISO C90 forbids mixed declarations",
     "the assignment's C standard does not allow a declaration here",
     "declare the variable at the top of its block"),
    (r"conflicting types for '(\w+)'",
     "`{}` does not match its earlier declaration or use",
     "put one prototype above its first call, with the same return type and parameters"),
    (r"expected '[;,]', .*before '&' token",
     "C has no references", "take a pointer, and pass the variable's address with `&`"),
    (r"return type of 'main' is not 'int'", "`main` must return `int`", "write `int main(void)`"),
)  # fmt: skip


def plain_c(diagnostic: Diagnostic, program: ProgramFacts) -> Advice | None:
    if not program.is_c(diagnostic):
        return None
    if match := _UNKNOWN.match(diagnostic.text):
        return _unknown(next(filter(None, match.groups())), diagnostic, program)
    header = diagnostic.text.partition(": No such file")[0]
    if diagnostic.fatal and header in HEADER_SINCE:
        hint = "this file is C, whose headers end in `.h`, such as <stdio.h> and <string.h>"
        return Advice(header, f"<{header}> is a header of C++", hint, upsets="file", certain=True)
    for pattern, message, hint in _RULES:
        if match := re.match(pattern, diagnostic.text):
            name = clip(next(filter(None, match.groups()), ""), 40)
            return Advice(message, message.format(name), hint, name)
    return None


def _unknown(name: str, diagnostic: Diagnostic, program: ProgramFacts) -> Advice:
    shown = f"`{clip(name, 40)}`"
    if noted := re.search(r"include '?(<[\w./]{1,40}>)", diagnostic.notes):
        hint = f"add `#include {noted[1]}` at the top of the file"
        return Advice(noted[1], f"{shown} needs the header {noted[1]}", hint, certain=True)
    if "'struct' keyword" in diagnostic.text:
        hint = f"write `struct {clip(name, 40)}`, or give it that name with `typedef`"
        return Advice(f"struct {name}", f"{shown} needs `struct` in front", hint, name)
    declared = program.declarations.get(name)
    declared = None if declared == diagnostic.place else declared
    if not declared and name in _INSTEAD:
        message = f"{shown} is not part of C"
        return Advice(message, message, _INSTEAD[name], name, upsets="statement")
    if not declared and (advice := windows_name(name)):
        return Advice(advice.kind, advice.message, "remove it, or use standard C in its place")
    message, hint = f"{shown} has not been declared", "check its spelling, or declare it above"
    guess = re.search(r"did you mean '(\w+)'", diagnostic.text)
    if declared and diagnostic.place and declared.file != diagnostic.place.file:
        hint = f"it is declared in {clip(declared.file)}; include the header that declares it"
    elif declared and diagnostic.place and declared > diagnostic.place:
        message = f"{shown} is used before its declaration on line {declared.line}"
        hint = "move its declaration, or for a function put its first line and a `;`, above this"
    elif declared:
        message = f"{shown} is not visible here"
        hint = (
            f"the one on line {declared.line} exists only in its own block; declare it further out"
        )
    elif guess and guess[1] in program.declarations:
        hint = f"did you mean `{clip(guess[1], 40)}`? spelling and capitals must match exactly"
    return Advice(f"undeclared {name}", message, hint, name)
