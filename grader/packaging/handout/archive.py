"""Building the .pyz."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import metadata
from pathlib import Path

from grader.assignment.bundled import own_files
from grader.checks import load_plan
from grader.errors import GraderFault, InputError
from grader.files.packing import library_files, needed_by, zipped
from grader.files.writing import update_file
from grader.grading.contract.check import Plan
from grader.model import digest_of
from grader.packaging.handout.folder import Folder
from grader.text.numbers import points

_OLDEST_PYTHON = (3, 10)
_FOR_STAFF = (
    "course/gradebook",
    "course/roster",
    "course/similarity",
    "packaging",
    "reports/similar",
)
_UNUSED = ("dulwich", "markdown-it-py", "pygments")
"""Only staff read repositories, and Rich's progress bar needs neither of the others."""


@dataclass(frozen=True)
class Handout:
    data: bytes
    shown_points: Fraction
    warnings: Sequence[tuple[str, str]]


def build_handout(plan: Plan, folder: Folder, prepare: Callable[[Plan], object]) -> Handout:
    """Pack what is shown of a prepared plan, once `prepare` has tried that by itself."""
    shown_points = _tried(folder, prepare).max_score
    libraries = needed_by("queens-grader", _UNUSED)
    members = own_files(without=_FOR_STAFF)
    members["__main__.py"] = members.pop("grader/cli/handout_start.py")
    members |= {f"assignment/{name}": data for name, data in folder.files.items()}
    for library in libraries:
        members |= library_files(library)
    python, warnings = _python_for(libraries)
    notice = ""
    if (staff := points(plan.max_score - shown_points)) != "0":
        notice = f"Only staff check the other {staff} of the {points(plan.max_score)} points."
    facts = {"key": digest_of(members), "python": python, "notice": notice}
    members["handout.json"] = json.dumps(facts).encode()
    return Handout(zipped(members), shown_points, [*folder.warnings, *warnings])


def _tried(folder: Folder, prepare: Callable[[Plan], object]) -> Plan:
    """Load the shown part, so that it fails in front of the instructor if it would for students."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in folder.files.items():
            update_file(Path(scratch, name), data)
        try:
            plan = load_plan(Path(scratch), is_handout=True)
            prepare(plan)
        except (InputError, GraderFault) as error:
            cause = re.sub(r"(?<=\.toml) line \d+", "", str(error).replace(f"{scratch}/", ""))
            hint = "if checker.py reads a file that students may see, add it with --include"
            raise InputError(
                f"the shown part does not work by itself: {cause}",
                hint if cause.startswith("the checker") else error.hint,
            ) from None
    return plan


def _python_for(
    libraries: Iterable[metadata.Distribution],
) -> tuple[tuple[int, int], list[tuple[str, str]]]:
    """Find the oldest Python that all libraries support, and warn about each that raises it."""
    oldest, warnings = _OLDEST_PYTHON, []
    for library in libraries:
        least = re.search(r">=\s*3\.(\d+)", library.metadata.get_all("Requires-Python", [""])[0])
        if least and (version := (3, int(least[1]))) > _OLDEST_PYTHON:
            oldest = max(oldest, version)
            problem = f"students will need Python 3.{least[1]}, as {library.name} here does"
            warnings.append((problem, "to suit Python 3.10, install the grader with that"))
    return oldest, warnings
