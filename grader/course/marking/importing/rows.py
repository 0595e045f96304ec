"""Reading a CSV of marks, however a spreadsheet saved it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from grader.course.gradebook.decimals import decimal_mark, number
from grader.course.gradebook.sheet import (
    QUOTE_IT,
    SEPARATORS,
    Row,
    Sheet,
    check_alignment,
    readings,
)
from grader.course.marking.decide import Marking, signed
from grader.course.marking.importing.claims import Claim, Problem
from grader.course.store.lookup import find_result
from grader.errors import InputError
from grader.model import ClassResults
from grader.reports.marking.saved import short_hash

_COLUMNS = ("id", "criterion", "score", "comment")
_QUOTES = f"{QUOTE_IT}, and double those inside it"
_HEADER = f"its first row should be {','.join(_COLUMNS)}"


def read_rows(
    name: str, data: bytes, results: ClassResults, author: str
) -> Iterator[Claim | Problem]:
    header, rows = _table(name, data)
    titles = _titles(header)
    at = {title: titles.index(title) for title in _COLUMNS}
    mark = decimal_mark(row.text(at["score"]) for row in rows.values())
    student_of = _finder(results, [row.text(at["id"]) for row in rows.values()])
    criteria = {each.id.casefold(): each.id for one in results.submissions for each in one.criteria}
    exact = {each.id for one in results.submissions for each in one.criteria}
    # Without --author, two files may well be two people's.
    owner = short_hash(author.strip().casefold() or str(Path(name).resolve()))
    by = signed(author)
    for count, row in rows.items():
        place = f"{name} row {count}"
        wanted, criterion, score, comment = (row.text(at[title]) for title in _COLUMNS)
        # A row that lies whole in one cell, for its other separator, only looks unfilled.
        is_whole = criterion.casefold() in criteria or not (criterion or {*wanted} & {*SEPARATORS})
        try:
            check_alignment(header, [row], lambda _: "it", _QUOTES)
            if (is_whole and not (score or comment)) or _titles(row) == titles:
                continue
            student = student_of(wanted)
            value = None if "%" in score else number(score, mark)
            if score and value is None:
                hint = "write points, such as 1.5, with no thousands and at most two decimals"
                raise InputError(f"the score {score} is not plainly a number", hint)
        except InputError as error:
            yield Problem(f"{place}: {error}", error.hint)
            continue
        if criterion not in exact:
            criterion = criteria.get(criterion.casefold(), criterion)
        said = Marking(criterion, None if value is None else float(value), (), comment)
        version = short_hash(criterion, str(value), *comment.split())
        slot = f"comment:{version}" if value is None else f"mark:{criterion}"
        yield Claim(name, place, student, by, said, f"csv:{owner}:{slot}", version)


def _table(name: str, data: bytes) -> tuple[Row, dict[int, Row]]:
    """The header, and the rows below it by the numbers that a spreadsheet shows."""
    lacking: Sequence[str] = _COLUMNS
    for sheet in readings(data, name, f"save it as CSV UTF-8; {_HEADER}"):
        rows = _numbered(sheet)
        for _, row in rows:
            titles = _titles(row)
            lacking = min(lacking, [title for title in _COLUMNS if title not in titles], key=len)
            if lacking:
                continue
            if twice := [title for title in _COLUMNS if titles.count(title) > 1]:
                raise InputError(f"{name} has two columns called {twice[0]}", _HEADER)
            return row, dict(rows)
    raise InputError(f"{name} has no column called {' or '.join(lacking)}", _HEADER)


def _numbered(sheet: Sheet) -> Iterator[tuple[int, Row]]:
    within_cells = 0
    for row in sheet.rows():
        yield row.line - within_cells, row
        within_cells += len(
            re.findall(r"\r*\n|\r", sheet.text[row.cells[0].start : row.cells[-1].stop])
        )


def _titles(row: Row) -> list[str]:
    return [cell.text.casefold() for cell in row.cells]


def _finder(results: ClassResults, cells: Sequence[str]) -> Callable[[str], str]:
    """A spreadsheet drops the leading zeros of a number, unless some cell shows that it did not."""
    ids = {result.id for result in results.submissions}
    zeros_kept = any(re.fullmatch(r"0\d+", cell) for cell in cells)
    padded: dict[str, list[str]] = {}
    for student in sorted(filter(str.isdecimal, ids)):
        padded.setdefault(student.lstrip("0") or "0", []).append(student)

    def find(wanted: str) -> str:
        if not wanted:
            raise InputError("it has no id")
        alike = padded.get(re.sub(r"[.,]0+$", "", wanted), [])
        if wanted in ids and (zeros_kept or len(alike) < 2):
            return wanted
        if len(alike) > 1:
            hint = "a spreadsheet drops leading zeros; keep the column of ids as text"
            raise InputError(f"{wanted} could be {' or '.join(alike)}", hint)
        return alike[0] if alike else find_result(results, wanted).id

    return find
