"""What a file of tests declares beside its tests, each with its names and its extent."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.checks.suite.source import Source, Span
from grader.cpp.syntax import OPENING, closing

_SCOPE = re.compile(
    r'(?:inline )?namespace\b ?(\w*)[\w :]*|extern "C"|(?:DOCTEST_)?TEST_SUITE \(.*'
)
_TYPE = re.compile(r"\b(?:class|struct|union|enum) (?!class\b)(\w+)(?: final)?(?: :.*)?$")
_NOT_NAMES = ("alignas", "__attribute__", "decltype", "static_assert", "noexcept")
_NOT_SHARED = {"static", "const", "constexpr", "using", "typedef", "struct", "class"}
"""A declaration with one of these words is no variable that another file could change."""
_AFTER_A_NAME = ("=", "[", "{", "(", ",", ";")


class Declaration(NamedTuple):
    names: frozenset[str]
    span: Span
    outer: Span | None = None
    """The namespace or fixture that holds the declaration has this extent."""
    defines: bool = True


def declarations(source: Source) -> Iterator[Declaration]:
    """Yield macros, namespaces, what those declare, and the functions of fixtures."""
    for start, end in source.directives:
        if found := re.match(r"#\s*define\s+(\w+)", source.code[start:end]):
            yield Declaration(frozenset([found[1]]), (start, end))
    yield from _within(source, range(len(source.words)), None)


def _within(source: Source, places: range, outer: Span | None) -> Iterator[Declaration]:
    words, first, at = source.words, places.start, places.start
    while at < places.stop:
        opened, at = at, closing(words, at)
        head = _head(words, first, at)
        scope = words[opened] == "{" and _SCOPE.fullmatch(" ".join(words[first:opened]))
        is_type = {"class", "struct", "enum", "union", "="} & set(head)
        goes_on = is_type or words[at + 1 : at + 2] in ([","], ["{"])
        is_label = words[at] == ":" and words[first:at] in (["public"], ["protected"], ["private"])
        if scope or words[at] == ";" or (words[at] == "}" and not goes_on):
            span, inside = (source.starts[first], source.end(at)), range(opened + 1, at)
            if names := {scope[1]} - {"", None} if scope else _names(words, first, at, head):
                defines = bool({"{", "="} & set(words[first:at]))
                yield Declaration(frozenset(names), span, outer, defines and not scope)
            if scope:
                yield from _within(source, inside, span if names else outer)
            elif any(_is_fixture(name, source) for name in names) and "{" in words[first:at]:
                body = words.index("{", first)
                members = _within(source, range(body + 1, closing(words, body)), span)
                yield from (each for each in members if _is_helper(each, names, source))
            first = at + 1
        elif is_label:
            first = at + 1
        at += 1


def _head(words: list[str], first: int, last: int) -> list[str]:
    """Return a declaration's words up to its first bracket, without template arguments."""
    head, depth = [], 0
    for at in range(first, last):
        if words[at] in OPENING and not depth and words[at - 1] not in _NOT_NAMES:
            break
        depth += (words[at] == "<") - (words[at] == ">")
        if not depth and words[at] != ">":
            head.append(words[at])
    return head


def _names(words: list[str], first: int, last: int, head: list[str]) -> set[str]:
    """Name what a declaration declares. A member outside its class goes by the class's name."""
    text = " ".join(head).partition(" =")[0]
    if re.search(r"\b(operator|using namespace)\b", text):
        return set()
    if "enum" in head:
        return set(filter(str.isidentifier, words[first:last])) - {"enum", "class", "int"}
    found = _TYPE.search(text) or re.search(r"(\w+) : : (?:~ )?\w+$|\S [*& ]*(\w+)(?: ,.*)?$", text)
    names = {next(filter(None, found.groups()))} if found else set()
    is_plain = words[last] == ";" and not set(OPENING) & set(words[first:last])
    if is_plain and _NOT_SHARED.isdisjoint(head):
        return set()  # a student's code may count in it
    at = first
    while names and words[last] == ";" and at < last:  # further variables, after commas
        at = closing(words, at)
        if words[at] == "," and "".join(words[at + 2 : at + 3]) in _AFTER_A_NAME:
            names.add(words[at + 1])
        at += 1
    return names


def _is_fixture(name: str, source: Source) -> bool:
    return bool(re.search(rf"(TEST_[FP]|_METHOD|_FIXTURE)\s*\(\s*{name}\s*,", source.code))


def _is_helper(member: Declaration, fixture: set[str], source: Source) -> bool:
    """Say whether a fixture's member is a function that runs only if a test calls it."""
    text = source.code[member.span[0] : member.span[1]]
    is_called_for_us = re.search(r"\b(virtual|override|SetUp\w*|TearDown\w*)\b", text)
    return text.endswith("}") and not is_called_for_us and not member.names & fixture
