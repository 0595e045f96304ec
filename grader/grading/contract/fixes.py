"""Small changes that a check proposes, to make a program build."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Fix:
    """A fix puts `text` in place of the bytes from `start` up to `end` of one line."""

    file: str
    line: int | None
    """Lines count from 1. None puts `text` on a new line at the top of the file."""
    start: int
    end: int
    text: str
    said: str
    """The student is told of the fix in these words, such as "add `;`"."""
    guess: bool = False
    """Whether another change would build as well, and might be the one that was meant."""
    stopgap: bool = field(default=False, compare=False)
    """Whether it builds without curing the slip, so that the student is not told to make it."""
