"""Building the .pyz."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.checks import load_plan
from grader.errors import GraderFault, InputError
from grader.files.packing import zipped
from grader.files.writing import update_file
from grader.grading.contract.check import Plan
from grader.model import digest_of
from grader.packaging.code import code_for
from grader.packaging.handout.folder import Folder
from grader.packaging.libraries import Library
from grader.text.numbers import points

_OLDEST_PYTHON = (3, 10)
_START = Path(__file__).parents[2] / "self_check" / "start.py"


@dataclass(frozen=True)
class Handout:
    data: bytes
    shown_points: Fraction
    warnings: Sequence[tuple[str, str]]


def build_handout(plan: Plan, folder: Folder, prepare: Callable[[Plan], object]) -> Handout:
    """Pack what is shown of a prepared plan, once `prepare` has tried that by itself."""
    shown = _tried(folder, prepare)
    code = code_for("grader.self_check")
    members = {**code.files, "__main__.py": _START.read_bytes()}
    members |= {f"assignment/{name}": data for name, data in folder.files.items()}
    python, warnings = _python_for(code.libraries)
    if not shown.attainable:
        problem = "it can check nothing that earns points, so it gives students no score"
        warnings.append((problem, "show a case or a test that has points"))
    notice = ""
    if (staff := points(plan.max_score - shown.max_score)) != "0":
        notice = f"Only staff check the other {staff} of the {points(plan.max_score)} points."
    facts = {"key": digest_of(members), "python": python, "notice": notice}
    members["handout.json"] = json.dumps(facts).encode()
    return Handout(zipped(members), shown.automatic_score, [*folder.warnings, *warnings])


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


def _python_for(libraries: Iterable[Library]) -> tuple[tuple[int, int], list[tuple[str, str]]]:
    """Find the oldest Python that all libraries support, and warn about each that raises it."""
    oldest, warnings = _OLDEST_PYTHON, []
    for library in libraries:
        if (version := library.oldest_python) > _OLDEST_PYTHON:
            oldest = max(oldest, version)
            problem = f"students will need Python 3.{version[1]}, as {library.name} here does"
            warnings.append((problem, "to suit Python 3.10, install the grader with that"))
    return oldest, warnings
