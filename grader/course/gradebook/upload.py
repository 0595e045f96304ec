"""Write the file to upload. What it leaves out, no LMS can revert."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from grader.course.gradebook.book import Book, Column, Entry
from grader.course.gradebook.comments import would_flatten
from grader.course.gradebook.grades import Options
from grader.files.sheet import Row, Sheet

Cells = Mapping[str, str]
"""These are a row's new cells, by title."""


def upload(
    sheet: Sheet,
    book: Book,
    column: Column,
    edits: Mapping[Entry, Cells],
    added: Sequence[str],
    options: Options,
) -> bytes:
    """Return the gradebook with its `edits`, and with new columns titled `added` after `column`."""
    places = {column.header: column.index, **(column.beside if options.comments else {})}
    last = max(places.values())

    def written(row: Row, new: Cells, kept: Sequence[int] = ()) -> list[str]:
        def spelled(title: str, at: int) -> str:
            return sheet.spelled(new.get(title, ""), like=row.cells[min(at, len(row.cells) - 1)])

        cells = sheet.written(row, 1 + max([last, *kept]))
        for title in new.keys() & places.keys():
            cells[places[title]] = spelled(title, places[title])
        cells[last] = sheet.separator.join([cells[last], *(spelled(each, last) for each in added)])
        return [cells[at] for at in kept] or cells

    titles = {title: title for title in added}
    if column.upload_header:
        titles[column.header] = column.upload_header
    commented = {entry for entry in book.entries if would_flatten(entry, book, column)}
    if not options.whole:
        entries, kept = list(edits), sorted(book.essential.union(places.values()))
    elif commented and not options.comments:
        entries = list(book.entries)
        kept = [at for at in range(len(book.header.cells)) if at not in column.beside.values()]
    else:
        dropped = {*(book.entries if added else commented)} - edits.keys()
        changes = [(entry.row, written(entry.row, new)) for entry, new in edits.items()]
        changes += [(entry.row, []) for entry in dropped]
        return sheet.edited([(book.header, written(book.header, titles)), *changes])
    rows: list[tuple[Row, Cells]] = [(book.header, titles)]
    rows += [(book.maxima, {})] if book.maxima else []
    rows += [(entry.row, edits.get(entry, {})) for entry in entries]
    return sheet.only(book.header, (written(row, new, kept) for row, new in rows))
