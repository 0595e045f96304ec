"""These types hold a compiler's diagnostic, facts about the program, and our advice on it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from grader.checks.build.diagnostics.code import Place
from grader.checks.build.diagnostics.symbols import Symbols
from grader.checks.build.diagnostics.words import Words
from grader.cpp.language import CPP, C, Language
from grader.grading.contract.fixes import Fix

Reach = Literal["line", "statement", "file"]

SEMICOLON = "semicolon"
"""Advice of this kind points at the end of the code before the diagnostic."""


@dataclass(frozen=True)
class Diagnostic:
    """A diagnostic is one error or warning from the compiler or the linker."""

    text: str
    warning: bool = False
    """A warning stops the build only because of -Werror."""
    place: Place | None = None
    before: str = ""
    """`before` and `after` hold the code of the diagnostic's line on each side of its place."""
    after: str = ""
    notes: str = ""
    in_library: bool = False
    """The diagnostic arose in a library header, and `place` is the line that led there."""
    fatal: bool = False
    """The compiler gave up here, which `#error` and `static_assert` cannot imitate."""
    fix_its: tuple[str, ...] = ()
    """The compiler's suggested edits are kept in the form that it prints for programs to read."""
    noted: tuple[tuple[Place, str], ...] = ()
    """Each note that points into a file of the build is kept with its place."""

    @property
    def marked(self) -> str:
        """Return the code on the diagnostic's line, with `‸` at its place."""
        return f"{self.before}‸{self.after}"


@dataclass(frozen=True)
class ProgramFacts:
    """Advice depends on these facts about the whole program, besides the diagnostic itself."""

    standard: int | None
    """The standard is the year of the compiler command's -std, if it has one."""
    headers: frozenset[str]
    opens_std: bool
    """Some file says `using namespace std`."""
    declarations: Mapping[str, Place]
    unknown: Mapping[tuple[str, int], Sequence[str]]
    """A file and line map to the names that the compiler does not know there."""
    braces: Mapping[str, int]
    """Each file maps to how many more `{` than `}` it has."""
    mains: tuple[Place, ...]
    """Only a `main` in the student's own files is listed."""
    driver: str | None
    """The driver is the provided file that has a `main`."""
    symbols: Symbols
    only_c: bool
    c90: bool
    """The build is by the first standard of C."""
    words: Callable[[str], Words]
    """This gives the words of a file, by its name."""

    def is_c(self, diagnostic: Diagnostic) -> bool:
        return self.only_c or bool(diagnostic.place and diagnostic.place.file.endswith(".c"))

    def language(self, diagnostic: Diagnostic) -> Language:
        return C if self.is_c(diagnostic) else CPP

    def predates(self, year: int | None) -> bool:
        return bool(self.standard and year and self.standard < year)

    def unclosed_braces(self, diagnostic: Diagnostic) -> int:
        return self.braces.get(diagnostic.place.file, 0) if diagnostic.place else 0


@dataclass(frozen=True)
class Several:
    """Repeats that concern different items are told in these words, where `{}` lists the items."""

    item: str
    message: str
    hint: str


@dataclass(frozen=True)
class Advice:
    kind: str
    """Diagnostics of one kind are reported once."""
    message: str
    hint: str
    name: str = ""
    """The compiler may have lost track of this name through an earlier error."""
    upsets: Reach = "line"
    """The compiler misreads this much of the code after the fault."""
    certain: bool = False
    """No other error can have caused a diagnostic whose advice is certain."""
    place: Place | None = None
    """The finding points at this place, where it is better than the compiler's."""
    detail: tuple[str, ...] = ()
    blame: Literal["student", "unclear"] | None = None
    """With no blame stated, a fault is the student's if it lies in a file of theirs."""
    traced: bool = False
    """The advice names a slip in the code, for which the compiler's own fix is not the cure."""
    fixes: tuple[Fix, ...] = ()
    """These edits follow the hint, so that it can be tried."""
    several: Several | None = None
