"""Mask the text that a case's `varies` leaves free, such as a pid or a timing."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from grader.model import Finding
from grader.text.shown import decode

_MASK = "‹any›"
_SLACK = 1_000
"""A line that is this much longer than all the expected text is not searched: on a flood of
digits, a pattern as plain as `\\d+ ms` takes quadratic time."""

Span = tuple[int, int]


class Masking:
    """A masking puts one word in place of each match, line by line."""

    def __init__(self, patterns: Sequence[re.Pattern[str]], expected: bytes) -> None:
        self._patterns, self._longest = patterns, len(expected) + _SLACK
        self._spans: Callable[[str], list[Span]] = cache(self._matches)

    def masked(self, data: bytes) -> bytes:
        if not self._patterns:
            return data
        return "\n".join(map(self._line, decode(data).split("\n"))).encode(errors="surrogateescape")

    def placed(self, finding: Finding, data: bytes) -> Finding:
        """Move a finding's column from the masked text to the `data` that was printed."""
        if not (self._patterns and finding.line and finding.column):
            return finding
        at = finding.column - 1
        for start, end in self._spans(decode(data.split(b"\n")[finding.line - 1])):
            if at > start:
                at = max(at + end - start - len(_MASK), start)
        return replace(finding, column=at + 1)

    def _line(self, line: str) -> str:
        edges = [0, *(edge for span in self._spans(line) for edge in span), len(line)]
        between = zip(edges[::2], edges[1::2], strict=True)
        return _MASK.join(line[start:end] for start, end in between)

    def _matches(self, line: str) -> list[Span]:
        """List what any pattern matches, with matches that touch or overlap joined."""
        if len(line) > self._longest:
            return []
        spans: list[Span] = []
        found = (match.span() for each in self._patterns for match in each.finditer(line))
        for start, end in sorted(span for span in found if span[0] < span[1]):
            if spans and start <= spans[-1][1]:
                start, reached = spans.pop()
                end = max(end, reached)
            spans.append((start, end))
        return spans
