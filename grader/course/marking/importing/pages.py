"""Read the file that a marking page saved."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from datetime import datetime

import cattrs

from grader.course.marking.decide import Marking, signed
from grader.course.marking.importing.claims import Claim, Problem
from grader.course.store.schema import first_problem, strict_converter
from grader.errors import InputError
from grader.files.settings import suggestion
from grader.model import ClassResults, Signature
from grader.reports.marking.saved import FORMAT, FORMAT_VERSION, Edit, Saved, page_thread

_AGAIN = "ask the marker to save it again from their page"
_YEAR_3000 = 32_503_680_000_000


def read_page(name: str, text: str, results: ClassResults) -> Iterator[Claim | Problem]:
    saved = _saved(name, text)
    if saved.assignment != results.assignment:
        problem = f"{name} holds marks for {saved.assignment}, not for {results.assignment}"
        raise InputError(problem, "name that assignment's folder with --out")
    ids = {result.id for result in results.submissions}
    for number, edit in enumerate(saved.edits, 1):
        yield _claim(name, f"{name} entry {number}", saved.marker, edit, ids)


def _saved(name: str, text: str) -> Saved:
    try:
        data = json.loads(text)
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise InputError(f"{name} is not a file that a marking page saved")
        if (version := data.get("format_version")) != FORMAT_VERSION:
            problem = f"{name} has format version {version}, which this grader cannot read"
            raise InputError(problem, "upgrade the grader")
        return strict_converter().structure(data, Saved)
    except cattrs.BaseValidationError as error:
        raise InputError(f"{name} is damaged: {': '.join(first_problem(error))}", _AGAIN) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is damaged: {error}", _AGAIN) from None


def _claim(name: str, place: str, marker: str, edit: Edit, ids: Collection[str]) -> Claim | Problem:
    kind, _, about = edit.slot.partition(":")
    if kind == "mark":
        said = Marking(about, edit.score, edit.items, edit.comment)
    elif kind == "accept":
        said = Marking(accept=about if edit.accept else "")
    else:
        said = Marking(comment=edit.comment, file=edit.file, line=edit.line)
    if kind not in ("mark", "accept", "comment") or not 0 < edit.stamp < _YEAR_3000:
        return Problem(f"{place} is damaged", _AGAIN)
    if edit.student not in ids:
        hint = suggestion(edit.student, ids, "ids")
        return Problem(f"{place}: no student has the id {edit.student}", hint)
    time = datetime.fromtimestamp(edit.stamp // 1000).astimezone().isoformat()
    by, thread = Signature(signed(marker).author, time), page_thread(marker, edit.slot)
    known = (edit.stamp, edit.digest, edit.out_of, edit.seen)
    return Claim(name, place, edit.student, by, said, thread, str(edit.stamp), *known)
