"""Lay text out for a terminal or a file: its width, and its colours."""

from __future__ import annotations

import textwrap
from collections.abc import Callable

from grader.text.shown import visible

WIDTH = 80

Paint = Callable[[str, str], str]
"""A paint dresses text in a style, which is a status, "strong", "faint" or "hint"."""


def plain(style: str, text: str) -> str:
    return text


def wrap(text: str, first: str = "", rest: str | None = None) -> list[str]:
    """Wrap text into safe lines of 80 columns, the first after `first` and others after `rest`."""
    text = visible(text)
    if len(first) + len(text) <= WIDTH:
        return [first + text]
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_on_hyphens=False,
        break_long_words=False,
    )
