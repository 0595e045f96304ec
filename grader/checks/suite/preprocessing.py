"""Following #include, #define and #if through the instructor's files, without a compiler."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from posixpath import dirname, join, normpath

from grader.cpp import syntax

_DIRECTIVE = re.compile(r"#\s*(\w*)((?:\\\n|[^\n])*)")
_PLATFORM = {"__linux__": "1", "__unix__": "1"}
_ELSEWHERE = {"_WIN32", "_WIN64", "_MSC_VER", "__APPLE__", "__MINGW32__", "__CYGWIN__"}
_NOT_OURS = re.compile(r"_|(?:CATCH|DOCTEST|GTEST)_|\w+_(?:MAX|MIN)$")
"""The compiler, a framework or the library may define these."""
_OPERATORS = {"&&": "and", "||": "or", "!": "not"} | {
    same: same for same in ("(", ")", "==", "!=", "<", "<=", ">", ">=", "+", "-")
}


@dataclass(frozen=True)
class Token:
    text: str
    file: str
    start: int
    doubt: str
    """The #if that it is under, if that cannot be worked out."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass
class _Branch:
    on: bool
    taken: bool
    doubt: str


@dataclass
class Unit:
    """One file as the compiler would read it, though no macro is expanded."""

    texts: Mapping[str, str]
    macros: dict[str, str | None]
    """None for one that may or may not be defined."""
    bodies: dict[str, str] = field(default_factory=dict)
    """Of every macro that may have been defined at some point."""
    _seen: set[str] = field(default_factory=set)

    def tokens(self, file: str, doubt: str = "") -> Iterator[Token]:
        if file in self._seen:
            return
        self._seen.add(file)
        text, at = syntax.without_comments(self.texts[file]), 0
        branches = [_Branch(True, True, doubt)]
        directive_end = 0
        for word in syntax.tokens(text):
            start = text.index(word, at)
            at = start + len(word)
            if start < directive_end:
                continue
            if directive := _DIRECTIVE.match(text, start):
                directive_end = directive.end()
                rest = directive[2].replace("\\\n", " ").strip()
                yield from self._obey(directive[1], rest, file, branches)
            elif branches[-1].on:
                yield Token(word, file, start, branches[-1].doubt)

    def _obey(self, name: str, rest: str, file: str, branches: list[_Branch]) -> Iterator[Token]:
        branch, macro = branches[-1], re.split(r"\W", rest)[0]
        if name in ("if", "ifdef", "ifndef"):
            branches.append(_Branch(False, not branch.on, branch.doubt))
            self._enter(branches[-1], name, rest)
        elif name in ("elif", "else") and branches[1:]:
            self._enter(branch, name, rest or "1")
        elif name == "endif" and branches[1:]:
            branches.pop()
        elif branch.on and name == "define":
            self.bodies[macro] = rest[len(macro) :]
            self.macros[macro] = None if branch.doubt else self.bodies[macro]
        elif branch.on and name == "undef":
            self.macros[macro] = None
            if not branch.doubt:
                del self.macros[macro]
        elif branch.on and name == "include" and (found := self._included(rest[1:-1], file)):
            yield from self.tokens(found, branch.doubt)

    def _enter(self, branch: _Branch, name: str, rest: str) -> None:
        condition = {"ifdef": f"defined {rest}", "ifndef": f"!defined {rest}"}.get(name, rest)
        is_guard = name == "ifndef" and re.fullmatch(r"_\w*_H(PP)?_*", rest)
        value = False if branch.taken else True if is_guard else self._value(condition)
        branch.on, branch.taken = value is not False, branch.taken or value is True
        if value is None:
            branch.doubt = f"#{name} {rest}"

    def _included(self, name: str, file: str) -> str | None:
        beside = normpath(join(dirname(file), name))
        others = (known for known in self.texts if f"/{known}".endswith(f"/{name}"))
        return beside if beside in self.texts else next(others, None)

    def _value(self, condition: str) -> bool | None:
        parts = re.finditer(
            r"defined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))|\w+|&&|\|\||[!=<>]=|\S", condition
        )
        python = [self._term(part[0], part[1] or part[2]) for part in parts]
        if None in python:
            return None
        try:  # it holds only whole numbers and _OPERATORS
            return bool(eval(" ".join(map(str, python))))
        except (SyntaxError, TypeError):
            return None

    def _term(self, word: str, asked_about: str | None) -> str | int | None:
        if word in _OPERATORS:
            return _OPERATORS[word]
        name, macros = asked_about or word, {**_PLATFORM, **self.macros}
        if name.isidentifier() and name not in (*macros, "true"):
            return None if _NOT_OURS.match(name) and name not in _ELSEWHERE else 0
        if (value := macros.get(name, name)) is None:
            return None
        if asked_about or value.strip() == "true":
            return 1
        number = re.fullmatch(r"\s*(0|[1-9]\d*)[uUlL]*\s*", value)
        return int(number[1]) if number else None
