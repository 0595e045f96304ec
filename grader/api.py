"""This module is all that an assignment's checker.py may import.

See docs/reference/assignment.md.
"""

from grader.model import Case, Diagram, Excerpt, Finding, Mark, Output
from grader.text.shown import clip, decode, excerpt, plural, visible

__all__ = [
    "Case",
    "Diagram",
    "Excerpt",
    "Finding",
    "Mark",
    "Output",
    "SettingError",
    "clip",
    "decode",
    "excerpt",
    "plural",
    "visible",
]


class SettingError(ValueError):
    """A checker's `expected` raises this when a value under `[settings]` cannot work."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key
