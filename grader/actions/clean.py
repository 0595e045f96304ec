"""Remove what we have left in the cache and on the engine, for `grader clean`."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderFault
from grader.files.trimming import Stored, contents
from grader.sandbox.base import RUNTIME_SOURCES, definition
from grader.sandbox.docker.engine import connect
from grader.sandbox.docker.leftovers import leftovers

_OLD_SECONDS = 30 * 24 * 3600
_SINGULAR = {"entries": "entry", "runtimes": "runtime", "handouts": "unpacked handout"}


@dataclass(frozen=True)
class Removal:
    kind: str
    name: str
    size: int = 0
    """Only a file or a folder has a size, since an engine's images share their bytes."""
    in_use: bool = False
    problem: str = ""


def clean_cache(cache: Path, *, current_too: bool, dry_run: bool) -> Iterator[Removal]:
    for stored in sorted(contents(cache), key=lambda stored: stored.path):
        if not (current_too or _is_old(stored)):
            continue
        in_use, problem = False, ""
        try:
            if dry_run:
                with stored.guard():
                    pass
            else:
                stored.remove()
        except BlockingIOError:
            in_use = True
        except OSError as error:
            problem = f"could not remove {stored.path}: {error.strerror}"
        yield Removal(_SINGULAR[stored.kind], stored.path.name, stored.size, in_use, problem)


def clean_engine(*, current_too: bool, dry_run: bool) -> Iterator[Removal]:
    """Remove our leftovers from the engine. Raises a `GraderFault` if there is no engine."""
    client = connect()
    for found in leftovers(client, current_too):
        problem = ""
        try:
            if not (found.in_use or dry_run):
                found.remove(client)
        except GraderFault as fault:
            problem = str(fault)
        yield Removal(found.kind, found.name, in_use=found.in_use, problem=problem)


def _is_old(stored: Stored) -> bool:
    """Tell whether an item is long unused, or is a runtime built from another version's sources."""
    if stored.used < time.time() - _OLD_SECONDS:
        return True
    try:
        sources = definition(RUNTIME_SOURCES).items() if stored.kind == "runtimes" else ()
        return any((stored.path / Path(name).name).read_bytes() != data for name, data in sources)
    except OSError:
        return True
