"""Joining a run to the results that were already there."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from grader.model import ClassResults, Result
from grader.reports.feedback import score_text
from grader.text import points

_UNSAFE = re.compile(r"[^\w .,'()@+=-]|^[ .-]|[ .]$")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # on Windows


@dataclass(frozen=True)
class Change:
    id: str
    before: str
    after: str
    why: str


def merge(earlier: ClassResults | None, run: ClassResults) -> ClassResults:
    """Students who are not in `run` stay. So does a grade that we merely failed to repeat."""
    by_id = {result.id: result for result in (earlier.submissions if earlier else ())}
    taken = {_folded(result.file_stem) for result in by_id.values()}
    any_graded = any(result.error is None for result in run.submissions)
    for result in run.submissions:
        old = by_id.get(result.id)
        if old is None:
            by_id[result.id] = replace(result, file_stem=_file_stem(result.id, taken))
        elif not _still_holds(old, result, any_graded):
            by_id[result.id] = replace(
                result,
                file_stem=old.file_stem,
                override=old.override,
                replaced_digests=tuple(
                    sorted({*old.replaced_digests, old.source_digest} - {result.source_digest})
                ),
                name=result.name or old.name,
                aliases=result.aliases or old.aliases,
            )
    regraded, paths = (
        {result.id for result in run.submissions},
        {entry.path for entry in run.entries},
    )
    kept = (
        entry
        for entry in (earlier.entries if earlier else ())
        if entry.submission not in regraded and entry.path not in paths
    )
    return replace(
        run if any_graded or not earlier else earlier,
        submissions=tuple(by_id[student] for student in sorted(by_id)),
        entries=(*kept, *run.entries),
    )


def _still_holds(old: Result, new: Result, others_regraded: bool) -> bool:
    """`new` is ungraded, but `old` grades the same sources, under the rules that the class has."""
    same_rules = old.assignment_digest == new.assignment_digest or not others_regraded
    same_sources = old.source_digest == new.source_digest
    return new.error is not None and old.error is None and same_sources and same_rules


def _folded(stem: str) -> str:
    """As a file system that ignores case and accents' spelling would see it."""
    return unicodedata.normalize("NFKD", stem).casefold()


def _file_stem(student: str, taken: set[str]) -> str:
    stem = _UNSAFE.sub("_", student).encode()[:120].decode(errors="ignore")
    if stem != student or not stem or _DEVICE.fullmatch(stem) or _folded(stem) in taken:
        mark = hashlib.sha256(student.encode(errors="surrogatepass")).hexdigest()[:10]
        stem = f"{stem.replace('.', '_')}~{mark}"  # no id with a tilde is used as it is
    taken.add(_folded(stem))
    return stem


def changes(earlier: ClassResults, later: ClassResults) -> list[Change]:
    """Whose score or need for review differs, and why."""
    old = {result.id: result for result in earlier.submissions}
    tools = (earlier.compiler, earlier.sandbox) != (later.compiler, later.sandbox)
    return [
        Change(new.id, _standing(old[new.id]), _standing(new), _why(old[new.id], new, tools))
        for new in later.submissions
        if new.id in old and _standing(old[new.id]) != _standing(new)
    ]


def _standing(result: Result) -> str:
    if result.score is None:
        return "ungraded"
    return score_text(result) + " (review)" * (result.status == "review")


def _why(old: Result, new: Result, tools_changed: bool) -> str:
    if new.error and not new.override:
        return new.error
    if old.override != new.override:
        return f"override: {new.override.reason}" if new.override else "its override was removed"
    if old.error:
        return "it could be graded this time"
    causes = {
        "the source changed": old.source_digest != new.source_digest,
        "the assignment or its limits changed": old.assignment_digest != new.assignment_digest,
        "the compiler or sandbox changed": tools_changed,
    }
    cause = ", ".join(text for text, holds in causes.items() if holds) or "it behaved differently"
    details = [*_listed("now", new.codes, old.codes), *_listed("no longer", old.codes, new.codes)]
    if not details:
        scores = {criterion.id: criterion.score for criterion in old.criteria}
        details = [
            f"{part.id} {points(scores.get(part.id) or 0)} to {points(part.score or 0)}"
            for part in new.criteria
            if scores.get(part.id) != part.score
        ]
    return "; ".join([cause, *details])


def _listed(label: str, codes: Iterable[str], without: Sequence[str]) -> list[str]:
    left = [code for code in codes if code not in without]
    return [f"{label} {', '.join(left)}"] if left else []
