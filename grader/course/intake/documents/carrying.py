"""Relate the documents of two attempts: what the later one lacks, and whether it changes them."""

from __future__ import annotations

from dataclasses import replace

from grader.course.intake.documents import matching
from grader.course.intake.documents.notes import noted
from grader.model import Documents, Submission


def with_documents(submission: Submission, documents: Documents) -> Submission:
    return replace(submission, documents=documents, notes=noted(submission.notes, documents))


def carried(earlier: Documents, later: Documents, *, is_same_upload: bool = False) -> Documents:
    """Add to an attempt's documents the earlier ones for which it has no replacement."""
    replaced = set()
    for new in later.files:
        alike = [old for old in earlier.files if matching.replaces(new.name, old.name)]
        # A new answers.md takes the place of answers.pdf only if there was no answers.md.
        replaced.update([old for old in alike if old.kind == new.kind] or alike)
    kept = [
        old if is_same_upload else replace(old, earlier=True)
        for old in earlier.files
        if old not in replaced and old.digest not in later.digests
    ]
    return replace(later, files=tuple(sorted((*later.files, *kept), key=lambda each: each.name)))


def only_newly_asked(stored: Documents, new: Documents) -> bool:
    """Tell whether `new` differs from `stored` only in files that were not asked for then."""
    known = {each.name for each in stored.files if not each.earlier}
    return stored.asked != new.asked and not any(
        each.name in known or any(matching.matches(each.name, old) for old in stored.asked)
        for each in new.files
        if each.digest not in stored.digests
    )
