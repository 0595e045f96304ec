"""Read and write results.json, the public record of a run, from which every report is remade.

Its fields are those of the model, with those of a student and an attempt among their result's.
Points appear twice: exact, and rounded for other programs.
"""

from __future__ import annotations

import contextlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO

import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from grader.course.store import migrations
from grader.course.store.schema import parse_json, strict_converter
from grader.model import (
    Attempt,
    CaseResult,
    ClassResults,
    CriterionResult,
    Enrolment,
    Finding,
    History,
    LatePolicy,
    Override,
    Result,
    Student,
)
from grader.model.sharing import shared
from grader.text.numbers import number, points

FORMAT_VERSION = migrations.newest_version(migrations.RESULTS)

_ALWAYS = ("code", "message", "hint", "line", "column", "count")
_SELDOM = (
    *("enrolment", "course", "roster", "absent"),
    *("cases", "hidden", "manual", "items", "requires", "automatic", "doubt"),
    *("has_hidden", "decisions", "lateness", "milliseconds", "group"),
    *("stakes", "own_due", "repeats", "left_out", "misses", "counts", "wrong_output", "section"),
    *("documents", "code_digest"),
)
_LONGEST_HEAD = 1 << 24
_UNREADABLE = (
    *(ValueError, KeyError, TypeError, AttributeError, RecursionError),
    cattrs.BaseValidationError,
)
_PARTS = {"student": Student, "attempt": Attempt, "history": History}

Json = dict[str, Any]


@dataclass(frozen=True)
class Head:
    """A head is what a course needs to know of some results before it reads them."""

    revision: int = 0
    late: LatePolicy | None = None
    course: str = ""
    roster: tuple[str, ...] = ()

    @classmethod
    def of(cls, results: ClassResults) -> Head:
        return cls(results.revision, results.late, results.course, results.roster)


def dump_results(results: ClassResults) -> Iterator[bytes]:
    """Serialise results with a line per submission and entry, so that diff can compare runs."""
    plain = _converter().unstructure
    head = {"format_version": FORMAT_VERSION, **plain(replace(results, submissions=(), entries=()))}
    lists = {"submissions": results.submissions, "entries": results.entries}
    yield json.dumps({key: value for key, value in head.items() if key not in lists})[:-1].encode()
    for key, values in lists.items():
        yield f',\n "{key}": [\n  '.encode()
        for at, value in enumerate(values):
            yield (b",\n  " if at else b"") + json.dumps(plain(value)).encode()
        yield b"]"
    yield b"}\n"


def parse_results(path: Path, stream: BinaryIO) -> ClassResults:
    """Parse a file from its start. Only an older, reformatted or damaged one is held whole."""
    stream.seek(0)
    with contextlib.suppress(*_UNREADABLE):
        return _parse_by_line(stream)
    stream.seek(0)
    structure = partial(_converter().structure, cl=ClassResults)
    return parse_json(path, stream.read(), migrations.RESULTS, structure)


def _parse_by_line(stream: BinaryIO) -> ClassResults:
    """Parse a file a student at a time, or raise unless it is laid out as `dump_results` does."""
    first = stream.readline(_LONGEST_HEAD)
    is_current = _head(first.rstrip())["format_version"] == FORMAT_VERSION
    if not is_current or stream.readline(_LONGEST_HEAD) != b' "submissions": [\n':
        raise ValueError("it does not start as ours does")
    students, is_last = [], False
    while not is_last:
        line = stream.readline().decode()
        if not line.endswith(",\n"):
            raise ValueError("a line is not one student")
        is_last = line.endswith("],\n")
        result = _converter().structure(json.loads(line[: -3 if is_last else -2]), Result)
        students.append(replace(result, criteria=shared(result.criteria)))
    rest = json.loads(first + stream.read())
    if "submissions" in rest or repr(rest["format_version"]) != repr(FORMAT_VERSION):
        raise ValueError("it does not end as ours does")
    return _converter().structure(rest | {"submissions": students}, ClassResults)


def read_student(record: bytes, at: int) -> ClassResults:
    """Parse only the student at index `at` from a file that `dump_results` made."""
    lines = record.split(b"\n", at + 3)
    student, _ = json.JSONDecoder().raw_decode(lines[at + 2].decode().lstrip())
    return _converter().structure(_head(lines[0]) | {"submissions": [student]}, ClassResults)


def with_student(record: bytes, at: int, result: Result) -> bytes:
    """Replace the student at index `at` in a file that `dump_results` made."""
    lines = record.split(b"\n", at + 3)
    ending = lines[at + 2].rpartition(b"}")[2]
    lines[at + 2] = b"  " + json.dumps(_converter().unstructure(result)).encode() + ending
    return b"\n".join(lines)


