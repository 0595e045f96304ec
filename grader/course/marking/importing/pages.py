"""Read the file that a marking page saved."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from datetime import datetime

import cattrs

from grader.course.marking.decide import Marking, signed
from grader.course.marking.importing.claims import Claim, Problem, Strangers
from grader.course.store.schema import first_problem, strict_converter
from grader.errors import InputError
from grader.model import ClassResults, Signature
from grader.reports.marking.saved import FORMAT, FORMAT_VERSION, Edit, Saved, page_thread
from grader.text.shown import clip

_AGAIN = "ask the marker to save it again from their page"
_YEAR_3000 = 32_503_680_000_000
MOST_DEPTH = 20


def read_page(name: str, text: str, results: ClassResults) -> Iterator[Claim | Problem]:
    saved = _saved(name, text)
    if saved.assignment != results.assignment:
        problem = f"{name} holds marks for {clip(saved.assignment)}, not for {results.assignment}"
        raise InputError(problem, "name that assignment's folder with --out")
    ids, strangers = {result.id for result in results.submissions}, Strangers(results)
    for number, edit in enumerate(saved.edits, 1):
        place = f"{name} entry {number}"
        if edit.student in ids:
            yield _claim(name, place, saved.marker, edit)
        else:
            yield strangers.problem(place, edit.student)


def _saved(name: str, text: str) -> Saved:
    try:
        if _is_too_deep(data := json.loads(text)):
            raise RecursionError
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise InputError(f"{name} is not a file that a marking page saved")
        if (version := data.get("format_version")) != FORMAT_VERSION:
            problem = f"{name} has format version {version!r:.40}, which this grader cannot read"
            raise InputError(problem, "upgrade the grader")
        return strict_converter().structure(data, Saved)
    except cattrs.BaseValidationError as error:
        raise InputError(f"{name} is damaged: {': '.join(first_problem(error))}", _AGAIN) from None
    except RecursionError:
        raise InputError(f"{name} is nested more than {MOST_DEPTH} deep", _AGAIN) from None
    except ValueError as error:
        raise InputError(f"{name} is damaged: {error}", _AGAIN) from None


def _is_too_deep(data: object) -> bool:
    level = [data]
    for _ in range(MOST_DEPTH):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for each in inner if isinstance(each, Collection) for value in each]
        level = [value for value in level if isinstance(value, (dict, list))]
    return bool(level)


def _claim(name: str, place: str, marker: str, edit: Edit) -> Claim | Problem:
    kind, _, about = edit.slot.partition(":")
    if kind == "mark":
        said = Marking(about, edit.score, edit.items, edit.comment)
    elif kind == "accept":
        said = Marking(accept=about if edit.accept else "")
    else:
        said = Marking(comment=edit.comment, file=edit.file, line=edit.line)
    if kind not in ("mark", "accept", "comment") or not 0 < edit.stamp < _YEAR_3000:
        return Problem(f"{place} is damaged", _AGAIN)
    time = datetime.fromtimestamp(edit.stamp // 1000).astimezone().isoformat()
    by, thread = Signature(signed(marker).author, time), page_thread(marker, edit.slot)
    known = (edit.stamp, edit.digest, edit.out_of, edit.seen, edit.corrects, edit.hidden)
    return Claim(name, place, edit.student, by, said, thread, str(edit.stamp), *known)
