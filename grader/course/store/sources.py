"""Read and write the sources/ folder, which holds each student's files as they were graded."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, islice
from pathlib import Path

from grader.course.store import attempts
from grader.files.writing import update_file
from grader.model import DOCUMENT_NOTES, Doubt, Result, Submission, digest_of
from grader.text.shown import decode

_MOST_TRIES = 500


def read_sources(out: Path, result: Result) -> dict[str, bytes]:
    """Read the files that `result` grades, or nothing if they differ, as they may after a kill.

    Whatever else has come to lie beside them is left out.
    """
    folder = out / "sources" / result.file_stem
    found = _files(folder, result.source_names or _names(folder))
    choices = [found] if result.source_names else islice(_subsets(found), _MOST_TRIES)
    return next((files for files in choices if digest_of(files) == attempts.code_of(result)), {})


def source_texts(out: Path, result: Result) -> dict[str, str]:
    return {name: decode(data) for name, data in read_sources(out, result).items()}


def write_sources(
    out: Path, result: Result, files: Mapping[str, bytes], was: Result | None
) -> None:
    """Store a student's sources, and keep under earlier/ those of the result that there `was`."""
    folder = out / "sources" / result.file_stem
    if (stored := read_sources(out, was) if was else {}) == files:
        return
    digest = was.source_digest if was and stored else ""
    stored = stored or _files(folder, _names(folder))
    earlier = earlier_folder(out, result, digest or digest_of(stored))
    for name, data in stored.items() if stored != files else ():
        update_file(earlier / name, data)
    for name in stored.keys() - files.keys():
        (folder / name).unlink()
        with contextlib.suppress(OSError):  # a file may be about to take an empty folder's name
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    for name, data in files.items():
        update_file(folder / name, data)


def earlier_folder(out: Path, result: Result, digest: str) -> Path:
    return out / "earlier" / result.file_stem / digest[:8]


def stored_submission(out: Path, result: Result) -> Submission | None:
    """Rebuild the submission that `result` grades from sources/, so that it can be regraded."""
    if not (files := read_sources(out, result)):
        return None
    of_attempt = ("source-renamed", "source-encoding", attempts.CODE, *DOCUMENT_NOTES)
    notes = tuple(note for note in result.notes if note.code in of_attempt)
    stakes = result.stakes
    doubts = tuple(Doubt(note, stakes[note.code]) for note in result.notes if note.code in stakes)
    return Submission(
        result.student,
        files,
        result.attempt,
        notes=notes,
        doubts=doubts,
        documents=result.documents,
        known_as=result.source_digest,
    )


def _names(folder: Path) -> list[str]:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    # A name that starts with a dot is a draft, or .DS_Store.
    return [path.relative_to(folder).as_posix() for path in paths if not path.name.startswith(".")]


def _files(folder: Path, names: Iterable[str]) -> dict[str, bytes]:
    return {name: path.read_bytes() for name in sorted(names) if (path := folder / name).is_file()}


def _subsets(files: dict[str, bytes]) -> Iterator[dict[str, bytes]]:
    """Yield what may have been graded, for a result that does not name its sources.

    The likeliest come first: all the files but a few, or only a few of them.
    """
    for count in range(len(files) // 2 + 1):
        for few in combinations(files, count):
            yield {name: data for name, data in files.items() if name not in few}
            yield {name: files[name] for name in few}
