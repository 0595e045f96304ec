"""results.json: the public record of a run, and the one from which every report is remade."""

from __future__ import annotations

import json
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.files import plain_text
from grader.model import (
    ClassResults,
    CriterionResult,
    Diagram,
    Entry,
    Excerpt,
    Finding,
    Override,
    Result,
)
from grader.text import number

FORMAT_VERSION = 1

_ALWAYS = ("code", "message", "hint", "line", "column", "count")
_KEEP = "nothing was changed; restore the file, or choose another folder with --out"


def dump_results(results: ClassResults) -> bytes:
    """One line for each submission and entry, so that two runs can be compared with diff."""
    head = {
        "format_version": FORMAT_VERSION,
        "assignment": results.assignment,
        "title": results.title,
        "sandbox": results.sandbox,
        "compiler": results.compiler,
    }
    submissions = ",\n  ".join(json.dumps(_result(result)) for result in results.submissions)
    entries = ",\n  ".join(json.dumps(vars(entry)) for entry in results.entries)
    lists = f'"submissions": [\n  {submissions}],\n "entries": [\n  {entries}]'
    return f"{json.dumps(head)[:-1]},\n {lists}}}\n".encode()


def _result(result: Result) -> dict[str, Any]:
    override = result.override
    return {
        "id": result.id,
        "name": result.name,
        "late": result.late,
        "status": result.status,
        "score": number(result.score),
        "max_score": number(result.max_score),
        "criteria": [_criterion(criterion) for criterion in result.criteria],
        "notes": [_finding(note) for note in result.notes],
        "error": result.error,
        "rubric_score": number(result.rubric_score),
        "override": override
        and {
            **vars(override),
            "score": number(override.score),
            "exact_score": str(override.score),
            "out_of": override.out_of and float(override.out_of),
            "stale": result.override_is_stale,
        },
        "origin": result.origin,
        "attempt": result.attempt,
        "aliases": result.aliases,
        "file_stem": result.file_stem,
        "source_digest": result.source_digest,
        "replaced_digests": result.replaced_digests,
        "assignment_digest": result.assignment_digest,
    }


def _criterion(criterion: CriterionResult) -> dict[str, Any]:
    return {
        "id": criterion.id,
        "status": criterion.status,
        "score": number(criterion.score),
        "max_score": number(criterion.max_score),
        "exact_score": None if criterion.score is None else str(criterion.score),
        "exact_max_score": str(criterion.max_score),
        "summary": criterion.summary,
        "findings": [_finding(finding) for finding in criterion.findings],
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {key: value for key, value in asdict(finding).items() if value or key in _ALWAYS}


def read_results(path: Path) -> ClassResults:
    try:
        data = json.loads(plain_text(path.read_bytes()))
        if data["format_version"] != FORMAT_VERSION:
            problem = f"{path} has format version {data['format_version']}"
            raise InputError(f"{problem}, which this grader cannot read", "upgrade the grader")
        return ClassResults(
            data["assignment"],
            data["sandbox"],
            data["compiler"],
            tuple(_read_result(result) for result in data["submissions"]),
            data["title"],
            tuple(Entry(**entry) for entry in data["entries"]),
        )
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is damaged, or is not ours: {cause}", _KEEP) from None


def _read_result(data: dict[str, Any]) -> Result:
    override = data["override"] and Override(
        Fraction(data["override"]["exact_score"]),
        **{key: data["override"][key] for key in ("reason", "author", "time", "source_digest")},
        out_of=data["override"]["out_of"] and Fraction(repr(data["override"]["out_of"])),
    )
    same = "id name late error origin attempt file_stem source_digest assignment_digest"
    if Path(data["file_stem"]).name != data["file_stem"] or data["file_stem"] in ("", ".."):
        raise ValueError(f"{data['file_stem']!r} is not a file name")
    return Result(
        criteria=tuple(_read_criterion(criterion) for criterion in data["criteria"]),
        notes=tuple(_read_finding(note) for note in data["notes"]),
        override=override,
        aliases=tuple(data["aliases"]),
        replaced_digests=tuple(data["replaced_digests"]),
        **{key: data[key] for key in same.split()},
    )


def _read_criterion(data: dict[str, Any]) -> CriterionResult:
    return CriterionResult(
        data["id"],
        data["status"],
        None if data["exact_score"] is None else Fraction(data["exact_score"]),
        Fraction(data["exact_max_score"]),
        tuple(_read_finding(finding) for finding in data["findings"]),
        data["summary"],
    )


def _read_finding(data: dict[str, Any]) -> Finding:
    fields = _frozen(data)
    if "excerpt" in fields:
        fields["excerpt"] = Excerpt(**fields["excerpt"])
    if "diagram" in fields:
        fields["diagram"] = Diagram(**fields["diagram"])
    return Finding(**fields)


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(inner) for key, inner in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
