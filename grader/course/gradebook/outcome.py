"""Describe what filling a gradebook did, as values and as lines for the instructor."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from grader.course.gradebook.book import Entry
from grader.course.gradebook.record import Record
from grader.course.gradebook.upload import Edit
from grader.text.numbers import points
from grader.text.shown import plural, visible


@dataclass(frozen=True)
class Filled:
    edit: Edit
    record: Record
    """This is what exports have written, this one included."""
    lms: str
    column: str
    """This is the header of the column that was filled."""
    maximum: Fraction | None
    """This is the column's maximum, if the gradebook gives it."""
    percentage: bool
    """The cells hold percentages, whatever the maximum."""
    out_of: Fraction | None
    """This is the maximum of the class's rubric, if it has one."""
    filled: int
    """This counts the cells that now hold our grade, with zeros and those that held it already."""
    unchanged: int
    """This counts those that held it already."""
    commented: int
    no_submission: tuple[Entry, ...]
    awaited: tuple[str, ...]
    """These lines name each student whose work we lack, but who has handed in or still may."""
    no_row: tuple[str, ...]
    ungraded: tuple[Entry, ...]
    other_rubric: tuple[Entry, ...]
    """These students were graded with other criteria or points than the class."""
    in_review: tuple[Entry, ...]
    """These students were left out. With `include_review` they are in `provisional` instead."""
    provisional: tuple[Entry, ...]
    zeroed: tuple[Entry, ...]
    """These students of `no_submission` and `ungraded` were given 0."""
    by_name: tuple[Entry, ...]
    """These rows were filled on the strength of a name, where the LMS normally gives a key."""
    drafts: tuple[Entry, ...]
    """These students' work was graded like any other, although they never submitted it."""
    ambiguous: tuple[str, ...]
    changed: tuple[str, ...]
    capped: tuple[str, ...]
    kept: tuple[str, ...]
    """These lines name each cell that would have been filled, and say why it was left."""
    warnings: tuple[str, ...]


def summary(filled: Filled) -> list[str]:
    """Say, in lines that are safe to print, what was done, then each list that has anyone in it."""
    zeroed = set(filled.zeroed)
    missing = [student for student in filled.no_submission if student not in zeroed]
    ungraded = [student for student in filled.ungraded if student not in zeroed]
    already = f", of which {filled.unchanged:,} had that grade already" if filled.unchanged else ""
    lines = [
        f'filled {plural(filled.filled, "cell")} of "{filled.column}" for {filled.lms}{already}',
        _scaling(filled),
        f"wrote {plural(filled.commented, 'comment')}" if filled.commented else "",
        *section("grades changed", filled.changed),
        *section(f"capped, as {filled.lms} skips a grade over its maximum", filled.capped),
        *section("cells kept as they were", filled.kept),
        *section("matched by name alone", filled.by_name),
        *section("drafts, never submitted", filled.drafts, "empty their cells unless drafts count"),
        *section("in review, given their provisional score", filled.provisional),
        *section("in review, not filled", filled.in_review, "mark them, or --include-review"),
        *section(
            "graded with other criteria or points than the rest, not filled",
            filled.other_rubric,
            "check the whole class again",
        ),
        *section("ungraded, not filled", ungraded, "grade them again, or --ungraded-zero"),
        *section("ungraded, given 0", (s for s in filled.ungraded if s in zeroed)),
        *section("not missing, not filled", filled.awaited, "check a later download"),
        *section("no submission, not filled", missing, "--missing-zero gives them 0"),
        *section("no submission, given 0", (s for s in filled.no_submission if s in zeroed)),
        *section("submissions with no row", filled.no_row),
        *section("ambiguous, not filled", filled.ambiguous, "enter by hand"),
        *(f"warning: {warning}" for warning in filled.warnings),
    ]
    return [visible(line) for line in lines if line]


def _scaling(filled: Filled) -> str:
    if filled.out_of is None:
        return ""
    ours = f"scores out of {points(filled.out_of)}"
    if filled.percentage:
        return f"{ours} are scaled to percentages, rounded down to two decimals"
    if filled.maximum is None:
        return f"{ours} are not scaled, because the gradebook does not give the column's maximum"
    if filled.maximum == filled.out_of:
        return f"{ours} are not scaled: the column has the same maximum"
    return (
        f"{ours} are scaled to the column's {points(filled.maximum)}, rounded down to two decimals"
    )


def section(title: str, items: Iterable[object], advice: str = "") -> list[str]:
    lines = [f"  {item}" for item in items]
    heading = f"{title} ({len(lines):,})" + (f"; {advice}:" if advice else ":")
    return [heading, *lines] if lines else []
