"""`grader export`: fill the columns of one assignment, or of a whole course, and record that."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.gradebook import Options, fill_column, titles_of
from grader.course.gradebook.book import Book, Column
from grader.course.gradebook.columns import choose_column
from grader.course.gradebook.formats import load_gradebook, read_gradebook
from grader.course.gradebook.outcome import Filled
from grader.course.gradebook.upload import upload
from grader.course.settings import NAME, Course
from grader.course.store.backup import Notice
from grader.course.store.enrolling import Setting
from grader.course.store.exports import read_exports, write_exports
from grader.course.store.folder import OutFolder
from grader.errors import InputError
from grader.model import ClassResults


@dataclass
class Exported:
    filled: dict[Path, Filled] = field(default_factory=dict)
    """This maps each folder of results to what it put in its column."""
    warnings: list[Notice] = field(default_factory=list)


def export(
    gradebook: Path,
    source: Path | Course,
    options: Options,
    to: Path,
    write: Callable[[Path, bytes], None],
) -> Exported:
    """Fill `gradebook` from a folder of results or a course, and `write` the upload `to` a file."""
    sheet, book = read_gradebook(load_gradebook(gradebook))
    done, downloaded = Exported(), gradebook.stat().st_mtime_ns
    with ExitStack() as locks:
        for out in _folders(source, book):
            folder = OutFolder(out)
            if os.access(out, os.W_OK):
                locks.enter_context(folder.locked())
            else:
                hint = "a later export will keep these grades, unless it has --overwrite"
                done.warnings.append((f"{out} is read-only, so this export is not recorded", hint))
            results = folder.read(setting := folder.setting())
            _refuse_input(to, setting)
            try:
                column = _column(book, source, out, setting, results, options)
                record = read_exports(out)
                done.filled[out] = fill_column(
                    sheet, book, column, downloaded, results, options, record
                )
            except InputError as error:
                if not isinstance(source, Course):
                    raise
                done.warnings.append((f"{out} is not exported: {error}", error.hint))
            done.warnings.extend(folder.problems(results))
            folder.forget()
        _expect_own_columns(done)
        if isinstance(source, Course):
            waiting = (out for out in source.results.values() if not OutFolder(out).were_graded())
            done.warnings.extend(
                (f"{out} is not graded yet, and is passed over", "") for out in waiting
            )
        write(to, upload(sheet, book, [each.edit for each in done.filled.values()], options))
        for out, filled in done.filled.items():
            if os.access(out, os.W_OK):
                write_exports(out, filled.record)
    return done


def _folders(source: Path | Course, book: Book) -> Sequence[Path]:
    if not isinstance(source, Course):
        return [source]
    if book.lms == "Moodle":
        hint = "export each assignment into its own worksheet, with --out in place of --course"
        raise InputError("Moodle's worksheet is for one assignment", hint)
    if not (graded := [out for out in source.results.values() if OutFolder(out).were_graded()]):
        hint = "run `grader check` with one of its folders as --out"
        raise InputError(f"nothing that {source.folder / NAME} lists is graded yet", hint)
    return graded


def _column(
    book: Book,
    source: Path | Course,
    out: Path,
    setting: Setting,
    results: ClassResults,
    options: Options,
) -> Column:
    """Choose a folder's column. In a course, it may be named in course.toml or like the folder."""
    course = source if isinstance(source, Course) else setting.course
    if not course:
        return choose_column(book, titles_of(results), options.column)
    entry = list(course.results)[course.position(out) or 0]
    asked = options.column or (None if book.lms == "Moodle" else course.columns.get(entry))
    how = f'under [columns] in {NAME}, as "{entry}" = "TITLE"'
    titles = [*titles_of(results), course.name_of(entry)]
    return choose_column(
        book, titles, asked, how if isinstance(source, Course) else f"with --column, or {how}"
    )


def _refuse_input(to: Path, setting: Setting) -> None:
    inputs = (
        setting.roster and setting.roster.path,
        setting.course and setting.course.folder / NAME,
    )
    if to.exists() and any(path and path.exists() and to.samefile(path) for path in inputs):
        raise InputError(f"--to names {to}, which the results depend on", "give a new name")


def _expect_own_columns(done: Exported) -> None:
    if not done.filled:
        raise InputError(*done.warnings[0])
    owners: dict[int, Path] = {}
    for out, filled in done.filled.items():
        if (first := owners.setdefault(filled.edit.column.index, out)) != out:
            problem = f'{first} and {out} would both fill the column "{filled.column}"'
            raise InputError(problem, f"name each one's column under [columns] in {NAME}")
