"""Hold a diagnostic with the code around it, which is what a slip is recognised by."""

from __future__ import annotations

import re
from dataclasses import dataclass

from grader.checks.build.diagnostics.code import Code, Place
from grader.checks.build.diagnostics.diagnostic import Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.words import Words
from grader.grading.contract.fixes import Fix

_MISREAD = re.compile(
    r"expected |'else' without|extraneous |.*definition is not allowed|qualified-id in decl"
    r"|unexpected ';'"
)


@dataclass(frozen=True)
class Site:
    diagnostic: Diagnostic
    place: Place
    words: Words
    at: int
    """This is the index of the word at the diagnostic's place, or else of the next one."""
    program: ProgramFacts
    code: Code
    alongside: str = ""
    """This holds what the compiler says about the whole of this line."""

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.match(pattern, self.diagnostic.text)

    @property
    def is_c(self) -> bool:
        return self.program.is_c(self.diagnostic)

    @property
    def is_syntax_error(self) -> bool:
        return bool(_MISREAD.match(self.diagnostic.text))

    def edit(self, place: Place, old: str, new: str, said: str) -> Fix:
        """Make a fix that puts `new` in place of the `old` at a place."""
        before = self.code.written[place.file][place.line - 1][: place.column - 1]
        start = len(before.encode(errors="surrogateescape"))
        return Fix(place.file, place.line, start, start + len(old), new, said)
