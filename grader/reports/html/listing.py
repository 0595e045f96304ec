"""Prepare a student's sources for the report: printable, and within a budget."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from grader.text.shown import clip, visible

LINE_WIDTH = 400
PARAGRAPH_WIDTH = 20_000
"""In prose, one line is often a whole paragraph."""
MOST_FILES = 40
MOST_LINES = 3_000
_MOST_MARKS = 50
_LINES_AROUND = 3


def budget(students: int) -> int:
    """Return the characters of source for each student that let a browser open the class."""
    return max(8_000, min(100_000, 40_000_000 // max(students, 1)))


def shown_line(line: str, width: int = LINE_WIDTH) -> str:
    """Make one line of code printable and short, leaving its tabs as indentation."""
    line = line[: width + 1]
    if not line.isprintable():
        line = "\t".join(visible(part) for part in line.split("\t"))
    return line if len(line) <= width else line[: width - 1] + "…"


def listings(
    files: Mapping[str, str], places: Iterable[tuple[str | None, int | None]], room: int
) -> list[dict[str, Any]]:
    """List up to `MOST_FILES` files in about `room` characters, keeping the lines at `places`."""
    marks: dict[str, list[int]] = {}
    for file, line in places:
        if file and line is not None:
            marks.setdefault(file, []).append(line)
    names = sorted(files, key=lambda name: (name not in marks, name))[:MOST_FILES]
    # Small files go first, so that each leaves the share it does not need to the larger ones.
    shown = {}
    for done, name in enumerate(sorted(names, key=lambda name: len(files[name]))):
        share = room // (len(names) - done)
        shown[name] = _listing(name, files[name], marks.get(name, [])[:_MOST_MARKS], share)
        room -= min(share, len(files[name]))
    return [shown[name] for name in names]


def text_listing(name: str, text: str, marks: list[int], room: int) -> dict[str, Any]:
    """List a document's text in about `room` characters, keeping the lines at `marks`."""
    return _listing(name, text, marks[:_MOST_MARKS], room, min(room, PARAGRAPH_WIDTH))


def _listing(
    name: str, text: str, marks: list[int], room: int, width: int = LINE_WIDTH
) -> dict[str, Any]:
    """List one file as `runs` of consecutive lines, each with the number of its first."""
    lines = text.removesuffix("\n").split("\n")
    spans = [[0, _lines_that_fit(lines, room, width)]]
    for mark in sorted(mark for mark in marks if 1 <= mark <= len(lines)):
        start, stop = mark - 1 - _LINES_AROUND, min(mark + _LINES_AROUND, len(lines))
        if start <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], stop)
        else:
            spans.append([start, stop])
    kept = [(start + 1, lines[start:stop]) for start, stop in spans]
    return {
        "name": clip(name, LINE_WIDTH),
        "lines": len(lines),
        "runs": [
            (first, "\n".join(shown_line(line, width) for line in run)) for first, run in kept
        ],
        "clipped": sum(len(run) for _, run in kept) < len(lines) or max(map(len, lines)) > width,
    }


def _lines_that_fit(lines: list[str], room: int, width: int) -> int:
    """Count the lines that fit once embedded, where "<" takes six characters and a control ten."""
    for count, line in enumerate(lines[:MOST_LINES]):
        shown = shown_line(line, width)
        room -= len(shown) + 5 * shown.count("<") + 1
        if room < 0:
            return max(count, 1)
    return min(len(lines), MOST_LINES)
