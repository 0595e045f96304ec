"""What a compiler's complaint means to a beginner, and what to try.

Each pattern lists g++'s wording first, then that of other releases and of clang.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from grader.text import clip

Place = tuple[str, int, int]
"""File, line and character column, both from 1."""

Reach = Literal["line", "statement", "file"]

SEMICOLON = "semicolon"
"""The kind of advice whose place is the end of the code before the complaint."""


@dataclass(frozen=True)
class Complaint:
    """One error or warning from the compiler or the linker."""

    text: str
    warning: bool = False
    """It stops the build only because of -Werror."""
    place: Place | None = None
    before: str = ""
    """The code on its line, up to the place."""
    after: str = ""
    notes: str = ""
    in_library: bool = False
    """It arose in a library header, and `place` is the student's line that led there."""


@dataclass(frozen=True)
class Program:
    """What the advice depends on besides the complaint."""

    standard: int | None
    """The year of the command's -std, if it has one."""
    headers: frozenset[str]
    opens_std: bool
    """It says `using namespace std`."""
    declarations: Mapping[str, Place]


@dataclass(frozen=True)
class Advice:
    kind: str
    """Complaints of one kind are reported once."""
    message: str
    hint: str
    name: str = ""
    """A name that the compiler may have lost track of through an earlier error."""
    upsets: Reach = "line"
    """How much of what follows the compiler will misread."""
    certain: bool = False
    """No other error can have caused it."""
    place: Place | None = None
    """A better place to point at than the compiler's."""


def advise(complaint: Complaint, program: Program) -> Advice:
    """Reword `complaint`; one that we do not know keeps the compiler's words."""
    for adviser in _ADVISERS:
        if advice := adviser(complaint, program):
            return advice
    if complaint.in_library:
        hint = "this line asks the library for something it cannot do; check the types you give it"
    elif complaint.warning:
        hint = "-Werror makes every warning stop the build; change the line until the warning goes"
    else:
        hint = "look at the marked place and just before it, where the cause often is"
    upsets = complaint.text.startswith("expected ")
    message = clip(complaint.text, 160)
    return Advice(message, message, hint, upsets="statement" if upsets else "line")


# Characters that are not C++

_LOOKALIKES = {
    "“”„": ("a curly quote", 'a straight quote (")'),
    "‘’´`": ("a curly quote", "a straight quote (')"),
    "–—−‐‑": ("a typographic dash", "a minus sign (-)"),
    "\u00a0\u2002\u2003\u2009\u202f\u3000": ("a special space", "an ordinary space"),
    "\u200b\ufeff": ("an invisible character", "nothing"),
}
_STRAY = re.compile(
    r"extended character |stray '|null character|unexpected character|non-ASCII characters"
    r"|treating Unicode character|character <U\+\w+> not allowed|source file is not valid UTF-8"
)


def _stray_character(complaint: Complaint, _: Program) -> Advice | None:
    if not _STRAY.match(complaint.text):
        return None
    if re.match(r"stray '\\(\d\d?|177)'|null character", complaint.text):
        return Advice(
            "binary",
            "this file holds bytes that are not text",
            "hand in the source code as plain text, not a compiled program, a document or a zip",
            upsets="file",
            certain=True,
        )
    # g++ points at the start of the word that the character has become part of.
    named = re.match(r"extended character (.) |stray '(.)'", complaint.text)
    found = re.search(re.escape(named[1] or named[2]) if named else r"[^\0-~]", complaint.after)
    offset = found.start() if found else 0
    character = complaint.after[offset : offset + 1]
    what, hint = "this character", "delete it, or put it inside a string or a comment"
    for characters, (name, plain) in _LOOKALIKES.items():
        if character and character in characters:
            what = name
            remedy = "retype the line" if plain == "nothing" else f"type {plain} in its place"
            hint = f"{remedy}; these come from pasting out of a web page, a PDF or a word processor"
    place = complaint.place and (*complaint.place[:2], complaint.place[2] + offset)
    message = f"{what} is not part of C++"
    return Advice(what, message, hint, upsets="statement", certain=True, place=place)


