"""Find what the two works of a pair have in common, for a person to read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import groupby

from grader.course.similarity.fingerprints import RUN, comments, hash_of, read
from grader.course.similarity.index import Index
from grader.course.similarity.ranking import Corpus
from grader.model.similarity import Lines, Overlap, Pair, Passage, Work

_MOST_PLACES = 16
"""A fingerprint is looked for at this many of its places, since a table repeats one endlessly."""
_MOST_PASSAGES = 100
_MOST_HOLDERS = 10
"""A name or a comment is unusual if no more works than this hold it."""


class _Text:
    """A text is the tokens of all the files of a work, one after another."""

    def __init__(self, work: Work, given: Set[int]) -> None:
        self.fingerprints: list[int | None] = []
        """Each token starts one, unless that is starter code or would run past its file."""
        self.places: list[tuple[str, int]] = []
        self.names: set[str] = set()
        for name, source in sorted(work.files.items()):
            reading = read(source)
            self.places += ((name, line) for line in reading.lines)
            self.fingerprints += (None if each in given else each for each in reading.fingerprints)
            self.fingerprints += [None] * (len(self.places) - len(self.fingerprints))
            self.names |= reading.names

    def lines(self, start: int, stop: int) -> Lines:
        """Give the lines of some tokens, less a line at either end that they only reach into."""
        (file, first), (_, last) = self.places[start], self.places[stop - 1]
        whole = [
            line
            for _, line in self.places[start:stop]
            if (file, line) not in (*self.places[start - 1 : start], *self.places[stop : stop + 1])
        ]
        return Lines(file, whole[0], whole[-1]) if whole else Lines(file, first, last)


def overlap(corpus: Corpus, pair: Pair) -> Overlap:
    a, b = (_Text(work, corpus.code.given) for work in (pair.a, pair.b))
    passages = []
    for start, other, length in sorted(_tiles(a, b), key=lambda tile: -tile[2])[:_MOST_PASSAGES]:
        inside = filter(None, a.fingerprints[start : start + length - RUN + 1])
        holders = min(filter(None, map(corpus.code.holders, inside)), default=None)
        here, there = a.lines(start, start + length), b.lines(other, other + length)
        passages.append(Passage(here, there, holders and holders - 2))
    said = set(comments(pair.a.files)).intersection(comments(pair.b.files))
    return Overlap(
        tuple(sorted(passages, key=lambda passage: (passage.a.file, passage.a.first))),
        _unusual(a.names & b.names, corpus.names),
        _unusual(said, corpus.comments),
    )


def _runs(a: _Text, b: _Text) -> Iterator[tuple[int, int, int]]:
    """Yield where each run of equal fingerprints starts in both texts, and its length in tokens."""
    places: dict[int | None, list[int]] = defaultdict(list)
    for at, fingerprint in enumerate(b.fingerprints):
        if fingerprint is not None and len(places[fingerprint]) < _MOST_PLACES:
            places[fingerprint].append(at)
    reached: dict[int, int] = {}  # for each shift between the texts, the end of its latest run
    steps_left = _MOST_PLACES * (len(a.places) + len(b.places))
    for start, fingerprint in enumerate(a.fingerprints):
        for other in places.get(fingerprint, ()):
            shift, stop = other - start, start
            if reached.get(shift, 0) > start or steps_left < 0:
                continue
            while None is not a.fingerprints[stop] == b.fingerprints[stop + shift]:
                stop += 1
            reached[shift], steps_left = stop, steps_left - (stop - start)
            yield start, other, stop - start + RUN - 1


def _tiles(a: _Text, b: _Text) -> Iterator[tuple[int, int, int]]:
    """Yield the runs, longest first, each cut down to the tokens that no longer one has taken."""
    in_a, in_b = bytearray(len(a.places)), bytearray(len(b.places))
    for start, other, length in sorted(_runs(a, b), key=lambda run: -run[2]):
        both = zip(in_a[start : start + length], in_b[other : other + length], strict=True)
        for is_taken, tokens in groupby(both, any):
            count = len(list(tokens))
            if not is_taken and count >= RUN:
                in_a[start : start + count] = in_b[other : other + count] = b"\1" * count
                yield start, other, count
            start, other = start + count, other + count


def _unusual(texts: Iterable[str], index: Index) -> tuple[str, ...]:
    own = (text for text in texts if hash_of(text) not in index.given)
    counted = sorted((index.holders(hash_of(text)) or 2, -len(text), text) for text in own)
    most = min(max(index.versions // 5, 2), _MOST_HOLDERS)
    return tuple(text for holders, _, text in counted if holders <= most)
