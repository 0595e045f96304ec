"""Keep other output from replacing a file of an --out folder."""

from __future__ import annotations

import os
from pathlib import Path

from grader.course.store import backup
from grader.errors import InputError

_STORED = (
    *("results.json", "overrides.toml", "scores.csv", "junit.xml", "report.html"),
    *("decisions.json", "shares.json", "feedback", "sources", "earlier", "marking"),
    *("similar.html", "similar.csv"),
    "documents",
    *(backup.FOLDER, ".lock", ".stamp.json", ".summary.json", "exports.json"),
)


def refuse_stored_file(path: Path) -> None:
    """Refuse an output path that would replace a file of any --out folder."""
    path = Path(os.path.realpath(path))
    for folder in path.parents:
        first = path.relative_to(folder).parts[0].casefold()
        if first in _STORED and (folder / "results.json").exists():
            raise InputError(f"{path} belongs to the results in {folder}", "give --to a new name")
