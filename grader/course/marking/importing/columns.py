"""Work out which columns of a CSV hold which criterion's scores."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.errors import InputError
from grader.files.settings import closest
from grader.files.sheet import Row, find_table, first_rows, readings, refuse_repeats
from grader.model import ClassResults

_COLUMNS = ("id", "criterion", "score", "comment")
_OTHER_NAMES = {
    "criterion": ("criteria", "question", "case"),
    "score": ("scores", "points", "mark", "marks", "grade"),
}
_BY_ROWS = f"give each mark a row, under {','.join(_COLUMNS)}"
_HEADER = (
    f"its first row should be {','.join(_COLUMNS)}, where score or comment may be left out; "
    "or id and the names of manual criteria"
)


class Rubric:
    """This finds a class's criteria by name, in whatever capitals."""

    def __init__(self, results: ClassResults) -> None:
        criteria = [each for result in results.submissions for each in result.criteria]
        self.manual = sorted({each.id for each in criteria if each.manual})
        self.hidden = {each.id for each in criteria if each.hidden}
        exact = {each.id: each.id for each in criteria}
        self._names = {name.casefold(): name for name in sorted(exact)} | exact

    def find(self, name: str) -> str | None:
        return self._names.get(name) or self._names.get(name.casefold())


@dataclass(frozen=True)
class Columns:
    """These say where a sheet has what. It has a row for each mark, or else a column."""

    at: Mapping[str, int]
    """This gives the places of those of id, criterion, score and comment that it has."""
    criteria: Mapping[str, int]
    """This gives the place of each criterion that has a column of scores to itself."""
    unread: Sequence[str]

    @property
    def scores(self) -> list[int]:
        return [self.at["score"]] if "score" in self.at else [*self.criteria.values()]

    @property
    def missing(self) -> list[str]:
        wanted = ("comment",) if self.criteria and "score" not in self.at else _COLUMNS
        return [title for title in wanted if title not in self.at]

    def entries(self, row: Row) -> list[tuple[str, str, str]]:
        """List what a row says, each as a criterion, a score and a comment."""
        criterion, score, comment = (row.text(self.at.get(title)) for title in _COLUMNS[1:])
        scores = [(name, row.text(column)) for name, column in self.criteria.items()]
        if len(scores) == 1:
            return [(*scores[0], comment)]
        return [*((name, cell, "") for name, cell in scores), (criterion, score, comment)]


def read_table(name: str, data: bytes, rubric: Rubric) -> tuple[Row, list[Row], Columns]:
    """Return a sheet's header, its rows and its columns, unless scores might be misread."""
    sheets = readings(data, name, f"save it as CSV UTF-8; {_HEADER}")
    if not (table := find_table(sheets, lambda row: not _lacking(row, rubric))):
        nearest = (_lacking(row, rubric) for sheet in sheets for row in first_rows(sheet))
        lacking = min(nearest, key=len, default=_COLUMNS)
        raise InputError(f"{name} has no column called {' or '.join(lacking)}", _HEADER)
    _, header, rows = table
    refuse_repeats(header, _COLUMNS, name)
    at = {title: column for column, title in enumerate(header.titles) if title in _COLUMNS}
    criteria = _criteria(name, header, at, rubric)
    hidden = [criterion for criterion in criteria if criterion in rubric.hidden]
    if hidden and len(criteria) > 1 and any(row.text(at.get("comment")) for row in rows):
        problem = f"{name} does not say which comments are about {hidden[0]}, which is hidden"
        raise InputError(problem, _BY_ROWS)
    read = {*at.values(), *criteria.values()}
    unread = [title for column, title in enumerate(header.titles) if title and column not in read]
    columns = Columns(at, criteria, unread)
    for wanted in (title for title in columns.missing if title in _OTHER_NAMES):
        near = [title for title in unread if _bare(title) in _OTHER_NAMES[wanted]]
        if other := next(iter(near), None) or closest(wanted, unread, 0.8):
            raise InputError(f"{name} has no column called {wanted}, but has {other}", _HEADER)
    return header, rows, columns


def _criteria(name: str, header: Row, at: Mapping[str, int], rubric: Rubric) -> dict[str, int]:
    """Find the column of each criterion that has one."""
    if "criterion" in at and "score" in at:
        return {}
    criteria: dict[str, int] = {}
    for column, criterion in _named(header, rubric).items():
        if other := next((title for title in ("criterion", "score") if title in at), None):
            raise InputError(
                f"{name} has a column called {other}, but has {criterion} too", _HEADER
            )
        if criterion not in rubric.manual:  # a copy of our scores would settle all their reviews
            problem = f"{name} has a column for {criterion}, which is graded automatically"
            raise InputError(problem, f"remove it; or, to correct such scores, {_BY_ROWS}")
        if criteria.setdefault(criterion, column) != column:
            raise InputError(f"{name} has two columns for {criterion}", "remove one")
    return {rubric.manual[0]: at["score"]} if "score" in at else criteria


def _lacking(header: Row, rubric: Rubric) -> Sequence[str]:
    titles = header.titles
    needed: Sequence[str]
    if "score" in titles:
        needed = ("id",) if len(rubric.manual) == 1 else _COLUMNS[:2]
    else:
        needed = ("id",) if "comment" in titles or _named(header, rubric) else _COLUMNS
    return [title for title in needed if title not in titles]


def _named(header: Row, rubric: Rubric) -> dict[int, str]:
    """Map columns to the criteria that they are named after, as `style` or `style (5)`."""
    named = {}
    for column, cell in enumerate(header.cells):
        name = rubric.find(cell.text) or rubric.find(_bare(cell.text))
        if name and cell.text.casefold() not in _COLUMNS:
            named[column] = name
    return named


def _bare(title: str) -> str:
    return title.partition(" (")[0]
