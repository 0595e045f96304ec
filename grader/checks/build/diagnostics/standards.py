"""Advice on features of a later standard than the assignment's."""

from __future__ import annotations

import re
from dataclasses import replace

from grader.checks.build.diagnostics.complaint import Advice, Complaint, Program

_LIBRARY_SINCE = {
    2011: "array stoi to_string tuple unique_ptr unordered_map unordered_set function iota",
    2014: "make_unique exchange",
    2017: "any clamp filesystem gcd lcm optional reduce size string_view variant",
    2020: "format popcount ranges span ssize views",
    2023: "print println",
}
NAME_SINCE = {name: year for year, names in _LIBRARY_SINCE.items() for name in names.split()}
INSTEAD = {
    "format": "print the parts with `<<`",
    "make_unique": "write `std::unique_ptr<T>(new T(...))`",
    "print": "use `std::cout`",
    "println": "use `std::cout`",
    "size": "use `.size()`, or a constant for an array's length",
    "string_view": "use `const std::string&`",
}
_FEATURES = (
    (2014, r"deduced return type|'auto' return without", "an `auto` return type", "name the type"),
    (2014, r"'auto' (in|not allowed in) lambda", "`auto` in a lambda", "name the type"),
    (2014, r"body of '?constexpr", "a `constexpr` function with statements", "remove `constexpr`"),
    (2017, r"structured binding|decomposition decl", "`auto [a, b]`", "use `.first` and `.second`"),
    (2017, r"init-statement in sel", "`if (int n = ...; ...)`", "declare it a line earlier"),
    (2017, r"missing template arguments before", "leaving out `<...>`", "name the type"),
    (2020, r"'auto' in parameter|in function prototype", "`auto` as a parameter", "name the type"),
    (2020, r"no member named '(contains)'", "`contains`", "use `count` or `find`"),
)  # fmt: skip
NEEDS_STANDARD = re.compile(
    r"only available (?:with '?-std=c|from C)\+\+(\w\w)|(?:is|are) a C\+\+(\w\w) extension"
)
UNDECLARED = re.compile(
    r"'(\w+)' (?:was not declared|has not been declared|does not name a type)"
    r"|'(\w+)' (?:is not a member of 'std'|in namespace 'std' does not name)"
    r"|(?:use of undeclared identifier|unknown type name|no template named) '(\w+)'"
    r"|no (?:member|type) named '(\w+)' in namespace 'std'"
    r"|(?:aggregate|variable) 'std::(\w+).* incomplete type"
)
_DRAFTS = {"0x": "11", "1y": "14", "1z": "17", "2a": "20", "2b": "23", "2c": "26"}


def standard_year(version: str) -> int | None:
    """The year meant by the last two characters of -std=c++NN."""
    digits = _DRAFTS.get(version, version)
    return int(digits) + (1900 if digits >= "90" else 2000) if digits.isdecimal() else None


def too_new(what: str, year: int | None, remedy: str, program: Program) -> Advice:
    needs = f"C++{year % 100:02}" if year else "a newer C++"
    message = f"{what} needs {needs}"
    if program.standard:
        message += f", but this assignment is built as C++{program.standard % 100:02}"
    hint = f"{remedy}; your own compiler may allow it unless you use the assignment's flags"
    return Advice(what, message, hint, certain=True)


def newer_feature(complaint: Complaint, program: Program) -> Advice | None:
    said = f"{complaint.text}\n{complaint.notes}"
    stated = NEEDS_STANDARD.search(said)
    older = program.standard or 9999
    if "terminating '" in complaint.text and older < 2014 and re.search(r"\d$", complaint.before):
        advice = too_new("`'` inside a number", 2014, "leave the `'` out", program)
        return replace(advice, upsets="file")
    for year, pattern, what, remedy in _FEATURES:
        if (stated or older < year) and re.search(pattern, said):
            return too_new(what, year, remedy, program)
    if stated and not UNDECLARED.match(complaint.text):
        needed = standard_year(stated[1] or stated[2])
        return too_new("this feature", needed, "write it another way", program)
    return None
