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
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from grader.cpp import syntax
from grader.files.decoding import read_text
from grader.model import ClassResults, Result, Submission, digest_of
from grader.text.shown import decode

Migrations = Sequence[Callable[[dict[str, Any]], None]]
"""A file's migrations change its parsed JSON in place. The first takes format 1 to format 2."""


def _results_from_format_1(data: dict[str, Any]) -> None:
    has_marks = any(map(_could_be_marked, data["submissions"]))
    for result in data["submissions"]:
        result.setdefault("former_digest", None)
        if attempt := result.get("attempt"):
            result["order"] = result.get("order") or attempt
            # Gradescope's time was stored without its zone, so it cannot be charged by.
            if not re.search(r"(^|/)submission_\d+", result.get("origin", "")):
                result["download_time"] = result.get("download_time") or attempt
        stake = result.pop("unbuilt_matters", "never")
        if any(note["code"] == "source-not-built" for note in result.get("notes", ())):
            result["stakes"] = {"source-not-built": stake}
        result["in_time"] = _was_in_time(result, bool(data.get("late")), has_marks)
    # A --time-limit was stored only as the end of each digest, such as "+5s".
    digests = (result.get("assignment_digest", "") for result in data["submissions"])
    for limit, _ in Counter(digest.partition("+")[2] for digest in digests).most_common(1):
        data["time_limit"] = float(limit.removesuffix("s")) if limit else None


def _was_in_time(result: dict[str, Any], has_policy: bool, has_marks: bool) -> bool:
    """Tell whether Canvas left work unmarked, or a person gave it in place of work in time.

    Work that was charged by a given time is not in time, so opening it leaves its score alone.
    `has_marks` says that the class came from a Canvas assignment, where no mark means in time.
    """
    if result.get("late") or result.get("lateness"):
        return False
    is_untimed = not (result.get("download_time") or result.get("given_time"))
    was_let_in = has_policy and is_untimed and result.get("by_hand")
    replaced_one = result.get("replaced_time") or (has_marks and result.get("replaced_digests"))
    return _could_be_marked(result) or bool(was_let_in and replaced_one)


def _could_be_marked(result: dict[str, Any]) -> bool:
    """Tell whether work came from a Canvas assignment. A quiz's files have no mark of lateness."""
    return result.get("order", "").isdigit() and "_question_" not in result.get("origin", "")


def _decisions_from_format_1(data: dict[str, Any]) -> None:
    """Change nothing: what format 2 adds is taken from results.json, by `applying.pinned`."""


def _shares_from_format_1(data: dict[str, Any]) -> None:
    """Change nothing: format 1 knew no sections, and its releases would drop them."""


_BUNDLED_DIGESTS = {
    "hanoi": ("2a5a410077217653", "4b4f044aeaee7801"),
    "linked-list": ("4c17b942d9bf266d",),
    "queens": ("9d531302885657a5", "d49fda2e5d3fae2e"),
    "starter": ("b84fda06a73face5", "697d8bec6799065b"),
}

RESULTS: Migrations = (_results_from_format_1,)
DECISIONS: Migrations = (_decisions_from_format_1,)
OVERRIDE_HISTORY: Migrations = ()
SHARES: Migrations = (_shares_from_format_1,)


def newest_version(migrations: Migrations) -> int:
    """Return the format version that this release writes for a file with these migrations."""
    return len(migrations) + 1


def was_graded_with_bundled(results: ClassResults) -> bool:
    """Tell whether results of format 1, which name no folder, are those of a bundled assignment.

    A digest leaves out the late policy, which only a copy can have.
    """
    digests = {result.assignment_digest.partition("+")[0] for result in results.submissions}
    return digests <= {*_BUNDLED_DIGESTS.get(results.assignment, ())} and not results.late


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
