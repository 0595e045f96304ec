"""Fitting fresh submissions to the students who already have results, before they are graded."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from grader.intake import Intake
from grader.model import Result, Submission


def renamed(intake: Intake, ids: Mapping[str, str]) -> Intake:
    submissions = (replace(each, id=ids.get(each.id, each.id)) for each in intake.submissions)
    entries = (
        replace(entry, submission=ids.get(entry.submission or "", entry.submission))
        for entry in intake.entries
    )
    return replace(intake, submissions=tuple(submissions), entries=tuple(entries))


def stored_ids(earlier: Sequence[Result], submissions: Sequence[Submission]) -> dict[str, str]:
    """New ids for students whom an LMS knows by name, so that each keeps one result of their own.

    Such an id depends on whether a namesake is in the same download, but their aliases do not.
    """
    keys = {result.id: {*result.aliases} - {result.name} for result in earlier}
    by_name: dict[str | None, list[str]] = {}
    for result in earlier:
        by_name.setdefault(result.name, []).append(result.id)
    ids = {}
    for new in submissions:
        own = {*new.aliases} - {new.name}
        if not (new.name and own and new.id.startswith(new.name)):
            continue
        if same := [student for student in by_name.get(new.name, []) if keys[student] & own]:
            ids[new.id] = same[0]
        elif keys.get(new.id):
            ids[new.id] = f"{new.id} ({min(own)})"
    return ids


def keep_later_work(
    intake: Intake, earlier: Sequence[Result], sources: Callable[[Result], Mapping[str, bytes]]
) -> tuple[Intake, list[Submission]]:
    """Regrading an old download must not undo the late work that was added after it.

    Work that was once replaced by work from elsewhere gives way to it again. Returns the intake
    to grade, and the submissions in it that were taken from `sources`.
    """
    by_id = {result.id: result for result in earlier}
    later: dict[str, Submission] = {}
    for new in intake.submissions:
        old = by_id.get(new.id)
        if old and new.digest in old.replaced_digests and new.origin != old.origin:
            notes = tuple(note for note in old.notes if note.code.startswith("source-"))
            kept = Submission(
                old.id,
                sources(old),
                old.name,
                old.late,
                notes,
                origin=old.origin,
                attempt=old.attempt,
                aliases=old.aliases,
            )
            if kept.files:
                later[new.id] = kept
    entries = (
        replace(entry, fate="superseded", reason=f"by {later[entry.submission].origin}")
        if entry.submission in later and entry.fate == "graded"
        else entry
        for entry in intake.entries
    )
    submissions = tuple(later.get(each.id, each) for each in intake.submissions)
    return replace(intake, submissions=submissions, entries=tuple(entries)), list(later.values())
