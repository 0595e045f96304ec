"""Give the advice that a pattern decides. `{}` stands for the group that matched."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.diagnostic import (
    Advice,
    Diagnostic,
    ProgramFacts,
    Reach,
    Several,
)
from grader.text.shown import clip

PAIR_QUOTES = "quotes pair up on the same line: this line lacks one, or has one too many"

_UNUSED = (
    (r"unused variable '(\w+)'|'(\w+)' defined but not used",
     "the variable `{}` is never used", "remove it, or use it where you meant to"),
    (r"(?:variable|parameter) '(\w+)' set but not used",
     "`{}` is given a value that is never read",
     "see whether another line should use it; remove it only if none should"),
    (r"'.*?\b(\w+)\(.*' (?:defined but not used|declared 'static' but)|unused function '(\w+)'",
     "the function `{}` is never called", "remove it, or call it where you meant to"),
    (r"unused parameter '(\w+)'",
     "the parameter `{}` is never used", "use it where you meant to"),
)  # fmt: skip
_SEVERAL_UNUSED = {
    "the variable `{}` is never used":
        ("the variables {} are never used", "remove them, or use them where you meant to"),
    "`{}` is given a value that is never read":
        ("{} are given values that are never read",
         "see whether other lines should use them; remove them only if none should"),
}  # fmt: skip
_UNBALANCED = (
    (r"expected '}'(?: at end of input)?$",
     "a `}` is missing, so this block never ends",
     "indent the code, and pair each `{` with its `}`"),
    (r"expected unqualified-id before '\{'",
     "this `{` belongs to no function", ""),
    (r"missing terminating '?(.)'? character",
     "the quote {} is never closed",
     PAIR_QUOTES),
    (r"unterminated (?:/\* )?comment", "this comment never ends", "close it with `*/`"),
    (r"unterminated (#\w+)", "`{}` has no `#endif`", "add `#endif`, usually as the last line"),
)  # fmt: skip
_MISREAD = (
    (r"'else' without a previous 'if'|expected .* before 'else'",
     "this `else` has no `if`", "an `else` comes straight after the statement or block of an `if`"),
)  # fmt: skip
# These name a cause, so the second pattern must find it in the marked line or in the notes.
_SINGLED_OUT = (
    (r"comparison (?:of integer\w* .*different sign|between signed and unsigned)",
     r"\b(size|length) *\(",
     "this compares a signed number with an unsigned one",
     "a size is unsigned: convert it with `static_cast<int>(...)`"),
    (r"(?:cannot convert|invalid conversion from) '[\w *]+' to '[\w ]+\(\*\)\[", r"‸\] *[,)]",
     "this passes a part of an array where the whole array is needed",
     "pass the array by its name alone, without `[ ]`"),
    (r"cannot convert '[\w ]+\(\*\)\[\w+\]' to '[\w ]+\*\*'", r"initializing argument",
     "a 2-D array cannot be passed as a pointer to pointers",
     "declare the parameter like the array, as in `grid[][SIZE]`, in place of `**grid`"),
    (r"(?:invalid conversion from|cannot convert) 'const char ?\*' to 'char'"
     r"|ISO C\+\+ forbids comparison between pointer and integer", r'"\\?[^"]"',
     "a string is used where a single character is needed",
     "one character goes in single quotes ('a')"),
    (r"cannot convert|invalid conversion from", r"initializing argument",
     "this argument is not of the type that the function takes there",
     "compare the number, order and types of the arguments with the function's declaration"),
    (r"statement has no effect|equality comparison result unused", r"==",
     "this code has no effect", "`==` only compares: it stores nothing"),
    (r"reference to '(\w+)' is ambiguous", r"\n.*\bstd::",
     "`{}` is also a name in the standard library",
     "rename yours, everywhere"),
)  # fmt: skip
_OTHERS = (
    (r"comparison (?:of integer\w* .*different sign|between signed and unsigned)",
     "this compares a signed number with an unsigned one",
     "convert the unsigned one with `static_cast<int>(...)`"),
    (r"control reaches end of non-void|no return statement in|non-void function does not return",
     "this function can end without returning a value",
     "make every path end in a `return`"),
    (r"return-statement with a value|void function .* should not return",
     "a `void` function returns a value",
     "give the function that value's type, or write `return;`"),
    (r"return-statement with no value|non-void function .* should return",
     "this `return` needs a value", "return one; only a `void` function returns none"),
    (r"'(.+?)' (?:is|may be) used uninitialized|variable '(\w+)' is (?:used )?uninitialized",
     "`{}` may be read before it has a value", "give it its first value before this line"),
    (r"this '(\w+)' clause does not guard|misleading indentation.* previous '(\w+)'",
     "this `{}` controls less than the indentation suggests",
     "without `{ }` it controls only the first statement after it"),
    (r"suggest parentheses around assignment|using the result of an assignment as a condition",
     "this condition assigns a value with `=`", "write `==` if you meant to compare"),
    (r"lvalue required as left operand|expression is not assignable",
     "the left side of this `=` cannot be given a value", "write `==` if you meant to compare"),
    (r"suggest parentheses around '&&'|'&&' within '\|\|'",
     "`&&` and `||` are mixed without parentheses",
     "show what goes together: `(a && b) || c`, or `a && (b || c)`"),
    (r"comparisons like 'X<=Y<=Z'|comparison of constant .* with boolean",
     "comparisons cannot be chained", "compare two things at a time: `a <= b && b <= c`"),
    (r"suggest explicit braces|add explicit braces",
     "it is unclear which `if` the `else` belongs to", "put `{ }` round the body of each `if`"),
    (r"statement is a reference, not call",
     "this names a function without calling it", "add `()`, with any arguments inside"),
    (r"statement (?:has|with) no effect|.* of comma operator has no effect"
     r"|value computed is not used|(?:expression|equality comparison) result unused",
     "this code has no effect",
     "its value is dropped: store it, print it or return it, if it is needed"),
    (r"infinite recursion detected|all paths through this function will call itself",
     "this function always calls itself", "add a base case that returns before the recursive call"),
    (r"'(?:::)?main' must return 'int'|ISO C\+\+ forbids declaration of 'main'",
     "`main` must return `int`", "write `int main()`"),
    (r"ISO C\+\+ forbids declaration of '(\w+)' with no type",
     "`{}` has no return type",
     "put one in front, or `void` if it returns nothing; a constructor has its class's name"),
    (r"missing template arguments before|invalid use of template-name",
     "this template needs its `<...>`", "name the type in `< >` after its name"),
    (r"declaration of .* as multidimensional array|array has incomplete element type",
     "this array needs the size of its second dimension",
     "only the first `[]` may be empty: write `grid[][SIZE]`, where `SIZE` is a constant"),
    (r"array bound is not an integer constant|size of array .* is not an integral constant"
     r"|variable-sized object|variable length arrays? |ISO C\+\+ forbids variable length",
     "the size of this array is not a constant",
     "give it a fixed size that is large enough, or use a `std::vector`"),
    (r"array subscript has type 'char'",
     "a `char` is used as an index",
     "convert it with `(unsigned char)`, since a `char` can be negative"),
    (r"array (?:subscript|index) .*(?:bounds|past the end)",
     "this index is outside the array", "an array of n elements has the indexes 0 to n - 1"),
    (r"invalid array assignment|assigning to an array|array type .* is not assignable",
     "an array cannot be assigned as a whole", "set its elements in a loop"),
    (r"invalid types '.*\[(?:double|float)\]' for array subscript",
     "this index is not a whole number", "use an `int` inside `[ ]`"),
    (r"invalid types '.*' for array subscript|subscripted value is not",
     "`[ ]` needs an array before it and a whole number inside",
     "check the number of `[ ]` against the declaration"),
    (r"too (few|many) arguments to function",
     "this call has too {} arguments", "give one for each parameter in the function's declaration"),
    (r"no matching (?:member )?function for call to '(?:[^(]*::)?(\w+)",
     "no version of `{}` takes these arguments",
     "compare their number, order and types with its declaration"),
    (r"no match for 'operator>>' .* are 'std::(?:basic_)?ostream",
     "the arrows point the wrong way", "output goes with `<<`, as in `cout << value`"),
    (r"no match for 'operator<<' .* are 'std::(?:basic_)?istream",
     "the arrows point the wrong way", "input goes with `>>`, as in `cin >> value`"),
    (r"no match for 'operator<<' .* are 'std::(?:basic_)?ostream.* and 'void'",
     "a `void` function gives `<<` nothing to print", "call it in a statement of its own"),
    (r"no match for 'operator<<' .* are 'std::(?:basic_)?ostream.* and '[^<]",
     "`<<` cannot print this kind of value", "print its elements or members one at a time"),
    (r"no match for 'operator(<|>>)' .* are 'std::(?:basic_)?[io]stream.* and '<unresolved",
     "`{}` cannot take a function, such as `endl`", "`endl` goes only with `cout` and `<<`"),
    (r"no match for 'operator(\W{1,3})'",
     "`{}` is not defined for these types",
     ""),
    (r"(?:invalid conversion from|cannot convert) 'const char ?\*' to 'char'"
     r"|ISO C\+\+ forbids comparison between pointer and integer",
     "a string, an array or a pointer is used where a single value is needed",
     "an array's element needs all its `[ ]`, and what a pointer points to needs `*`"),
    (r"multi-character (?:character constant|literal)|character constant too long",
     "single quotes hold more than one character",
     "text goes in double quotes, and a number needs none"),
    (r"invalid operands of types 'const char.* to binary 'operator\+'",
     "`+` cannot join these",
     "print each with `<<`, or make each a `std::string` first"),
    (r"format (?:'.*' expects|specifies type)|too many arguments for format",
     "the format does not match its arguments",
     "each `%` needs one argument of its type"),
    (r"multiple definition of '.*?(\w+)['(\[]",
     "`{}` is defined in two of the files that are built",
     "define it in one source file; a header only declares it, and only headers are #included"),
    (r"(?:redeclaration|redefinition) of '.*?(\w+)(?:['(\[]| \[)"
     r"|conflicting declaration '.*?(\w+)(?:['(\[]| \[)",
     "`{}` is defined twice",
     "keep one definition, or give the other a name of its own"),
    (r"'(?:.*::)?(\w+).*' is (?:private|a private member)",
     "`{}` is private", "reach it through a public member function, if it should stay private"),
    (r"'.*' has no member named '(\w+)'|no member named '(\w+)'",
     "this type has no member `{}`", ""),
    (r"no declaration matches|prototype for .* does not match|out-of-line definition",
     "this function does not match any in its class",
     "make its name, return type, parameters and `const` the same in both places"),
    (r"(?:field )?'(.+)' will be initialized after",
     "`{}` is initialised out of order",
     "after the constructor's `:`, list the members in the order that the class declares them"),
    (r"passing .* as 'this' argument discards qualifiers",
     "this calls a member function that is not `const` on an object that is",
     "if the function changes nothing, put `const` after its `( )`; otherwise use a copy"),
    (r"assignment of read-only|(?:in|de)crement of read-only",
     "this changes something that is `const`", "remove the `const`, or change a copy"),
    (r"(?:address of|reference to) (?:local variable|stack memory)",
     "this returns a local variable that is about to vanish",
     "return a value, or memory that outlives the function"),
    (r"(?:ignoring '?#pragma|unknown pragma|'?#pragma once'? in main file)",
     "this `#pragma` does nothing here", "remove the line"),
)  # fmt: skip
_TABLES: tuple[tuple[tuple[tuple[str, str, str], ...], Reach], ...] = (
    (_UNUSED, "line"),
    (_UNBALANCED, "file"),
    (_MISREAD, "statement"),
    (_OTHERS, "line"),
)


def by_pattern(diagnostic: Diagnostic, _: ProgramFacts) -> Advice | None:
    for pattern, cause, message, hint in _SINGLED_OUT:
        match = re.match(pattern, diagnostic.text)
        if match and re.search(cause, diagnostic.marked + diagnostic.notes):
            return Advice(message, message.replace("{}", _word(match)), hint)
    for rules, upsets in _TABLES:
        for pattern, message, hint in rules:
            if match := re.match(pattern, diagnostic.text):
                name = _word(match) if rules is _UNUSED else ""
                told = message.replace("{}", _word(match))
                plural = _SEVERAL_UNUSED.get(message)
                several = Several(name, *plural) if plural else None
                return Advice(message, told, hint, name, upsets, several=several)
    return None


def _word(match: re.Match[str]) -> str:
    return clip(next(filter(None, match.groups()), ""), 40)
