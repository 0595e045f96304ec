"""Find where the loops of a source begin and end."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from grader.cpp import syntax

_COUNTING = re.compile(
    r"[^;]* ; (?P<up>\w+) < [^;]*; (?:(?P=up) \+ \+|\+ \+ (?P=up)) \)"
    r"|[^;]* ; (?P<down>\w+) > (?!= 0)[^;]*; (?:(?P=down) - -|- - (?P=down)) \)"
    r"|for [^;]*\)"
)
_CONSTANT = r"(?:EOF|-?\d+|'(?:\\.|[^'\\])')"
_EITHER_DIFFERS = re.compile(
    rf"(?:\( *(?P<set>\w+) *= *\w+\(\w*\) *\)|(?<![\w.>*])(?P<name>\w+)) *!= *(?P<one>{_CONSTANT})"
    rf" *\)? *\|\| *\(? *(?P<again>\w+) *!= *(?P<other>{_CONSTANT})(?= *[);|])"
)
_ENDS_WITH_THE_INPUT = re.compile(
    r"\bwhile *\((?![^;]*\|\|) *(?:(?:std::)?(?:cin *>>|getline\b)|fgets\b"
    r"|[^;]*\) *!= *EOF\b|f?scanf\b[^;]*\) *== *[1-9])"
)


@dataclass(frozen=True)
class Loop:
    first: int
    last: int
    test: int
    """The test is the line of the loop's `for` or `while`."""
    counted: bool
    """A counted loop steps through a range, so it is less likely to be the endless one."""
    condition: tuple[str, ...]
    words: tuple[str, ...]
    """These are the tokens of the whole loop, but for what a `for` does before its first pass."""


def loops_around(source: str, lines: Sequence[int]) -> list[Loop]:
    """List the loops that hold all of `lines`, outermost first."""
    numbers, words = zip(*syntax.numbered_tokens(source), (0, ""), strict=True)
    found, tails = [], set()
    for at, word in enumerate(words):
        if word in ("for", "while", "do") and at not in tails and numbers[at] <= min(lines):
            end = _statement_end(words, at)
            test = _statement_end(words, at + 1) if word == "do" else at
            tails.add(test)
            if max(lines) <= numbers[end - 1]:
                counted = word == "for" and _is_counted(words[at:end])
                head = words[test + 2 : _past_brackets(words, test + 1) - 1]
                start, condition = at, head
                if ";" in head:
                    start = test + 3 + head.index(";")
                    condition = tuple(takewhile(";".__ne__, words[start:end]))
                span = numbers[at], numbers[end - 1], numbers[test]
                found.append(Loop(*span, counted, condition, words[start:end]))
    return found


def always_true(line: str) -> str:
    """Return a test such as `c != 1 || c != 2` that a line holds, or else nothing."""
    found = _EITHER_DIFFERS.search(line) if "&&" not in line else None
    if not found or found["again"] not in found.group("set", "name"):
        return ""
    name, one, other = found.group("again", "one", "other")
    return f"{name} != {one} || {name} != {other}" if one != other else ""


def ends_with_the_input(line: str) -> bool:
    """Tell whether a line starts a loop that goes on only while a read works."""
    return bool(_ENDS_WITH_THE_INPUT.search(line))


def _is_counted(words: Sequence[str]) -> bool:
    body = syntax.closing(words, 1) + 1
    if not (header := _COUNTING.fullmatch(" ".join(words[:body]))):
        return False
    counter = header["up"] or header["down"]
    changes = rf"\b{counter} (?:[-+] [-+]|[-+*/%]? ?= (?!=))|[-+] [-+] {counter}\b"
    return not (counter and re.search(changes, " ".join(words[body:])))


def _statement_end(words: Sequence[str], at: int) -> int:
    """Return the index just past the statement at `at`. `words` must end with an empty one."""
    word = words[at]
    if word in ("for", "while", "switch", "if"):
        end = _statement_end(words, _past_brackets(words, at + 1))
        return _statement_end(words, end + 1) if (word, words[end]) == ("if", "else") else end
    if word == "do":
        return _statement_end(words, _statement_end(words, at + 1))
    if word == "{":
        return _past_brackets(words, at)
    while words[at] not in (";", ""):
        at = _past_brackets(words, at)
    return at + bool(words[at])


def _past_brackets(words: Sequence[str], at: int) -> int:
    """Return the index just past the word at `at`, or past its partner if it opens a bracket."""
    return min(syntax.closing(words, at) + 1, len(words) - 1)
