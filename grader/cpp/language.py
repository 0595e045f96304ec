"""This table holds the words that differ between advice on C and advice on C++."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from grader.cpp.syntax import COMPILED


@dataclass(frozen=True)
class Language:
    name: str
    main: str
    """This is the first line of a `main` without parameters."""
    null: str
    allocate: str
    release: str
    released: str
    """This is the past participle of `release`."""
    stdin: str
    """This reads from standard input."""
    stdout: str
    """This prints to standard output, and `stderr` to standard error."""
    stderr: str
    wide_integer: str
    """This type has 64 bits. C90 has no `long long`."""
    large_array: str
    """This holds an array that is too large for the stack."""
    zeros: str
    """This starts every element of an array at zero."""
    has_containers: bool
    """The library allocates and releases memory for the program, as a vector does."""


C = Language(
    name="C",
    main="int main(void)",
    null="NULL",
    allocate="malloc",
    release="free",
    released="freed",
    stdin="scanf",
    stdout="printf",
    stderr="fprintf(stderr, ...)",
    wide_integer="long",
    large_array="malloc",
    zeros="= {0}",
    has_containers=False,
)
CPP = Language(
    name="C++",
    main="int main()",
    null="nullptr",
    allocate="new",
    release="delete",
    released="deleted",
    stdin="cin",
    stdout="cout",
    stderr="cerr",
    wide_integer="long long",
    large_array="std::vector",
    zeros="= {}",
    has_containers=True,
)


def owner_of(word: str) -> Language:
    """Return the language from which a word such as `new`, `delete[]` or `realloc` comes."""
    return CPP if word.startswith((CPP.allocate, CPP.release)) else C


def language_of(files: Iterable[str]) -> Language:
    """Return C if every compiled file among these is C, and otherwise C++."""
    is_c = {name.endswith(".c") for name in files if name.endswith(COMPILED)}
    return C if is_c == {True} else CPP
