"""One submission as the rules see it, and findings that point into it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from grader.checks.rules.code import Token, Unit, as_written, directives
from grader.checks.rules.outline import Definition, outline
from grader.cpp import syntax
from grader.model import Finding
from grader.text.shown import clip, decode, excerpt

BROKEN, UNCLEAR = "rule-broken", "rule-unclear"
STANDS = "the points stand for now, and an instructor will look"


@dataclass(frozen=True)
class Work:
    sources: Mapping[str, str]
    """The student's files."""
    units: tuple[Unit, ...]
    provided: tuple[Unit, ...]
    """As they are written."""

    def find(self, *texts: str) -> Iterator[tuple[Unit, int]]:
        return ((unit, index) for unit in self.units for index in unit.find(*texts))

    def mentions(self, *texts: str) -> bool:
        """In the student's code or the provided."""
        return any(True for unit in (*self.units, *self.provided) for _ in unit.find(*texts))

    @cached_property
    def outlines(self) -> list[tuple[Unit, list[Definition]]]:
        values = frozenset(
            unit.at(index - 1)
            for unit in self.provided
            for index in unit.find("=")
            if unit.at(index - 2) not in ("using", "class", "typename")
            and unit.at(index - 1).isupper()
        )
        return [(unit, outline(unit, values)) for unit in self.units]

    @property
    def definitions(self) -> list[Definition]:
        return [each for _, found in self.outlines for each in found]

    @cached_property
    def macros(self) -> dict[str, set[str]]:
        """The words in each that the student defines."""
        macros: dict[str, set[str]] = {}
        for file, source in self.sources.items():
            for directive in directives(source, file):
                words = [word for word in syntax.tokens(directive.text) if word.isidentifier()]
                if words[:1] == ["define"] and words[1:]:
                    macros.setdefault(words[1], set()).update(words[2:])
        return macros

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        """With comments and literals blanked."""
        return {file: _only_code(source).split("\n") for file, source in self.sources.items()}

    def line_of(self, token: Token) -> str:
        return "".join(self.lines[token.file][token.line - 1 : token.line])

    def reaches(self, word: str, goal: str) -> bool:
        """Whether it is `goal`, or a macro of the student's that leads to it."""
        found, new = {word}, [word]
        while new:
            new += (more := self.macros.get(new.pop(), set()) - found)
            found |= more
        return goal in found

    def forbidden(
        self, what: str, tokens: Iterable[Token], how: str, hint: str
    ) -> Iterator[Finding]:
        """Yield one finding that the tokens, if there are any, break the rule against `what`."""
        message = f"the assignment forbids {what}, and {how}"
        headline = f"broke the rule against {what}"
        return self._at(
            tokens, Finding(BROKEN, message, hint, headline=headline, headline_only=True)
        )

    def unclear(self, tokens: Iterable[Token], message: str) -> Iterator[Finding]:
        """Ask for review of the tokens, as one finding, if there are any."""
        return self._at(tokens, Finding(UNCLEAR, message, STANDS, review=True))

    def _at(self, tokens: Iterable[Token], finding: Finding) -> Iterator[Finding]:
        places = sorted({(token.file, token.line): token for token in tokens}.items())
        if not places:
            return
        token = places[0][1]
        more = ", ".join(f"{clip(file)} line {line}" for (file, line), _ in places[1:4])
        detail = (f"also at {more}{', ...' if places[4:] else ''}",) if more else ()
        yield self._pointed(
            replace(finding, line=token.line, file=token.file, detail=detail), token
        )

    def _pointed(self, finding: Finding, token: Token) -> Finding:
        line = self.line_of(token)
        words = re.finditer(rf"(?<!\w){re.escape(token.text)}(?!\w)|\w+", line)
        leading = [word for word in words if self.reaches(word[0], token.text)]
        spot = leading[0] if leading else re.search(r"\S+", line)
        if not spot:
            return finding
        if leading and spot[0] != token.text:
            finding = replace(finding, message=f"{finding.message}, through {clip(spot[0])}")
        shown = self.sources[token.file].split("\n")[token.line - 1].replace("\t", " ").rstrip()
        indent = len(shown) - len(shown.lstrip())
        pointed = excerpt(shown[indent:], spot.start() - indent + 1, len(spot[0]))
        return replace(finding, excerpt=pointed)


@lru_cache(maxsize=64)
def provided_unit(data: bytes) -> Unit:
    """Read once for the class, as it may be a whole test framework."""
    return as_written(decode(data))


def _only_code(source: str) -> str:
    pieces: list[str] = []
    reached = 0
    for match in syntax.lexemes(source):
        if match["comment"] or '"' in match[0]:
            pieces += source[reached : match.start()], re.sub(r".", " ", match[0])
            reached = match.end()
    return "".join(pieces) + source[reached:]
