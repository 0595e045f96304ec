"""Reduce code to fingerprints, which stay the same when it is renamed, moved or laid out anew."""

from __future__ import annotations

import re
import zlib
from array import array
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from grader.cpp import syntax
from grader.text.shown import decode

RUN = 12
"""A fingerprint is the hash of this many tokens in a row."""

_KEPT = """! # % & ( ) * + , - . / : ; < = > ? [ ] ^ | ~ if else switch case default for while do
    break continue goto return try catch throw new delete sizeof this operator template typedef
    struct class enum union void bool char short int long float double unsigned auto true false"""
_DROPPED = frozenset(("{", "}", "\\", "const", "inline"))
"""These can be added or left out at no cost, as a formatter does with braces."""

# Each token becomes one byte. A name that was last used under RUN tokens ago is that distance.
_NEW_NAME, _STRING, _CONSTANT = RUN, RUN + 1, RUN + 2
_CODES = {word: code for code, word in enumerate(_KEPT.split(), RUN + 3)}
_CODES |= {"NULL": _CONSTANT, "nullptr": _CONSTANT}
_AT_PLACE = [
    bytes(_NEW_NAME if place < code < RUN else code for code in range(256)) for place in range(RUN)
]
"""At each place in a run, a name counts as new if its last use lies before the run."""
_LEAST_WORDS = 3


@dataclass(frozen=True)
class Reading:
    """A reading is one source file, as it is compared."""

    fingerprints: list[int]
    """One starts at each token, but for the last few."""
    lines: list[int]
    """This holds the line of each token."""
    names: set[str]
    """These are its identifiers and string literals."""


def read(source: bytes) -> Reading:
    codes, lines, strings = bytearray(), [], set()
    last_use: dict[str, int] = {}
    for at, (line, word) in enumerate(_tokens(decode(source))):
        if word in _CODES:
            codes.append(_CODES[word])
        elif word.isidentifier():
            codes.append(min(at - last_use.get(word, -RUN), _NEW_NAME))
            last_use[word] = at
        elif word[0] != "'" and '"' in word:
            codes.append(_STRING)
            strings.add(word)
        else:
            codes.append(_CONSTANT)
        lines.append(line)
    columns = (codes.translate(table)[place:] for place, table in enumerate(_AT_PLACE))
    runs = map(bytes, zip(*columns, strict=False))
    return Reading(list(map(zlib.crc32, runs)), lines, strings.union(last_use))


def _tokens(source: str) -> list[tuple[int, str]]:
    """List the numbered tokens of a source, less its includes and every mention of `std`."""
    kept: list[tuple[int, str]] = []
    include_line, after_std = 0, False
    for line, word in syntax.numbered_tokens(source):
        if word == "include" and kept and kept[-1] == (line, "#"):
            include_line = kept.pop()[0]
        elif word == "std" and [each for _, each in kept[-2:]] == ["using", "namespace"]:
            del kept[-2:]
        after_std = word == "std" or (after_std and word in ":;")
        if not (after_std or line == include_line or word in _DROPPED):
            kept.append((line, word))
    return kept


def comments(files: Mapping[str, bytes]) -> Iterator[str]:
    """Yield each line of a comment that is long enough to tell anything, without its markers."""
    for source in files.values():
        for token in syntax.lexemes(decode(source)):
            for line in (token["comment"] or "").split("\n"):
                if len(re.findall(r"\w+", line)) >= _LEAST_WORDS:
                    yield " ".join(line.strip("/* \t").split())


def hash_of(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogateescape"))


def packed(hashes: Iterable[int]) -> array[int]:
    """Sort the distinct hashes into an array, which takes a twentieth of a set's memory."""
    return array("I", sorted(set(hashes)))


def profile(files: Mapping[str, bytes]) -> tuple[array[int], array[int], array[int]]:
    """Return the hashes of some files' code, of their names, and of their comments."""
    code: set[int] = set()
    names: set[str] = set()
    for reading in map(read, files.values()):
        code.update(reading.fingerprints)
        names |= reading.names
    return packed(code), packed(map(hash_of, names)), packed(map(hash_of, comments(files)))
