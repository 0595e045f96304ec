"""Reduce code to fingerprints, which stay the same when it is renamed, moved or laid out anew."""

from __future__ import annotations

import re
import struct
import zlib
from array import array
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, starmap

from grader.cpp import syntax
from grader.text.shown import decode

RUN = 12
"""A fingerprint is the hash of this many tokens in a row."""

_KEPT = """! % & ( ) * + , - . / : ; < = > ? [ ] ^ | ~ if else switch case default for while do
    break continue goto return try catch throw new delete sizeof operator template typedef
    struct class enum union void bool char short int long float double unsigned auto true false"""
_DROPPED = frozenset(("{", "}", "\\", "#", "const", "inline"))
"""These can be added or left out at no cost, as a formatter does with braces."""
_PHRASE = re.compile(
    r"""include[ \t]*(?:<[^>\n]{1,255}>|"[^"\n]*") | using\s+namespace\s+std\s*;
      | std\s*:: | this\s*->""",
    re.VERBOSE,
)
_STARTS_PHRASE = frozenset(("include", "using", "std", "this"))
"""These start phrases that are dropped for the same reason."""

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

    fingerprints: array[int]
    """One starts at each token, but for the last few."""
    offsets: array[int]
    """Each token starts at this place in the text."""
    names: set[str]
    """These are its identifiers and string literals."""
    comments: set[str]
    """These are the lines of its comments that are long enough to tell anything."""


def read(text: str) -> Reading:
    codes, offsets, strings, comments = bytearray(), array("I"), set(), set[str]()
    last_use: dict[str, int] = {}
    tokens = syntax.lexemes(text)
    for token in tokens:
        if (word := token[0]) in _CODES:
            code = _CODES[word]
        elif word in _DROPPED:
            continue
        elif word in _STARTS_PHRASE and (phrase := _PHRASE.match(text, token.start())):
            next((each for each in tokens if each.end() >= phrase.end()), None)
            continue
        elif word.isidentifier():
            distance = len(codes) - last_use.get(word, -RUN)
            code, last_use[word] = distance if distance < RUN else _NEW_NAME, len(codes)
        elif token["comment"]:
            comments.update(_sentences(word))
            continue
        elif word.endswith('"'):
            code = _STRING
            strings.add(word)
        else:
            code = _CONSTANT
        codes.append(code)
        offsets.append(token.start())
    return Reading(_fingerprints(codes), offsets, strings.union(last_use), comments)


def _fingerprints(codes: bytearray) -> array[int]:
    """Hash every run. They are laid end to end, a column at a time, since a loop would be slow."""
    count = max(len(codes) - RUN + 1, 0)
    runs = bytearray(count * RUN)
    for place, table in enumerate(_AT_PLACE):
        runs[place::RUN] = codes[place : place + count].translate(table)
    return array("I", starmap(zlib.crc32, struct.iter_unpack(f"{RUN}s", runs)))


def _sentences(comment: str) -> Iterator[str]:
    for line in comment.split("\n"):
        words = line.strip("/* \t").split()
        if sum(map(str.isalpha, words)) >= _LEAST_WORDS:
            yield " ".join(words)


def hash_of(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogateescape"))


def packed(hashes: Iterable[int]) -> array[int]:
    """Sort the distinct hashes into an array, which takes a twentieth of a set's memory."""
    return array("I", sorted(set(hashes)))


def profile(files: Mapping[str, bytes]) -> tuple[array[int], array[int], array[int]]:
    """Return the hashes of some files' code, of their names, and of their comments."""
    readings = [read(decode(source)) for source in files.values()]
    return (
        packed(chain.from_iterable(each.fingerprints for each in readings)),
        packed(hash_of(name) for each in readings for name in each.names),
        packed(hash_of(comment) for each in readings for comment in each.comments),
    )
