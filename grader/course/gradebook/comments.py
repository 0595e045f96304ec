"""Write a student's feedback as a cell of Moodle's worksheet or Blackboard's gradebook."""

from __future__ import annotations

import hashlib
import html
import re
from collections.abc import Mapping
from dataclasses import dataclass

from grader.course.gradebook.book import Book, Column, Entry
from grader.course.gradebook.formats import (
    BLACKBOARD_BESIDE,
    BLACKBOARD_COMMENT,
    BLACKBOARD_FORMAT,
    MOODLE_COMMENT,
)
from grader.course.names import squashed
from grader.errors import InputError
from grader.model import Result
from grader.reports.feedback import result_text
from grader.text.numbers import points

# These marks are text, since Moodle's download of a comment has lost its tags and line breaks.
_START, _END = "[grader feedback]", "[end of grader feedback]"
_OPEN, _CLOSE = "<pre class='grader'>", "</pre>"
_OPENING = re.compile(r"""<pre class=["']?grader["']?>""")
_UNSETTLED = r", provisional until an instructor has looked| so far; [\w. ]{1,40} marked by staff"
# A spreadsheet that splits at another separator starts a new cell in the middle of ours.
_FORMULA = re.compile(r"(?<=[;,])[ =+@-]*[=+@-]")


@dataclass(frozen=True)
class Comment:
    cells: Mapping[str, str]
    """These are the row's new cells, by title."""
    old: str
    """This is the digest of our part of the stored comment, or "" if it has no marked part."""
    new: str


def lacking_columns(book: Book, column: Column, whole: bool) -> tuple[str, ...]:
    """Return the titles of the columns to add after `column`, so that it can have comments."""
    if book.lms == "Moodle":
        if column.beside:
            return ()
        raise InputError(
            f'the Moodle worksheet has no "{MOODLE_COMMENT}" column for --comments',
            "turn that on under the assignment's feedback types, and download the worksheet again",
        )
    if book.lms != "Blackboard":
        raise InputError(
            f"a {book.lms} gradebook has no column for comments",
            "leave out --comments, and upload the zip that `grader feedback --to back.zip` makes",
        )
    if not column.beside:
        if whole and any(other.beside for other in book.columns):
            raise InputError(
                "the feedback columns of this Blackboard gradebook are another assignment's",
                "without --whole, those are left out",
            )
        return BLACKBOARD_BESIDE
    for title in (BLACKBOARD_COMMENT, BLACKBOARD_FORMAT):
        if title not in column.beside:
            raise InputError(
                f'the Blackboard gradebook has some of its feedback columns, but not "{title}"',
                "download it again, with all of them or with none",
            )
    return ()


def would_flatten(entry: Entry, book: Book, column: Column) -> bool:
    """Tell whether uploading a row's comment as it was downloaded would change what is stored."""
    return book.strips_comments and bool(entry.row.text(column.beside.get(MOODLE_COMMENT)))


def comment_for(result: Result, entry: Entry, book: Book, column: Column, encoding: str) -> Comment:
    """Write a student's comment. A person's text stays, and our old text goes."""
    title = MOODLE_COMMENT if MOODLE_COMMENT in column.beside else BLACKBOARD_COMMENT
    stored, text = entry.row.text(column.beside.get(title)), result_text(result)
    is_plain = "plain" in entry.row.text(column.beside.get(BLACKBOARD_FORMAT)).casefold()
    is_plain = (is_plain or book.strips_comments) and not _OPENING.search(stored)
    theirs, old = _apart(stored)
    theirs = _without_unmarked(theirs, text.partition("\n")[0], points(result.max_score)).strip()
    if is_plain:  # Moodle leaves some entities as they were
        theirs = html.escape(html.unescape(theirs), quote=False).replace("\n", "<br>")
    if theirs and not theirs.startswith("<"):
        theirs = f"<div>{theirs}</div>"
    cells = {title: theirs + _as_html(f"{_START}\n{text}{_END}", encoding)}
    cells |= {BLACKBOARD_FORMAT: "HTML"} if title == BLACKBOARD_COMMENT else {}
    return Comment(cells, old and _digest(old), _digest(text))


def _apart(stored: str) -> tuple[str, str]:
    """Split a comment into a person's text and what lies between our marks."""
    before, _, rest = stored.partition(_START)
    ours, end, after = rest.rpartition(_END)  # a student's output may hold the mark too
    theirs = f"{before} {after}" if end else stored
    first, *blocks = _OPENING.split(theirs)
    theirs = " ".join([first, *(block.partition(_CLOSE)[2] for block in blocks)])
    return theirs, ours


def _without_unmarked(text: str, heading: str, out_of: str) -> str:
    """Cut out the flattened comments of 1.0.0, which run from the student's heading to a score."""
    opening = re.compile(rf"{re.escape(heading)}(?=  |[A-Za-z])")
    ending = re.compile(rf"Score: [\d.]+/({re.escape(out_of)}|[\d.]+)({_UNSETTLED})?")
    kept, at = [], 0
    while (start := opening.search(text, at)) and (end := ending.search(text, start.end())):
        kept.append(text[at : start.start()].strip())
        at = end.end()
    return " ".join([*kept, text[at:].strip()])


def _digest(text: str) -> str:
    """Hash a comment's letters and digits, which outlast whatever the LMS does to its HTML."""
    for _ in range(3):  # ours, and an entity that the student's own text holds
        text = html.unescape(text)
    letters = squashed(re.sub(r"<br ?/?>", "", text))
    return hashlib.sha256(letters.encode()).hexdigest()[:16]


def _as_html(text: str, encoding: str) -> str:
    """Make one line of HTML, which `encoding` can hold and no spreadsheet takes for a formula."""
    text = html.escape(text).encode(encoding, "xmlcharrefreplace").decode(encoding)
    text = _FORMULA.sub(lambda run: "".join(f"&#{ord(char)};" for char in run[0]), text)
    return _OPEN + text.replace("\n", "<br>") + _CLOSE
