"""Decide which of a student's attempts counts, in whatever order they are graded."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from grader.course.store import migrations
from grader.grading.doubts import weighed
from grader.model import Attempt, Doubt, Finding, History, Result, Student, Submission
from grader.text.shown import clip, some

CODE = "attempt-unclear"
_INCOMPLETE = "attempt-incomplete"
_TWO = "there are two attempts, and nothing shows which is the later"
_NOT_REGRADED = "the attempt that counts could not be graded again under the new rules"

Manner = Literal["in a class", "alone", "by id"]
"""A manner says how an attempt was given to `check`."""

Choice = Literal["new", "presumably new", "stored", "unclear"]


def choose(stored: Result, new: Submission, manner: Manner) -> Choice:
    """Choose between a stored attempt and a new one, as docs/reference/submissions.md tabulates."""
    if manner == "by id":
        return "new"
    was, now = stored.attempt, new.attempt
    digests = migrations.digests_for(stored, new)
    same_text = stored.source_digest in digests
    if new.code_digest != code_of(stored):  # it may have been seen before documents were asked for
        digests |= {new.code_digest}
    seen = any(_attempt_hash(digest, now) in stored.history.passed_over for digest in digests)
    replaced = not digests.isdisjoint(stored.history.replaced_digests)
    dated = _are_dated_alike(was, now)
    may_be_by_hand = replaced and migrations.predates_attempts(stored)
    if may_be_by_hand and manner == "in a class" and now.origin != was.origin:
        return "unclear" if dated and not _is_older(now, was) else "stored"
    if dated and not (same_text and was.order == now.order):
        overruled = seen and was.by_hand and manner == "in a class"
        return "stored" if _is_older(now, was) or overruled else "new"
    if same_text or now.origin == was.origin:
        return "new"
    if was.commit_time and now.commit_time not in ("", was.commit_time) and not was.by_hand:
        return "new" if now.commit_time > was.commit_time else "stored"
    if was.order and now.order:  # two systems' names for one id, so perhaps not one student's
        return "stored" if seen else "unclear"
    if now.order and now.late != was.late and not was.by_hand:
        return "new" if now.late else "stored"
    if manner == "alone":
        return "new"
    if seen or (replaced and was.by_hand):
        return "stored"
    # An old download under a new name looks just like a student who went back to an old text.
    return "unclear" if replaced or was.by_hand else "presumably new"


def code_of(result: Result) -> str:
    """Return the digest of a result's sources, without its documents."""
    return result.code_digest or result.source_digest


def precedes(new: Submission, stored: Result) -> bool:
    """Tell whether an LMS shows `new` to be an earlier upload than the stored one."""
    was, now = stored.attempt, new.attempt
    return _are_dated_alike(was, now) and _is_older(now, was)


def was_seen_as_code(stored: Result, new: Submission) -> bool:
    """Tell whether an upload with documents was checked before, when only its code counted."""
    hashes = {_attempt_hash(digest, new.attempt) for digest in (new.code_digest, code_of(stored))}
    return bool(new.documents.files) and not hashes.isdisjoint(stored.history.passed_over)


def _are_dated_alike(one: Attempt, other: Attempt) -> bool:
    return bool(one.order and other.order) and one.order.isdigit() == other.order.isdigit()


def _is_older(one: Attempt, other: Attempt) -> bool:
    return one.rank < other.rank


def is_same_work(stored: Result, new: Submission) -> bool:
    """Tell whether `stored` grades the very sources and documents that `new` holds."""
    return stored.source_digest in migrations.digests_for(stored, new)


def first(new: Submission, graded: Result, manner: Manner) -> Result:
    """Return `graded`, the result of `new`, as a student's first."""
    by_hand = manner == "by id" or (manner == "alone" and not new.attempt.order)
    return replace(graded, attempt=replace(new.attempt, by_hand=by_hand), history=new.history)


