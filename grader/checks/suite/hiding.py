"""Cutting hidden tests out of the instructor's files, with all that only they use."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from grader.checks.suite.declarations import Declaration, declarations
from grader.checks.suite.source import Edit, Source, Span
from grader.checks.suite.written import Test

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
    if not places:
        return []
    declared = {file: list(declarations(source)) for file, source in sources.items()}
    # A helper of the same name in another file of tests is that file's own.
    borrowed = {file: _words(sources[file].code) - _defined(declared[file]) for file in sources}
    edits = []
    for file in sorted({place[0] for place in places}):
        source = sources[file]
        spans = {place[1:] for place in places if place[0] == file}
        kept = [test.span for test in shown if test.file == file]
        named = [each for each in declared[file] if not _overlaps(each.span, (*spans, *kept))]
        elsewhere = {word for other in sources if other != file for word in borrowed[other]}
        is_needed = file in mains or kept
        if not is_needed and not any(each.defines and each.names & elsewhere for each in named):
            edits.append(Edit(file, 0, len(source.text), ""))
        else:
            spans |= _only_used_by(spans, named, source, elsewhere)
            edits += _blanks(file, source, sorted(spans))
    return edits


def _only_used_by(
    hidden: Collection[Span], named: Sequence[Declaration], source: Source, elsewhere: set[str]
) -> set[Span]:
    """Find the declarations that hidden tests lead to, and that nothing else does."""
    spans = {each.span for each in named}

    def words_in(span: Span, but: Iterable[Span]) -> set[str]:
        code = source.code[span[0] : span[1]]
        for start, end in but:
            if (start, end) != span and span[0] <= start and end <= span[1]:
                code = code[: start - span[0]] + " " * (end - start) + code[end - span[0] :]
        return _words(code)

    own = {span: words_in(span, spans) for span in spans}

    def reached(
        words: set[str], takes: Callable[[Declaration, set[Span], set[str]], bool]
    ) -> set[Span]:
        found: set[Span] = set()
        for _ in named:  # each round finds one more at least, or none is left
            more = {each.span for each in named if takes(each, found, words)} - found
            if not more:
                break
            found, words = found | more, words.union(*(own[span] for span in more))
        return found

    used = {word for span in hidden for word in words_in(span, ())}
    theirs = reached(used, lambda each, found, words: bool(each.names & words))

    def stays(each: Declaration, found: set[Span], words: set[str]) -> bool:
        is_in_sight = each.outer in found or each.outer not in spans
        return is_in_sight and (each.span not in theirs or bool(each.names & words))

    rest = words_in((0, len(source.code)), (*hidden, *spans)) | elsewhere | {"main"}
    return theirs - reached(rest, stays)


def _words(code: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r'"(?:\\.|[^"\\\n])*"', "", code)))


def _defined(declared: Iterable[Declaration]) -> set[str]:
    """List the names that a file defines for itself, rather than only declaring them."""
    return {name for each in declared if each.defines for name in each.names}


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
