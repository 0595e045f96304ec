"""Say what an upload may do that the file cannot show or prevent."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from grader.course.gradebook.book import Entry
from grader.course.gradebook.cells import is_vacant
from grader.course.gradebook.grades import Filler, Grade
from grader.course.names import related
from grader.text.shown import plural


def warnings(
    filler: Filler,
    filled: Sequence[Grade],
    missing: Collection[Entry],
    adds_columns: bool,
    has_strays: bool,
) -> Iterator[str]:
    """Yield the warnings for an upload. It `has_strays` if some submissions have no row."""
    book, column, options = filler.book, filler.column, filler.options
    zeros = not {grade.entry for grade in filled}.isdisjoint(missing)
    if column.caveat:
        yield f'the column "{column.header}" {column.caveat}'
    if column.percentage:
        yield f"check one grade after the upload, or have {book.lms} show this column as Score"
    for grade in filled:
        if book.lms != "Canvas" and filler.scale.is_over(grade.after):
            over = f"{grade.entry}: {grade.after} is over the maximum"
            yield f"{over}, so {book.lms} may cap or refuse it"
    if adds_columns:
        yield (
            "the file had no feedback columns, so its upload may replace the comments and grading "
            "notes of the students in it; to keep those, download this column with its comments"
        )
    if book.lms == "Canvas":
        yield from _about_canvas(filled, zeros)
    if book.lms == "Canvas" and options.whole:
        yield (
            "Canvas takes every cell of this file as the new grade, empty ones too, so uploading "
            "it reverts marks made since you exported it; without --whole, those are left alone"
        )
    if lacking := sum(is_vacant(g.before) and g.entry.id in filler.sent for g in filled):
        yield (
            f"the gradebook lacks {plural(lacking, 'grade')} of an earlier export; if you uploaded "
            f"that, download the gradebook again, so that changes made in {book.lms} are kept"
        )
    if has_strays and zeros:
        yield "a submission with no row may belong to a student who was given 0"
    yield from book.caveats


def _about_canvas(filled: Sequence[Grade], zeros: bool) -> Iterator[str]:
    """Warn of late policies, and of groups, all but one of whose members seem to be missing."""
    results = {grade.entry: grade.result for grade in filled if grade.result}
    for entry, result in results.items():
        name = result.student.name
        if name and entry.name and not related(name, entry.name):
            yield (
                f'{entry} submitted as "{name}"; if that is a group, '
                "Canvas gives this grade to its other members, unless they are graded individually"
            )
    if zeros:
        yield (
            "if this is a group assignment, do not upload zeros from --missing-zero: the download "
            "names one member of each group, and Canvas can give another member's 0 to the whole "
            "group"
        )
    if late := sum(bool(each.late_penalty and not each.override) for each in results.values()):
        yield (
            f"a late penalty is already part of {plural(late, 'score')}, and Canvas may deduct a "
            "second time; before you upload, see that its own late policy does not apply to them"
        )
    spared = (each for each in results.values() if each.lateness and not each.late_penalty)
    if marked := sum(each.attempt.is_marked_late for each in spared):
        yield (
            f"Canvas marks {plural(marked, 'submission')} late with no penalty here, and may "
            "deduct its own; before you upload, see that its late policy is off"
        )
