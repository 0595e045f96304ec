"""Score each work against its likeliest matches, on a scale that its class sets."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from grader.course.similarity.fingerprints import profile
from grader.course.similarity.index import Index, Share
from grader.model.similarity import WORTH_READING, Comparison, Pair, Work

# docs/reference/similarity.md says on which labelled pairs these were chosen.
_CODE_DOUBT, _NAMES_DOUBT = 15, 1
_NAMES_PART = 0.4
_USUAL_AT_LEAST, _USUAL_AT_MOST = 0.1, 0.3
_STANDS_OUT = 2.9
"""A pair is worth reading once its odds are this many times those of the usual closest match."""
_THIRD_PART = 0.9
"""A third work that is closer to both of a pair has this much say in their score."""
_LEAST_SIZE, _SMALL_TASK, _FEW_WORKS = 10, 50, 5
_CANDIDATES, _NEAREST = 20, 10
_LEAST_LISTED = 20

_Key = tuple[int, int]
"""A pair's works have these numbers, the lower first."""


class _Measure(NamedTuple):
    code: float
    names: float
    likeness: float
    """This blends the two shares, and is always under 1."""


class Corpus:
    """A corpus is a class's works and then any earlier ones, indexed for comparing."""

    def __init__(self, works: Sequence[Work], starter: Mapping[str, bytes]) -> None:
        self.works = sorted(works, key=lambda work: bool(work.term))
        self.in_class = sum(not work.term for work in works)
        kinds = zip(profile(starter), *(profile(work.files) for work in self.works), strict=True)
        self.code, self.names, self.comments = (
            Index(held, self.in_class, given) for given, *held in kinds
        )


def compare(corpus: Corpus) -> Comparison:
    """Rank the pairs that hold a work of the class, in time that grows in step with its size."""
    works, numbers = corpus.works, range(corpus.in_class)
    comparable = {at for at, size in enumerate(corpus.code.sizes) if size >= _LEAST_SIZE}
    measures: dict[_Key, _Measure] = {}
    closest = []
    for work in filter(comparable.__contains__, numbers):
        others = [at for at in corpus.code.candidates(work, _CANDIDATES) if at in comparable]
        own = [*map(_measure, corpus.code.shares(work, others), corpus.names.shares(work, others))]
        measures |= zip(((min(work, at), max(work, at)) for at in others), own, strict=True)
        closest.append(max((each.likeness for each in own), default=0))
    usual = min(max(statistics.median(closest or [0]), _USUAL_AT_LEAST), _USUAL_AT_MOST)
    scores = {key: _score(each.likeness, usual) for key, each in measures.items()}
    thirds = {}
    for key, third, score in list(_through_a_third(scores)):
        if score > scores[key] + 1:
            scores[key], thirds[key] = score, works[third]
    pairs = []
    for key in _listed(scores):
        (a, b), (code, names, _) = key, measures[key]
        pairs.append(Pair(works[a], works[b], int(scores[key]), code, names, thirds.get(key)))
    return Comparison(
        works=tuple(works),
        pairs=tuple(pairs),
        groups=_groups(pair for pair in pairs if pair.score >= WORTH_READING),
        too_short=tuple(works[at] for at in numbers if at not in comparable),
        cautions=tuple(_cautions(corpus)),
    )


def _measure(code: Share, names: Share) -> _Measure:
    of_code, of_names = code.fraction(_CODE_DOUBT), names.fraction(_NAMES_DOUBT)
    return _Measure(code.fraction(), names.fraction(), of_code + _NAMES_PART * (of_names - of_code))


def _score(likeness: float, usual: float) -> float:
    """Put a likeness on a scale of 100, given that of the class's usual closest match."""
    odds = likeness / (1 - likeness)
    return 100 * odds / (odds + _STANDS_OUT * usual / (1 - usual))


def _through_a_third(scores: Mapping[_Key, float]) -> Iterator[tuple[_Key, int, float]]:
    """Score each pair again by each work that is close to both, as two copies are to a source."""
    nearest: dict[int, dict[int, float]] = defaultdict(dict)
    for a, b in _listed(scores):
        if scores[a, b] >= WORTH_READING:
            nearest[a][b] = nearest[b][a] = scores[a, b]
    for third, near in nearest.items():
        for key in combinations(sorted(islice(near, _NEAREST)), 2):
            if scores.get(key, 0) >= _LEAST_LISTED:  # else they took different parts of it
                link = min(near[key[0]], near[key[1]])
                yield key, third, scores[key] ** (1 - _THIRD_PART) * link**_THIRD_PART


def _listed(scores: Mapping[_Key, float]) -> Iterator[_Key]:
    """Yield the pairs, best first. A work that has had its few only appears as another's best."""
    counts: Counter[int] = Counter()
    high = (key for key, score in scores.items() if score >= _LEAST_LISTED)
    for key in sorted(high, key=lambda key: (-scores[key], key)):
        fewer, more = sorted(counts[work] for work in key)
        if not fewer or more < _NEAREST:
            counts.update(key)
            yield key


def _groups(pairs: Iterable[Pair]) -> tuple[tuple[Work, ...], ...]:
    """Gather the works that pairs link, directly or not, into groups of three or more."""
    group_of: dict[Work, list[Work]] = {}
    for pair in pairs:
        both = (group_of.setdefault(work, [work]) for work in (pair.a, pair.b))
        larger, smaller = sorted(both, key=len, reverse=True)
        if smaller is not larger:
            larger += smaller
            group_of |= dict.fromkeys(smaller, larger)
    groups = (tuple(group) for work, group in group_of.items() if work is group[0] and group[2:])
    return tuple(sorted(groups, key=len, reverse=True))


def _cautions(corpus: Corpus) -> Iterator[str]:
    if statistics.median(corpus.code.sizes[: corpus.in_class]) < _SMALL_TASK:
        yield (
            "This task is too small to tell. Most submissions have only a few lines that are not "
            "starter code or common in the class, so students who worked alone may match."
        )
    if corpus.code.versions < _FEW_WORKS:
        yield (
            "There are too few different submissions to learn what is common. Starter code counts "
            "as a match, unless it is in the assignment's folder or named with --starter."
        )
