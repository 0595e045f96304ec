"""Advise where a provided file asks the student's code for something that it does not have.

The compiler points at the caller, which the student cannot change. So each of these is given only
when the name at fault is theirs to write, and says what they wrote instead.
"""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable
from dataclasses import replace

from grader.checks.build.diagnostics.code import Place
from grader.checks.build.diagnostics.diagnostic import Advice, Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.library import HEADER_OF
from grader.checks.build.diagnostics.symbols import Symbols
from grader.text.shown import clip

_UNKNOWN = re.compile(
    r"'(?P<name>\w+)' (?:was not declared|has not been declared|does not name a type|undeclared)"
    r"|implicit declaration of function '(?P<call>\w+)'|unknown type name '(?P<type>\w+)'"
)
_NO_MEMBER = (
    r"'(?P<owner>[^']+)' has no member named '(?P<name>[^']+)'",
    r"'(?P<name>[^']+)' is not a member of '(?P<owner>[^']+)'",
    r"'(?P<name>\w+)' in (?:namespace )?'(?P<owner>[^']+)' does not name",
    r"no type named '(?P<name>\w+)' in '(?P<owner>[^']+)'",
)
_OPERATOR = re.compile(r"no match for '(operator[^']+)' \(operand types? (?:are|is) (.*)\)$")
_DIFFERS = re.compile(
    r"(?:no declaration matches|ambiguating new declaration of|conflicting types for) '(.+?)'"
)
_SAME_SIGNATURE = "give it the parameters and return type that the assignment states"
# What the compiler says, what that means, and what to try. `{}` stands for the name.
_MISFITS = (
    (r".* is (private|protected) within", "uses {}, which you have not made public",
     "move it under `public:`"),
    (r"passing .* as 'this' argument discards", "calls {} on a `const` object, but yours is not "
     "`const`", "put `const` after its `( )`, in its declaration and its definition"),
    (r"too few arguments", "calls {} with fewer arguments than yours takes", _SAME_SIGNATURE),
    (r"too many arguments", "calls {} with more arguments than yours takes", _SAME_SIGNATURE),
    (r"no matching function for call", "calls {} with arguments that yours does not take",
     _SAME_SIGNATURE),
    (r"call of overloaded .* is ambiguous", "calls {} in a way that fits several of yours",
     "keep the versions that the assignment states"),
    (r"use of deleted function", "needs {}, which your class does not allow",
     "define it, or remove what keeps the compiler from making it"),
    (r"cannot declare .* abstract|invalid new-expression of abstract",
     "makes an object of a class that is still abstract", "define every pure virtual function"),
)  # fmt: skip
# For these the compiler may name no function, so the one that the line calls is taken.
_WRONG_TYPES = (
    (r"cannot bind non-const|binding reference .* discards", "passes {} a value that its `&` "
     "parameter cannot take", "take it by value, or by `const` reference"),
    (r"(?:cannot|could not) convert|invalid (?:conversion|initialization)|conversion from"
     r"|passing argument|incompatible type|invalid operands|no match for 'operator"
     r"|lvalue required|request for member|ISO C\+\+ forbids comparison",
     "uses {} with other types than yours has", _SAME_SIGNATURE),
)  # fmt: skip
_VOID = re.compile(r"void value not ignored|invalid use of void|.*(?:types|are|and|from) .*'void'")
_EVERY_LIBRARYS = re.compile(r"(?:std|testing|Catch|doctest)\b|_|[A-Z_\d]+$")


def mismatch(diagnostic: Diagnostic, program: ProgramFacts) -> Advice | None:
    symbols = program.symbols
    if not (diagnostic.place and diagnostic.place.file in symbols.provided):
        return _against_declaration(diagnostic, symbols)
    advice = _absent(diagnostic, symbols) or _misfit(diagnostic, symbols)
    if not advice:
        return None
    message = f"the provided {clip(diagnostic.place.file, 40)} {advice.message}"
    detail = (symbols.cite(diagnostic.place),) if advice.place else ()
    return replace(advice, message=message, detail=detail, blame="student")


