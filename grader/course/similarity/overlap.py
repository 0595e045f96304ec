"""Find what the two works of a pair have in common, for a person to read."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import groupby

from grader.course.similarity.fingerprints import RUN, hash_of, read
from grader.course.similarity.index import Index
from grader.course.similarity.ranking import Corpus
from grader.model.similarity import Lines, Overlap, Pair, Passage, Work
from grader.text.shown import decode

_MOST_PLACES = 16
"""A fingerprint is looked for at this many of its places, since a table repeats one endlessly."""
_LONG_RUN = 500
"""No better match is looked for inside a run of this many tokens."""
_MOST_PASSAGES = 100
_MOST_HOLDERS = 10
"""A name or a comment is unusual if no more works than this hold it."""


class _Text:
    """A text is the tokens of all the files of a work, one after another."""

    def __init__(self, work: Work, given: Set[int]) -> None:
        self.fingerprints = array("I")
        """Each token starts one. It is 0 if it is starter code or would run past its file."""
        self.names: set[str] = set()
        self.comments: set[str] = set()
        self._lines: list[tuple[str, int]] = []
        self._starts: list[int] = []
        """Each line starts with this token. One that has none shares the next line's."""
        for name, source in sorted(work.files.items()):
            reading, before = read(text := decode(source)), len(self.fingerprints)
            for number, line in enumerate(re.finditer("^", text, re.MULTILINE), 1):
                self._lines.append((name, number))
                self._starts.append(before + bisect_left(reading.offsets, line.start()))
            self.fingerprints.extend(_without_starter(reading.fingerprints, given))
            self.fingerprints.extend([0] * (len(reading.offsets) - len(reading.fingerprints)))
            self.names |= reading.names
            self.comments |= reading.comments
        self._starts.append(len(self.fingerprints))

    def whole_lines(self, start: int, stop: int) -> range:
        """Narrow some tokens to the lines that they fill, if that leaves enough to show."""
        first = self._starts[bisect_left(self._starts, start)]
        last = self._starts[bisect_right(self._starts, stop) - 1]
        return range(first, last) if 2 * (last - first) > stop - start else range(start, stop)

    def lines(self, tokens: range) -> Lines:
        ends = (self._lines[bisect_right(self._starts, at) - 1] for at in (tokens[0], tokens[-1]))
        (file, first), (_, last) = ends
        return Lines(file, first, last)


def _without_starter(fingerprints: array[int], given: Set[int]) -> Iterator[int]:
    """Blank each long stretch of starter code. A short one is an idiom, and splits no passage."""
    for is_given, group in groupby(fingerprints, given.__contains__):
        stretch = array("I", group)
        yield from [0] * len(stretch) if is_given and len(stretch) > RUN else stretch


def overlap(corpus: Corpus, pair: Pair) -> Overlap:
    a, b = (_Text(work, corpus.code.given) for work in (pair.a, pair.b))
    found = []
    for start, other, length in _tiles(a, b):
        here, there = a.whole_lines(start, start + length), b.whole_lines(other, other + length)
        inside = a.fingerprints[here.start : max(here.stop - RUN + 1, 0)]
        if own := set(inside) - corpus.code.given:
            holders = min(filter(None, map(corpus.code.holders, own)), default=None)
            found.append((here, Passage(a.lines(here), b.lines(there), holders and holders - 2)))
    longest = sorted(found, key=lambda each: -len(each[0]))[:_MOST_PASSAGES]
    return Overlap(
        tuple(passage for _, passage in sorted(longest, key=lambda each: each[0].start)),
        _unusual(a.names & b.names, corpus.names),
        _unusual(a.comments & b.comments, corpus.comments),
    )


def _runs(a: _Text, b: _Text) -> Iterator[tuple[int, int, int]]:
    """Yield where each run of equal fingerprints starts in both texts, and its length in tokens."""
    places: dict[int, list[int]] = defaultdict(list)
    for at, fingerprint in enumerate(b.fingerprints):
        if fingerprint and len(places[fingerprint]) < _MOST_PLACES:
            places[fingerprint].append(at)
    reached: dict[int, int] = {}  # for each shift between the texts, the end of its latest run
    settled = 0
    for start, fingerprint in enumerate(a.fingerprints):
        for other in places.get(fingerprint, ()) if start >= settled else ():
            shift, stop = other - start, start
            if reached.get(shift, 0) > start:
                continue
            while (each := a.fingerprints[stop]) and each == b.fingerprints[stop + shift]:
                stop += 1
            reached[shift] = stop
            if stop - start > _LONG_RUN:
                settled = max(settled, stop)
            yield start, other, stop - start + RUN - 1


def _tiles(a: _Text, b: _Text) -> Iterator[tuple[int, int, int]]:
    """Yield the runs, longest first, each cut down to the tokens that no longer one has taken."""
    in_a, in_b = bytearray(len(a.fingerprints)), bytearray(len(b.fingerprints))
    for start, other, length in sorted(_runs(a, b), key=lambda run: -run[2]):
        if in_a.find(0, start, start + length) < 0 or in_b.find(0, other, other + length) < 0:
            continue
        both = zip(in_a[start : start + length], in_b[other : other + length], strict=True)
        for is_taken, tokens in groupby(both, any):
            count = sum(1 for _ in tokens)
            if not is_taken and count >= RUN:
                in_a[start : start + count] = in_b[other : other + count] = b"\1" * count
                yield start, other, count
            start, other = start + count, other + count


def _unusual(texts: Iterable[str], index: Index) -> tuple[str, ...]:
    own = (text for text in texts if hash_of(text) not in index.given)
    counted = sorted((index.holders(hash_of(text)) or 2, -len(text), text) for text in own)
    most = min(max(index.versions // 5, 2), _MOST_HOLDERS)
    return tuple(text for holders, _, text in counted if holders <= most)
