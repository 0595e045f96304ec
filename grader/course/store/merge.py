"""Join a run to the results that were already stored."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.course.store import attempts
from grader.course.store.attempts import Manner
from grader.model import ClassResults, FileFate, Result, Submission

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
    times: Mapping[str, str] = field(default_factory=dict)
    """This maps each student's id to the hand-in time that --times gave."""


def merge(earlier: ClassResults | None, run: Addition) -> ClassResults:
    """Merge a run into the results, keeping other students and grades that we failed to repeat."""
    earlier = earlier or replace(run.results, submissions=(), entries=())
    by_id = {result.id: result for result in earlier.submissions}
    stems = {_folded(result.file_stem) for result in by_id.values()}
    offered = {submission.id: submission for submission in run.submissions}
    regraded = {result.id: result for result in run.regraded}
    any_graded = any(result.error is None for result in run.results.submissions)
    outranked = {}
    for result in run.results.submissions:
        old, new = by_id.get(result.id), offered[result.id]
        if old is None:
            result = replace(result, file_stem=safe_stem(result.id, stems))
            by_id[result.id] = attempts.taken(None, new, result, run.manner)
            continue
        choice = attempts.choose(old, new, run.manner)
        if choice in ("new", "presumably new"):
            if attempts.is_same_work(old, new) and _still_holds(old, result, any_graded):
                result = _with_grade(result, old)
            result = attempts.taken(old, new, _as_first_timed(result, old), run.manner)
            by_id[result.id] = result if choice == "new" else attempts.presumed(old, result)
            continue
        again = regraded.get(old.id)
        if again and again.source_digest == old.source_digest:
            again = _as_first_timed(again, old)
            old = old if _still_holds(old, again, any_graded) else _with_grade(old, again)
        elif any_graded and old.assignment_digest != result.assignment_digest:
            message = "the attempt that counts could not be graded again under the new rules"
            old = attempts.doubted(old, message, f"sources/ no longer holds {old.origin}")
        by_id[old.id] = outranked[old.id] = attempts.kept(old, new, choice)
    for student, time in run.times.items():
        # The time of an attempt that does not count must not pass to the one that does.
        is_old = student not in offered and time == by_id[student].replaced_time
        if not (is_old or student in outranked):
            by_id[student] = replace(by_id[student], given_time=time)
    entries = [_superseded(entry, outranked) for entry in run.results.entries]
    paths, replaced = {entry.path for entry in entries}, offered.keys() - outranked.keys()
    kept = (
        entry
        for entry in earlier.entries
        if entry.submission not in replaced and entry.path not in paths
    )
    return replace(
        run.results if any_graded else earlier,
        submissions=tuple(by_id[student] for student in sorted(by_id)),
        entries=(*kept, *entries),
        late=run.results.late,
    )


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
        error=graded.error,
        assignment_digest=graded.assignment_digest,
    )


def _superseded(entry: FileFate, outranked: dict[str, Result]) -> FileFate:
    if entry.fate == "graded" and (later := outranked.get(entry.submission or "")):
        return replace(entry, fate="superseded", reason=f"by {later.origin}")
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
