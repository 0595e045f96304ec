"""Fill one column of the instructor's own LMS export. docs/gradebooks.md has the rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from grader.course.gradebook.book import Book, Column, Student
from grader.course.gradebook.cells import Scale, is_vacant, reason_to_keep, scale_of
from grader.course.gradebook.columns import choose_column
from grader.course.gradebook.comments import comment_cells, lacking_columns
from grader.course.gradebook.formats import read_gradebook
from grader.course.gradebook.matching import Match, match_results
from grader.course.gradebook.names import related, with_id
from grader.course.gradebook.outcome import Filled, summary
from grader.course.gradebook.upload import Edit, cut_down, whole
from grader.errors import InputError
from grader.model import ClassResults, Result
from grader.text.shown import clip, plural, some

__all__ = ["fill", "summary"]

_SKIPPED = "will skip it and leave them without this grade; lower the cell, or raise the maximum"


@dataclass(frozen=True)
class _Grade:
    """A grade is what we have to write in one row."""

    student: Student
    before: str
    after: str
    result: Result | None
    """There is no result for a zero that is given in place of a score."""
    differs: bool
    """The cell does not hold this grade already."""
    reason_to_keep: str


def fill(
    gradebook: bytes,
    results: ClassResults,
    *,
    column: str | None = None,
    include_review: bool = False,
    missing_zero: bool = False,
    ungraded_zero: bool = False,
    comments: bool = False,
    minimal: bool = False,
) -> Filled:
    """Write the scores into one column of `gradebook`. Only the last two options change more."""
    sheet, book = read_gradebook(gradebook)
    chosen = choose_column(book, [results.title or results.assignment, results.assignment], column)
    added = lacking_columns(book, chosen, minimal) if comments else ()
    scale = scale_of(book, chosen, sheet.separator)
    matches = match_results(book, results.submissions)
    _check_same_class(book, matches)

    owners = {s: match for match in matches if not match.doubt for s in match.students}
    spoken_for = {student for match in matches for student in match.students}
    missing = {s for s in book.students if s not in spoken_for and s.keys and not s.placeholder}

    def listed(status: str) -> tuple[Student, ...]:
        return tuple(s for s in book.students if s in owners and owners[s].result.status == status)

    grades = []
    for student in book.students:
        result = owners[student].result if student in owners else None
        if result and result.score is None:
            if ungraded_zero:
                grades.append(_grade(student, None, chosen, scale))
        elif result and (include_review or result.status != "review"):
            grades.append(_grade(student, result, chosen, scale))
        elif missing_zero and student in missing:
            grades.append(_grade(student, None, chosen, scale))

    filled = [g for g in grades if not g.reason_to_keep]
    edits = [g for g in filled if g.differs]
    no_row = tuple(with_id(m.result.student.name, m.result.id) for m in matches if not m.students)
    zeros = any(grade.student in missing for grade in filled)
    values = {g.student: {chosen.header: g.after} for g in edits}
    for grade in filled:
        if comments and grade.result:
            said = comment_cells(grade.result, grade.student, chosen, sheet.encoding)
            values[grade.student] = values.get(grade.student, {}) | said
    # An empty cell of ours could wipe what the LMS holds for a student whom we do not fill.
    only_filled = bool(added) or (minimal and book.lms == "Canvas")
    rows = [g.student for g in filled] if only_filled else book.students
    places = {chosen.header: chosen.index, **(chosen.beside if comments else {})}
    write = cut_down if minimal else whole

    warnings = [*_upload_warnings(book, chosen, scale, filled)]
    if added:
        warnings.append(
            "the file had no feedback columns, so its upload may replace the comments and grading "
            "notes of the students in it; to keep those, download this column with its comments"
        )
    if book.lms == "Canvas":
        warnings += _group_warnings(owners, zeros if missing_zero else bool(missing))
        warnings += _canvas_warnings(filled, minimal)
    if no_row and zeros:
        warnings.append("a submission with no row may belong to a student who was given 0")
    return Filled(
        data=write(sheet, book, Edit(places, added, {s: values.get(s, {}) for s in rows})),
        lms=book.lms,
        column=chosen.header,
        maximum=scale.maximum,
        percentage=chosen.percentage,
        out_of=max(result.max_score for result in results.submissions),
        filled=len(filled),
        commented=sum(grade.result is not None for grade in filled) if comments else 0,
        only_filled=only_filled,
        no_submission=tuple(student for student in book.students if student in missing),
        no_row=no_row,
        ungraded=listed("ungraded"),
        in_review=() if include_review else listed("review"),
        provisional=listed("review") if include_review else (),
        zeroed=tuple(g.student for g in filled if not g.result),
        by_name=tuple(
            g.student for g in filled if book.key and g.result and owners[g.student].by == "name"
        ),
        drafts=tuple(s for s in book.students if s.draft and s in owners),
        ambiguous=tuple(_ambiguity(match) for match in matches if match.doubt),
        changed=tuple(
            f"{g.student}: {g.before} -> {g.after}" for g in edits if not is_vacant(g.before)
        ),
        kept=tuple(
            f"{g.student}: {g.before or 'empty'}, not {g.after} ({g.reason_to_keep})"
            for g in grades
            if g.reason_to_keep
        ),
        warnings=(*warnings, *book.caveats),
    )


def _grade(student: Student, result: Result | None, column: Column, scale: Scale) -> _Grade:
    """Work out a student's cell, which is 0 if there is no `result`."""
    before = student.row.text(column.index)
    if result and result.score is not None:
        after = scale.spell(result.score, result.max_score)
    else:
        after = scale.spell(Fraction(), Fraction())
    differs = scale.read(before) != scale.read(after)
    reason = reason_to_keep(student, before, scale, earned=result is not None) if differs else ""
    return _Grade(student, before, after, result, differs, reason)


