"""The assignments that ship with the grader, and copying one to start from."""

from __future__ import annotations

import functools
import hashlib
import os
import re
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from grader.errors import InputError
from grader.files.settings import Table, read_toml, suggestion

SETTINGS_NAME = "assignment.toml"
CHECKER_NAME = "checker.py"
CMAKE_LISTS = "CMakeLists.txt"
MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
BUILD_FILES = (*MAKEFILES, CMAKE_LISTS)
"""The first of these that a folder has says how to build."""

_PACKAGE = Path(__file__).parent.parent


def bundled_assignments() -> dict[str, Path]:
    """Find the bundled assignments, which a wheel has inside and a checkout in reference/."""
    return _bundled_with(SETTINGS_NAME)


def bundled_checkers() -> dict[str, Path]:
    """Find the folder of each checker that `checker = "NAME"` may ask for."""
    return _bundled_with(CHECKER_NAME)


def _bundled_with(name: str) -> dict[str, Path]:
    inside = _PACKAGE / "_bundled"
    root = inside if inside.is_dir() else _PACKAGE.parent / "reference"
    return {path.parent.name: path.parent for path in sorted(root.glob(f"*/{name}"))}


def find_assignment(name: str) -> Path:
    """Find an assignment. A name that could mean a bundled one or a folder is refused.

    That folder may be the instructor's edited copy, or a student's with a checker.py of their own.
    """
    bundled = bundled_assignments()
    if name in bundled:
        if os.path.isfile(Path(name, SETTINGS_NAME)) and not bundled[name].samefile(name):
            problem = f"{name} is both a bundled assignment and a folder here with {SETTINGS_NAME}"
            hint = f"give ./{name} for the folder, if it is yours, or {bundled[name]} for the other"
            raise InputError(problem, hint)
        return bundled[name]
    folder = Path(name).parent if Path(name).name == SETTINGS_NAME else Path(name)
    if not folder.is_dir():
        hint = suggestion(name, bundled, "bundled assignments")
        raise InputError(f"no assignment or folder is called {name}", hint)
    if not (folder / SETTINGS_NAME).exists():
        raise InputError(f"{folder} has no {SETTINGS_NAME}", "start one with `grader init DIR`")
    return folder


def start_assignment(source: Path, target: Path) -> list[Path]:
    """Copy an assignment to edit. A bundled checker is only named, so that its fixes reach it."""
    if not any(map(source.samefile, bundled_checkers().values())):
        return copy_assignment(source, target)
    written = copy_assignment(source, target, without=python_files(source))
    settings = target / SETTINGS_NAME
    key = f'checker = "{source.resolve().name}"  # to write your own, remove this line'
    settings.write_bytes(re.sub(rb"(?m)^(?=title =)", f"{key}\n".encode(), settings.read_bytes()))
    return written


def copy_assignment(source: Path, target: Path, without: Collection[Path] = ()) -> list[Path]:
    """Copy an assignment as writable files that keep their execute bits, and return their paths."""
    refuse_occupied(target)
    written = []
    emptied = {name.parent.as_posix() for name in without}
    for folder in (folder for folder in assignment_folders(source) if folder not in emptied):
        (target / folder).mkdir(parents=True, exist_ok=True)
    names = dict.fromkeys((*assignment_files(source), *_provided_dot_files(source)))
    for name in (name for name in names if name not in without):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        written.append(copy := shutil.copyfile(source / name, target / name))
        copy.chmod(copy.stat().st_mode | ((source / name).stat().st_mode & 0o111))
    return written


def _provided_dot_files(folder: Path) -> Iterator[Path]:
    """Yield the files that are provided by a path with a dot file or a dot folder in it."""
    path = folder / SETTINGS_NAME
    build = Table(path, read_toml(path)[1] if path.is_file() else {}).table("build")
    for name in map(Path, build.strings("provided", [])):
        if any(part.startswith(".") for part in name.parts) and ".." not in name.parts:
            inside = (name / each for each in assignment_files(folder / name))
            yield from [name] if (folder / name).is_file() else inside


def refuse_occupied(target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} already exists and is not empty", "choose a new folder")


def checker_members(folder: Path) -> dict[str, bytes]:
    """Read the bundled checker in `folder`, under the names that it has in this package."""
    home = f"grader/_bundled/{folder.name}"
    return {
        f"{home}/{name.as_posix()}": (folder / name).read_bytes() for name in python_files(folder)
    }


@functools.cache
def own_digest() -> str:
    """Return a checksum of this package, for cached values that its code has worked out."""
    digest, top = hashlib.sha256(), str(_PACKAGE)
    for parent, folders, names in os.walk(top):  # with strings, as `Path` takes three times as long
        folders[:] = sorted(name for name in folders if not name.startswith((".", "_")))
        for name in sorted(name for name in names if not name.startswith(".")):
            with open(f"{parent}/{name}", "rb", buffering=0) as file:
                data = file.read()
            digest.update(f"{parent[len(top) :]}/{name} {len(data)} ".encode() + data)
    return digest.hexdigest()[:32]


def assignment_files(folder: Path) -> list[Path]:
    """List a folder's files by relative path, without dot files, Python's caches or results."""
    found = [within / name for within, names in _walk(folder) for name in names]
    return sorted(found, key=lambda name: name.parts)  # Windows's paths would ignore case


def python_files(folder: Path) -> list[Path]:
    return [name for name in assignment_files(folder) if name.suffix == ".py"]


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