def taken(
    stored: Result, had: Collection[str], new: Submission, graded: Result, manner: Manner
) -> Result:
    """Return `graded`, the result of `new`, in place of `stored`, which `had` these files."""
    graded, was, past = first(new, graded, manner), stored.attempt, stored.history
    same_text = is_same_work(stored, new)
    confirmed = same_text and not graded.attempt.by_hand
    attempt = replace(graded.attempt, by_hand=graded.attempt.by_hand or (confirmed and was.by_hand))
    is_copy = not attempt.order  # so the lack of a late mark says nothing
    if same_text:
        attempt = replace(
            attempt.with_earliest_time(was), late=attempt.late or (is_copy and was.late)
        )
        past = replace(past, replaced_late=is_copy and past.replaced_late)
    else:
        time = was.given_time or was.download_time
        was_late = is_copy and not time and (was.is_marked_late or past.replaced_late)
        past = replace(past, replaced_time=time or past.replaced_time, replaced_late=was_late)
    # What an attempt in the same download has, `source-not-built` names already.
    had = () if stored.source_digest in new.history.replaced_digests else had
    past = replace(past, left_out=tuple(sorted({*past.left_out, *had} - {*new.files})))
    former = stored.source_digest if migrations.predates_attempts(stored) else stored.former_digest
    doubts = [
        n for n in stored.notes if confirmed and n.code == CODE and n.message != _NOT_REGRADED
    ]
    own, known = graded.student, stored.student
    result = replace(
        graded,
        student=Student(own.id, own.name or known.name, own.aliases or known.aliases),
        attempt=attempt,
        history=past,
        notes=(*(note for note in graded.notes if note.code != CODE), *doubts),
        former_digest=former if same_text else "",
        file_stem=stored.file_stem,
        override=stored.override,
        own_due=stored.own_due,
    )
    return _having_seen(result, stored.source_digest, was, new.history)


def presumed(stored: Result, new: Result) -> Result:
    """Accept an undated attempt as the newer, but send it to review if it lowers the grade."""
    before, after = stored.rubric_score, new.rubric_score
    if before is None or after is None or after * stored.max_score >= before * new.max_score:
        return new
    evidence = f"{new.attempt.origin} was graded, and {stored.attempt.origin} had scored more"
    return doubted(new, _TWO, evidence)


def kept(stored: Result, has: Collection[str], new: Submission, choice: Choice) -> Result:
    """Return `stored`, which `has` these files, with a record that `new` does not count."""
    was, now = stored.attempt, new.attempt
    if choice == "unclear":
        stored = doubted(stored, _TWO, f"{was.origin} was graded, and not {now.origin}")
    elif is_same_work(stored, new):
        stored = replace(stored, attempt=was.with_earliest_time(now))
    elif has and now.order and _is_older(now, was):
        left_out = sorted({*stored.history.left_out, *new.files} - {*has})
        stored = replace(stored, history=replace(stored.history, left_out=tuple(left_out)))
    return _having_seen(stored, new.digest, now, new.history)


def noting_left_out(result: Result, sources: Collection[str]) -> Result:
    """Ask for review if a file that only an earlier attempt has may have cost points.

    One of the assignment's own `sources` is always needed, and another file only by a build.
    """
    notes = tuple(note for note in result.notes if note.code != _INCOMPLETE)
    if files := result.history.left_out:
        note = Finding(
            _INCOMPLETE,
            f"this attempt lacks {some([clip(name) for name in files])}, which an earlier one had",
            "each attempt is graded on its own, so hand in all of the files together",
            private=f"earlier/{result.file_stem}/ holds the attempts that this one replaced; "
            "check one, or a folder with the files of both, with --id",
        )
        doubt = Doubt(note, "if points are lost" if {*files} & {*sources} else "if nothing runs")
        notes += tuple(each for each in weighed([doubt], result.criteria) if each.review)
    return replace(result, notes=notes)


def not_regraded(result: Result) -> Result:
    """Ask for review of a grade under old rules, until its sources are checked again."""
    if any(note.code == CODE for note in result.notes):
        return result
    return doubted(result, _NOT_REGRADED, f"sources/ no longer holds {result.attempt.origin}")


def doubted(result: Result, message: str, evidence: str) -> Result:
    private = f"{evidence}; check the one that counts alone, with --id, into the same --out"
    note = Finding(CODE, message, "an instructor will look", review=True, private=private)
    return replace(result, notes=(*(each for each in result.notes if each.code != CODE), note))


def _having_seen(result: Result, digest: str, other: Attempt, more: History) -> Result:
    """Record another attempt, with sources of that `digest`, and `more` from its download."""
    past, own = result.history, result.source_digest
    digests = {*past.replaced_digests, *more.replaced_digests, digest} - {own}
    hashes = {*past.passed_over, _attempt_hash(digest, other)} - {
        _attempt_hash(own, result.attempt)
    }
    past = replace(past, replaced_digests=tuple(sorted(digests)), passed_over=tuple(sorted(hashes)))
    return replace(result, history=past)


def _attempt_hash(digest: str, attempt: Attempt) -> str:
    place = attempt.order or attempt.origin
    return hashlib.sha256(ascii((digest, place)).encode()).hexdigest()[:16]
