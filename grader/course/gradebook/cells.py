"""Work out how the chosen column spells a grade, and which of its cells may be replaced."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction

from grader.course.gradebook.book import Book, Column, Student
from grader.errors import InputError
from grader.files.decimals import decimal_mark, number
from grader.text.numbers import points
from grader.text.shown import clip

# Blackboard exports these words, sometimes with an earlier attempt's score, for work not marked.
_NO_GRADE = re.compile(r"[-–—]*|(needs (grading|marking)|in progress|ready to grade)\s*", re.I)
_AWAITING = re.compile(r"(needs (grading|marking)|in progress)\s*\([\d.,%]+\)", re.I)


@dataclass(frozen=True)
class Scale:
    maximum: Fraction | None
    full_marks: Fraction | None
    """This is written for a perfect score. None leaves scores as they are."""
    mark: str
    suffix: str

    def spell(self, score: Fraction, out_of: Fraction) -> str:
        if self.full_marks is not None and out_of:
            score = score * self.full_marks / out_of
        return points(score).replace(".", self.mark) + self.suffix

    def read(self, cell: str) -> Fraction | None:
        return number(cell, self.mark)


def scale_of(book: Book, column: Column, separator: str) -> Scale:
    cells = [student.row.text(column.index) for student in book.students]
    elsewhere = (
        text
        for other in book.columns
        for text in (other.maximum, *(s.row.text(other.index) for s in book.students))
    )
    mark = decimal_mark([*cells, column.maximum]) or decimal_mark(elsewhere)
    maximum = number(column.maximum, mark)
    where = f'the maximum of "{clip(column.title)}"'
    if column.maximum and maximum is None:
        raise InputError(
            f'{where} is "{clip(column.maximum)}", which is not clearly one number',
            "write it in the gradebook as plain digits, such as 1000",
        )
    if maximum is not None and maximum <= 0:
        raise InputError(
            f"{where} is {clip(column.maximum)}, so every score would be scaled to nothing",
            f"give the assignment its points in {book.lms} and export the gradebook again",
        )
    # Spreadsheets separate with semicolons exactly where the comma is the decimal mark.
    mark = mark or ("," if separator == ";" else ".")
    if not column.percentage:
        return Scale(maximum, maximum, mark, "")
    suffix = "%" if any(cell.endswith("%") for cell in cells) else ""
    return Scale(maximum, Fraction(100), mark, suffix)


def is_vacant(cell: str) -> bool:
    return bool(_NO_GRADE.fullmatch(cell))


def reason_to_keep(student: Student, cell: str, scale: Scale, *, earned: bool) -> str:
    """Say why a cell must stay, if it must. A zero that was not `earned` replaces no grade."""
    if student.locked:
        return "the grade is locked, so the upload would skip it"
    if is_vacant(cell):
        return ""
    if cell.casefold() in ("ex", "excused", "exempt"):
        return "excused"
    if scale.read(cell) is None and not _AWAITING.fullmatch(cell):
        return "not a number; empty the cell to have it filled"
    return "" if earned else "it already has a grade"
