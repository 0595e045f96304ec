"""Put into a beginner's words the diagnostics that need no more than that.

Unlike a pattern, a rewording does not change which later diagnostics are taken as knock-on errors.
"""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import Diagnostic, ProgramFacts
from grader.text.shown import clip

# `{0}` stands for the group that matched, and `{1}` for the language.
_WORDINGS = (
    (r"ISO C (?:forbids an empty|requires a) translation unit",
     "a file that was handed in has no code", "hand in the file with your program saved in it"),
    (r"empty filename|#include expects|expected \"FILENAME\"",
     "this `#include` names no header", "put the header's name in `< >`, or remove the line"),
    (r"no macro name given|macro name missing",
     "this `#define` has no name", "write `#define NAME value`, or remove the line"),
    (r"extra tokens at end of #(\w+)",
     "something follows the end of this `#{0}`", "remove it; such a line ends without a `;`"),
    (r"invalid preprocessing directive", "this word cannot follow a `#`",
     "check its spelling; a comment is written `/* ... */`"),
    (r"ISO C does not allow extra ';'|extra ';'", "this `;` is one too many", "remove it"),
    (r"type of '(\w+)' defaults to|parameter '(\w+)' was not declared, default",
     "the parameter `{0}` has no type", "write the type before each parameter's name"),
    (r"return type defaults to",
     "this function has no return type", "put one in front, or `void` if it returns nothing"),
    (r"'return' with a value", "a `void` function returns a value",
     "give the function that value's type, or write `return;`"),
    (r"'return' with no value", "this `return` needs a value",
     "return one; in `main`, `return 0;`"),
    (r"ISO C forbids nested functions",
     "this function starts inside another one", "define it outside the other one"),
    (r"ISO C90 does not support the '%l([feg])' \w*printf",
     "in C90, `printf` has no `%l{0}`", "write `%{0}`, which prints a `double` too"),
    (r"ISO C90 does not support (?:'long long'|the 'll')",
     "the assignment's C standard, C90, has no `long long`", "use `long`, and `%ld` for it"),
    (r"ISO C90 does not support the 'z'",
     "the assignment's C standard, C90, has no `%z`",
     "write `%lu`, and convert to `unsigned long`"),
    (r"initializer element is not (?:computable|constant|a compile-time)",
     "only constants can give this its first value", "declare it, and assign to it in a function"),
    (r"unknown conversion type character|spurious trailing '%'|conversion lacks type"
     r"|invalid conversion specifier|incomplete format specifier",
     "a `%` in this format is not followed by a valid letter",
     "follow it with one such as `d` or `f`; a percent sign is written `%%`"),
    (r"(?:use of )?precision used with .*scanf",
     "`scanf` takes no number of decimals", "leave out the `.` and its digits"),
    (r"zero-length .*format string", "this format is empty, so the call does nothing", ""),
    (r"suggest parentheses around comparison in operand of '([|&])'",
     "`{0}` works on bits, and does not join conditions", "write `{0}{0}`"),
    (r"operation on '(\w+)' may be undefined|.*unsequenced modification.* to '(\w+)'",
     "this changes `{0}` and uses it again in the same statement",
     "change it in a statement of its own: `++` and `--` need no `=`"),
    (r"comparison with string literal|result of comparison against a string literal",
     "this compares addresses, not text",
     "`strcmp(a, b)` from <string.h> gives 0 for equal strings"),
    (r"invalid suffix .* on (?:integer|floating) constant|unable to find numeric literal",
     "letters follow this number directly", "multiply with `*`; a name cannot start with a digit"),
    (r"self-comparison always", "this compares a variable with itself", ""),
    (r"comparison is always (true|false) due to limited range",
     "this comparison is always {0}, as the type has too small a range", ""),
    (r"logical not is only applied",
     "this `!` applies only to the left of the comparison", "put `( )` round the comparison"),
    (r"this statement may fall through|unannotated fall-through",
     "this `case` runs on into the next one", "end it with `break;`, unless that is meant"),
    (r"division by zero", "this divides by zero", ""),
    (r"invalid operands (?:to binary %.*'(?:float|double)'"
     r"|of types .*'(?:float|double)'.*'operator%')",
     "`%` works only on whole numbers", "use `int` values, or `fmod` from <math.h>"),
    (r"invalid operands (?:to binary \^|of types .*'operator\^')",
     "`^` is not a power in {1.name}", "multiply, or use `pow` from <math.h>"),
    (r"array subscript is not an integer", "this index is not a whole number",
     "use an `int` inside `[ ]`"),
    (r"array size missing in '(\w+)'|storage size of '(\w+)' isn't known",
     "the size of `{0}` is not known",
     "an array needs a size in its `[ ]`, and a struct its definition"),
    (r"initializer-string for .* too long",
     "this string does not fit in its array",
     "make the array larger: the ending '\\0' needs room too"),
    (r"excess elements in array|too many initializers",
     "these values do not fit in the array", "make the array larger"),
    (r"empty character constant",
     "single quotes cannot be empty", "a space is ' ', and the end of a string is '\\0'"),
    (r"'?(break|continue)'? statement not (?:with)?in",
     "this `{0}` is not inside a loop", "`return` leaves a function; an `if` ends by itself"),
    (r"jump to case label|cannot jump from switch|a label can only be part of a statement",
     "a `case` declares a variable without braces", "put `{{ }}` round that case's statements"),
    (r"duplicate case value", "two cases have the same value", ""),
    (r"declaration of '.*?(\w+)(?: \[.*)?' shadows a parameter"
     r"|'(\w+)' redeclared as different kind",
     "the name `{0}` is taken already", "remove this declaration, or give it a name of its own"),
    (r"called object '(\w+)' is not a function|'(\w+)' cannot be used as a function",
     "`{0}` is a variable, but is called like a function",
     "multiply with `*` and index with `[ ]`; a function needs a name of its own"),
    (r"called object is not a function|expression cannot be used as a function",
     "a value is followed by `(`, as if it were a function",
     "an operator or a `;` is missing before the `(`"),
    (r"void value not ignored|invalid use of void expression",
     "this uses the result of a `void` function, which has none", ""),
    (r"request for member '(\w+)' in .* pointer type|member reference type .* is a pointer",
     "this is a pointer", "reach its members with `->`, not `.`"),
    (r"base operand of '->' has non-pointer|invalid type argument of '->'",
     "this is not a pointer", "reach its members with `.`, not `->`"),
    (r"request for member '(\w+)' in .* non-class type '[^']*\(\)'",
     "the empty `( )` in this object's declaration made it a function", "declare it without them"),
    (r"request for member '(\w+)' in", "this value has no members, so no `{0}`", ""),
    (r"cannot bind non-const lvalue reference",
     "a `&` parameter needs a variable of exactly its type",
     "pass one; if the function only reads it, make the parameter `const`"),
    (r"(?:cannot convert|invalid cast from type) 'std::\w*(?:::basic_)?string[^']*' to (?:type )?"
     r"'(int|long|long long|double|float)(?: int)?'",
     "a `string` is used where a number is needed",
     "`stoi` or `stod` reads the number in a string"),
    (r"conversion from '(?:int|double|long.*)' to non-scalar type 'std::string'",
     "a number is used where a `string` is needed", "`to_string` writes a number as a string"),
    (r"invalid operands of types .*'[\w ]+\[\d+\](?:\[\d+\])*'.* 'operator([-*/%])'",
     "`{0}` cannot take a whole array", "pick one element with `[ ]`"),
    (r"call of overloaded '(\w+).* is ambiguous",
     "this call fits several versions of `{0}`",
     "convert its arguments to the types of the one you mean"),
    (r"narrowing conversion of", "this value may not fit the type inside `{{ }}`",
     "convert it with `static_cast`, or use a wider type"),
    (r"ambiguating new declaration of '.*?(\w+)\(",
     "`{0}` is declared elsewhere with another return type", "make them agree, or rename this one"),
    (r"extra qualification '(\w+::)'", "inside its class, a member has no `{0}`", "remove it"),
    (r"expected .* at end of input", "the file ends in the middle of this",
     "finish it, or remove it"),
    (r"lvalue required as (?:in|de)crement", "`++` and `--` work only on a variable", ""),
    (r"'(?:[^'(]*[ :])?(\w+)[^']*' is deprecated", "`{0}` is deprecated", ""),
    (r"expected (?:primary-)?expression before '([^\w']{1,2})' token",
     "a value is missing before this `{0}`", ""),
)  # fmt: skip


def reworded(diagnostic: Diagnostic, program: ProgramFacts) -> tuple[str, str] | None:
    """Return a message and a hint, which is empty where the diagnostic does not show the cure."""
    for pattern, message, hint in _WORDINGS:
        if match := re.match(pattern, diagnostic.text):
            parts = clip(next(filter(None, match.groups()), ""), 40), program.language(diagnostic)
            return message.format(*parts), hint.format(*parts)
    return None
