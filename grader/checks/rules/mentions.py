"""Read the tokens around a name: its qualifiers, and whether it is a member or declared there."""

from __future__ import annotations

from grader.checks.rules.code import Unit
from grader.checks.rules.outline import CLASS_KEYS, Path

_BEFORE_EXPRESSIONS = ("return", "else", "do", "case", "throw", "new", "and", "or", "not", "public")


def qualifiers(unit: Unit, index: int) -> Path:
    """Return the qualifiers before a name. After template arguments, the first of them is `>`."""
    found: Path = ()
    while unit.at(index - 1) == "::":
        word = unit.at(index - 2)
        is_keyword = word in (*_BEFORE_EXPRESSIONS, "using", "const")
        if is_keyword or not (word.isidentifier() or word == ">"):
            break
        found, index = (word, *found), index - 2
    return found


def is_member(unit: Unit, index: int) -> bool:
    before = unit.at(index - 1 - (unit.at(index - 1) == "template"))
    returned = before == "->" and unit.at(index - 2) in (")", "const") and unit.at(index + 1) == "<"
    return before in (".", "->") and not returned


def may_declare(unit: Unit, index: int) -> bool:
    """Tell whether a name may be declared here. The answer is False only where it cannot be."""
    before, after = unit.at(index - 1), unit.at(index + 1)
    if before in (*CLASS_KEYS, "namespace"):
        return True
    if after == ">":  # a template's parameter
        return before.isidentifier() and before not in (*_BEFORE_EXPRESSIONS, "const")
    if after not in (*"()[]{};,=:", "__attribute__"):
        return False
    if before in ("*", "&"):
        while unit.at(index - 1) in ("*", "&"):
            index -= 1
        before, after = unit.at(index - 1), ""
        if before == "(":
            return unit.at(index) == "*" or unit.at(index + 3) in ("(", "[")
    if before.isidentifier():
        return before not in _BEFORE_EXPRESSIONS
    if after == "(" and before != ">":
        return before == "]" or (before == "," and unit.opener(index) != "(")
    if before == ",":
        return after in ("=", ";") or unit.opener(index) != "("
    if before == "(":
        return after == ")" and unit.at(index + 2) in ("(", "[")
    return (
        before in (">", "{", "}", "[", "]", ")")
        or after == ":"
        or (before == "." == unit.at(index - 2))
    )
