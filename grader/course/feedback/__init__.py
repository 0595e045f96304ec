"""Pack every student's feedback in a zip that their LMS takes back. In any doubt, it is left out.

docs/reference/gradebooks.md has the rules.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.course.feedback import canvas, moodle
from grader.course.feedback.origins import (
    BRIGHTSPACE,
    CANVAS,
    FEEDBACK,
    MOODLE,
    Origin,
    Withheld,
    origin_of,
)
from grader.course.feedback.outcome import Packed, summary
from grader.files.packing import zipped
from grader.model import ClassResults, FileFate, Result, Student
from grader.reports.feedback import result_text

__all__ = ["may_replace", "pack", "summary"]

_ZIP_COMMENT = b"grader feedback"


def may_replace(path: Path) -> bool:
    """Tell whether `path` is free, or an earlier zip of feedback. Any other may be the download."""
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(_ZIP_COMMENT)))
        return file.read() in (b"", _ZIP_COMMENT)


def pack(
    results: ClassResults,
    only: Collection[str] = (),
    *,
    include_review: bool = False,
    worksheet: bytes | None = None,
) -> Packed:
    """Pack feedback for the ids in `only`, or for all. The whole class shows what is in doubt."""
    origins, misnamed = _origins(results.counted)
    doubts = misnamed | _doubts(origins, worksheet)
    chosen = [result for result in results.counted if not only or result.id in only]
    lms = _commonest(chosen, origins)
    files_of = defaultdict(list)
    for file in results.entries:
        files_of[file.submission].append(file)

    entries: dict[str, bytes] = {}
    sent, held, left_out = [], [], []
    for result in chosen:
        if result.status == "ungraded" or (result.status == "review" and not include_review):
            held.append(result)
            continue
        try:
            if not lms:
                # The name came with the file, so after --id it may be a classmate's.
                own = (
                    replace(result, student=Student(result.id)) if result.id in misnamed else result
                )
                name, data = f"{result.file_stem}.txt", result_text(own).encode()
            elif result.id in doubts:
                raise Withheld(doubts[result.id])
            else:
                name, data = _entry(lms, result, origins.get(result.id), files_of[result.id])
        except Withheld as reason:
            left_out.append((result, str(reason)))
        else:
            entries[name] = data
            sent.append(result)
    archive = zipped(dict(sorted(entries.items())), comment=_ZIP_COMMENT)
    return Packed(archive, lms, tuple(sent), tuple(held), tuple(left_out))


def _origins(results: Sequence[Result]) -> tuple[dict[str, Origin], dict[str, str]]:
    """Return, by id, the origins that name their student, and what is wrong with the others."""
    origins, misnamed = {}, {}
    for result in results:
        try:
            if origin := origin_of(result, result.attempt.origin):
                origins[result.id] = origin
        except Withheld as reason:
            misnamed[result.id] = str(reason)
    return origins, misnamed


def _doubts(origins: Mapping[str, Origin], worksheet: bytes | None) -> dict[str, str]:
    claims = Counter((origin.lms, origin.user) for origin in origins.values())
    doubts = {
        key: f"another result has the same number in {origin.lms}"
        for key, origin in origins.items()
        if claims[origin.lms, origin.user] > 1
    }
    from_moodle = {key: origin for key, origin in origins.items() if origin.lms == MOODLE}
    return doubts if worksheet is None else doubts | moodle.doubts(from_moodle, worksheet)


def _commonest(results: Sequence[Result], origins: Mapping[str, Origin]) -> str:
    """Return the LMS that most of the work came from, or "" if that is none that takes a zip."""
    votes = Counter(
        origins[result.id].lms if result.id in origins else ""
        for result in results
        if result.id in origins or not result.attempt.by_hand
    )
    return max(votes, key=lambda lms: (votes[lms], lms), default="")


def _entry(
    lms: str, result: Result, origin: Origin | None, files: Sequence[FileFate]
) -> tuple[str, bytes]:
    if origin is None:
        raise Withheld(f"the work is from {result.attempt.origin}, not from a {lms} download")
    if origin.lms != lms:
        raise Withheld(f"the work is from {origin.lms}; give their ids for a zip of their own")
    text = result_text(result)
    if lms == CANVAS:
        return canvas.entry(result, origin, files, text)
    if lms == MOODLE:
        if not origin.user:
            raise Withheld(f"{MOODLE} takes no file for its default group, which has no number")
        folder = f"{origin.name.replace('_', ' ')}_{origin.user}_assignsubmission_file"
        return f"{folder}/{FEEDBACK}", text.encode()
    if result.attempt.by_hand:
        raise Withheld(f"it was given by hand, and only a name ties it to {BRIGHTSPACE}'s number")
    if origin.file:
        return origin.entry.removesuffix(origin.file) + FEEDBACK, text.encode()
    return re.sub(r"\.?zip$", "", origin.entry) + f"/{FEEDBACK}", text.encode()
