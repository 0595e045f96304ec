"""Find the installed libraries that some imports need, to carry them to a machine with no pip."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from importlib import metadata

from grader.errors import GraderFault

_OLDER_PYTHON = re.compile(r"""\s*python_(full_)?version\s*<=?\s*['"]3\.1\d[.\d]*['"]\s*""")
_REINSTALL = "install the grader again with pip, in a virtual environment"


@dataclass(frozen=True)
class Library:
    name: str
    files: dict[str, bytes]
    """These are its licence and its pure Python, which suits any machine."""
    oldest_python: tuple[int, int]


def libraries_for(imported: Collection[str]) -> list[Library]:
    """List the grader's dependencies that have these top-level packages, and all that they need."""
    waiting, unmet = [], {f"{name}/__init__.py" for name in imported}
    for name in _requirements(_installed("queens-grader")):
        if met := unmet & {file.as_posix() for file in _installed(name).files or ()}:
            waiting.append(name)
            unmet -= met
    if unmet:
        raise GraderFault(f"no installed library lists {min(unmet)}", _REINSTALL)
    for name in waiting:
        waiting += (more for more in _requirements(_installed(name)) if more not in waiting)
    return [
        Library(each.name, _files(each), _oldest(each)) for each in map(_installed, sorted(waiting))
    ]


def _installed(name: str) -> metadata.Distribution:
    try:
        return metadata.distribution(name)
    except metadata.PackageNotFoundError:
        raise GraderFault(f"{name} is not installed", _REINSTALL) from None


def _declared(library: metadata.Distribution) -> Iterator[tuple[str, str]]:
    """Yield the name of each requirement, with the marker that says where it applies."""
    for requirement, _, marker in (each.partition(";") for each in library.requires or ()):
        yield re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-"), marker


def _requirements(library: metadata.Distribution) -> list[str]:
    """List what a library needs on Linux, with what it needs on an older Python if that is here."""
    return [
        name
        for name, marker in _declared(library)
        if not marker or (_OLDER_PYTHON.fullmatch(marker) and _is_installed(name))
    ]


def _is_installed(name: str) -> bool:
    return any(True for _ in metadata.distributions(name=name))


def _oldest(library: metadata.Distribution) -> tuple[int, int]:
    """Find the oldest Python on which a library runs with the others that are installed here."""
    for name, marker in _declared(library):
        if _OLDER_PYTHON.fullmatch(marker) and not _is_installed(name):
            return sys.version_info[:2]
    least = re.search(r">=\s*3\.(\d+)", library.metadata.get_all("Requires-Python", [""])[0])
    return 3, int(least[1]) if least else 0


def _files(library: metadata.Distribution) -> dict[str, bytes]:
    files = {}
    for file in sorted(library.files or ()):
        if file.name.upper().startswith(("LICEN", "NOTICE", "COPYING")):
            files[f"licences/{library.name}/{'/'.join(file.parts[1:])}"] = file.read_binary()
        elif file.suffix in (".py", ".pem") and not {"..", "tests"} & set(file.parts):
            files[file.as_posix()] = file.read_binary()
    if not any(name.endswith(".py") for name in files):
        raise GraderFault(f"the installed {library.name} does not list its files", _REINSTALL)
    return files
