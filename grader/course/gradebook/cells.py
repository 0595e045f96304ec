"""Work out how the chosen column spells a grade, and what its cells hold."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction

from grader.course.gradebook.book import Book, Column
from grader.errors import InputError
from grader.files.decimals import decimal_mark, number
from grader.text.numbers import points
from grader.text.shown import clip

# Blackboard exports these words, sometimes with an earlier attempt's score, for work not marked.
_AWAITING = re.compile(
    r"(needs (grading|marking)|in progress|ready to grade)\s*(\((?P<score>[\d.,%]+)\))?", re.I
)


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
        awaiting = _AWAITING.fullmatch(cell)
        return number((awaiting["score"] or "") if awaiting else cell, self.mark)

    def is_over(self, cell: str) -> bool:
        return self.full_marks is not None and (self.read(cell) or 0) > self.full_marks


def scale_of(book: Book, column: Column, separator: str) -> Scale:
    cells = [entry.row.text(column.index) for entry in book.entries]
    elsewhere = (
        text
        for other in book.columns
        for text in (other.maximum, *(e.row.text(other.index) for e in book.entries))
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
    awaiting = _AWAITING.fullmatch(cell)
    return not (awaiting["score"] if awaiting else cell.strip("-–—"))


def shows_work(cell: str) -> bool:
    """Tell whether a cell says that work has been handed in, or begun."""
    return bool(_AWAITING.fullmatch(cell))


def is_excused(cell: str) -> bool:
    return cell.casefold() in ("ex", "excused", "exempt")
