"""Advise on names that the compiler does not know."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice, Diagnostic, ProgramFacts, Several
from grader.checks.build.diagnostics.library import HEADER_OF, NAME_SINCE
from grader.checks.build.diagnostics.punctuation import outside_function
from grader.checks.build.diagnostics.standards import newer_name
from grader.checks.build.diagnostics.undeclared import needs_header, undeclared
from grader.checks.build.diagnostics.windows import windows_name
from grader.cpp.language import CPP
from grader.text.shown import clip

_UNDECLARED = re.compile(
    r"'(?:std::)?(\w+)' (?:was not declared|has not been declared|does not name a type"
    r"|is not a namespace-name|is not a member of 'std'|in namespace 'std' does not name)"
    r"|(?:use of undeclared identifier|unknown type name|no template named) '(\w+)'"
    r"|no (?:member|type|template) named '(\w+)' in namespace 'std'"
    r"|(?:aggregate|variable) 'std::(\w+).* incomplete type"
)
_IN_STD = re.compile(r"^'std::|(of|in|namespace) 'std'|incomplete type")
_UNMISTAKABLE = re.compile(r"cout|cin|cerr|endl|nullopt|\w*(string|stream|_t)|[A-Z_]+")
# Newer names that a student's own function or class is as likely to have.
_EVERYDAY = re.compile(
    r"apply|byte|data|empty|erase|exchange|expected|format|generator|integral|midpoint|numbers"
    r"|print|println|reduce|sample|visit"
)


def unknown_name(diagnostic: Diagnostic, program: ProgramFacts) -> Advice | None:
    if not (match := _UNDECLARED.match(diagnostic.text)):
        return None
    name = next(group for group in match.groups() if group)
    following = diagnostic.after.removeprefix(name).lstrip()
    if " type" in diagnostic.text and re.match(r"<<|>>|\+\+|--|[-+]?=|[.\[]", following):
        return outside_function(diagnostic, program)
    qualified = bool(_IN_STD.search(diagnostic.text)) or diagnostic.before.endswith("std::")
    declared = None if qualified else program.declarations.get(name)
    declared = None if declared == diagnostic.place else declared
    called = re.match(r"\(|::|<\s*[A-Za-z]", following)
    guess = re.search(r"(?:did you mean|suggested alternative:) '(\w+)'", diagnostic.text)
    meant = guess[1] if guess else ""
    own = declared or (meant in program.declarations and meant.lower() == name.lower())
    # `count` or `size` alone is far more often the student's own variable than the library's.
    as_type = re.match(r"[&*]? *[A-Za-z_]", following) and NAME_SINCE.get(name, 0) > 2011
    library_like = called or as_type or _UNMISTAKABLE.fullmatch(name) or "a namespace" in match[0]
    if not own and (advice := windows_name(name, CPP, _text(diagnostic, program))):
        return advice
    meant_as_library = qualified or (not own and library_like)
    if meant_as_library and (advice := _library_name(name, qualified, diagnostic, program)):
        return advice
    if meant not in program.declarations and _miscapitalised(name, qualified, program):
        meant = name.lower()
    return undeclared(name, declared, meant, diagnostic, program)


def _text(diagnostic: Diagnostic, program: ProgramFacts) -> str:
    return program.words(diagnostic.place.file).text if diagnostic.place else ""


def _miscapitalised(name: str, qualified: bool, program: ProgramFacts) -> bool:
    """Tell whether a library name was meant: `Cout` was, but `MAX` or `Stack` seldom was."""
    header = HEADER_OF.get(name.lower())
    if name.islower() or not header:
        return False
    likely = name.istitle() and (header in program.headers or header == "cstdio")
    return bool(qualified or likely or _UNMISTAKABLE.fullmatch(name.lower()))


def _library_name(
    name: str, qualified: bool, diagnostic: Diagnostic, program: ProgramFacts
) -> Advice | None:
    shown = f"`{clip(name, 40)}`"
    if not qualified and _EVERYDAY.fullmatch(name) and HEADER_OF[name] not in program.headers:
        return None
    if advice := newer_name(name, diagnostic, program):
        return advice
    noted = re.search(r"#include <([\w./]{1,40})>", diagnostic.notes)
    if not (header := HEADER_OF.get(name) or (noted and noted[1])):
        return None
    from_c = header.endswith(".h") or (header.startswith("c") and NAME_SINCE.get(name, 0) <= 2011)
    needs_std = not (qualified or from_c or program.opens_std)
    if needs_std and (header in program.headers or f"'std::{name}'" in diagnostic.text):
        hint = f"write `std::{name}`, or put `using namespace std;` below your #include lines"
        for_all = "write `std::` before each, or put `using namespace std;` below your #includes"
        several = Several(clip(name, 40), "{} need `std::` in front", for_all)
        return Advice("std", f"{shown} needs `std::` in front", hint, certain=True, several=several)
    if header not in program.headers:
        return needs_header(name, header, needs_std=needs_std)
    message = f"<{header}> has not declared {shown} at this point"
    hint = f"`#include <{header}>`, and any `using namespace std;`, must stand above this line"
    return Advice(f"<{header}>", message, hint, certain=True)
