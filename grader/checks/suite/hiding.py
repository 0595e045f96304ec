"""Cutting hidden tests out of the instructor's files, with all that only they use."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from grader.checks.suite.source import Edit, Source, Span
from grader.checks.suite.written import Test

Place = tuple[str, int, int]

_NOW_UNUSED = "".join(
    f'_Pragma("GCC diagnostic ignored \\"-Wunused-{what}\\"") ' for what in ("function", "variable")
)


def hiding(
    sources: Mapping[str, Source],
    hidden: Collection[Test],
    shown: Sequence[Test],
    mains: Collection[str],
) -> list[Edit]:
    """List the edits that hide some tests. `mains` are the files that define `main`."""
    places = {(test.file, *test.span) for test in hidden}
    places |= {place for test in hidden for place in test.instances}
    places -= {place for test in shown for place in test.instances}
    edits = []
    for file in sorted({place[0] for place in places}):
        source = sources[file]
        spans = {place[1:] for place in places if place[0] == file}
        named = [*source.declarations(), *source.definitions()]
        named = [(name, span) for name, span in named if name and not _overlaps(span, spans)]
        # A helper of the same name in another file of tests is that file's own.
        others = (each for name, each in sources.items() if name != file)
        elsewhere = {word for each in others for word in _words(each.code) - _defined(each)}
        is_needed = file in mains or any(test.file == file for test in shown)
        if not is_needed and elsewhere.isdisjoint(name for name, _ in named):
            edits.append(Edit(file, 0, len(source.text), ""))
        else:
            spans |= _only_used_by(spans, named, source, elsewhere)
            edits += _blanks(file, source, sorted(spans))
    return edits


def _only_used_by(
    hidden: Collection[Span], named: Sequence[tuple[str, Span]], source: Source, elsewhere: set[str]
) -> set[Span]:
    """Find the declarations that hidden tests lead to, and that nothing else does."""

    def words_in(spans: Iterable[Span]) -> set[str]:
        return {word for start, end in spans for word in _words(source.code[start:end])}

    def reached(words: set[str]) -> set[Span]:
        found = {span for name, span in named if name in words}
        more = words_in(found) - words
        return reached(words | more) if more else found

    theirs = reached(words_in(hidden))
    cuts = sorted({*hidden, *theirs})
    rest = zip(
        [0, *(end for _, end in cuts)],
        [*(start for start, _ in cuts), len(source.code)],
        strict=True,
    )
    return theirs - reached(words_in(rest) | elsewhere | {"main"})


def _words(code: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r'"(?:\\.|[^"\\\n])*"', "", code)))


def _defined(source: Source) -> set[str]:
    """List the names that a file defines for itself, rather than only declaring them."""
    bodies = (
        name
        for name, (start, end) in source.declarations()
        if {"{", "="} & set(source.code[start:end])
    )
    return {*bodies, *(name for name, _ in source.definitions())}


def _overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _blanks(file: str, source: Source, spans: Sequence[Span]) -> Iterator[Edit]:
    """Blank each span, with the comments above it and one after it on its last line."""
    text, code, reached = source.text, source.code, 0
    for start, end in spans:
        before = len(code[:start].rstrip())
        start = _after_comments(text, before, start) if before else 0
        end = _after_comments(text, end, len(code) - len(code[end:].lstrip()))
        start, reached = max(start, reached), max(end, reached)
        yield Edit(file, start, reached, "\n" * text.count("\n", start, reached))
    # Anything else that only a hidden test used must not fail -Werror.
    kept = [
        at for at, start in enumerate(source.starts) if not _overlaps((start, start + 1), spans)
    ]
    if any(source.words[at] in ("static", "namespace") for at in kept):
        yield Edit(file, source.starts[kept[0]], source.starts[kept[0]], _NOW_UNUSED)


def _after_comments(text: str, start: int, end: int) -> int:
    """Find where the first line of a gap between two tokens ends, outside any comment."""
    first_line = re.match(r"(?:/\*.*?\*/|//[^\n]*|[^\n])*", text[start:end], re.S)
    return start + (first_line.end() if first_line else 0)