def head_of(path: Path) -> Head | None:
    """Read only the head of a file that `dump_results` made. Return None for any other file."""
    try:
        with path.open("rb") as stream:
            head = _head(stream.readline(_LONGEST_HEAD).rstrip())
        return _converter().structure(head, Head) if "revision" in head else None
    except (OSError, ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
        return None


def revision_of(path: Path) -> int:
    """Return the revision of a file that `dump_results` made, or -1 for any other, or none."""
    return head.revision if (head := head_of(path)) else -1


def _head(first_line: bytes) -> Json:
    head: Json = json.loads(first_line.removesuffix(b",") + b"}")
    return head


@cache
def _converter() -> cattrs.Converter:
    converter = strict_converter()
    # A checker makes findings, and need not have kept to their types.
    lenient = cattrs.Converter()
    lenient.register_structure_hook(int, lambda value, kind: kind(1 if value is None else value))
    converter.register_structure_hook(Finding, lenient.get_structure_hook(Finding))

    def register(
        kind: type,
        shown: Callable[[Any], Json] = lambda value: {},
        check: Callable[[Any], None] = lambda value: None,
        **renamed: str,
    ) -> None:
        """Register a class's hooks. `shown` gives derived fields, which must agree when read."""
        names: Json = {name: override(rename=stored) for name, stored in renamed.items()}
        names |= {name: override(omit_if_default=True) for name in _SELDOM}
        parts = _PARTS if kind is Result else {}
        names |= dict.fromkeys(parts, override(struct_hook=lambda part, _: part))
        write = make_dict_unstructure_fn(kind, converter, **names)  # type: ignore[var-annotated]
        read = make_dict_structure_fn(kind, converter, **names)  # type: ignore[var-annotated]

        def checked(data: Json, _: type) -> Any:
            if isinstance(data, kind):  # `_parse_by_line` has read it already
                return data
            inner: Json = {name: converter.structure(data, part) for name, part in parts.items()}
            check(value := read(data | inner, kind))
            for key, wanted in shown(value).items():
                if "score" in key and data[key] != wanted:
                    raise ValueError(f"its {key} is {data[key]}, but its parts make {wanted}")
            return value

        def flat(value: Any) -> Json:
            data = write(value)
            inner = {key: each for name in parts for key, each in data.pop(name).items()}
            return inner | data | shown(value)

        converter.register_structure_hook(kind, checked)
        converter.register_unstructure_hook(kind, flat)

    whole = make_dict_unstructure_fn(Finding, converter)
    converter.register_unstructure_hook(
        Finding, lambda found: {k: v for k, v in whole(found).items() if v or k in _ALWAYS}
    )
    register(Student)
    register(Enrolment)
    register(CaseResult)
    register(Attempt, date="attempt")
    register(History)
    exact = {"score": "exact_score", "max_score": "exact_max_score"}
    register(CriterionResult, _criterion_fields, _check_criterion, **exact)
    register(Override, _override_fields, score="exact_score")
    register(Result, _result_fields, _check_result)
    register(ClassResults, check=_check_class)
    return converter


def _criterion_fields(criterion: CriterionResult) -> Json:
    return {"score": number(criterion.score), "max_score": number(criterion.max_score)}


def _override_fields(decision: Override) -> Json:
    return {"score": number(decision.score), "out_of": decision.out_of and float(decision.out_of)}


def _result_fields(result: Result) -> Json:
    fields = {
        "status": result.status,
        "score": number(result.score),
        "max_score": number(result.max_score),
        "rubric_score": number(result.rubric_score),
        "unbuilt_matters": result.stakes.get("source-not-built", "never"),
    }
    if result.override:
        stale = {"stale": result.override_is_stale}
        return fields | {"override": _converter().unstructure(result.override) | stale}
    return fields


def _check_criterion(criterion: CriterionResult) -> None:
    score, most = criterion.score, criterion.max_score
    if (score is None) != (criterion.status == "ungraded"):
        raise ValueError(f"its score does not go with the status {criterion.status}")
    if (score or 0) > most:
        raise ValueError(f"{score} of {points(most)} points is impossible")
    if any(case.share > 1 for case in criterion.cases):
        raise ValueError("a case's share is above 1")


def _check_result(result: Result) -> None:
    stem = result.file_stem
    if Path(stem).name != stem or stem in ("", "..") or "\0" in stem:
        raise ValueError(f"{stem!r} is not a file name")
    if any(name.startswith("/") or ".." in name.split("/") for name in result.source_names):
        raise ValueError("a source's name leads out of its folder")
    if not result.id:
        raise ValueError("its id is empty")
    if {part.score is None for part in result.criteria} != {result.error is not None}:
        raise ValueError("it must have criteria, and either scores or an error")
    _check_unique("criterion", (criterion.id for criterion in result.criteria))


def _check_class(results: ClassResults) -> None:
    if not results.submissions:
        raise ValueError("it holds no submissions")
    if not 0 < (results.time_limit or 1) <= 3600:
        raise ValueError(f"{results.time_limit} is not a time limit")
    _check_unique("id", (result.id for result in results.submissions))
    _check_unique("file_stem", (result.file_stem for result in results.submissions))


def _check_unique(what: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"the {what} {name} appears {count} times")
