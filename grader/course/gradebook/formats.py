"""Recognise each LMS's export: its header, its identity columns and its grade columns.

Canvas's format follows its source code, and Moodle's its source code and worksheets that it wrote.
Blackboard's and Brightspace's upload rules come from their help pages. Only third-party parsers
describe Blackboard's .xls, Ultra, percentage and feedback columns, and Brightspace's `#` prefix
and maximum.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.course.gradebook import moodle
from grader.course.gradebook.book import Book, Column, Entry
from grader.course.names import squashed
from grader.errors import InputError
from grader.files.decimals import number
from grader.files.sheet import (
    Row,
    Sheet,
    check_alignment,
    find_table,
    read_table_file,
    readings,
)
from grader.text.shown import clip

MOODLE_COMMENT = "Feedback comments"
BLACKBOARD_COMMENT, BLACKBOARD_FORMAT = "Feedback to Learner", "Feedback Format"
BLACKBOARD_BESIDE = ("Grading Notes", "Notes Format", BLACKBOARD_COMMENT, BLACKBOARD_FORMAT)

MOST_MIB = 64
MOST_CELLS = 2_000_000
_LONGEST_TITLE = 1000
_SMALLER = "export only this assignment's column, or one section at a time"

_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.DOTALL)
_CANVAS_TOTAL = re.compile(r"\b(current|final|override) (score|points|grade|status)$", re.I)
# Canvas's importer looks for these, in these capitals, anywhere in a header.
_CANVAS_IGNORES = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")
_CANVAS_PLACEHOLDERS = ("studenttest", "teststudent", "pointspossible")
_BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?)\s*"
    r"(?:\[[^\[\]:]*:\s*(?P<up_to>[^\d\[\]]*)(?P<maximum>\d[\d.,\s]*)(?P<unit>[^\[\]]*)\])?"
    r"\s*(?:\|\s*(?P<id>\w+))?",
    re.DOTALL,
)
_MOODLE_COURSE_COLUMN = re.compile(r"(Course total|.+: .+) \((Real|Percentage|Letter)\)", re.I)
_BRIGHTSPACE_COLUMN = re.compile(r"(?P<title>.*?)\s+Points\s+Grade\s*(?:<(?P<details>.*)>)?", re.I)


def load_gradebook(path: Path) -> bytes:
    return read_table_file(path, MOST_MIB, _SMALLER)


def read_gradebook(data: bytes) -> tuple[Sheet, Book]:
    sheets = readings(data)
    _check_size(sheets[0].count_breaks())
    if table := find_table(sheets, _reader):
        sheet, header, rows = table
        _check_size(len(header.cells) * len(rows))
        check_alignment(header, rows)
        if read := _reader(header):
            return sheet, read(header, rows)
    first_line = sheets[0].text.lstrip("\ufeff").strip().splitlines()[0]
    raise InputError(
        f"the gradebook has no header that we know; it starts with: {clip(first_line)}",
        "export it from the LMS with English headings: Canvas (Student, ID), Blackboard "
        "(Username), Moodle's grading worksheet (Identifier, Grade) or Brightspace "
        "(OrgDefinedId or Username, and a Points Grade column). In Moodle, set your own "
        "language to English for both the download and the upload",
    )


def is_placeholder(name: str, username: str = "") -> bool:
    """Tell whether a row is one that an LMS adds, and no person's."""
    return squashed(name) in _CANVAS_PLACEHOLDERS or username.endswith("_previewuser")


def _check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(f"the gradebook has more than {MOST_CELLS:,} cells", _SMALLER)


def _reader(header: Row) -> Callable[[Row, Sequence[Row]], Book] | None:
    if any(len(cell.text) > _LONGEST_TITLE for cell in header.cells):
        return None
    has = partial(_has, header)

    def holds(pattern: re.Pattern[str]) -> bool:
        return any(pattern.fullmatch(cell.text) for cell in header.cells)

    if has("Identifier") and has("Grade"):
        return _moodle
    if has("Last downloaded from this course") or holds(_MOODLE_COURSE_COLUMN):
        raise InputError(
            "this is Moodle's export of the course's grades, not the assignment's worksheet",
            'open the assignment\'s submissions and choose "Download grading worksheet"; if it is '
            'not offered, turn on "Offline grading worksheet" under its feedback types',
        )
    brightspace = has("End-of-Line Indicator") or holds(_BRIGHTSPACE_COLUMN)
    if has("OrgDefinedId") or (has("Username") and brightspace):
        return _brightspace
    if has("ID") and (has("Student") or (has("LastName") and has("Section"))):
        return _canvas
    if has("Username"):
        return _blackboard
    return None


