"""Join a run to the results that were already stored."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from grader.course.lateness.policy import tried_on
from grader.course.store import attempts, completing, wrong_download
from grader.course.store.attempts import Manner
from grader.course.store.wrong_download import Files
from grader.model import ClassResults, FileFate, Result, Submission

if TYPE_CHECKING:
    from grader.course.lateness.times import Times

_UNSAFE = re.compile(r"[^\w .,'()@+=-]|^[ .-]|[ .]$")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # on Windows


@dataclass(frozen=True)
class Addition:
    """An addition is what one `check` adds to the stored results."""

    results: ClassResults
    submissions: Sequence[Submission]
    manner: Manner
    regraded: Sequence[Result] = ()
    """These stored attempts outrank this run's, and were graded again under its rules."""
    times: Times | None = None
    replaces_assignment: bool = False
    """A person has said that the run's assignment is to take the place of the stored one."""
    replaces_attempts: bool = False
    """A person has said that this is the right download, whatever it does to the grades."""


def merge(
    earlier: ClassResults | None, run: Addition, files_of: Callable[[Result], Files]
) -> ClassResults:
    """Merge a run into the results, keeping other students and grades that we failed to repeat.

    `files_of` reads the sources that a stored result grades.
    """
    earlier = earlier or replace(run.results, submissions=(), entries=())
    by_id = {result.id: result for result in earlier.submissions}
    stems = {_folded(result.file_stem) for result in by_id.values()}
    offered = {submission.id: submission for submission in run.submissions}
    regraded = {result.id: result for result in run.regraded}
    any_graded = any(result.error is None for result in run.results.submissions)
    sources = run.results.graded_with.sources if run.results.graded_with else ()
    outranked, suspects = {}, set()
    for result in run.results.submissions:
        old, new = by_id.get(result.id), offered[result.id]
        if old is None:
            result = replace(result, file_stem=safe_stem(result.id, stems))
            by_id[result.id] = attempts.first(new, result, run.manner)
            continue
        choice, is_same = attempts.choose(old, new, run.manner), attempts.is_same_work(old, new)
        files = new.files if is_same else files_of(old)
        if choice in ("new", "presumably new"):
            if is_same and _still_holds(old, result, any_graded):
                result = _with_grade(result, old)
            result = attempts.taken(old, files, new, _as_first_timed(result, old), run.manner)
            result = result if choice == "new" else attempts.presumed(old, result)
            is_meant = _is_meant(run, old, new, is_only=len(by_id) == 1)
            if not is_meant and wrong_download.is_another_program(old, files, result, new.files):
                result = wrong_download.doubted(result, old)
                suspects.add(old.id)
        else:
            stored = _regraded(old, regraded.get(old.id), result, any_graded)
            # The right download may have come after the wrong one, or again to undo it.
            if not (run.replaces_attempts or old.attempt.by_hand) and (
                wrong_download.is_collapse(result, stored)
                or wrong_download.is_another_program(result, new.files, stored, files)
            ):
                stored = wrong_download.doubted(stored, result)
            stored = completing.with_earlier_documents(stored, new)
            result = outranked[old.id] = attempts.kept(stored, files, new, choice)
        by_id[old.id] = attempts.noting_left_out(result, sources)
    if times := run.times:
        by_id |= _timed(by_id, times, offered.keys(), outranked.keys(), run.manner)
    entries = [_superseded(entry, outranked) for entry in run.results.entries]
    paths, replaced = {entry.path for entry in entries}, offered.keys() - outranked.keys()
    kept = (
        entry
        for entry in earlier.entries
        if entry.submission not in replaced and entry.path not in paths
    )
    policy = run.results.late
    merged = replace(
        run.results if any_graded else earlier,
        submissions=tuple(by_id[student] for student in sorted(by_id)),
        entries=(*kept, *entries),
        late=policy and tried_on((result.attempt for result in by_id.values()), policy),
    )
    if not run.replaces_attempts:
        wrong_download.refuse_collapse(earlier, merged, offered.keys(), suspects)
    return merged


