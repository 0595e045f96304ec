"""Files and folders, turned into submissions."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.files import plain_text
from grader.model import Entry, Finding, Submission


@dataclass(frozen=True)
class Intake:
    submissions: tuple[Submission, ...]
    single: bool
    layout: str
    entries: tuple[Entry, ...]


def gather(
    paths: Sequence[Path],
    sources: Sequence[str],
    *,
    provided: Collection[str] = (),
    skip: Collection[Path] = (),
    one_student: bool = False,
) -> Intake:
    """Find every student's work under `paths`."""
    found, single = [], len(paths) == 1
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist", "check the spelling of the path")
        if path.is_file():
            key = path.absolute().parent.name if path.name in sources else path.stem
            found.append(_submission(key, path, {sources[0]: path}))
            continue
        folders = [path]
        if not one_student and not (path / sources[0]).is_file():
            single = False
            folders = [child for child in path.iterdir() if child.is_dir() and child not in skip]
        for folder in folders:
            files = {name: folder / name for name in sources if (folder / name).is_file()}
            found.append(_submission(folder.resolve().name, folder, files))
    if not found:
        raise InputError("no submissions found", f"each student's folder should hold {sources[0]}")
    found.sort(key=lambda submission: submission.id)
    return Intake(tuple(found), single, "one submission" if single else "folder per student", ())


def _submission(key: str, origin: Path, files: dict[str, Path]) -> Submission:
    return Submission(
        key,
        {name: plain_text(path.read_bytes()).encode() for name, path in files.items()},
        problem=None if files else Finding("source-missing", "no source was found", review=True),
        origin=str(origin),
        paths={name: str(path) for name, path in files.items()},
    )
