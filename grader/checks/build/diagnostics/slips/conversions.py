"""Name the types of a value that does not fit its place or its operator."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.type_names import kind_of, spelt
from grader.text.shown import clip

_CONVERSIONS = (
    r"(?:cannot convert|(?:invalid )?conversion from|invalid cast from type"
    r"|could not convert '.*' from|no viable conversion from|incompatible types in assignment of)"
    r" '(?P<given>[^']*)' to (?:non-scalar )?(?:type )?'(?P<wanted>[^']*)'",
    r"(?:assignment to|initialization of) '(?P<wanted>[^']*)' from (?:incompatible pointer type )?"
    r"'(?P<given>[^']*)'",
    r"returning '(?P<given>[^']*)' from a function with (?:\w+ )?return type '(?P<wanted>[^']*)'",
    r"no match for 'operator=' \(operand types are '(?P<wanted>[^']*)' and '(?P<given>[^']*)'",
    r"(?s)passing argument .*\nexpected '(?P<wanted>[^']*)' but argument is of type "
    r"'(?P<given>[^']*)'",
)
_OPERANDS = (
    r"no match for 'operator(?P<sign>\W{1,3})' \(operand types are '(?P<left>[^']*)' and "
    r"'(?P<right>[^']*)'",
    r"invalid operands of types '(?P<left>[^']*)' and '(?P<right>[^']*)' to binary "
    r"'operator(?P<sign>\W{1,3})'",
    r"invalid operands to binary (?P<sign>\W{1,3}) \(have '(?P<left>[^']*)' and '(?P<right>[^']*)'",
    r"invalid types '(?P<left>.*)\[(?P<right>[^\[\]]*)\]' for array subscript",
)
_TOLD_ALREADY = r"ostream (?!<< iterator)|istream <|text \+"
"""The patterns have better advice on these operands."""
_AT_POSITION = "this is a position; a `*` in front gives the element there"
_NUMBER = "(whole|decimal)"
# Each pattern is for the kind that is given, then the kind that is needed.
_CONVERSION_HINTS = (
    (r"iterator (whole|decimal|char|string)", _AT_POSITION),
    (r"string text", "`.c_str()` gives a `string`'s text as a `const char*`"),
    (r"string char", "one character of a string is picked with `[ ]`"),
    (rf"string {_NUMBER}", "`stoi` or `stod` reads the number in a string"),
    (rf"{_NUMBER} string", "`to_string` writes a number as a string"),
    (r"text (whole|char)", "a whole string needs a `char *`; one character of it needs `[ ]`"),
)
# Each pattern is for the left kind, the operator and the right kind.
_OPERAND_HINTS = (
    (r"ostream << iterator", _AT_POSITION),
    (r"istream [=!]= \w+", "a read is a condition by itself, as in `while (cin >> n)`"),
    (r"istream >> (container|array)", "read the elements one at a time, in a loop"),
    (
        r"(decimal % \w+|\w+ % decimal)",
        "`%` takes whole numbers; `fmod` from <math.h> takes decimals",
    ),
    (r"array [-*/%] \w+|\w+ [-*/%] array", "one element of an array is picked with `[ ]`"),
    (r"(decimal \^ \w+|\w+ \^ decimal)", "`^` is not a power: multiply, or use `pow`"),
    (rf"string \+ {_NUMBER}|{_NUMBER} \+ string", "`to_string` writes a number as a string"),
    (r"string - char", "one character of a string is picked with `[ ]`"),
    (r"container \+ whole", "a position in it is written `.begin() + n`"),
)


def conversion(site: Site) -> Advice | None:
    said = site.diagnostic.text + site.diagnostic.notes
    if not (match := next(filter(None, (re.match(each, said) for each in _CONVERSIONS)), None)):
        return None
    given, wanted = spelt(match["given"]), spelt(match["wanted"])
    if not (given and wanted) or given == wanted or "(*)" in given + wanted:
        return None
    if "converted constant" in site.diagnostic.text and kind_of(given) == "decimal":
        message = "this size is not a whole number"
        return Advice(message, message, "write it without a `.` or an `e`, as in `100000`")
    if site.diagnostic.in_library:
        message = f"this makes the library use a value of type `{given}` as `{wanted}`"
        return Advice(message, message, "")
    if wanted.endswith("]"):
        hint = "copy a string with `strcpy`" if kind_of(given) == kind_of(wanted) == "text" else ""
        return Advice("whole array", "an array cannot be assigned as a whole", hint)
    hint = _hint(_CONVERSION_HINTS, f"{kind_of(given)} {kind_of(wanted)}")
    message = f"this is of type `{given}`, but `{wanted}` is needed"
    if given == "void*" and wanted.endswith("*") and not site.is_c:
        hint = f"a `void*` needs a cast: `static_cast<{wanted}>(...)`"
    if passed := _parameter(said):
        message = f"{passed} must be `{wanted}`, but this is `{given}`"
        hint = "" if wanted == "char*" and given == "string" else hint
        if wanted.removeprefix("const ") == f"{given}*" and site.is_c:
            hint = "pass an array by its name alone, and a variable's address with `&`"
        elif wanted.removeprefix("const ") == f"{given}*" and site.words[site.at] == "]":
            hint = "with `[ ]` this is one element; the whole array is passed by its name alone"
        elif kind_of(given) == "text":
            hint = ""
    elif site.says(r"returning|.* in return$") or _is_returned(site):
        message = f"this returns `{given}`, but the function's type is `{wanted}`"
        hint = "make the function's type and its result agree"
    return Advice(message, message, hint)


def _is_returned(site: Site) -> bool:
    return site.words[site.at - 1] == "return" and site.words[site.at + 1] == ";"


def _parameter(said: str) -> str:
    match = re.search(
        r"(?:passing|initializing) argument (\d) of '(?:[^'(]*[ :*&])?(\w+)[('<]", said
    )
    return f"argument {match[1]} of `{clip(match[2], 30)}`" if match else ""


def operands(site: Site) -> Advice | None:
    if not (match := next(filter(None, map(site.says, _OPERANDS)), None)):
        return None
    left, right = spelt(match["left"]), spelt(match["right"])
    sign = match.groupdict().get("sign", "[]")
    if sign == "[]" and kind_of(right) == "decimal":
        return Advice("index", f"this index is a `{right}`, not a whole number", "use an `int`")
    kinds = f"{kind_of(left)} {sign} {kind_of(right)}"
    if not (left and right) or "void" in kinds or re.match(_TOLD_ALREADY, kinds):
        return None
    hint = _hint(_OPERAND_HINTS, kinds)
    message = f"`{sign}` does not work between `{left}` and `{right}`"
    if sign == "[]":
        if re.match(r"(?:const )?(?:\w*set|list|stack|\w*queue)<", left):
            message = f"a `{left}` has no `[ ]`"
        elif kind_of(left) in ("array", "pointer", "text", "container", "string"):
            message = f"a value of type `{right}` cannot be an index here"
        else:
            message = f"what stands before this `[` is of type `{left}`, not an array"
    elif kinds.startswith("istream >>"):
        message = f"`>>` cannot read into a value of type `{right}`"
        if re.fullmatch(r"istream >> (whole|decimal|char|string)", kinds):
            message = "`>>` reads only into a variable that can be changed"
    elif site.diagnostic.in_library and kinds == "other < other":
        message = f"this needs to order `{left.removeprefix('const ')}` values, but finds no `<`"
        hint = "define a `const` `operator<` for them, or pass a function that compares two"
    return Advice(message, message, hint)


def _hint(hints: tuple[tuple[str, str], ...], kinds: str) -> str:
    return next((hint for pattern, hint in hints if re.fullmatch(pattern, kinds)), "")
