"""Advice on names and headers that the compiler or the linker does not know."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.complaint import Advice, Complaint, Program
from grader.checks.build.diagnostics.punctuation import OUTSIDE_FUNCTION
from grader.checks.build.diagnostics.standards import (
    INSTEAD,
    NAME_SINCE,
    NEEDS_STANDARD,
    UNDECLARED,
    standard_year,
    too_new,
)
from grader.text.shown import clip

_HEADERS = {
    "algorithm": "all_of any_of copy count count_if fill find for_each max max_element min "
    "min_element next_permutation none_of reverse sort swap",
    "cassert": "assert",
    "climits": "INT_MAX INT_MIN",
    "cmath": "ceil fabs floor pow sqrt",
    "cstdint": "int64_t uint8_t uint32_t uint64_t",
    "cstdio": "fflush getchar printf putchar puts scanf",
    "cstdlib": "EXIT_FAILURE EXIT_SUCCESS abs atoi exit free malloc rand srand system",
    "cstring": "memcpy memset strcmp strcpy strlen",
    "ctime": "clock time",
    "fstream": "fstream ifstream ofstream",
    "functional": "function",
    "iomanip": "setfill setprecision setw",
    "iostream": "cerr cin cout endl flush ostream",
    "memory": "make_shared make_unique shared_ptr unique_ptr",
    "numeric": "accumulate iota",
    "sstream": "istringstream ostringstream stringstream",
    "string": "getline stoi string to_string",
    "utility": "make_pair pair",
    **{
        name: name
        for name in ("array", "bitset", "deque", "list", "map", "queue", "set", "stack", "vector")
    },
    **{name: name for name in ("optional", "tuple", "unordered_map", "unordered_set")},
}
_HEADER_OF = {name: header for header, names in _HEADERS.items() for name in names.split()}
_UNMISTAKABLE = re.compile(r"cout|cin|cerr|endl|\w*(string|stream|_t)|[A-Z_]+")
_WINDOWS_ONLY = re.compile(r"_?getch|clrscr|Sleep|\w+printf_s|printf_s|scanf_s|_tmain|_TCHAR")


def unknown_name(complaint: Complaint, program: Program) -> Advice | None:
    if not (match := UNDECLARED.match(complaint.text)):
        return None
    name = next(group for group in match.groups() if group)
    shown = f"`{clip(name, 40)}`"
    following = complaint.after.removeprefix(name).lstrip()
    if " type" in complaint.text and re.match(r"<<|>>|\+\+|--|[-+]?=|[.\[]", following):
        return OUTSIDE_FUNCTION
    qualified = bool(re.search(r"(of|namespace) 'std'|incomplete type", complaint.text))
    declared = None if qualified else program.declarations.get(name)
    declared = None if declared == complaint.place else declared
    # `count` or `size` alone is far more often the student's own variable than the library's.
    called = re.match(r"\(|::|<\s*[A-Za-z]", following)
    library_like = qualified or (not declared and (called or _UNMISTAKABLE.fullmatch(name)))
    if library_like and (advice := _library_name(name, qualified, complaint, program)):
        return advice
    guess = re.search(r"(?:did you mean|suggested alternative:) '(\w+)'", complaint.text)
    meant = guess[1] if guess else ""
    if name != name.lower() and name.lower() in _HEADER_OF and meant not in program.declarations:
        meant = name.lower()
    message = f"{shown} has not been declared"
    if declared and complaint.place and declared[0] != complaint.place[0]:
        hint = f"it is declared in {clip(declared[0])}; include the header that declares it"
    elif declared and complaint.place and declared > complaint.place:
        message = f"{shown} is used before its declaration on line {declared[1]}"
        remedy = "put a prototype (its first line and a `;`)" if called else "move its declaration"
        hint = f"C++ reads from top to bottom, so {remedy} above this use"
    elif declared:
        message = f"{shown} is not visible here"
        hint = (
            f"the {shown} on line {declared[1]} exists only in its own loop, function or class; "
            "declare it further out, or pass it as an argument"
        )
    elif meant in program.declarations or meant in _HEADER_OF or meant.lower() == name.lower():
        hint = f"did you mean `{clip(meant, 40)}`? spelling and capitals must match exactly"
    else:
        hint = "check its spelling and capitals, or declare it before this line"
    return Advice(f"undeclared {name}", message, hint, name=name)


def _library_name(
    name: str, qualified: bool, complaint: Complaint, program: Program
) -> Advice | None:
    shown = f"`{clip(name, 40)}`"
    stated = NEEDS_STANDARD.search(complaint.notes)
    year = standard_year(stated[1] or stated[2]) if stated else NAME_SINCE.get(name)
    if year and (stated or (qualified and year > (program.standard or year))):
        remedy = INSTEAD.get(name, "write it another way")
        return too_new(f"`std::{clip(name, 40)}`", year, remedy, program)
    if _WINDOWS_ONLY.fullmatch(name):
        hint = "remove it, or use standard C++ in its place"
        return Advice(name, f"{shown} exists only on Windows", hint, certain=True)
    noted = re.search(r"#include <([\w./]{1,40})>", complaint.notes)
    if not (header := _HEADER_OF.get(name) or (noted and noted[1])):
        return None
    from_c = header.startswith("c") or header.endswith(".h")
    needs_std = not (qualified or from_c or program.opens_std)
    if needs_std and (header in program.headers or f"'std::{name}'" in complaint.text):
        hint = f"write `std::{name}`, or put `using namespace std;` below your #include lines"
        return Advice("std", f"{shown} needs `std::` in front", hint, certain=True)
    if header in program.headers:
        hint = f"put `#include <{header}>`, and any `using namespace std;`, above this line"
    else:
        hint = f"add `#include <{header}>` at the top of the file"
        hint += f", and write `std::{name}`" if needs_std else ""
    return Advice(f"<{header}>", f"{shown} needs the header <{header}>", hint, certain=True)


_WINDOWS_HEADERS = {"conio.h", "direct.h", "dos.h", "io.h", "process.h", "tchar.h", "windows.h"}


def missing_header(complaint: Complaint, _: Program) -> Advice | None:
    match = re.match(r"(.+): No such file or directory|'(.+)' file not found", complaint.text)
    if not (match and complaint.fatal):
        return None
    header = clip(match[1] or match[2])
    message = f"the header {header} was not found"
    if header.lower() in _WINDOWS_HEADERS:
        message = f"{header} exists only on Windows"
        hint = "remove this line and the calls that need it, such as `getch()` or `Sleep()`"
    elif header.lower() in ("stdafx.h", "pch.h"):
        message = f"{header} belongs to a Visual Studio project"
        hint = "remove this line, and include the standard headers that you use"
    elif (standard := header.lower().removesuffix(".h")) in _HEADERS:
        hint = f"write `#include <{standard}>`"
    elif '"' in complaint.before + complaint.after:
        hint = "hand it in with your source, and check that its name and capitals match this line"
    else:
        hint = 'check its spelling; a header of your own goes in quotes, as in `#include "mine.h"`'
    return Advice(header, message, hint, upsets="file", certain=True)


def undefined(complaint: Complaint, program: Program) -> Advice | None:
    if not (match := re.match(r"undefined reference to '(.+)'", complaint.text)):
        return None
    symbol = match[1].replace("[abi:cxx11]", "")
    if symbol in ("main", "_main", "WinMain"):
        hint = "every program starts at `int main()`, in lower case and outside any class"
        return Advice("main", "the program has no `main` function", hint)
    name = symbol.partition("(")[0]
    shown = clip(name, 40)
    if "(" in symbol:
        hint = "write its body, with exactly the name and parameter types of its declaration"
        hint += f"; outside the class, call it `{shown}`" if "::" in name else ""
    elif name.startswith("vtable for"):
        hint = "give every virtual function of the class a body"
    else:
        hint = f"define it once outside every class and function: its type, then `{shown};`"
    place = program.declarations.get(name.rpartition("::")[2])
    return Advice(symbol, f"`{shown}` is declared but never defined", hint, place=place)
