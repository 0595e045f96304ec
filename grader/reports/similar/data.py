"""Choose what similar.html holds, so that it stays small whatever the size of the class."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

from grader.model.similarity import WORTH_READING, Comparison, Lines, Overlap, Pair, Work
from grader.reports.html.listing import LINE_WIDTH, listings
from grader.text.shown import clip, decode, visible

_MOST_PAIRS, _MOST_EACH, _MOST_WORDS = 300, 10, 30
_FOR_CONTRAST = 20
"""This many pairs below the line follow those that are worth reading."""
_ROOM, _ROOM_EACH = 10_000_000, 200_000
"""The page has room for this many characters of source: in all, and for one work."""


def page_data(title: str, found: Comparison, overlap: Callable[[Pair], Overlap]) -> dict[str, Any]:
    shown = [(pair, overlap(pair)) for pair in _chosen(found.pairs)]
    matched: dict[Work, list[Lines]] = defaultdict(list)
    for pair, common in shown:
        matched[pair.a] += (passage.a for passage in common.passages)
        matched[pair.b] += (passage.b for passage in common.passages)
    numbers = {work: at for at, work in enumerate(found.works)}
    return {
        "title": f"{visible(title)}: similar work",
        "made": f"{datetime.now():%Y-%m-%d %H:%M}",
        "line": WORTH_READING,
        "worthReading": len(found.worth_reading),
        "listed": len(found.pairs),
        "cautions": found.cautions,
        "groups": [[numbers[work] for work in group] for group in found.groups],
        "tooShort": [numbers[work] for work in found.too_short],
        "pairs": [
            {"a": numbers[pair.a], "b": numbers[pair.b], **_pair(pair, common)}
            for pair, common in shown
        ],
        "students": (_work(work, matched.get(work, ())) for work in found.works),
    }


def _chosen(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Yield the best pairs, but only a few for one work, so that a crowd leaves room for others."""
    counts: Counter[Work] = Counter()
    room, pairs_left, contrast_left = _ROOM, _MOST_PAIRS, _FOR_CONTRAST
    for pair in pairs:
        if max(counts[pair.a], counts[pair.b]) < _MOST_EACH:
            yield pair
            new = (work for work in (pair.a, pair.b) if not counts[work])
            room -= sum(min(sum(map(len, work.files.values())), _ROOM_EACH) for work in new)
            counts.update((pair.a, pair.b))
            pairs_left -= 1
            contrast_left -= pair.score < WORTH_READING
            if min(room, pairs_left, contrast_left) <= 0:
                return


def _pair(pair: Pair, common: Overlap) -> dict[str, Any]:
    return {
        "score": pair.score,
        "code": round(100 * pair.code),
        "names": round(100 * pair.names),
        "through": pair.through and visible(" + ".join(pair.through.labels)),
        "sameId": not {each.id for each in pair.a.students}.isdisjoint(
            each.id for each in pair.b.students
        ),
        "passages": [
            {"a": _lines(each.a), "b": _lines(each.b), "others": each.others}
            for each in common.passages
        ],
        "equalNames": _words(common.names),
        "equalComments": _words(common.comments),
    }


def _lines(lines: Lines) -> tuple[str, int, int]:
    return clip(lines.file, LINE_WIDTH), lines.first, lines.last


def _words(words: Sequence[str]) -> dict[str, Any]:
    return {"count": len(words), "first": [clip(word, 120) for word in words[:_MOST_WORDS]]}


def _work(work: Work, matched: Sequence[Lines]) -> dict[str, Any]:
    """Describe a work, with only those of its files that match another's."""
    files = {name: decode(work.files[name]) for name in {lines.file for lines in matched}}
    places = ((lines.file, lines.first) for lines in matched)
    return {
        "ids": visible(" + ".join(student.id for student in work.students)),
        "name": visible(" + ".join(filter(None, (student.name for student in work.students)))),
        "term": visible(work.term),
        "files": listings(files, places, _ROOM_EACH),
        "fileCount": len(work.files),
    }
