"""Fill one column of the instructor's own LMS export.

docs/reference/gradebooks.md has the rules.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.course.gradebook.book import Book, Column
from grader.course.gradebook.cells import is_vacant, scale_of
from grader.course.gradebook.comments import lacking_columns
from grader.course.gradebook.grades import Filler, Options, class_rubric, rubric_of
from grader.course.gradebook.matching import Match, ambiguities, match_students, spoken_for
from grader.course.gradebook.outcome import Filled, summary
from grader.course.gradebook.record import Record, column_key
from grader.course.gradebook.upload import Edit
from grader.course.gradebook.warnings import warnings
from grader.course.names import related
from grader.errors import InputError
from grader.files.sheet import Sheet
from grader.model import ClassResults, Result, Student
from grader.text.shown import clip, some

__all__ = ["Options", "fill_column", "summary", "titles_of"]


def titles_of(results: ClassResults) -> list[str]:
    return [results.title or results.assignment, results.assignment]


def fill_column(
    sheet: Sheet,
    book: Book,
    column: Column,
    downloaded: int,
    results: ClassResults,
    options: Options,
    record: Record,
) -> Filled:
    """Work out one column of a gradebook, whose modification time is `downloaded`.

    `record` says what earlier exports wrote.
    """
    counted = results.counted
    added = lacking_columns(book, column, options.whole) if options.comments else ()
    scale = scale_of(book, column, sheet.separator)
    matches = match_students(book, list(map(_as_listed, counted)))
    matches = [replace(m, student=r.student) for m, r in zip(matches, counted, strict=True)]
    _check_same_class(book, matches)

    paired = zip(matches, counted, strict=True)
    owners = {e: result for match, result in paired if not match.doubt for e in match.entries}
    owners = {entry: owners[entry] for entry in book.entries if entry in owners}
    taken = spoken_for(matches)
    absent = [e for e in book.entries if e not in taken and e.keys and not e.placeholder]
    key = column_key(book, column)
    filler = Filler(book, column, scale, sheet.encoding, options, record.get(key, {}), downloaded)
    awaited = {entry: reason for entry in absent if (reason := filler.awaited(entry))}
    missing = tuple(entry for entry in absent if entry not in awaited)
    rubric = class_rubric(counted)
    scored = {entry: result for entry, result in owners.items() if result.score is not None}
    ungraded = tuple(entry for entry in owners if entry not in scored)
    comparable = {entry: result for entry, result in scored.items() if rubric_of(result) == rubric}
    doubted = tuple(entry for entry, result in comparable.items() if result.status == "review")

    grades = [
        *(
            filler.grade(entry, result)
            for entry, result in comparable.items()
            if options.include_review or result.status != "review"
        ),
        *(filler.grade(entry, None) for entry in ungraded if options.ungraded_zero),
        *(filler.grade(entry, None) for entry in missing if options.missing_zero),
    ]
    grades.sort(key=lambda grade: grade.entry.row.line)
    filled = [grade for grade in grades if not grade.reason_to_keep]
    edits = {grade.entry: grade.cells for grade in filled if grade.cells}
    by_name = {e for m in matches if m.by == "name" and not m.doubt for e in m.entries}
    no_row = tuple(str(match.student) for match in matches if not match.entries)
    return Filled(
        edit=Edit(column, edits, added),
        record={**record, key: filler.noted(filled)},
        lms=book.lms,
        column=column.header,
        maximum=scale.maximum,
        percentage=column.percentage,
        out_of=next((result.max_score for result in comparable.values()), None),
        filled=len(filled),
        unchanged=sum(not grade.differs for grade in filled),
        commented=sum(bool(grade.comment) for grade in filled),
        no_submission=missing,
        awaited=tuple(f"{entry}: {reason}" for entry, reason in awaited.items()),
        no_row=no_row,
        ungraded=ungraded,
        other_rubric=tuple(entry for entry in scored if entry not in comparable),
        in_review=() if options.include_review else doubted,
        provisional=doubted if options.include_review else (),
        zeroed=tuple(grade.entry for grade in filled if not grade.result),
        by_name=tuple(g.entry for g in filled if book.key and g.result and g.entry in by_name),
        drafts=tuple(entry for entry in owners if entry.draft),
        ambiguous=tuple(ambiguities(matches)),
        changed=tuple(
            f"{grade.entry}: {grade.before} -> {grade.after}"
            for grade in filled
            if grade.differs and not is_vacant(grade.before)
        ),
        capped=tuple(f"{g.entry}: {g.after}, not {g.uncapped}" for g in filled if g.uncapped),
        kept=tuple(
            f"{grade.entry}: {grade.before or 'empty'}, not {grade.after} ({grade.reason_to_keep})"
            for grade in grades
            if grade.reason_to_keep
        ),
        warnings=tuple(warnings(filler, filled, missing, bool(added), bool(no_row))),
    )


def _as_listed(result: Result) -> Student:
    """Name a student as a gradebook may: by their LMS's id and the roster's keys, not a folder."""
    if not (result.enrolment and (member := result.enrolment.member)):
        return result.student
    given = result.enrolment.as_given
    if not given.is_named_by_lms(result.attempt):
        return member
    name = given.name
    if name and member.name and not (related(name, member.name) or result.attempt.is_from_moodle):
        name = member.name  # a person has said whose it is
    return Student(given.id, name, (*given.aliases, member.id, *member.aliases))


def _check_same_class(book: Book, matches: Sequence[Match]) -> None:
    """Refuse a gradebook with nobody in common, in which --missing-zero would fail everyone."""
    if any(match.entries for match in matches):
        return
    rows = [entry for entry in book.entries if entry.keys]
    if not rows:
        raise InputError(f"the {book.lms} gradebook lists no students", "export it again")
    hint = (
        "check that the gradebook is for this class, and that folders are named by one of its ids"
    )
    if not any(entry.name for entry in rows):
        hint = "export the gradebook with first and last names, or name folders by one of its ids"
    raise InputError(
        f"no submission matches a row of the {book.lms} gradebook: the submissions are "
        f"{some((clip(match.student.id) for match in matches), 1)}, and the rows are "
        f"{some((clip(str(entry)) for entry in rows), 1)}",
        hint,
    )
