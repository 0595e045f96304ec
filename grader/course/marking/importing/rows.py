"""Read a CSV of marks, however a spreadsheet saved it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from grader.course.lookup import Lookup
from grader.course.marking.decide import Marking, signed
from grader.course.marking.importing.claims import Claim, Problem, Remark, Sheet, Strangers
from grader.course.marking.importing.columns import Rubric, read_table
from grader.errors import InputError
from grader.files.decimals import decimal_mark, number
from grader.files.sheet import QUOTE_IT, SEPARATORS, check_alignment
from grader.model import ClassResults
from grader.reports.marking.saved import short_hash
from grader.text.shown import clip, some

_QUOTES = f"{QUOTE_IT}, and double those inside it"
_DOWNLOADED_AGAIN = re.compile(r"(.+?)( ?)\((\d{1,2})\)")


def read_rows(
    name: str, data: bytes, results: ClassResults, author: str
) -> Iterator[Claim | Problem | Remark]:
    rubric = Rubric(results)
    header, rows, columns = read_table(name, data, rubric)
    at, claims = columns.at, []
    if columns.unread and (columns.missing or columns.criteria):
        lacks = f"no {' or '.join(columns.missing)}" if columns.missing else "other columns"
        yield Remark(f"{name} has {lacks}; not read: {some(map(clip, columns.unread))}")
    mark = decimal_mark(row.text(column) for row in rows for column in columns.scores)
    lookup = Lookup(results.students, (row.text(at["id"]) for row in rows), results.members)
    sheet = _sheet(Path(name), author, "comment" in at and len(columns.criteria) < 2)
    by, strangers = signed(author), Strangers(results)
    for row in rows:
        place = f"{name} row {row.number}"
        wanted, named = row.text(at["id"]), row.text(at.get("criterion"))
        entries = [entry for entry in columns.entries(row) if any(entry[1:])]
        # A row that lies whole in one cell, for its other separator, only looks unfilled.
        is_whole = rubric.find(named) or not (named or {*wanted} & {*SEPARATORS})
        try:
            check_alignment(header, [row], lambda _: "it", _QUOTES)
            if is_whole and not entries:
                continue
            if not wanted:
                raise InputError("it has no id")
            if (student := lookup.find(wanted)) is None:
                yield strangers.problem(place, wanted)
                continue
            for given, score, comment in entries or [(named, "", "")]:
                criterion, value = rubric.find(given) or given, _score(score, mark)
                said = Marking(criterion, None if value is None else float(value), (), comment)
                version = short_hash(criterion, str(value), *comment.split())
                slot = f"comment:{version}:{sheet.file}" if value is None else f"mark:{criterion}"
                thread = f"csv:{sheet.owner}:{slot}"
                claims.append(Claim(name, place, student, by, said, thread, version, sheet=sheet))
        except InputError as error:
            yield Problem(f"{place}: {error}", error.hint)
    if "score" in at and columns.criteria:
        _refuse_totals(name, next(iter(columns.criteria)), claims, results)
    yield from claims


def _sheet(path: Path, author: str, has_comments: bool) -> Sheet:
    path = path.resolve()
    file, stems = short_hash(str(path)), [path.stem] if author.strip() else []
    if again := _DOWNLOADED_AGAIN.fullmatch(path.stem):
        stem, space, count = again.groups()
        stems += [stem, *(f"{stem}{space}({number})" for number in range(1, int(count)))]
    forerunners = tuple(short_hash(str(path.with_stem(stem))) for stem in stems)
    owner = short_hash(author.strip().casefold()) if author.strip() else file
    return Sheet(file, owner, has_comments, forerunners)


def _score(text: str, mark: str | None) -> Fraction | None:
    value = None if "%" in text else number(text, mark)
    if text and value is None:
        hint = "write points, such as 1.5, with no thousands and at most two decimals"
        raise InputError(f"the score {clip(text)} is not plainly a number", hint)
    return value


def _refuse_totals(
    name: str, criterion: str, claims: Sequence[Claim], results: ClassResults
) -> None:
    """Refuse scores that name no criterion, unless most are too low to be the students' totals."""
    rest = {
        result.id: sum(each.score or 0 for each in result.criteria if each.id != criterion)
        for result in results.submissions
    }
    low = [c.said.score < rest[c.student] for c in claims if c.said.score is not None]
    if low and 2 * sum(low) <= len(low):
        problem = f"{name} has no column called criterion, and its scores may be totals"
        raise InputError(problem, f"if they are for {criterion}, give their column that name")
