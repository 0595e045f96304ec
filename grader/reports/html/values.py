"""Make text as the report's script takes it: printable, and of bounded length."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from grader.reports.html.listing import shown_line
from grader.text.shown import clip, plural

Json = dict[str, Any]

MOST_DETAIL_LINES = 60
_PROSE_WIDTH = 2_000


def prose(text: str | None) -> str:
    return clip(text, _PROSE_WIDTH) if text else ""


def block(lines: Sequence[str], show: Callable[[str], str] = shown_line) -> str:
    shown = [show(line) for line in lines[:MOST_DETAIL_LINES]]
    if len(lines) > len(shown):
        shown.append(f"… and {plural(len(lines) - len(shown), 'more line')}")
    return "\n".join(shown)


def present(**fields: Any) -> Json:
    """Leave out what is empty, which is most of a finding. A zero stays."""
    return {name: value for name, value in fields.items() if value or type(value) in (int, float)}
