"""Keep backup/, from which a stored file is made whole when an older one takes its place.

A sync client does that unasked. Each file is written before its copy, so after a kill it is the
copy that lags.
"""

from __future__ import annotations

import contextlib
import shutil
from pathlib import Path

from grader.course.store.results_file import revision_in
from grader.files.writing import replace_file, update_file

FOLDER = "backup"

Notice = tuple[str, str]
"""A notice is a message and a hint."""


def copy_of(path: Path) -> Path:
    return path.parent / FOLDER / path.name


def write_with_copy(path: Path, data: bytes) -> None:
    replace_file(path, data, durable=True)
    update_file(copy_of(path), data)


def discard(out: Path) -> None:
    shutil.rmtree(out / FOLDER, ignore_errors=True)


def copied_revision(results: Path) -> int:
    """Return the revision of the copy of results.json, or -1 if there is none that can be read."""
    with contextlib.suppress(OSError), copy_of(results).open("rb") as stream:
        return revision_in(stream.readline())
    return -1


def restore_results(results: Path) -> Notice:
    """Put the copy in the place of an older results.json, and keep that one too."""
    older = copy_of(results).with_name("older-results.json")
    replace_file(older, results.read_bytes())
    replace_file(results, copy_of(results).read_bytes(), durable=True)
    return (
        f"{results} had been replaced by an older version, so the later one was put back",
        f"to go back on purpose, move {older} there and delete {copy_of(results)}",
    )
