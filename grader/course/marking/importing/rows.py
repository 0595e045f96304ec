"""Read a CSV of marks, however a spreadsheet saved it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.course.lookup import Lookup
from grader.course.marking.decide import Marking, signed
from grader.course.marking.importing.claims import Claim, Problem
from grader.errors import InputError
from grader.files.decimals import decimal_mark, number
from grader.files.sheet import (
    QUOTE_IT,
    SEPARATORS,
    Row,
    check_alignment,
    find_table,
    first_rows,
    readings,
    refuse_repeats,
)
from grader.model import ClassResults
from grader.reports.marking.saved import short_hash

_COLUMNS = ("id", "criterion", "score", "comment")
_QUOTES = f"{QUOTE_IT}, and double those inside it"
_HEADER = f"its first row should be {','.join(_COLUMNS)}"


def read_rows(
    name: str, data: bytes, results: ClassResults, author: str
) -> Iterator[Claim | Problem]:
    header, rows = _table(name, data)
    at = {title: header.titles.index(title) for title in _COLUMNS}
    mark = decimal_mark(row.text(at["score"]) for row in rows)
    lookup = Lookup(results.students, (row.text(at["id"]) for row in rows))
    criteria = {each.id.casefold(): each.id for one in results.submissions for each in one.criteria}
    exact = {each.id for one in results.submissions for each in one.criteria}
    # Without --author, two files may well be two people's.
    owner = short_hash(author.strip().casefold() or str(Path(name).resolve()))
    by = signed(author)
    for row in rows:
        place = f"{name} row {row.number}"
        wanted, criterion, score, comment = (row.text(at[title]) for title in _COLUMNS)
        # A row that lies whole in one cell, for its other separator, only looks unfilled.
        is_whole = criterion.casefold() in criteria or not (criterion or {*wanted} & {*SEPARATORS})
        try:
            check_alignment(header, [row], lambda _: "it", _QUOTES)
            if is_whole and not (score or comment):
                continue
            if not wanted:
                raise InputError("it has no id")
            student = lookup.id_of(wanted)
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


def _table(name: str, data: bytes) -> tuple[Row, list[Row]]:
    sheets = readings(data, name, f"save it as CSV UTF-8; {_HEADER}")
    if not (table := find_table(sheets, lambda row: not _lacking(row))):
        nearest = (_lacking(row) for sheet in sheets for row in first_rows(sheet))
        lacking = min(nearest, key=len, default=_COLUMNS)
        raise InputError(f"{name} has no column called {' or '.join(lacking)}", _HEADER)
    _, header, rows = table
    refuse_repeats(header, _COLUMNS, name)
    return header, rows


def _lacking(header: Row) -> Sequence[str]:
    return [title for title in _COLUMNS if title not in header.titles]
