"""Read and write the sources/ folder, which holds each student's files as they were graded."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from grader.course.store import attempts
from grader.files.writing import update_file
from grader.model import Doubt, Result, Submission, digest_of
from grader.text.shown import decode


def read_sources(out: Path, result: Result) -> dict[str, bytes]:
    """Read the files that `result` grades, or nothing if they differ, as they may after a kill."""
    files = _files(out / "sources" / result.file_stem)
    return files if digest_of(files) == result.source_digest else {}


def source_texts(out: Path, result: Result) -> dict[str, str]:
    return {name: decode(data) for name, data in read_sources(out, result).items()}


def write_sources(out: Path, result: Result, files: Mapping[str, bytes]) -> None:
    """Store a student's sources, and keep any that they replace under earlier/."""
    folder = out / "sources" / result.file_stem
    if (stored := _files(folder)) == files:
        return
    if stored:
        earlier = out / "earlier" / result.file_stem / digest_of(stored)[:8]
        for name, data in stored.items():
            update_file(earlier / name, data)
    if stored.keys() - files.keys():
        shutil.rmtree(folder)
    for name, data in files.items():
        update_file(folder / name, data)


def stored_submission(out: Path, result: Result) -> Submission | None:
    """Rebuild the submission that `result` grades from sources/, so that it can be regraded."""
    if not (files := read_sources(out, result)):
        return None
    of_attempt = ("source-renamed", "source-encoding", attempts.CODE)
    notes = tuple(note for note in result.notes if note.code in of_attempt)
    stakes = result.stakes
    doubts = tuple(Doubt(note, stakes[note.code]) for note in result.notes if note.code in stakes)
    return Submission(result.student, files, result.attempt, notes=notes, doubts=doubts)


def _files(folder: Path) -> dict[str, bytes]:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(paths)
        if path.is_file() and not path.name.startswith(".")  # a draft, or .DS_Store
    }
