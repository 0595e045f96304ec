"""Keep backup/, from which a stored file is made whole when an older one takes its place.

A sync client does that unasked. Each file is written before its copy, so after a kill it is the
copy that lags.
"""

from __future__ import annotations

import contextlib
from pathlib import Path

from grader.files.writing import replace_file, update_file

FOLDER = "backup"

Notice = tuple[str, str]
"""A notice is a message and a hint."""


def copy_of(path: Path) -> Path:
    return path.parent / FOLDER / path.name


def write_with_copy(path: Path, data: bytes) -> None:
    replace_file(path, data, durable=True)
    update_file(copy_of(path), data)


def set_aside(out: Path) -> None:
    """Rename the copies, so that nothing is restored from them unasked and yet none is lost."""
    for name in ("results.json", "decisions.json", "overrides.json"):
        with contextlib.suppress(FileNotFoundError):
            (out / FOLDER / name).replace(out / FOLDER / f"older-{name}")


def restore_results(results: Path) -> Notice:
    """Put the copy in the place of an older results.json, and keep that one too."""
    older = copy_of(results).with_name("older-results.json")
    replace_file(older, results.read_bytes())
    replace_file(results, copy_of(results).read_bytes(), durable=True)
    return (
        f"{results} had been replaced by an older version, so the later one was put back",
        f"to go back on purpose, move {older} there and delete {copy_of(results)}",
    )
