"""Work out whose score a run changed, and why."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from grader.course.store.attempts import code_of
from grader.model import ClassResults, Result
from grader.reports.rubric import score_text
from grader.text.numbers import points


def changes(earlier: ClassResults, later: ClassResults) -> list[str]:
    """Describe in a line each student whose score or need for review differs between two runs."""
    old = {result.id: result for result in earlier.submissions}
    tools = (earlier.compiler, earlier.sandbox) != (later.compiler, later.sandbox)
    return [
        f"{new.id}: {_grade(old[new.id])} -> {_grade(new)}, {_why(old[new.id], new, tools)}"
        for new in later.submissions
        if new.id in old and _grade(old[new.id]) != _grade(new)
    ]


def _grade(result: Result) -> str:
    if result.score is None:
        return "ungraded"
    return score_text(result) + (" (review)" if result.status == "review" else "")


def _why(old: Result, new: Result, tools_changed: bool) -> str:
    if new.error and not new.override:
        return new.error
    if old.override != new.override:
        return f"override: {new.override.reason}" if new.override else "its override was removed"
    if old.error:
        return "it could be graded this time"
    is_other_work = old.source_digest not in (new.source_digest, new.former_digest)
    causes = {
        "the source changed": is_other_work and code_of(old) != code_of(new),
        "a document changed": is_other_work and code_of(old) == code_of(new),
        "the assignment or its limits changed": old.assignment_digest != new.assignment_digest,
        "the compiler or sandbox changed": tools_changed,
        "the late penalty changed": _late(old) != _late(new),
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


def _late(result: Result) -> object:
    return result.late_penalty, result.lateness.doubt if result.lateness else ""


def _listed(label: str, codes: Iterable[str], without: Sequence[str]) -> list[str]:
    left = [code for code in codes if code not in without]
    return [f"{label} {', '.join(left)}"] if left else []
