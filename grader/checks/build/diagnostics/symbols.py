"""Find who declares which name, and where: the student, or a provided file."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename

from grader.checks.build.diagnostics.code import LONGEST, Place
from grader.cpp import syntax
from grader.text.shown import clip

_NAME = r"(operator *[^\w\s(]+|~?[A-Za-z_]\w*)"
_DECLARED = re.compile(
    r"\b(?:class|struct|union|enum|namespace|using) +(?!class\b|namespace\b)(\w+)"
    # After a type, or with its class in front at the start of a line, as a constructor has.
    rf"|(?:\b(?!return\b|else\b|new\b|delete\b)\w+(?:>* +[*&]*|>*[*&]+ *)|^ *(?=\w+(?:<\w+>)?::))"
    rf"(?:\w+(?:<[\w, ]+>)?::)*{_NAME}(?= *[(=;,\[{{])|^ *\}} *(\w+) *;"
)
_TYPE = r"\b(?:class|struct|union|enum|namespace) +{0}\b(?! *[;*&\w])|\}} *{0} *;"


@dataclass(frozen=True)
class Symbols:
    """Declarations are read from the text, which suits a hint and decides no points."""

    lines: Mapping[str, Sequence[str]]
    provided: Collection[str]

    @cached_property
    def names(self) -> dict[str, list[Place]]:
        found: dict[str, list[Place]] = {}
        for file in sorted(self.lines, key=lambda file: basename(file) not in self._included):
            for number, line in enumerate(self.lines[file], 1):
                for match in _DECLARED.finditer(line[:LONGEST].replace("\t", " ")):
                    group = match.lastindex or 0
                    place = Place(file, number, match.start(group) + 1)
                    found.setdefault(match[group].replace(" ", ""), []).append(place)
        return found

    @cached_property
    def provided_words(self) -> set[str]:
        lines = (line for file in self.provided for line in self.lines.get(file, ()))
        return {word for line in lines for word in re.findall(r"\w+", line)}

    @cached_property
    def includes(self) -> list[syntax.Include]:
        return [each for lines in self.lines.values() for each in syntax.includes("\n".join(lines))]

    @cached_property
    def _included(self) -> set[str]:
        return {basename(include.name) for include in self.includes}

    @property
    def shares_header(self) -> bool:
        """Tell whether a file of the student's is included, and could declare what is lacking."""
        return any(basename(file) in self._included for file in self.lines.keys() - self.provided)

    def given(self, name: str) -> list[Place]:
        return [at for at in self.names.get(name, ()) if at.file in self.provided]

    def own(self, name: str) -> list[Place]:
        """List the student's declarations of a name, with those in headers first."""
        return [at for at in self.names.get(name, ()) if at.file not in self.provided]

    def own_type(self, name: str) -> Place | None:
        """Find a class or a namespace that the student defines, and no provided file does."""
        pattern = re.compile(_TYPE.format(re.escape(name)))
        places = [at for at in self.names.get(name, ()) if pattern.search(self._line(at))]
        theirs = places and not any(at.file in self.provided for at in places)
        return places[0] if theirs else None

    def has_body(self, place: Place) -> bool:
        file, number, column = place
        rest = " ".join(self.lines[file][number - 1 : number + 5])[column:]
        return re.sub(r"[^;{]", "", rest[:LONGEST]).startswith("{")

    def quote(self, place: Place) -> str:
        return clip(self._line(place).strip(), 100)

    def cite(self, place: Place) -> str:
        """Quote a line after its file and number, as in "list.h line 4: int size();"."""
        return f"{clip(place.file, 40)} line {place.line}: {self.quote(place)}"

    def _line(self, place: Place) -> str:
        return self.lines[place.file][place.line - 1][:LONGEST]
