"""Weigh what works hold by how few hold it, and find a work's likely matches in constant time."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, filterfalse, repeat
from typing import NamedTuple

_POLLED = 101
"""This many works, spread over the class, decide what most of it holds."""
_MOST_HASHES = 800_000
"""For each 1,000 works, the index has room for this many hashes. Past that it takes a sample."""
_SLICE = 2**32 // 32
_MOST_HOLDERS, _MOST_VISITS = 40, 5_000


class Share(NamedTuple):
    """Two works have this weight in common, and this much each on average."""

    common: float
    size: float

    def fraction(self, doubt: float = 0) -> float:
        """Divide the two. `doubt` is added to the size, so that a few lines are no great share."""
        return self.common and self.common / (self.size + doubt)


class Index:
    """An index holds one kind of hash, such as fingerprints, for works that it knows by number.

    Works whose hashes are all the same count once, so a crowd of copies hides nothing.
    """

    def __init__(self, works: Sequence[array[int]], in_class: int, starter: Iterable[int]) -> None:
        """Index `works`, of which the first `in_class` are the class's own."""
        self.given = {*starter, *_held_by_most(works[:in_class])}
        """These hashes count for nothing, being starter code or as good as that."""
        if len(works) > in_class:
            self.given.update(_held_by_most(works))
        self.versions = len(_distinct(works))
        size = sum(len(each) - len(self.given.intersection(each)) for each in works)
        self._rate = min(1, _MOST_HASHES * max(1, len(works) / 1000) / max(size, 1))
        sampled = (each[: bisect_left(each, self._rate * 2**32)] for each in works)
        own = [array("I", filterfalse(self.given.__contains__, each)) for each in sampled]

        self._holders = _holders(own)
        counts = Counter(chain.from_iterable(map(self._shared, _distinct(own))))
        weights = [_weight(count, self.versions) for count in range(len(works) + 1)]
        self._weights = {key: weights[count] for key, count in counts.items()}
        self._keys = [array("I", self._shared(each)) for each in own]
        self.sizes = [sum(map(self._weights.get, each, repeat(1.0))) / self._rate for each in own]
        """Each work's size is the weight of all that it holds."""

    def _shared(self, keys: Iterable[int]) -> Iterator[int]:
        return filter(self._holders.__contains__, keys)

    def holders(self, key: int) -> int | None:
        """Count the works that hold a hash, if it is in the sample and several do."""
        return len(self._holders.get(key, ())) or None

    def candidates(self, work: int, most: int) -> list[int]:
        """List the works that hold most of the rarest hashes of `work`."""
        met: Counter[int] = Counter()
        visits = 0
        for holders in sorted(map(self._holders.__getitem__, self._keys[work]), key=len):
            met.update(holders[:_MOST_HOLDERS])
            if (visits := visits + min(len(holders), _MOST_HOLDERS)) > _MOST_VISITS:
                break
        del met[work]
        return [other for other, _ in met.most_common(most)]

    def shares(self, work: int, others: Iterable[int]) -> Iterator[Share]:
        """Yield what `work` has in common with each of `others`."""
        held = set(self._keys[work])
        for other in others:
            weights = map(self._weights.__getitem__, held.intersection(self._keys[other]))
            yield Share(math.fsum(weights) / self._rate, (self.sizes[work] + self.sizes[other]) / 2)


def _distinct(works: Iterable[array[int]]) -> list[array[int]]:
    return list({hash(each.tobytes()): each for each in works if each}.values())


def _held_by_most(works: Sequence[array[int]]) -> list[int]:
    versions = _distinct(works)
    polled = versions[:: len(versions) // _POLLED + 1]
    return list(_held_by_more(polled, _half(len(polled))))


def _held_by_more(works: Collection[array[int]], than: float) -> Iterator[int]:
    """Yield the hashes that over so many works hold. Counting them in slices saves memory."""
    for low in range(0, 2**32, _SLICE):
        parts = (each[bisect_left(each, low) : bisect_left(each, low + _SLICE)] for each in works)
        counts = Counter(chain.from_iterable(parts))
        yield from (key for key, count in counts.items() if count > than)


def _holders(works: Collection[array[int]]) -> dict[int, array[int]]:
    """Map each hash that several works hold to their numbers."""
    holders = {key: array("I") for key in _held_by_more(works, 1)}
    for number, keys in enumerate(works):
        for key in filter(holders.__contains__, keys):
            holders[key].append(number)
    return holders


def _half(works: int) -> float:
    return max(works / 2, 2)


def _weight(holders: int, works: int) -> float:
    """Weigh a hash: 1 if no more than a pair holds it, falling to 0 as half of the works do."""
    return max(0, 1 - math.log(max(holders - 1, 1), _half(works)))
