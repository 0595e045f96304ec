"""The instructor's files without their hidden tests, or with labels. No line changes its number."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.checks.suite.listing import Test
from grader.checks.suite.preprocessing import Unit
from grader.cpp import syntax

_NOW_UNUSED = "".join(
    f'_Pragma("GCC diagnostic ignored \\"-Wunused-{what}\\"") ' for what in ("function", "variable")
)


@dataclass(frozen=True, order=True)
class Edit:
    file: str
    start: int
    end: int
    text: str


def edited(texts: Mapping[str, str], edits: Iterable[Edit]) -> dict[str, bytes]:
    """The files that change."""
    changed: dict[str, str] = {}
    for edit in sorted(set(edits), reverse=True):
        text = changed.get(edit.file, texts[edit.file])
        changed[edit.file] = text[: edit.start] + edit.text + text[edit.end :]
    return {file: text.encode(errors="surrogateescape") for file, text in changed.items()}


def labelling(test: Test, label: str) -> Edit:
    return Edit(test.file, test.name_end, test.name_end, f' "{label}"')


def hiding(texts: Mapping[str, str], hidden: Collection[Test], shown: Sequence[Test]) -> list[Edit]:
    needed = {span for test in shown for span in test.instances}
    spans = {(test.file, *test.span) for test in hidden}
    spans |= {span for test in hidden for span in test.instances} - needed
    return [
        edit
        for file in {span[0] for span in spans}
        for edit in _blanks(file, texts[file], sorted(s[1:] for s in spans if s[0] == file))
    ]


def _blanks(file: str, text: str, spans: Sequence[tuple[int, int]]) -> Iterator[Edit]:
    """The comments above a test go with it, and so does one after it on its last line."""
    code, reached = syntax.without_comments(text), 0
    for start, end in spans:
        before = len(code[:start].rstrip())
        start = _after_comments(text, before, start) if before else 0
        end = _after_comments(text, end, len(code) - len(code[end:].lstrip()))
        start, reached = max(start, reached), end
        yield Edit(file, start, end, "\n" * text.count("\n", start, end))
    # What only a hidden test used must not fail -Werror.
    tokens = [token for token in Unit({file: text}, {}).tokens(file) if not token.doubt]
    if any(token.text in ("static", "namespace") for token in tokens):
        kept = (t.start for t in tokens if not any(start <= t.start < end for start, end in spans))
        if (at := next(kept, None)) is not None:
            yield Edit(file, at, at, _NOW_UNUSED)


def _after_comments(text: str, start: int, end: int) -> int:
    """Within a gap between two tokens, the end of its first line that is not inside a comment."""
    first_line = re.match(r"(?:/\*.*?\*/|//[^\n]*|[^\n])*", text[start:end], re.S)
    return start + (first_line.end() if first_line else 0)
