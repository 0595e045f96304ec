"""Advise on C, wherever its compiler's words or the remedy differ from those of C++."""

from __future__ import annotations

import re
from dataclasses import replace

from grader.checks.build.diagnostics.diagnostic import Advice, Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.library import HEADER_SINCE
from grader.checks.build.diagnostics.undeclared import needs_header, undeclared
from grader.checks.build.diagnostics.windows import windows_name
from grader.cpp.language import C
from grader.text.shown import clip

_UNKNOWN = re.compile(
    r"'(\w+)' undeclared|unknown type name '(\w+)'|use of undeclared identifier '(\w+)'"
    r"|(?:incompatible )?implicit declaration of (?:built-in )?function '(\w+)'"
    r"|implicitly declaring library function '(\w+)'"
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
_LACKED = dict.fromkeys(("max", "min"), "compare the values with `if`, or write it yourself")
_NOT_IN_C90 = "{} is not in the assignment's C standard, C90"
_SINCE_C99 = {
    **dict.fromkeys(("fmax", "fmaxf", "fmin", "fminf"), "compare the values with `if`"),
    **dict.fromkeys(("round", "roundf", "lround"), "round with `floor(x + 0.5)`"),
    **dict.fromkeys(
        ("sqrtf", "powf", "fabsf", "floorf", "ceilf"), "leave the last `f` off its name"
    ),
    "INFINITY": "use `HUGE_VAL` from <math.h>",
    "isblank": "compare with ' ' and '\\t'",
    "snprintf": "use `sprintf`, with an array that is large enough",
    "strdup": "use `malloc` and `strcpy`",
}
_RULES = (
    (r"'(\w+)' is a pointer; did you mean to use '->'",
     "`{}` is a pointer", "reach its members with `->`, not `.`"),
    (r"'.*' has no member named '(\w+)'",
     "this struct has no member `{}`", "check the spelling against the struct's declaration"),
    (r"passing .* makes pointer from integer",
     "a number is used where a pointer is needed",
     "pass an array by its name alone, and a variable's address with `&`"),
    (r".* makes pointer from integer", "a number is used where a pointer is needed", ""),
    (r".* makes integer from pointer|comparison between pointer and integer",
     "a pointer or a string is used where a single value is needed",
     ""),
    (r".* incompatible pointer type",
     "this pointer is not of the type that is needed", ""),
    (r"format '.*' expects argument of type '[^']*\*', but .* type '[^'*]*'",
     "the format needs an address or a string here", ""),
    (r"comparison (?:of integer\w* .*different sign|between signed and unsigned)",
     "this compares a signed number with an unsigned one",
     "put `(int)` before {unsigned}"),
    (r"assignment to expression with array type",
     "an array cannot be assigned as a whole", "use a loop, or `strcpy` for a string"),
    (r"variable-sized object|variably modified|ISO C90 forbids variable length|variable length arr",
     "the size of this array is not a constant",
     "give it a fixed size that is large enough for every input"),
    (r"'for' loop initial declarations|ISO C90 forbids mixed declarations",
     "the assignment's C standard does not allow a declaration here",
     "declare the variable at the top of its block"),
    (r"conflicting types for '(\w+)'",
     "`{}` does not match its earlier declaration or use",
     "declare it once, above its first use, with the same types as its definition"),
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
            return Advice(
                message, message.format(name), hint.format(unsigned=_unsigned(diagnostic)), name
            )
    return None


def _unsigned(diagnostic: Diagnostic) -> str:
    """Name the unsigned side of a comparison, where the line shows it."""
    right = re.match(r"[<>=!]=? *(sizeof|strlen)\b", diagnostic.after)
    left = re.search(r"\b(sizeof|strlen) *\(\w+\) *$", diagnostic.before)
    side = right or left
    return f"`{side[1]}`, whose result is unsigned" if side else "the unsigned one"


def _unknown(name: str, diagnostic: Diagnostic, program: ProgramFacts) -> Advice:
    shown = f"`{clip(name, 40)}`"
    if noted := re.search(r"include (?:the header )?'?(<[\w./]{1,40}>)", diagnostic.notes):
        return _needs_header(name, noted[1], program)
    if "'struct' keyword" in diagnostic.text:
        hint = f"write `struct {clip(name, 40)}`, or give it that name with `typedef`"
        return Advice(f"struct {name}", f"{shown} needs `struct` in front", hint, name)
    declared = program.declarations.get(name)
    declared = None if declared == diagnostic.place else declared
    if not declared and name in _INSTEAD:
        kind = message = f"{shown} is not part of C"
        hint = _INSTEAD[name]
        if name != "nullptr" and re.match(rf"{name} *([=,;)]|\[[^\]])", diagnostic.after):
            variable = undeclared(name, None, "", diagnostic, program)
            message, hint = variable.message, variable.hint
        return Advice(kind, message, hint, name, upsets="statement")
    if not declared and (advice := windows_name(name, C)):
        return replace(advice, certain=False)
    guess = re.search(r"did you mean '(\w+)'", diagnostic.text)
    advice = undeclared(name, declared, guess[1] if guess else "", diagnostic, program)
    if not declared and name in _LACKED and diagnostic.after.startswith(f"{name}("):
        return replace(advice, message=f"C has no `{name}` function", hint=_LACKED[name])
    if not declared and program.c90 and name in _SINCE_C99:
        return replace(advice, message=_NOT_IN_C90.format(shown), hint=_SINCE_C99[name])
    return advice


def _needs_header(name: str, header: str, program: ProgramFacts) -> Advice:
    """Advise on a library name, which its header declares only if the standard has it."""
    shown = f"`{clip(name, 40)}`"
    if program.c90 and name in _SINCE_C99:
        message, hint = _NOT_IN_C90.format(shown), _SINCE_C99[name]
    elif header[1:-1] in program.headers and len(program.symbols.lines) == 1:
        message, hint = f"{header} has not declared {shown} at this point", ""
    else:
        return needs_header(name, header[1:-1])
    return Advice(header, message, hint, certain=True)
