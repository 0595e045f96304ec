"""Write the file to upload: the whole gradebook, or the least that its LMS needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from grader.course.gradebook.book import Book, Student
from grader.files.sheet import Row, Sheet


@dataclass(frozen=True)
class Edit:
    places: Mapping[str, int]
    """This maps the titles of this assignment's columns to their indices."""
    added: tuple[str, ...]
    """These are the titles of new columns, which follow this assignment's."""
    values: Mapping[Student, Mapping[str, str]]
    """This holds each student who stays in the file, in order, with their new cells by title."""


def whole(sheet: Sheet, book: Book, edit: Edit) -> bytes:
    rows = [(book.header, _cells(sheet, book.header, edit, _titles(edit)))]
    for student in book.students:
        if student not in edit.values:
            rows.append((student.row, []))
        elif edit.values[student] or edit.added:
            rows.append((student.row, _cells(sheet, student.row, edit, edit.values[student])))
    return sheet.edited(rows)


def cut_down(sheet: Sheet, book: Book, edit: Edit) -> bytes:
    kept = sorted(book.essential.union(edit.places.values()))
    rows: list[tuple[Row, Mapping[str, str]]] = [(book.header, _titles(edit))]
    rows += [(book.maxima, {})] if book.maxima else []
    rows += [(student.row, values) for student, values in edit.values.items()]
    return sheet.only(book.header, (_cells(sheet, row, edit, new, kept) for row, new in rows))


def _titles(edit: Edit) -> dict[str, str]:
    return {title: title for title in edit.added}


def _cells(
    sheet: Sheet, row: Row, edit: Edit, values: Mapping[str, str], kept: list[int] | None = None
) -> list[str]:
    def spelled(title: str, at: int) -> str:
        return sheet.spelled(values.get(title, ""), like=row.cells[min(at, len(row.cells) - 1)])

    last = max(edit.places.values())
    cells = sheet.written(row, 1 + max(kept or [last]))
    for title in values.keys() & edit.places.keys():
        cells[edit.places[title]] = spelled(title, edit.places[title])
    cells[last] = sheet.separator.join([cells[last], *(spelled(new, last) for new in edit.added)])
    return cells if kept is None else [cells[at] for at in kept]
