"""The assignments that ship with the grader, and copying one to start from."""

from __future__ import annotations

import functools
import os
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from grader.errors import InputError
from grader.files.settings import suggestion
from grader.model import digest_of

SETTINGS_NAME = "assignment.toml"
CMAKE_LISTS = "CMakeLists.txt"
MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
BUILD_FILES = (*MAKEFILES, CMAKE_LISTS)
"""The first of these that a folder has says how to build."""

_PACKAGE = Path(__file__).parent.parent


def bundled_assignments() -> dict[str, Path]:
    """Find the bundled assignments, which a wheel has inside and a checkout in reference/."""
    inside = _PACKAGE / "_bundled"
    root = inside if inside.is_dir() else _PACKAGE.parent / "reference"
    return {path.parent.name: path.parent for path in sorted(root.glob(f"*/{SETTINGS_NAME}"))}


def find_assignment(name: str) -> Path:
    """Find an assignment. A bundled name wins over a folder, which could be a student's."""
    bundled = bundled_assignments()
    if name in bundled:
        return bundled[name]
    folder = Path(name).parent if Path(name).name == SETTINGS_NAME else Path(name)
    if not folder.is_dir():
        hint = suggestion(name, bundled, "bundled assignments")
        raise InputError(f"no assignment or folder is called {name}", hint)
    if not (folder / SETTINGS_NAME).exists():
        raise InputError(f"{folder} has no {SETTINGS_NAME}", "start one with `grader init DIR`")
    return folder


def copy_assignment(source: Path, target: Path) -> list[Path]:
    """Copy an assignment as writable files, and return their paths."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} already exists and is not empty", "choose a new folder")
    written = []
    for folder in assignment_folders(source):
        (target / folder).mkdir(parents=True, exist_ok=True)
    for name in assignment_files(source):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        written.append(shutil.copyfile(source / name, target / name))
    return written


def own_files(without: Collection[str]) -> dict[str, bytes]:
    """Read this package's files, with no bundled assignment and `without` some folders."""
    return {
        f"grader/{name.as_posix()}": (_PACKAGE / name).read_bytes()
        for name in assignment_files(_PACKAGE)
        if not any(map(name.is_relative_to, ("_bundled", *without)))
    }


@functools.cache
def own_digest() -> str:
    """Return a checksum of this package, for cached values that its code has worked out."""
    return digest_of(own_files(without=()))


def assignment_files(folder: Path) -> list[Path]:
    """List a folder's files by relative path, without dot files, Python's caches or results."""
    found = [within / name for within, names in _walk(folder) for name in names]
    return sorted(found, key=lambda name: name.parts)  # Windows's paths would ignore case


def assignment_folders(folder: Path) -> list[str]:
    """List the folders that `assignment_files` looks into, below the top one."""
    return sorted(within.as_posix() for within, _ in _walk(folder) if within.parts)


def _walk(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    skipped = (".", "__pycache__", "grader-results")
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(skipped)]
        kept = (name for name in names if not name.startswith(skipped))
        files = [name for name in kept if os.path.isfile(os.path.join(parent, name))]
        yield Path(parent).relative_to(folder), files
