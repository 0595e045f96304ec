"""Record in .stamp.json what the --out folder held when its reports were last up to date.

It is written last, and holds nothing that cannot be remade. So whatever else has happened since,
be it a kill, an edit by hand or an upgrade, shows as a difference.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from grader.assignment.bundled import own_digest
from grader.course.store.schema import open_stored, read_stored
from grader.errors import InputError
from grader.files.writing import replace_file

NAME = ".stamp.json"


Stamp = dict[str, str]
"""A stamp holds a digest for each file or folder."""


def of_files(files: Mapping[str, bytes]) -> Stamp:
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def of_stored(out: Path, names: Iterable[str]) -> Stamp:
    """Stamp the named files without holding them whole, leaving out any that cannot be read."""
    digests = {}
    for name in names:
        with contextlib.suppress(InputError), open_stored(out / name) as stream:
            digests[name] = of_stream(stream)
    return digests


def of_stream(stream: BinaryIO) -> str:
    digest = hashlib.sha256()
    while block := stream.read(1 << 18):
        digest.update(block)
    return digest.hexdigest()


def of_folder(path: Path) -> Stamp:
    """Stamp a folder by its files' sizes and times, to avoid reading thousands of them."""
    return of_files({path.name: repr(sorted(_listing(str(path)))).encode()})


def of_surroundings(setting: str) -> Stamp:
    """Stamp a `setting`'s digest, and the grader's code, which may change under one version."""
    return {"grader": own_digest(), "setting": setting}


def write_stamp(path: Path, stamp: Stamp, facts: Any) -> None:
    """Write the stamp, along with `facts`, which is any JSON that must be just as fresh."""
    text = json.dumps({"stamp": stamp | _of_facts(facts), "facts": facts})
    replace_file(path, f"{text}\n".encode())


def facts_if_stamped(path: Path, stamp: Stamp) -> Any:
    """Return the stored facts if `stamp` is the one that was written, or else None."""
    with contextlib.suppress(InputError, ValueError, KeyError, TypeError, RecursionError):
        data = json.loads(read_stored(path))
        if data["stamp"] == stamp | _of_facts(data["facts"]):
            return data["facts"]
    return None


def _of_facts(facts: Any) -> Stamp:
    return of_files({"facts": json.dumps(facts).encode()})


def _listing(folder: str, within: str = "") -> Iterator[tuple[str, int, int]]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _listing(entry.path, f"{within}{entry.name}/")
            elif entry.is_file() and not entry.name.startswith("."):  # a draft, or .DS_Store
                status = entry.stat()
                yield within + entry.name, status.st_size, status.st_mtime_ns
