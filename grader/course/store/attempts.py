"""Decide which of a student's attempts counts, in whatever order they are graded."""

from __future__ import annotations

import hashlib
from dataclasses import replace
from typing import Literal

from grader.course.store import migrations
from grader.model import Finding, Result, Submission

CODE = "attempt-unclear"
_TWO = "there are two attempts, and nothing shows which is the later"

Manner = Literal["in a class", "alone", "by id"]
"""A manner says how an attempt was given to `check`."""

Choice = Literal["new", "presumably new", "stored", "unclear"]


def choose(stored: Result, new: Submission, manner: Manner) -> Choice:
    """Choose between a stored attempt and a new one, by the table in docs/instructors.md."""
    if manner == "by id":
        return "new"
    digests = migrations.digests_for(stored, new)
    same_text = stored.source_digest in digests
    seen = _attempt_hash(new) in stored.passed_over
    replaced = not digests.isdisjoint(stored.replaced_digests)
    order = stored.order
    dated = bool(order and new.order) and order.isdigit() == new.order.isdigit()
    # Canvas lets an old file be handed in again, so its lateness outranks its number.
    is_older = (new.late, new.order) < (stored.late, order)
    may_be_by_hand = replaced and migrations.predates_attempts(stored)
    if may_be_by_hand and manner == "in a class" and new.origin != stored.origin:
        return "unclear" if dated and not is_older else "stored"
    if dated and not (same_text and order == new.order):
        overruled = seen and stored.by_hand and manner == "in a class"
        return "stored" if is_older or overruled else "new"
    if same_text or new.origin == stored.origin:
        return "new"
    if order and new.order:  # two systems' names for one id, so perhaps not one student's
        return "stored" if seen else "unclear"
    if new.order and new.late != stored.late and not stored.by_hand:
        return "new" if new.late else "stored"
    if manner == "alone":
        return "new"
    if seen or (replaced and stored.by_hand):
        return "stored"
    # An old download under a new name looks just like a student who went back to an old text.
    return "unclear" if replaced or stored.by_hand else "presumably new"


def is_same_work(stored: Result, new: Submission) -> bool:
    """Tell whether `stored` grades the very sources that `new` holds."""
    return stored.source_digest in migrations.digests_for(stored, new)


def taken(stored: Result | None, new: Submission, graded: Result, manner: Manner) -> Result:
    """Return `graded`, the result of `new`, with the history of the result that it replaces."""
    by_hand = manner == "by id" or (manner == "alone" and not new.order)
    graded = replace(graded, by_hand=by_hand, download_time=new.download_time)
    if stored is None:
        return graded
    same_text = is_same_work(stored, new)
    others = {*stored.passed_over, _attempt_hash(stored)}
    digests = {*stored.replaced_digests, stored.source_digest} - {new.digest}
    former = stored.source_digest if migrations.predates_attempts(stored) else stored.former_digest
    confirmed = manner == "in a class" and same_text
    doubts = tuple(note for note in stored.notes if note.code == CODE and confirmed)
    return replace(
        _with_times(graded, stored, new, same_text),
        file_stem=stored.file_stem,
        override=stored.override,
        name=graded.name or stored.name,
        aliases=graded.aliases or stored.aliases,
        notes=(*(note for note in graded.notes if note.code != CODE), *doubts),
        former_digest=former if same_text else "",
        replaced_digests=tuple(sorted(digests)),
        passed_over=tuple(sorted(others - {_attempt_hash(new)})),
        by_hand=by_hand or (confirmed and stored.by_hand),
    )


def _with_times(graded: Result, stored: Result, new: Submission, same_text: bool) -> Result:
    """Carry a time or a late mark over within one attempt. A new upload is another attempt."""
    again = stored.order and new.order and (stored.order, stored.late) != (new.order, new.late)
    is_copy = not new.order  # so the lack of a late mark says nothing
    if again or not same_text:
        time = stored.given_time or stored.download_time
        was_late = is_copy and not time and (stored.late or stored.replaced_late)
        return replace(graded, replaced_time=time or stored.replaced_time, replaced_late=was_late)
    return replace(
        graded,
        late=graded.late or (is_copy and stored.late),
        replaced_late=is_copy and stored.replaced_late,
        download_time=new.download_time or stored.download_time,
        given_time=stored.given_time,
        replaced_time=stored.replaced_time,
    )


def presumed(stored: Result, new: Result) -> Result:
    """Accept an undated attempt as the newer, but send it to review if it lowers the grade."""
    before, after = stored.rubric_score, new.rubric_score
    if before is None or after is None or after * stored.max_score >= before * new.max_score:
        return new
    return doubted(new, _TWO, f"{new.origin} was graded, and {stored.origin} had scored more")


def kept(stored: Result, new: Submission, choice: Choice) -> Result:
    """Return `stored`, with a record that `new` was seen and does not count."""
    others = {*stored.passed_over, _attempt_hash(new)}
    digests = {*stored.replaced_digests, new.digest} - {stored.source_digest}
    if choice == "unclear":
        stored = doubted(stored, _TWO, f"{stored.origin} was graded, and not {new.origin}")
    return replace(
        stored, passed_over=tuple(sorted(others)), replaced_digests=tuple(sorted(digests))
    )


def doubted(result: Result, message: str, evidence: str) -> Result:
    private = f"{evidence}; check the one that counts alone, with --id, into the same --out"
    note = Finding(CODE, message, "an instructor will look", review=True, private=private)
    return replace(result, notes=(*(each for each in result.notes if each.code != CODE), note))


def _attempt_hash(attempt: Result | Submission) -> str:
    digest = attempt.source_digest if isinstance(attempt, Result) else attempt.digest
    place = attempt.order or attempt.origin
    return hashlib.sha256(ascii((digest, place)).encode()).hexdigest()[:16]
