"""Recognise an argument of `printf` or `scanf` that does not fit its format."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Advice, Several
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import Words

NO_ADDRESS = "no address"
"""Advice of this kind is on a missing `&` in `scanf`."""

_GCC = r"format '(%.*?)' expects argument of type '(.*?)', but argument (\d{1,3}) has type '(.*?)'"
_CLANG = r"format specifies type '(.*?)'.* but the argument has type '(.*?)'"
_CALLS = re.compile(r"[fs]?scanf|(?:f|s|sn)?printf")
_CONVERSIONS = {
    "char": "c",
    "short int": "hd",
    "short": "hd",
    "int": "d",
    "unsigned int": "u",
    "long int": "ld",
    "long": "ld",
    "long long int": "lld",
    "long long": "lld",
    "long unsigned int": "lu",
    "unsigned long": "lu",
    "size_t": "lu",
    "float": "f",
    "double": "lf",
    "long double": "Lf",
}
_DECIMAL = ("float", "double", "long double")


def format_mismatch(site: Site) -> Advice | None:
    words = site.words
    calls = (at for at in words.brackets(site.at) if _CALLS.fullmatch(words[at - 1]))
    if advice := _split_format(site):
        return advice
    if (opening := next(calls, None)) is None:
        return None
    arguments, reads = words.parts(opening, ","), "scanf" in words[opening - 1]
    if advice := _without_format(site, opening):
        return advice
    if site.says(r"format '.*' expects a matching|more '%' conversions than"):
        hint = "give one argument for each `%`, after the format and a comma"
        if reads and "&" in words[opening + 1]:
            hint = "close the quotes after the last `%` and its letter, before the `,`"
        return Advice("too few", "the format has a `%` with no argument", hint)
    if site.says(r"too many arguments for format|data argument not used"):
        message = "there are more arguments than the format has `%` for"
        return Advice("too many", message, "each argument needs its own `%` in the one format")
    if match := site.says(_GCC):
        argument = next(iter(arguments[int(match[3]) - 1 :]), None)
        wanted, given = match[2], match[4]
    elif match := site.says(_CLANG):
        argument = next((each for each in arguments if site.at in each), None)
        wanted, given = match[1], match[2]
    if not (match and argument):
        return None
    given = given.replace("const ", "").replace(" *", "*")
    wanted = wanted.replace(" *", "*")
    message, hint = (_read if reads else _printed)(words, argument, wanted, given)
    kind = NO_ADDRESS if hint.startswith("write `&") else re.sub(r"`[^`]*`", "", message)
    shown, several = words.quote(argument), None
    if kind == NO_ADDRESS:
        several = Several(shown, "`scanf` needs the addresses of {}", "write `&` before each")
    elif not reads and hint.endswith("without `&`"):
        several = Several(shown, "`printf` takes values, not {}", "leave out each `&`")
    return Advice(kind, message, hint, place=words.places[argument.start], several=several)


def _split_format(site: Site) -> Advice | None:
    words = site.words
    # The compiler points at the call's name, at its `(` or at an argument.
    opening = words.bracket(site.at + 2)
    if opening is None or words[opening - 1] not in ("printf", "scanf"):
        return None
    if not site.says(r".*format|writing into constant|data argument not used"):
        return None
    parts = words.parts(opening, ",")
    if len(parts) < 3 or not all(
        re.match(r'".*%[.\d]*[a-z]', words[each.start]) for each in parts[:2]
    ):
        return None
    message = f"`{words[opening - 1]}` takes one format, and this is a second"
    hint = "put every `%` in the first pair of quotes, and the variables after it"
    return Advice("two formats", message, hint, place=words.places[parts[1].start])


def _without_format(site: Site, opening: int) -> Advice | None:
    words, call = site.words, site.words[opening - 1]
    is_first = call in ("printf", "scanf") and site.at == opening + 1
    if not is_first or words[site.at][:1] in "\"'":
        return None
    if site.is_syntax_error and words[site.at] == "%":
        return Advice(
            "unquoted", "the format needs quotes", 'write it as in `"%d"`', upsets="statement"
        )
    if not site.says(r"passing argument 1|invalid conversion|cannot convert|incompatible"):
        return None
    example = '"%d", &n' if call == "scanf" else '"%d", n'
    hint = f"put one before the values, as in `{call}({example})` for an `int`"
    return Advice("no format", f"`{call}` needs a format first", hint)


def _read(words: Words, argument: range, wanted: str, given: str) -> tuple[str, str]:
    shown, target = words.quote(argument), given.removesuffix("*")
    name = shown.removeprefix("&")
    if "string" in given:
        return f"`scanf` cannot read into the `string` `{name}`", f"write `cin >> {name}`"
    is_variable = re.fullmatch(r"[A-Za-z_]\w*( \[ .* \]| (\.|->) \w+)*", words.spaced(argument))
    if given in _CONVERSIONS and not is_variable:
        return f"`scanf` needs a variable's address in place of `{shown}`", ""
    if given in _CONVERSIONS:  # The compiler may name a wider type than the variable's own.
        hint = f"write `&{shown}`"
        if wanted == "char*" and "%c" not in words[(words.bracket(argument.start) or 0) + 1]:
            hint += ", and read a number with `%d` or a character with `%c`"
        return f"`scanf` needs the address of `{shown}`", hint
    if shown.startswith("&") and wanted == "char*" and re.match(r"char ?(\(\*\)\[|\*\*)", given):
        return f"`{name}` is already the address of its text", f"write `{name}`, without `&`"
    if shown.startswith("&") and target == wanted:
        return f"`{name}` is already an address", f"write `{name}`, without `&`"
    message = f"the format reads a value of type `{wanted[:-1]}`, but `{name}` has another"
    if target not in _CONVERSIONS:
        return message, ""
    message = f"the format does not fit `{name}`, whose type is `{target}`"
    if wanted == "char*":
        return message, f"read a number with `%{_CONVERSIONS[target]}`, and characters into `char`"
    if wanted[:-1] in _DECIMAL and target not in _DECIMAL:
        whole = f"if not, read it with `%{_CONVERSIONS[target]}`"
        return message, f"declare it `{wanted[:-1]}` if the input can have decimals; {whole}"
    return message, f"read it with `%{_CONVERSIONS[target]}`"


def _printed(words: Words, argument: range, wanted: str, given: str) -> tuple[str, str]:
    shown = words.quote(argument)
    if shown.startswith("&") and not wanted.endswith("*"):
        return "`printf` takes the value, not its address", f"write `{shown[1:]}`, without `&`"
    if "string" in given:
        return f"`printf` cannot print the `string` `{shown}`", f"write `{shown}.c_str()`"
    message = f"the format does not fit `{shown}`, whose type is `{given}`"
    if given == "char*" and shown.startswith('"'):
        return f"the format is not for a string, but `{shown}` is one", "print it with `%s`"
    if given == "char*":
        return message, "print a string with `%s`, or one element of it with `[ ]`"
    if "(" in given and "[" not in given:
        return f"`{shown}` is a function, and is not called here", "add `( )` and its arguments"
    if given.endswith("*"):
        return message, "print one value at a time, with `[ ]` or `*`"
    if given in _DECIMAL:
        message = f"the format does not fit `{shown}`, which has decimals"
        conversion = "Lf" if given == "long double" else "f"
        return message, f"print it with `%{conversion}`"
    if given not in _CONVERSIONS:
        return message, ""
    if wanted in _DECIMAL:
        message = f"the format is for decimals, but `{shown}` is a whole number"
        return (
            message,
            f"make it `float` or `double` if it needs decimals; else use `%{_CONVERSIONS[given]}`",
        )
    if given == "int" and wanted == "char*" and words[argument.start + 1] == "(":
        return (
            f"`%s` is for a string, but `{words[argument.start]}` does not return one",
            "a string is returned as `char *`; a number takes `%d`, and a character `%c`",
        )
    if given == "int" and wanted == "char*":
        return (
            f"`%s` is for a string, but `{shown}` is not one",
            "print a number with `%d`, and a character with `%c`",
        )
    return message, f"print it with `%{_CONVERSIONS[given]}`"
