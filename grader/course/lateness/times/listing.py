"""Read the rows of a CSV with the columns id and time, or of Moodle's grading worksheet."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course.gradebook.moodle import EXTENSION
from grader.errors import InputError
from grader.files.sheet import (
    QUOTE_IT,
    SEPARATORS,
    Row,
    check_alignment,
    find_table,
    read_table_file,
    readings,
    refuse_repeats,
)

_MOODLE_TIME = "last modified (submission)"
_FORMS = (("identifier", _MOODLE_TIME), ("id", "time"))
_MOST_MIB = 20
_HINT = (
    "give a CSV with the columns id,time, or Moodle's grading worksheet in English, which has "
    "Identifier and Last modified (submission)"
)


@dataclass(frozen=True)
class Listing:
    path: Path
    header: Row
    rows: Sequence[Row]
    form: tuple[str, str]
    """These are the titles of the student's column and of the time's."""
    columns: Mapping[str, int]
    """This maps each column's title, in lower case, to its index."""

    def who(self, row: Row) -> str:
        return row.text(self.columns[self.form[0]])

    def time(self, row: Row) -> str:
        return row.text(self.columns[self.form[1]])

    def due_dates(self, row: Row) -> list[str]:
        """List the due date and the end of an extension that a worksheet has for a student."""
        if not self.is_worksheet:
            return []
        extensions = EXTENSION.findall(row.text(self.columns.get("status")))
        dates = (row.text(self.columns.get("due date")), *extensions)
        return [text for text in dates if text not in ("", "-")]

    @property
    def is_worksheet(self) -> bool:
        return _MOODLE_TIME in self.form

    @property
    def timed(self) -> list[Row]:
        """List the rows that have a hand-in time.

        Moodle gives a dash to those who handed nothing in, and dates a reopening like an upload.
        """
        status = self.columns.get("status") if self.is_worksheet else None
        rows = (row for row in self.rows if not row.text(status).casefold().startswith("reopened"))
        return [row for row in rows if self.time(row) not in ("", "-")]


def read_listing(path: Path) -> Listing:
    data = read_table_file(path, _MOST_MIB, _HINT)
    table = find_table(readings(data, str(path), _HINT), _form)
    if not (table and (form := _form(table[1]))):
        raise InputError(f"{path} has no header that names a student's id and a time", _HINT)
    _, header, rows = table
    refuse_repeats(header, form, str(path))
    check_alignment(header, rows, lambda row: f"line {row.line} of {path}", QUOTE_IT)
    for row in rows:
        whole = row.text(0) if not any(cell.text for cell in row.cells[1:]) else ""
        if re.search(rf"[{SEPARATORS} ].*\d:\d\d", whole[:200]):
            hint = "separate its cells as the header does"
            raise InputError(f"line {row.line} of {path} is all in one cell", hint)
    columns = {title: at for at, title in enumerate(header.titles)}
    return Listing(path, header, rows, form, columns)


def _form(header: Row) -> tuple[str, str] | None:
    return next((form for form in _FORMS if {*form} <= {*header.titles}), None)
