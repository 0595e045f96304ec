"""Write the file to upload. What it leaves out, no LMS can revert."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.course.gradebook.book import Book, Column, Entry
from grader.course.gradebook.comments import would_flatten
from grader.course.gradebook.grades import Options
from grader.files.sheet import Row, Sheet

Cells = Mapping[str, str]
"""These are a row's new cells, by title."""


@dataclass(frozen=True)
class Edit:
    """An edit is what changes in one assignment's column, and in those of its comments."""

    column: Column
    rows: Mapping[Entry, Cells]
    added: Sequence[str]
    """New columns with these titles follow the assignment's."""

    def places(self, options: Options) -> dict[str, int]:
        column = self.column
        return {column.header: column.index, **(column.beside if options.comments else {})}

    @property
    def titles(self) -> Cells:
        renamed = {self.column.header: self.column.upload_header}
        return {title: title for title in self.added} | (
            renamed if self.column.upload_header else {}
        )


def upload(sheet: Sheet, book: Book, edits: Sequence[Edit], options: Options) -> bytes:
    """Return the gradebook with its `edits`. A cell that none changes is as it was downloaded."""
    own = {at for edit in edits for at in edit.places(options).values()}

    def written(row: Row, entry: Entry | None, kept: Sequence[int] = ()) -> list[str]:
        def spelled(text: str, at: int) -> str:
            return sheet.spelled(text, like=row.cells[min(at, len(row.cells) - 1)])

        cells = sheet.written(row, 1 + max([*own, *kept]))
        for edit in edits:
            new = edit.rows.get(entry, {}) if entry else edit.titles if row is book.header else {}
            last = max((places := edit.places(options)).values())
            for title in new.keys() & places.keys():
                cells[places[title]] = spelled(new[title], places[title])
            more = (spelled(new.get(title, ""), last) for title in edit.added)
            cells[last] = sheet.separator.join([cells[last], *more])
        return [cells[at] for at in kept] or cells

    changed = [entry for entry in book.entries if any(entry in edit.rows for edit in edits)]
    commented = {e for e in book.entries for edit in edits if would_flatten(e, book, edit.column)}
    if not options.whole:
        entries, kept = changed, sorted(book.essential | own)
    elif commented and not options.comments:
        beside = {at for edit in edits for at in edit.column.beside.values()}
        entries = list(book.entries)
        kept = [at for at in range(len(book.header.cells)) if at not in beside]
    else:
        adds = any(edit.added for edit in edits)
        dropped = {*(book.entries if adds else commented)}.difference(changed)
        rows = [(book.header, written(book.header, None))]
        rows += [(entry.row, written(entry.row, entry)) for entry in changed]
        return sheet.edited([*rows, *((entry.row, []) for entry in dropped)])
    above = (written(row, None, kept) for row in (book.header, book.maxima) if row)
    return sheet.only(book.header, [*above, *(written(e.row, e, kept) for e in entries)])