def _is_meant(run: Addition, old: Result, new: Submission, *, is_only: bool) -> bool:
    """Tell whether a person asked for a replacement, edited in place or checks their own work."""
    is_own = is_only and run.manner == "alone" and not new.attempt.order
    is_in_place = new.attempt.origin == old.attempt.origin
    return run.replaces_attempts or run.manner == "by id" or is_in_place or is_own


def _regraded(old: Result, again: Result | None, outranked: Result, any_graded: bool) -> Result:
    """Return a stored attempt that still counts, with its grade under this run's rules."""
    if again and again.source_digest == old.source_digest:
        again = _as_first_timed(again, old)
        return old if _still_holds(old, again, any_graded) else _with_grade(old, again)
    if any_graded and old.assignment_digest != outranked.assignment_digest:
        return attempts.not_regraded(old)
    return old


def _timed(
    results: Mapping[str, Result],
    times: Times,
    offered: Collection[str],
    outranked: Collection[str],
    manner: Manner,
) -> dict[str, Result]:
    """Return the results that `times` lists. The run `offered` work for some of them."""
    timed = {}
    for student, time in times.by_id.items():
        result = results[student]
        # The time of an attempt that does not count must not pass to the one that does.
        is_old = student not in offered and time == result.history.replaced_time
        if not (is_old or student in outranked):
            result = _with_time(result, times, manner == "by id" and student in offered)
        timed[student] = replace(result, own_due=times.due.get(student, result.own_due))
    return timed


def _with_time(result: Result, times: Times, insists: bool) -> Result:
    """Give a result its listed time, unless its files are known to have come before that."""
    attempt, time = result.attempt, times.by_id[result.id]
    is_own = attempt.given_time not in ("", result.history.replaced_time)
    if is_own and (attempt.repeats or times.is_from_lms) and not insists:
        time = min(time, attempt.given_time)
    return replace(result, attempt=replace(attempt, given_time=time))


def _still_holds(old: Result, new: Result, others_regraded: bool) -> bool:
    """Tell whether `new` is ungraded while `old` has a grade under the class's present rules."""
    same_rules = old.assignment_digest == new.assignment_digest or not others_regraded
    return new.error is not None and old.error is None and same_rules


def _as_first_timed(new: Result, old: Result) -> Result:
    """Keep the old run times if nothing else changed, so that a regrade leaves the files alone."""
    same = all(
        getattr(new, name) == getattr(old, name)
        for name in ("source_digest", "assignment_digest", "criteria")
    )
    was_timed = any(criterion.milliseconds for criterion in old.criteria)
    return replace(new, criteria=old.criteria) if same and was_timed else new


def _with_grade(attempt: Result, graded: Result) -> Result:
    return replace(
        attempt,
        criteria=graded.criteria,
        notes=graded.notes,
        stakes=graded.stakes,
        error=graded.error,
        assignment_digest=graded.assignment_digest,
    )


def _superseded(entry: FileFate, outranked: dict[str, Result]) -> FileFate:
    if entry.fate == "graded" and (later := outranked.get(entry.submission or "")):
        return replace(entry, fate="superseded", reason=f"by {later.attempt.origin}")
    return entry


def _folded(stem: str) -> str:
    """Fold a file name as a file system does that ignores case and the encoding of accents."""
    return unicodedata.normalize("NFKD", stem).casefold()


def safe_stem(student: str, taken: set[str]) -> str:
    stem = _UNSAFE.sub("_", student).encode()[:120].decode(errors="ignore")
    if stem != student or not stem or _DEVICE.fullmatch(stem) or _folded(stem) in taken:
        mark = hashlib.sha256(student.encode(errors="surrogatepass")).hexdigest()[:10]
        stem = f"{stem.replace('.', '_')}~{mark}"  # no id with a tilde is used as it is
    taken.add(_folded(stem))
    return stem