def _find(header: Row, title: str) -> int | None:
    """Return the index of the first column with a title, in any case or spacing."""
    wanted = squashed(title)
    return next((at for at, cell in enumerate(header.cells) if squashed(cell.text) == wanted), None)


def _has(header: Row, title: str) -> bool:
    return _find(header, title) is not None


def _columns(header: Row, *titles: str) -> dict[str, int]:
    return {title: at for title in titles if (at := _find(header, title)) is not None}


def _keys(row: Row, columns: dict[str, int]) -> dict[str, str]:
    cells = {title: row.text(at).removeprefix("#") for title, at in columns.items()}
    return {title: text for title, text in cells.items() if text}


def _name(row: Row, columns: dict[str, int]) -> str:
    return " ".join(filter(None, map(row.text, columns.values())))


def _places(*groups: dict[str, int]) -> frozenset[int]:
    return frozenset(at for columns in groups for at in columns.values())


def _others(header: Row, *taken: dict[str, int]) -> Iterator[tuple[int, str]]:
    known = _places(*taken)
    return ((at, c.text) for at, c in enumerate(header.cells) if c.text and at not in known)


def _canvas(header: Row, rows: Sequence[Row]) -> Book:
    names = _columns(header, "Student", "FirstName", "LastName")
    keys = _columns(header, "ID", "SIS User ID", "SIS Login ID", "Integration ID")
    maxima = next((row for row in rows if "pointspossible" in squashed(_name(row, names))), None)
    rest = _columns(header, "Section", "Root Account")
    columns = []
    for at, text in _others(header, names, keys, rest):
        maximum = maxima.text(at) if maxima else ""
        if squashed(maximum) == "readonly" or _CANVAS_TOTAL.search(text):
            continue
        if found := _CANVAS_ASSIGNMENT.fullmatch(text):
            column = Column(at, text, found["title"], found["id"], maximum)
        else:
            caveat = "has no id, so Canvas will offer a new assignment unless one has that title"
            column = Column(at, text, text, maximum=maximum, caveat=caveat)
        if ignored := _CANVAS_IGNORES.search(text):
            # Canvas finds the assignment by its id, and leaves its title alone.
            harmless = _CANVAS_IGNORES.sub(lambda words: words[0].lower(), text)
            refusal = "" if found else f'has "{ignored[0]}" in its title, so Canvas would ignore it'
            column = replace(column, upload_header=harmless, refusal=refusal)
        columns.append(column)
    entries = tuple(
        Entry(row, name, _keys(row, keys), placeholder=is_placeholder(name))
        for row in rows
        if row is not maxima
        for name in [_name(row, names)]
    )
    essential = _places(names, keys, rest)
    return Book(
        "Canvas", tuple(columns), entries, "ID", header, essential, maxima, key_is_serial=True
    )


def _blackboard(header: Row, rows: Sequence[Row]) -> Book:
    names = _columns(header, "First Name", "Last Name")
    keys = _columns(header, "Username", "Student ID", "Email")
    rest = _columns(header, "Last Access", "Availability", "Child Course ID")
    titles = {squashed(title): title for title in BLACKBOARD_BESIDE}
    columns: list[Column | None] = []
    for at, text in _others(header, names, keys, rest):
        if not (title := titles.get(squashed(text))):
            columns.append(_blackboard_column(at, text))
        elif columns and (last := columns[-1]):
            columns[-1] = replace(last, beside={**last.beside, title: at})
    entries = tuple(
        Entry(
            row,
            _name(row, names),
            _keys(row, keys),
            placeholder=is_placeholder("", row.text(keys["Username"])),
        )
        for row in rows
    )
    graded = tuple(filter(None, columns))
    return Book("Blackboard", graded, entries, "Username", header, _places(names, keys))