def undefined_for_caller(symbol: str, symbols: Symbols) -> Advice | None:
    """Advise on a function that a provided file declares, and that nothing defines."""
    qualified = symbol.partition("(")[0] if "operator()" not in symbol else symbol
    name = _bare(qualified)
    given = symbols.given(name)
    if not given or _EVERY_LIBRARYS.match(symbol) or any(map(symbols.has_body, given)):
        return None
    declared = given[0]
    shown, by = f"`{clip(_plain(symbol), 90)}`", f"the provided {clip(declared.file, 40)}"
    message = f"{by} needs {shown}, which you have not defined"
    hint = "write its body, with exactly this name and these parameter types"
    if not (own := list(filter(symbols.has_body, symbols.own(name))) or _alike(name, symbols)):
        return Advice(symbol, message, hint, place=declared, blame="student")
    hint = "yours must match in its name and parameter types"
    hint = (
        "yours must match in its name, parameter types and `const`" if "::" in qualified else hint
    )
    hint += f", and be called `{clip(_plain(qualified), 40)}`" if "::" in qualified else ""
    if re.search(r"\b(static|inline)\b", symbols.quote(own[0])):
        hint = "other files cannot call a function that is `static` or `inline`; remove that word"
    elif "::" in qualified and without_class(qualified, symbols) == own[0]:
        hint = f"this is not a member until you write `{clip(_plain(qualified), 40)}`"
    detail = (symbols.cite(declared),)
    return Advice(symbol, message, hint, place=own[0], detail=detail, blame="student")


def without_class(member: str, symbols: Symbols) -> Place | None:
    """Find a definition that has a member function's name, but not its class in front."""
    for place in filter(symbols.has_body, symbols.own(_bare(member))):
        line = symbols.lines[place.file][place.line - 1]
        if line[:1].strip() and not line[: place.column - 1].endswith("::"):
            return place
    return None


def _against_declaration(diagnostic: Diagnostic, symbols: Symbols) -> Advice | None:
    """Advise on a definition of the student's that differs from what a provided header declares."""
    noted = (at for at, note in diagnostic.noted if "here" not in note)
    given = [at for at in noted if at.file in symbols.provided]
    if not (given and (match := _DIFFERS.match(diagnostic.text))):
        return None
    name = _function(match[1])
    header = clip(given[0].file, 40)
    message = f"your `{clip(name, 40)}` differs from the one in the provided {header}"
    hint = "make its return type, parameters and `const` the same as there"
    return Advice(name, message, hint, detail=tuple(map(symbols.cite, given[:3])))


def _absent(diagnostic: Diagnostic, symbols: Symbols) -> Advice | None:
    text = re.sub(r"doctest::detail::Expression_lhs<([^']*?)[& ]*>'", r"\1'", diagnostic.text)
    if match := next(filter(None, (re.match(each, text) for each in _NO_MEMBER)), None):
        name, owner = match["name"], _plain(match["owner"])
        if not (home := symbols.own_type(_bare(owner))):
            return None
        return _lacked(name, f"{owner}::{name}", home, symbols)
    if (match := _OPERATOR.match(text)) and not _VOID.match(text):
        operands = [_plain(each) for each in re.findall(r"'([^']+)'", match[2])]
        if not (home := next(filter(None, map(symbols.own_type, map(_bare, operands))), None)):
            return None
        between = " and ".join(f"`{clip(each, 40)}`" for each in operands)
        message = f"uses `{match[1]}` on {between}, and you have none that takes "
        message += "those" if operands[1:] else "that"
        hint = "define it, with `const` wherever it changes nothing"
        return Advice(match[1], message, hint, place=next(iter(symbols.own(match[1])), home))
    if match := re.match(r"'(\w+)' is not a template", text):
        home = symbols.own_type(match[1])
        message = f"uses `{clip(match[1], 40)}` as a template, but yours is not one"
        return home and Advice(message, message, "put `template <typename T>` above it", place=home)
    if not ((match := _UNKNOWN.match(text)) and symbols.shares_header):
        return None
    name = match["name"] or match["call"] or match["type"]
    elsewhere = name in HEADER_OF or "include" in diagnostic.notes or "'std::" in text
    if elsewhere or symbols.given(name) or _EVERY_LIBRARYS.match(name):
        return None
    return _lacked(name, name, None, symbols)


