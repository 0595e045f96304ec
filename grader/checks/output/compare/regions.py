"""Gather a finding's faults into regions, of which a student sees the first few."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grader.checks.output.compare.differences import Fault, Texts
from grader.model import Finding, Region
from grader.text.shown import excerpt, plural

_MOST_REGIONS, _MOST_LINES, _MOST_A_SIDE = 12, 60, 8
_ALL_ALIKE = ("blank-line", "trailing-blank", "line-ending")
"""Lines with these faults would look the same on both sides, so their numbers are enough."""


def with_regions(finding: Finding, faults: Sequence[Fault], texts: Texts) -> Finding:
    places = {(fault.row, fault.expected_row) for fault in faults}
    if len(places) == 1 or finding.line is None or faults[0].cause == "stopped":
        return finding
    if finding.code in _ALL_ALIKE:
        rows = sorted({fault.row + 1 for fault in faults} - {finding.line})
        listed = ", ".join(map(str, rows[:_MOST_REGIONS])) + (", …" if rows[_MOST_REGIONS:] else "")
        also = f"also line{'s' if rows[1:] else ''} {listed}"
        return replace(finding, within=also) if rows else finding
    groups = list(_neighbours(faults))
    regions: list[Region] = []
    for group in groups[:_MOST_REGIONS]:
        if sum(len(each.printed + each.expected) for each in regions) < _MOST_LINES:
            regions.append(_region(group, texts))
    return replace(finding, regions=tuple(regions), more_regions=len(groups) - len(regions))


def first_region(faults: Sequence[Fault], texts: Texts) -> tuple[list[str], list[str]]:
    """Return the printed lines and the expected lines of the first region, whole."""
    printed, expected = _starts(next(_neighbours(faults)))
    return [texts.got[row] for row in sorted(printed)], [texts.want[n] for n in sorted(expected)]


def _neighbours(faults: Iterable[Fault]) -> Iterator[list[Fault]]:
    """Group the faults that have no right line between them."""
    group: list[Fault] = []
    reached = 0
    for fault in faults:
        above = fault.row if fault.after is None else fault.after
        if group and above > reached:
            yield group
            group = []
        group.append(fault)
        reached = max(reached, above + (fault.after is None))
    yield group


def _region(group: Sequence[Fault], texts: Texts) -> Region:
    """Quote both sides of a group of faults, cutting a long line to the part round its first."""
    printed, expected = _starts(group)
    line = min(printed) + 1 if printed else group[0].after or 0
    return Region(line, _side(texts.got, printed), _side(texts.want, expected))


def _starts(group: Sequence[Fault]) -> tuple[dict[int, int], dict[int, int]]:
    """Map each printed row of a group, and each expected row, to where its first fault starts."""
    printed = {f.row: f.start for f in reversed(group) if f.after is None}
    expected = {f.expected_row: f.start for f in reversed(group) if f.expected_row is not None}
    return printed, expected


def _side(lines: Sequence[str], starts: dict[int, int]) -> tuple[str, ...]:
    rows = sorted(starts)[:_MOST_A_SIDE]
    shown = tuple(excerpt(lines[row], starts[row] + 1, 0).text for row in rows)
    rest = len(starts) - len(shown)
    return (*shown, f"… and {plural(rest, 'more line')}") if rest else shown
