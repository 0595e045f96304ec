"""Open the files of earlier releases. No other module knows their formats.

A stored file's format version rises whenever an earlier release would damage the file, so that
it refuses the file instead. To raise one, append a migration here, and test it on a file that
the last release wrote.

Two builds of 1.0.0 wrote format 1. The first knew no times and no order of attempts. Its digest
of a student's sources covered their text as UTF-8, and left out the files that a wildcard takes.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from grader.cpp import syntax
from grader.files.decoding import read_text
from grader.model import Result, Submission, digest_of
from grader.text.shown import decode

Migrations = Sequence[Callable[[dict[str, Any]], None]]
"""A file's migrations change its parsed JSON in place. The first takes format 1 to format 2."""


def _results_from_format_1(data: dict[str, Any]) -> None:
    for result in data["submissions"]:
        result.setdefault("former_digest", None)
        if attempt := result.get("attempt"):
            result["order"] = result.get("order") or attempt
            # Gradescope's time was stored without its zone, so it cannot be charged by.
            if not re.search(r"(^|/)submission_\d+", result.get("origin", "")):
                result["download_time"] = result.get("download_time") or attempt


RESULTS: Migrations = (_results_from_format_1,)
DECISIONS: Migrations = ()
SHARES: Migrations = ()


def newest_version(migrations: Migrations) -> int:
    """Return the format version that this release writes for a file with these migrations."""
    return len(migrations) + 1


def digests_for(stored: Result, new: Submission) -> set[str]:
    """Return every digest by which `stored` may know the sources of `new`.

    The first build's digests cannot be migrated on reading, because that takes the student's
    original files. They are replaced when those files are next checked.
    """
    return {new.digest, *(_first_digests(new.files) if predates_attempts(stored) else ())}


def predates_attempts(result: Result) -> bool:
    """Tell whether the first build stored a result, without saying if a person chose its work."""
    return result.former_digest is None


def _first_digests(files: Mapping[str, bytes]) -> Iterator[str]:
    """Yield a digest for each number of required sources, which come first among `files`."""
    texts: dict[str, bytes] = {}
    for source in files:
        waiting = [source]
        for name in waiting:
            if name in files and name not in texts:
                texts[name] = read_text(files[name]).encode()
                folder, found = posixpath.dirname(name), syntax.includes(decode(files[name]))
                waiting += [posixpath.normpath(posixpath.join(folder, each.name)) for each in found]
        yield digest_of(texts)
