"""Find what a read in the source stores into, and whether the program looks at its result."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.cpp import syntax

_ITEMS = {"scanf": 1, "fscanf": 2, "sscanf": 2, "fgets": 0, "gets": 0, "getline": 0, "get": 0}
"""Each function's arguments, from this one on, hold what it stores into."""
_CONVERSION = re.compile(r"%%|%(\*?)\d*[hlLzjt]*(?:[a-zA-Z]|\[\^?\]?[^]]*\])")
_ENDS_A_CHAIN = (";", ")", ",", "&", "|", "?", "}", "")
_BEFORE_A_STATEMENT = (";", "{", "}", ")", "else", "do")
_TESTS_THE_STREAM = re.compile(r"\bfeof\b|\. (?:eof|fail|good) \(|[(!&] (?:std : : )?cin [)&|]")


@dataclass(frozen=True)
class ReadCall:
    name: str
    """The name is a function's, or ">>"."""
    items: tuple[tuple[str, ...], ...]
    """Each thing that it stores into is given as its tokens."""
    start: int
    """The read begins at this one of the source's tokens."""
    is_checked: bool
    conversions: tuple[str, ...] = ()
    """If it is given a format in quotes, each item has its part of that, such as `%d`."""

    def targets(self, stored: int) -> list[tuple[str, ...]]:
        """List the names in each item past the first `stored`, leaving out any index."""
        items = (" ".join(item).partition("[")[0].split() for item in self.items[stored:])
        return [names for item in items if (names := tuple(filter(str.isidentifier, item)))]


def read_at(source: str, line: int) -> ReadCall | None:
    """Return the read that spans a line, unless there is none or there are several."""
    found = [read for read in reads_at(source, line) if read.name != "sscanf"]
    return found[0] if len(found) == 1 else None


def reads_at(source: str, line: int) -> list[ReadCall]:
    numbers, words = zip(*syntax.numbered_tokens(source), (0, ""), strict=True)
    return [
        read for read, end in reads_in(words) if numbers[read.start] <= line <= numbers[end - 1]
    ]


def reads_in(words: Sequence[str]) -> Iterator[tuple[ReadCall, int]]:
    """Yield what looks like a read, with the index past it. `words` must end with an empty one."""
    tests_the_stream, end = bool(_TESTS_THE_STREAM.search(" ".join(words))), 0
    for at, word in enumerate(words[:-3]):
        if at < end:
            continue
        if word in _ITEMS and words[at + 1] == "(":
            items, end = _split(words, at + 2, (",",), (")", ""))
            written = "".join(word for item in items[: _ITEMS[word]][-1:] for word in item)
            name, items, end = word, items[_ITEMS[word] :], min(end + 1, len(words) - 1)
        elif word.isidentifier() and words[at + 1] == words[at + 2] == ">":
            items, end = _split(words, at + 3, (">", ">"), _ENDS_A_CHAIN)
            name, written = ">>", ""
        else:
            continue
        before = [
            each for each in words[max(at - 6, 0) : at] if each not in ("std", ":", "cin", ".")
        ]
        stands_alone = words[end] == ";" and "".join(before[-1:]) in _BEFORE_A_STATEMENT
        stored = tuple(each[0] for each in _CONVERSION.finditer(written) if each[1] == "")
        yield ReadCall(name, items, at, tests_the_stream or not stands_alone, stored), end


def _split(
    words: Sequence[str], at: int, between: tuple[str, ...], ends: tuple[str, ...]
) -> tuple[tuple[tuple[str, ...], ...], int]:
    """Split the words from `at` up to one of `ends`, outside brackets, and say where that is."""
    items, start = [], at
    while words[at] not in ends:
        if tuple(words[at : at + len(between)]) == between:
            items.append(tuple(words[start:at]))
            at = start = at + len(between)
        else:
            at = min(max(syntax.closing(words, at), at) + 1, len(words) - 1)
    return (*items, tuple(words[start:at])), at
