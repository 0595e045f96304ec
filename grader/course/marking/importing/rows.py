"""Read a CSV of marks, however a spreadsheet saved it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from grader.course.lookup import Lookup
from grader.course.marking.decide import Marking, signed
from grader.course.marking.importing.claims import Claim, Problem, Remark, Sheet, Strangers
from grader.errors import InputError
from grader.files.decimals import decimal_mark, number
from grader.files.settings import closest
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
from grader.text.shown import clip, some

_COLUMNS = ("id", "criterion", "score", "comment")
_OTHER_NAMES = {
    "criterion": ("criteria", "question", "case"),
    "score": ("scores", "points", "mark", "marks", "grade"),
}
_QUOTES = f"{QUOTE_IT}, and double those inside it"
_HEADER = f"its first row should be {','.join(_COLUMNS)}; score or comment may be left out"


def read_rows(
    name: str, data: bytes, results: ClassResults, author: str
) -> Iterator[Claim | Problem | Remark]:
    exact = {each.id for one in results.submissions for each in one.criteria}
    criteria = {each.casefold(): each for each in sorted(exact)}
    header, rows = _table(name, data)
    yield from _unread_columns(name, header.titles, criteria)
    at = {title: column for column, title in enumerate(header.titles)}
    mark = decimal_mark(row.text(at.get("score")) for row in rows)
    lookup = Lookup(results.students, (row.text(at["id"]) for row in rows))
    file = short_hash(str(Path(name).resolve()))
    owner = short_hash(author.strip().casefold()) if author.strip() else file
    sheet, by, strangers = Sheet(file, owner, "comment" in at), signed(author), Strangers(results)
    for row in rows:
        place = f"{name} row {row.number}"
        wanted, criterion, score, comment = (row.text(at.get(title)) for title in _COLUMNS)
        # A row that lies whole in one cell, for its other separator, only looks unfilled.
        is_whole = criterion.casefold() in criteria or not (criterion or {*wanted} & {*SEPARATORS})
        try:
            check_alignment(header, [row], lambda _: "it", _QUOTES)
            if is_whole and not (score or comment):
                continue
            if not wanted:
                raise InputError("it has no id")
            if (student := lookup.find(wanted)) is None:
                yield strangers.problem(place, wanted)
                continue
            value = None if "%" in score else number(score, mark)
            if score and value is None:
                hint = "write points, such as 1.5, with no thousands and at most two decimals"
                raise InputError(f"the score {clip(score)} is not plainly a number", hint)
        except InputError as error:
            yield Problem(f"{place}: {error}", error.hint)
            continue
        if criterion not in exact:
            criterion = criteria.get(criterion.casefold(), criterion)
        said = Marking(criterion, None if value is None else float(value), (), comment)
        version = short_hash(criterion, str(value), *comment.split())
        slot = f"comment:{version}:{file}" if value is None else f"mark:{criterion}"
        yield Claim(name, place, student, by, said, f"csv:{owner}:{slot}", version, sheet=sheet)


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
    titles = header.titles
    needed = _COLUMNS[:3] if "score" in titles else ("id",) if "comment" in titles else _COLUMNS
    return [title for title in needed if title not in titles]


def _unread_columns(
    name: str, titles: Sequence[str], criteria: Collection[str]
) -> Iterator[Remark]:
    """Refuse a sheet whose scores or criteria are under another name, and mention other columns."""
    unread = [title for title in titles if title and title not in _COLUMNS]
    if not (unread and (missing := [title for title in _COLUMNS if title not in titles])):
        return
    for wanted in (title for title in missing if title in _OTHER_NAMES):
        names = {*_OTHER_NAMES[wanted], *(criteria if wanted == "score" else ())}
        near = [title for title in unread if title.partition(" (")[0] in names]
        if other := next(iter(near), None) or closest(wanted, unread, 0.8):
            raise InputError(f"{name} has no column called {wanted}, but has {other}", _HEADER)
    yield Remark(f"{name} has no {' or '.join(missing)}; not read: {some(map(clip, unread))}")