def _lacked(name: str, full: str, home: Place | None, symbols: Symbols) -> Advice:
    message = f"uses `{clip(full, 60)}`, which you have not declared"
    hint, place = "add it to your code, with exactly this name", home
    if same := symbols.own(name):
        hint, place = "yours is out of its sight: declare it in your header", same[0]
        hint += f", inside `{clip(full.rpartition('::')[0], 40)}`" if home else ""
        hint += "" if home else ", outside all braces"
    elif alike := _alike(name, symbols):
        hint, place = "if this is it, rename it: spelling and capitals must match", alike[0]
    return Advice(full, message, hint, name=name, place=place)


def _misfit(diagnostic: Diagnostic, symbols: Symbols) -> Advice | None:
    noted = [(at, note) for at, note in diagnostic.noted if at.file not in symbols.provided]
    words = dict.fromkeys(re.findall(r"(\w+) *\(", diagnostic.before + diagnostic.after))
    own = (word for word in words if not (symbols.own_type(word) or symbols.given(word)))
    called = {word: at for word in own for at in symbols.own(word)[:1]}
    if _VOID.match(diagnostic.text):
        void = [word for word in called if re.search(r"\bvoid\b", symbols.quote(called[word]))]
        if len(void) != 1:
            return None
        message = f"needs a value from `{clip(void[0], 40)}`, but yours is `void`"
        return Advice(void[0], message, _SAME_SIGNATURE, place=called[void[0]])
    fitting = (
        rest for pattern, *rest in _MISFITS + _WRONG_TYPES if re.match(pattern, diagnostic.text)
    )
    if not (said := next(fitting, None)) or not (noted or len(called) == 1):
        return None
    if noted:
        place = noted[0][0]
        name = _quoted_name([diagnostic.text, *(note for _, note in noted)])
    elif any(re.match(pattern, diagnostic.text) for pattern, *_ in _WRONG_TYPES):
        ((name, place),) = called.items()
    else:
        return None
    message = said[0].format(f"`{clip(name, 60)}`")
    if wanted := re.match(r"no matching function for call to '(.+)'", diagnostic.text):
        message = f"calls `{clip(_plain(wanted[1]), 90)}`, and yours does not take those arguments"
    return Advice(message, message, said[1], place=place)


def _quoted_name(texts: Iterable[str]) -> str:
    """Name the first function that the texts quote, or else the first thing that they quote."""
    quoted = [each for text in texts for each in re.findall(r"'([^']+)'", text)]
    return _function(next((each for each in quoted if "(" in each), quoted[0] if quoted else "it"))


def _alike(name: str, symbols: Symbols) -> list[Place]:
    """Find the student's name that differs from `name` by a slip, and that only they use."""
    spare = {
        each.lower().replace("_", ""): at
        for each, places in symbols.names.items()
        for at in places[:1]
        if each not in symbols.provided_words and at.file not in symbols.provided
    }
    close = difflib.get_close_matches(name.lower().replace("_", ""), spare, 1, 0.8)
    return [spare[each] for each in close]


def _function(signature: str) -> str:
    """Strip a signature of its return type, template arguments and parameters."""
    head = _untemplated(_plain(signature).partition("(")[0])
    return re.split(r"[ *&](?=[\w~])", head)[-1]


def _plain(text: str) -> str:
    text = re.sub(
        r"std::(?:__cxx11::)?basic_string<char(?:, [^<>]*<char>, [^<>]*<char> )?>",
        "std::string",
        text,
    )
    return re.sub(r"^(?:const )?(?:class|struct|union) |__cxx11::", "", text)


def _untemplated(text: str) -> str:
    return text if "operator" in text else re.sub(r"<.*>", "", text)


def _bare(name: str) -> str:
    """Strip a name of its scope, template arguments and qualifiers."""
    return _untemplated(name).removeprefix("const ").rpartition("::")[2].strip(" &")