# Features of a later standard

_LIBRARY_SINCE = {
    2011: "array stoi to_string tuple unique_ptr unordered_map unordered_set function iota",
    2014: "make_unique exchange",
    2017: "any clamp filesystem gcd lcm optional reduce size string_view variant",
    2020: "format popcount ranges span ssize views",
    2023: "print println",
}
_NAME_SINCE = {name: year for year, names in _LIBRARY_SINCE.items() for name in names.split()}
_INSTEAD = {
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
_NEEDS_STANDARD = re.compile(
    r"only available (?:with '?-std=c|from C)\+\+(\w\w)|(?:is|are) a C\+\+(\w\w) extension"
)
_DRAFTS = {"0x": "11", "1y": "14", "1z": "17", "2a": "20", "2b": "23", "2c": "26"}


def standard_year(version: str) -> int | None:
    """The year meant by the last two characters of -std=c++NN."""
    digits = _DRAFTS.get(version, version)
    return int(digits) + (1900 if digits >= "90" else 2000) if digits.isdecimal() else None


def _too_new(what: str, year: int | None, remedy: str, program: Program) -> Advice:
    needs = f"C++{year % 100:02}" if year else "a newer C++"
    message = f"{what} needs {needs}"
    if program.standard:
        message += f", but this assignment is built as C++{program.standard % 100:02}"
    hint = f"{remedy}; your own compiler may allow it unless you use the assignment's flags"
    return Advice(what, message, hint, certain=True)


def _newer_feature(complaint: Complaint, program: Program) -> Advice | None:
    said = f"{complaint.text}\n{complaint.notes}"
    stated = _NEEDS_STANDARD.search(said)
    older = program.standard or 9999
    if "terminating '" in complaint.text and older < 2014 and re.search(r"\d$", complaint.before):
        advice = _too_new("`'` inside a number", 2014, "leave the `'` out", program)
        return replace(advice, upsets="file")
    for year, pattern, what, remedy in _FEATURES:
        if (stated or older < year) and re.search(pattern, said):
            return _too_new(what, year, remedy, program)
    if stated and not _UNDECLARED.match(complaint.text):
        needed = standard_year(stated[1] or stated[2])
        return _too_new("this feature", needed, "write it another way", program)
    return None


# Names that the compiler does not know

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
_UNDECLARED = re.compile(
    r"'(\w+)' (?:was not declared|has not been declared|does not name a type)"
    r"|'(\w+)' (?:is not a member of 'std'|in namespace 'std' does not name)"
    r"|(?:use of undeclared identifier|unknown type name|no template named) '(\w+)'"
    r"|no (?:member|type) named '(\w+)' in namespace 'std'"
    r"|(?:aggregate|variable) 'std::(\w+).* incomplete type"
)


def _unknown_name(complaint: Complaint, program: Program) -> Advice | None:
    if not (match := _UNDECLARED.match(complaint.text)):
        return None
    name = next(group for group in match.groups() if group)
    shown = f"`{clip(name, 40)}`"
    following = complaint.after.removeprefix(name).lstrip()
    if " type" in complaint.text and re.match(r"<<|>>|\+\+|--|[-+]?=|[.\[]", following):
        return _OUTSIDE_FUNCTION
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
    stated = _NEEDS_STANDARD.search(complaint.notes)
    year = standard_year(stated[1] or stated[2]) if stated else _NAME_SINCE.get(name)
    if year and (stated or (qualified and year > (program.standard or year))):
        remedy = _INSTEAD.get(name, "write it another way")
        return _too_new(f"`std::{clip(name, 40)}`", year, remedy, program)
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


def _missing_header(complaint: Complaint, _: Program) -> Advice | None:
    match = re.match(r"(.+): No such file or directory|'(.+)' file not found", complaint.text)
    if not match:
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


def _undefined(complaint: Complaint, program: Program) -> Advice | None:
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


# Punctuation

_OUTSIDE_FUNCTION = Advice(
    "outside",
    "this code is outside every function",
    "look above it for a `}` too many or a missing `{`",
    upsets="file",
)
_NO_SEMICOLON = re.compile(r"expected (?:(?:',' or )?';'|initializer before)")


def _punctuation(complaint: Complaint, _: Program) -> Advice | None:
    if re.match(
        r"expected unqualified-id before '(for|if|else|while|do|return|switch)'"
        r"|expected declaration before '}'|extraneous closing brace",
        complaint.text,
    ):
        return _OUTSIDE_FUNCTION
    if not _NO_SEMICOLON.match(complaint.text):
        return None
    rest = complaint.after.strip()
    if complaint.before.strip() and rest and not rest.startswith("}"):
        message = "something is missing here, such as a `;`"
        hint = "end the statement with `;`, or join its parts with an operator such as `<<`"
        if complaint.before.lstrip().startswith("for"):
            hint = "a `for` has three parts with `;` between them: `for (start; test; step)`"
        return Advice("joint", message, hint, upsets="statement")
    hint = "every statement ends with `;`, and so does the `}` of a class or struct"
    return Advice(SEMICOLON, "a `;` is missing", hint, upsets="statement")


# Everything that a pattern alone can tell. `{}` stands for the group that matched.

_UNUSED = (
    (r"unused variable '(\w+)'|'(\w+)' defined but not used",
     "the variable `{}` is never used", "remove it, or use it where you meant to"),
    (r"(?:variable|parameter) '(\w+)' set but not used",
     "`{}` is given a value that is never read", "remove it, or use it where you meant to"),
    (r"'.*?\b(\w+)\(.*' (?:defined but not used|declared 'static' but)|unused function '(\w+)'",
     "the function `{}` is never called", "remove it, or call it where you meant to"),
    (r"unused parameter '(\w+)'",
     "the parameter `{}` is never used", "use it, or remove it from the function and its calls"),
)  # fmt: skip
_UNBALANCED = (
    (r"expected '}'(?: at end of input)?$",
     "a `}` is missing, so this block never ends",
     "indent the code and check that each `{` has its `}`; the missing one may be further in"),
    (r"(?:a function-|function )definition is not allowed here|qualified-id in declaration",
     "this function starts inside another one", "the function above it is missing a `}`"),
    (r"expected unqualified-id before '\{'",
     "this `{` belongs to no function", "if the function's first line ends with `;`, remove that"),
    (r"missing terminating '?(.)'? character",
     "the quote {} is never closed", "close it on the same line; for a line break, write `\\n`"),
    (r"unterminated (?:/\* )?comment", "this comment never ends", "close it with `*/`"),
    (r"unterminated (#\w+)", "`{}` has no `#endif`", "add `#endif`, usually as the last line"),
)  # fmt: skip
_MISREAD = (
    (r"expected '([)\]])'", "a `{}` is missing", "check that every bracket here has its partner"),
    (r"'else' without a previous 'if'|expected .* before 'else'",
     "this `else` has no `if`",
     "put `{ }` round the statements of the `if`, and no `;` straight after its condition"),
)  # fmt: skip
_OTHERS = (
    (r"comparison (?:of integer\w* .*different sign|between signed and unsigned)",
     "this compares a signed number with an unsigned one",
     "`size()` and `length()` are unsigned: make the counter a `size_t`, or convert the size "
     "with `static_cast<int>(...)`"),
    (r"control reaches end of non-void|no return statement in|non-void function does not return",
     "this function can end without returning a value",
     "make every path end in a `return`, or declare the function `void`"),
    (r"return-statement with a value|void function .* should not return",
     "a `void` function returns a value", "write `return;`, or change the function's return type"),
    (r"return-statement with no value|non-void function .* should return",
     "this `return` needs a value", "return one, or declare the function `void`"),
    (r"'(.+?)' (?:is|may be) used uninitialized|variable '(\w+)' is (?:used )?uninitialized",
     "`{}` may be read before it has a value", "give it one where you declare it, such as `= 0`"),
    (r"this '(\w+)' clause does not guard|misleading indentation.* previous '(\w+)'",
     "this `{}` controls less than the indentation suggests",
     "without `{ }` it controls one statement only, and a `;` straight after it counts as that "
     "one; add the braces, or remove the `;`"),
    (r"suggest parentheses around assignment|using the result of an assignment as a condition",
     "this condition assigns a value with `=`", "write `==` to compare"),
    (r"lvalue required as left operand|expression is not assignable",
     "the left side of this `=` cannot be given a value", "write `==` if you meant to compare"),
    (r"suggest parentheses around '&&'|'&&' within '\|\|'",
     "`&&` and `||` are mixed without parentheses", "show what goes together: `(a && b) || c`"),
    (r"comparisons like 'X<=Y<=Z'|comparison of constant .* with boolean",
     "comparisons cannot be chained", "compare two things at a time: `a <= b && b <= c`"),
    (r"suggest explicit braces|add explicit braces",
     "it is unclear which `if` the `else` belongs to", "put `{ }` round the body of each `if`"),
    (r"statement is a reference, not call",
     "this names a function without calling it", "add `()`, with any arguments inside"),
    (r"statement has no effect|.* of comma operator has no effect|value computed is not used"
     r"|(?:expression|equality comparison) result unused",
     "this code has no effect", "a value is worked out and dropped; to store it, use a single `=`"),
    (r"infinite recursion detected|all paths through this function will call itself",
     "this function always calls itself", "add a base case that returns before the recursive call"),
    (r"'(?:::)?main' must return 'int'|ISO C\+\+ forbids declaration of 'main'",
     "`main` must return `int`", "write `int main()`"),
    (r"ISO C\+\+ forbids declaration of '(\w+)' with no type",
     "`{}` has no return type", "put one in front, or `void` if it returns nothing"),
    (r"declaration of .* as multidimensional array|array has incomplete element type",
     "this array needs the size of its second dimension",
     "only the first `[]` may be empty: write `grid[][SIZE]`, where `SIZE` is a constant"),
    (r"cannot convert '[\w ]+\(\*\)\[\w+\]' to '[\w ]+\*\*'",
     "a 2-D array cannot be passed as a pointer to pointers",
     "declare the parameter like the array, as in `grid[][SIZE]`, in place of `**grid`"),
    (r"(?:cannot convert|invalid conversion from) '[\w ]+' to '[\w ]+\(\*\)\[",
     "this passes one element where the whole array is needed",
     "pass the array by its name alone, without `[ ]`"),
    (r"array bound is not an integer constant|size of array .* is not an integral constant"
     r"|variable-sized object|variable length arrays? |ISO C\+\+ forbids variable length",
     "the size of this array is not a constant", "make the size `const`, or use a `std::vector`"),
    (r"array subscript has type 'char'",
     "a `char` is used as an index", "use an `int`, since a `char` can be negative"),
    (r"array (?:subscript|index) .*(?:bounds|past the end)",
     "this index is outside the array", "an array of n elements has the indexes 0 to n - 1"),
    (r"invalid array assignment|assigning to an array|array type .* is not assignable",
     "an array cannot be assigned as a whole", "set its elements in a loop"),
    (r"invalid types '.*' for array subscript|subscripted value is not",
     "`[ ]` needs an array before it and a whole number inside",
     "check the number of `[ ]` against the declaration"),
    (r"too (few|many) arguments to function",
     "this call has too {} arguments", "give one for each parameter in the function's declaration"),
    (r"no matching (?:member )?function for call to '(?:\w+::)*(\w+)",
     "no version of `{}` takes these arguments",
     "compare their number, order and types with its declaration"),
    (r"no match for 'operator>>' .* are 'std::(?:basic_)?ostream",
     "the arrows point the wrong way", "output goes with `<<`, as in `cout << value`"),
    (r"no match for 'operator<<' .* are 'std::(?:basic_)?ostream",
     "`<<` cannot print this kind of value", "print its elements or members one at a time"),
    (r"no match for 'operator(\W{1,3})'",
     "`{}` is not defined for these types",
     "check the types on both sides; a type of your own needs its own operator"),
    (r"(?:invalid conversion from|cannot convert) 'const char ?\*' to 'char'"
     r"|ISO C\+\+ forbids comparison between pointer and integer",
     "a string or an array is used where a single value is needed",
     "one character goes in single quotes ('a'); an array's element needs all its `[ ]`"),
    (r"multi-character (?:character constant|literal)|character constant too long",
     "single quotes hold more than one character", 'text goes in double quotes, as in "a "'),
    (r"invalid operands of types 'const char.* to binary 'operator\+'",
     "`+` cannot join these strings", "make the first a `std::string`, or print each with `<<`"),
    (r"format (?:'.*' expects|specifies type)|too many arguments for format",
     "the format does not match its arguments",
     "each `%` needs one argument of its type: `%d` for `int`, `%zu` for a size, `%c` for `char`"),
    (r"(?:redeclaration|redefinition|multiple definition) of '.*?(\w+)(?:['(\[]| \[)"
     r"|conflicting declaration '.*?(\w+)(?:['(\[]| \[)",
     "`{}` is defined twice",
     "keep one definition; to change a variable, leave out its type, and give a header a guard"),
    (r"reference to '(\w+)' is ambiguous",
     "`{}` is also a name in the standard library",
     "rename yours, or remove `using namespace std;`"),
    (r"'(?:.*::)?(\w+).*' is (?:private|a private member)",
     "`{}` is private", "move it under `public:`, or reach it through a member function"),
    (r"'.*' has no member named '(\w+)'|no member named '(\w+)'",
     "this type has no member `{}`", "check the spelling against the class's declaration"),
    (r"no declaration matches|prototype for .* does not match|out-of-line definition",
     "this function does not match any in its class",
     "make its name, return type, parameters and `const` the same in both places"),
    (r"(?:field )?'(.+)' will be initialized after",
     "`{}` is initialised out of order",
     "after the constructor's `:`, list the members in the order that the class declares them"),
    (r"assignment of read-only|(?:in|de)crement of read-only|passing .* discards qualifiers",
     "this changes something that is `const`", "remove the `const`, or change a copy"),
    (r"(?:address of|reference to) (?:local variable|stack memory)",
     "this returns a local variable that is about to vanish", "return a copy of its value"),
    (r"(?:ignoring '?#pragma|unknown pragma|'?#pragma once'? in main file)",
     "this `#pragma` does nothing here", "remove the line"),
)  # fmt: skip
_TABLES: tuple[tuple[tuple[tuple[str, str, str], ...], Reach], ...] = (
    (_UNUSED, "line"),
    (_UNBALANCED, "file"),
    (_MISREAD, "statement"),
    (_OTHERS, "line"),
)


def _by_pattern(complaint: Complaint, _: Program) -> Advice | None:
    for rules, upsets in _TABLES:
        for pattern, message, hint in rules:
            if match := re.match(pattern, complaint.text):
                word = next((group for group in match.groups() if group), "")
                name = word if rules is _UNUSED else ""
                return Advice(pattern, message.replace("{}", clip(word, 40)), hint, name, upsets)
    return None


_ADVISERS: tuple[Callable[[Complaint, Program], Advice | None], ...] = (
    _stray_character,
    _missing_header,
    _undefined,
    _newer_feature,
    _unknown_name,
    _punctuation,
    _by_pattern,
)