def _blackboard_column(at: int, text: str) -> Column | None:
    """Read a column's header, or return None for a total, which Blackboard calculates itself."""
    found = _BLACKBOARD_COLUMN.fullmatch(" ".join(text.split()))
    if not found or found["up_to"]:
        return None
    if squashed(found["title"]) in ("total", "weightedtotal", "overallgrade"):
        return None
    unit = (found["unit"] or "").strip()
    percentage = unit.casefold() == "percentage"
    numeric = percentage or unit.casefold() in ("", "score", "points")
    return Column(
        at,
        text,
        found["title"],
        found["id"] or "",
        (found["maximum"] or "").strip(),
        percentage,
        caveat="" if found["id"] else "has no id, so Blackboard will make a new text column of it",
        refusal="" if numeric else f"is shown as {clip(unit)}, not as Score or Percentage",
    )


def moodle_people(header: Row, rows: Sequence[Row]) -> Book:
    """Read who is in Moodle's worksheet, which need not have a column for grades."""
    about_work = ("Status", "Last modified (submission)", "Due date")
    at = _columns(header, "Identifier", "Group", "Grade can be changed", *about_work)
    names = _columns(header, "Full name")
    keys = _columns(header, "Email address", "ID number", "Username")
    entries = []
    for row in rows:
        # The word before the number is in the instructor's language.
        if participant := re.fullmatch(r"\D*(\d+)", row.text(at["Identifier"])):
            identity = {"Identifier": participant[1], **_keys(row, keys)}
            locked = row.text(at.get("Grade can be changed")).casefold() in ("no", "false")
            group = row.text(at.get("Group"))
            draft = row.text(at.get("Status")).casefold().startswith("draft")
            awaited = moodle.awaited(*(row.text(at.get(title)) for title in about_work))
            entries.append(Entry(row, _name(row, names), identity, group, locked, draft, awaited))
    rest = _columns(header, "Identifier", "Group", "Maximum grade", "Last modified (grade)")
    return Book(
        "Moodle",
        (),
        tuple(entries),
        key="Identifier",
        header=header,
        essential=_places(names, keys, rest),
        key_is_serial=True,
        skips_over_maximum=True,
        strips_comments=True,
        caveats=_needs(header, "Moodle", "Last modified (grade)"),
    )


def _moodle(header: Row, rows: Sequence[Row]) -> Book:
    book = moodle_people(header, rows)
    at = _columns(header, "Grade", "Maximum grade")
    maxima = {entry.row.text(at.get("Maximum grade")) for entry in book.entries} - {""}
    refusal = ""
    if _has(header, "Scale"):
        refusal = "is graded on a scale, not in points"
    elif len({number(text, None) or text for text in maxima}) > 1:
        refusal = f"has more than one maximum ({clip(' and '.join(sorted(maxima)))})"
    title, beside = header.text(at["Grade"]), _columns(header, MOODLE_COMMENT)
    maximum = min(maxima, default="")
    column = Column(at["Grade"], title, title, maximum=maximum, refusal=refusal, beside=beside)
    return replace(book, columns=(column,))


def _brightspace(header: Row, rows: Sequence[Row]) -> Book:
    names = _columns(header, "First Name", "Last Name")
    keys = _columns(header, "Username", "OrgDefinedId", "Email")
    columns = []
    for at, text in _others(header, names, keys):
        if found := _BRIGHTSPACE_COLUMN.fullmatch(text):
            details = found["details"] or "Numeric"
            maximum = re.search(r"Max\s*Points:\s*([\d.,]+)", details, re.I)
            refusal = "" if "numeric" in details.casefold() else "is not a numeric grade item"
            columns.append(
                Column(at, text, found["title"], "", maximum[1] if maximum else "", refusal=refusal)
            )
    # A totals row has text in the first identity column, but neither a name nor the closing "#".
    ending = _find(header, "End-of-Line Indicator")
    entries = tuple(
        Entry(row, name, _keys(row, keys))
        for row in rows
        if (name := _name(row, names)) or ending is None or row.text(ending) == "#"
    )
    caveats = _needs(header, "Brightspace", "End-of-Line Indicator")
    essential = _places(names, keys, _columns(header, "End-of-Line Indicator"))
    return Book("Brightspace", tuple(columns), entries, None, header, essential, caveats=caveats)


def _needs(header: Row, lms: str, title: str) -> tuple[str, ...]:
    if _has(header, title):
        return ()
    return (f'{lms} will not import this file without its "{title}" column',)
