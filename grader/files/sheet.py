"""Read delimited text so that it can be edited in place.

The csv module forgets how each cell was quoted, so it cannot write a file back unchanged.
Here every cell remembers where it lies, and an edit replaces only those characters.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from grader.errors import InputError
from grader.files.decoding import encoding_of

QUOTE_IT = "put double quotes around a cell that holds a separator"
SEPARATORS = ",;\t|"

_ROWS_ABOVE_HEADER = 30
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook (.xlsx or .ods) or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls)",
    b"%PDF": "a PDF",
}
# The second form is a UTF-8 mark in a file whose other bytes are not UTF-8.
_BYTE_ORDER_MARKS = re.compile("(?:\ufeff|ï»¿)*")
_LINE_END = re.compile(r"\r*\n|\r")


@dataclass(frozen=True)
class Cell:
    text: str
    """The text is without its quotes and the blanks around it."""
    start: int
    stop: int
    quoted: bool


@dataclass(frozen=True)
class Row:
    line: int
    number: int
    """This is the row's number in a spreadsheet, where a cell of several lines takes one row."""
    cells: tuple[Cell, ...]

    @property
    def titles(self) -> list[str]:
        """Return the cells' texts as a header's are compared, ignoring case and extra spaces."""
        return [" ".join(cell.text.casefold().split()) for cell in self.cells]

    def text(self, column: int | None) -> str:
        """Return a cell's text, which is empty if the column is absent or the row is too short."""
        return self.cells[column].text if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    text: str
    encoding: str
    separator: str

    def count_breaks(self) -> int:
        """Count the separators and line ends, which bound the cells, without reading any row."""
        return sum(map(self.text.count, f"{SEPARATORS}\r\n"))

    def rows(self) -> Iterator[Row]:
        """Yield every row that is not empty."""
        separator = re.escape(self.separator)
        pattern = re.compile(
            rf' *"([^"]*(?:""[^"]*)*)" *(?=[{separator}\r\n]|\Z)|[^{separator}\r\n]*'
        )
        marks = _BYTE_ORDER_MARKS.match(self.text)
        at, line, number = marks.end() if marks else 0, 1, 0
        while at < len(self.text):
            start, cells, number = at, [], number + 1
            while found := pattern.match(self.text, at):  # each match starts where the last ended
                quoted = found[1] is not None
                text = found[1].replace('""', '"') if quoted else found[0]
                cells.append(Cell(text.strip(), at, found.end(), quoted))
                at = found.end()
                if not self.text.startswith(self.separator, at):
                    break
                at += 1
            if any(cell.text for cell in cells):
                yield Row(line, number, tuple(cells))
            ending = _LINE_END.match(self.text, at)
            at = ending.end() if ending else at
            line += len(_LINE_END.findall(self.text, start, at))

    def written(self, row: Row, width: int = 0) -> list[str]:
        """Return a row's cells with their quotes and blanks, padded with empty ones to `width`."""
        cells = [self.text[cell.start : cell.stop] for cell in row.cells]
        return cells + [""] * (width - len(cells))

    def spelled(self, value: str, like: Cell) -> str:
        if like.quoted or set(value) & {self.separator, '"', "\r", "\n"}:
            return '"' + value.replace('"', '""') + '"'
        return value

    def edited(self, rows: Iterable[tuple[Row, Sequence[str]]]) -> bytes:
        """Return the file with new cells in these rows, and every other byte as it was.

        A row that is given no cells is taken out.
        """
        pieces, at = [], 0
        for row, cells in sorted(rows, key=lambda edit: edit[0].line):
            pieces += [self.text[at : row.cells[0].start], self.separator.join(cells)]
            at = row.cells[-1].stop + (0 if cells else len(self._ending(row)))
        return "".join([*pieces, self.text[at:]]).encode(self.encoding)

    def only(self, header: Row, rows: Iterable[Sequence[str]]) -> bytes:
        """Return a file of just these rows, with this one's encoding and `header`'s line end."""
        lines = (self.separator.join(cells) + self._ending(header) for cells in rows)
        mark = "\ufeff" if self.text.startswith("\ufeff") else ""
        return "".join([mark, *lines]).encode(self.encoding)

    def _ending(self, row: Row) -> str:
        found = _LINE_END.match(self.text, row.cells[-1].stop)
        return found[0] if found else ""


def read_table_file(path: Path, most_mib: int, hint: str) -> bytes:
    """Read a file of up to `most_mib`. The `hint` is for a larger one."""
    try:
        with path.open("rb") as file:
            data = file.read((most_mib << 20) + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > most_mib << 20:
        raise InputError(f"{path} is larger than {most_mib} MiB", hint)
    return data


def readings(data: bytes, name: str = "the gradebook", hint: str = "") -> list[Sheet]:
    """Read a file under each separator. The right one is that which gives a known header."""
    for signature, kind in _NOT_TEXT.items():
        if data.startswith(signature):
            raise InputError(
                f"{name} is {kind}, not CSV text",
                hint or "export it from the LMS as CSV, or open it and save it as CSV UTF-8",
            )
    encoding = encoding_of(data)
    text = data.decode(encoding)
    if not text.lstrip("\ufeff").strip():
        raise InputError(f"{name} is empty", hint or "export it from the LMS again")
    return [Sheet(text, encoding, separator) for separator in SEPARATORS]


def first_rows(sheet: Sheet) -> Iterator[Row]:
    """Yield the rows of a sheet that are near enough to its top to be the header."""
    return islice(sheet.rows(), _ROWS_ABOVE_HEADER)


def find_table(
    sheets: Iterable[Sheet], is_header: Callable[[Row], object]
) -> tuple[Sheet, Row, list[Row]] | None:
    """Find the reading that has a header, and the rows below it, less repeats of that header."""
    for sheet in sheets:
        if header := next(filter(is_header, first_rows(sheet)), None):
            titles = header.titles
            below = [row for row in sheet.rows() if row.line > header.line and row.titles != titles]
            return sheet, header, below
    return None


def refuse_repeats(header: Row, titles: Iterable[str], name: str) -> None:
    """Refuse the file `name` if one of the columns to be read is there twice."""
    if twice := [title for title in titles if header.titles.count(title) > 1]:
        raise InputError(f"{name} has two columns called {twice[0]}", "remove one")


def check_alignment(
    header: Row,
    rows: Sequence[Row],
    place: Callable[[Row], str] = lambda row: f"line {row.line} of the gradebook",
    hint: str = f"export the gradebook again, or {QUOTE_IT}",
) -> None:
    """Refuse a row whose cells have slid sideways: its grade would go in another column."""
    width = len(header.cells)
    widths = Counter(len(row.cells) for row in rows)
    for row in rows:
        if any(cell.text.startswith('"') and not cell.quoted for cell in row.cells):
            raise InputError(f"{place(row)} has an unmatched quote", hint)
        # Some programs end every row but the header with a separator.
        padded = widths[len(row.cells)] == len(rows) and not any(c.text for c in row.cells[width:])
        if len(row.cells) > width and not padded:
            problem = f"{place(row)} has {len(row.cells)} cells, but its header has {width}"
            raise InputError(problem, hint)
