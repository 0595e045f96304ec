"""Write a student's feedback as a cell of Moodle's worksheet or Blackboard's gradebook."""

from __future__ import annotations

import html
import re

from grader.course.gradebook.book import Book, Column, Student
from grader.course.gradebook.formats import (
    BLACKBOARD_BESIDE,
    BLACKBOARD_COMMENT,
    BLACKBOARD_FORMAT,
    MOODLE_COMMENT,
)
from grader.errors import InputError
from grader.model import Result
from grader.reports.feedback import result_text

_OURS = re.compile(r"""<pre class=["']?grader["']?>.*?</pre>""", re.DOTALL)
# A spreadsheet that splits at another separator starts a new cell in the middle of ours.
_FORMULA = re.compile(r"(?<=[;,])[ =+@-]*[=+@-]")


def lacking_columns(book: Book, column: Column, minimal: bool) -> tuple[str, ...]:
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
        if not minimal and any(other.beside for other in book.columns):
            raise InputError(
                "the feedback columns of this Blackboard gradebook are another assignment's",
                "add --minimal, which leaves those out",
            )
        return BLACKBOARD_BESIDE
    for title in (BLACKBOARD_COMMENT, BLACKBOARD_FORMAT):
        if title not in column.beside:
            raise InputError(
                f'the Blackboard gradebook has some of its feedback columns, but not "{title}"',
                "download it again, with all of them or with none",
            )
    return ()


def comment_cells(
    result: Result, student: Student, column: Column, encoding: str
) -> dict[str, str]:
    """Return a student's comment cells by title. A person's text stays, and our old text goes."""
    title = MOODLE_COMMENT if MOODLE_COMMENT in column.beside else BLACKBOARD_COMMENT
    theirs = _OURS.sub("", student.row.text(column.beside.get(title))).strip()
    if "plain" in student.row.text(column.beside.get(BLACKBOARD_FORMAT)).casefold():
        theirs = html.escape(theirs).replace("\n", "<br>")
    if theirs and not theirs.startswith("<"):
        theirs = f"<div>{theirs}</div>"
    comment = theirs + _as_html(result_text(result), encoding)
    return {title: comment} | ({BLACKBOARD_FORMAT: "HTML"} if title == BLACKBOARD_COMMENT else {})


def _as_html(text: str, encoding: str) -> str:
    """Make one line of HTML, which `encoding` can hold and no spreadsheet takes for a formula."""
    text = html.escape(text.rstrip("\n")).encode(encoding, "xmlcharrefreplace").decode(encoding)
    text = _FORMULA.sub(lambda run: "".join(f"&#{ord(char)};" for char in run[0]), text)
    return "<pre class='grader'>" + text.replace("\n", "<br>") + "</pre>"