def _check_same_class(book: Book, matches: Sequence[Match]) -> None:
    """Refuse a gradebook with nobody in common, in which --missing-zero would fail everyone."""
    if any(match.students for match in matches):
        return
    rows = [student for student in book.students if student.keys]
    if not rows:
        raise InputError(f"the {book.lms} gradebook lists no students", "export it again")
    hint = (
        "check that the gradebook is for this class, and that folders are named by one of its ids"
    )
    if not any(student.name for student in rows):
        hint = "export the gradebook with first and last names, or name folders by one of its ids"
    raise InputError(
        f"no submission matches a row of the {book.lms} gradebook: the submissions are "
        f"{some((clip(match.result.id) for match in matches), 1)}, and the rows are "
        f"{some((clip(str(student)) for student in rows), 1)}",
        hint,
    )


def _upload_warnings(
    book: Book, column: Column, scale: Scale, filled: Iterable[_Grade]
) -> Iterator[str]:
    if column.ignored_for:
        yield (
            f'{book.lms} will ignore the column "{column.header}", because its title has '
            f'"{column.ignored_for}" in it; take those words out of the header before you upload'
        )
    if column.caveat:
        yield f'the column "{column.header}" {column.caveat}'
    if column.percentage:
        yield f"check one grade after the upload, or have {book.lms} show this column as Score"
    for grade in filled:
        most = scale.full_marks or (grade.result.max_score if grade.result else 0)
        known_to_matter = scale.full_marks or book.skips_over_maximum
        if known_to_matter and (scale.read(grade.after) or 0) > most:
            outcome = _SKIPPED if book.skips_over_maximum else "may cap or refuse it"
            yield f"{grade.student}: {grade.after} is over the maximum, so {book.lms} {outcome}"
        if book.lms == "Blackboard" and book.key not in grade.student.keys:
            yield f"{grade.student} has no username, so Blackboard will skip the row"


def _canvas_warnings(filled: Iterable[_Grade], minimal: bool) -> Iterator[str]:
    results = (grade.result for grade in filled if grade.result and not grade.result.override)
    if late := sum(bool(result.lateness and result.lateness.penalty) for result in results):
        yield (
            f"a late penalty is already part of {plural(late, 'score')}, and Canvas may deduct a "
            "second time; before you upload, see that its own late policy does not apply to them"
        )
    if not minimal:
        yield (
            "Canvas takes every cell of this file as the new grade, empty ones too, so uploading "
            "it reverts marks made since you exported it; add --minimal to leave those alone"
        )


def _group_warnings(owners: Mapping[Student, Match], zeros: bool) -> Iterator[str]:
    """Warn of groups: Canvas's download names one member, so the others seem to be missing."""
    for student, match in owners.items():
        name = match.result.student.name
        if name and student.name and not related(name, student.name):
            yield (
                f'{student} submitted as "{name}"; if that is a group, '
                "Canvas gives this grade to its other members, unless they are graded individually"
            )
    if zeros:
        yield (
            "if this is a group assignment, do not upload zeros from --missing-zero: the download "
            "names one member of each group, and Canvas can give another member's 0 to the whole "
            "group"
        )


def _ambiguity(match: Match) -> str:
    students = sorted(match.students, key=lambda student: student.row.line)
    rows = "; ".join(f"line {each.row.line}, {each}" for each in students)
    return f"{with_id(match.result.student.name, match.result.id)}: {match.doubt}: {rows}"
