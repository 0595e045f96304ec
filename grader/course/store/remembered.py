"""Find the assignment that stored results were graded with, and refuse any other."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from grader.assignment.bundled import SETTINGS_NAME, bundled_assignments
from grader.course.store import migrations
from grader.errors import InputError
from grader.model import ClassResults, GradedWith


def graded_with(folder: Path, sources: tuple[str, ...], out: Path) -> GradedWith:
    """Describe the assignment in `folder`, for the results in `out` to remember."""
    real = os.path.realpath(folder)
    if real in map(os.path.realpath, bundled_assignments().values()):
        return GradedWith(sources)
    return GradedWith(sources, real, from_results(real, out))


def from_results(real: str, out: Path) -> str:
    """Spell a real path as seen from the results in `out`, or return "" if it has no such form."""
    with contextlib.suppress(ValueError):  # on another of Windows's drives
        return Path(os.path.relpath(real, os.path.realpath(out))).as_posix()
    return ""


def remembered_folder(results: ClassResults, out: Path) -> Path:
    """Return the folder that `results` were graded with. Raises `InputError` if none is known."""
    known, hint = results.graded_with, "name it with --assignment"
    if known and known.folder:
        if found := _find(known, out):
            return found
        raise InputError(f"{out} was graded with {known.folder}, which is gone", hint)
    bundled = bundled_assignments().get(results.assignment)
    if bundled and (known or migrations.was_graded_with_bundled(results)):
        return bundled
    raise InputError(f"{out} does not say which folder holds its {results.assignment}", hint)


def refuse_another(results: ClassResults, name: str, given: GradedWith, out: Path) -> None:
    """Raise `InputError` unless the `given` assignment, called `name`, is that of `results`."""
    known = results.graded_with
    if _is_same(results, name, given, out):
        return
    theirs, ours = results.assignment, name
    if theirs == ours and known:
        theirs, ours = (each.folder or f"the bundled {name}" for each in (known, given))
    raise InputError(
        f"{out} holds the results of {theirs}, not of {ours}",
        "give each assignment its own folder with --out; "
        "or, to regrade these results with it, add --replace-assignment",
    )


def _is_same(results: ClassResults, name: str, given: GradedWith, out: Path) -> bool:
    known, has_name = results.graded_with, name == results.assignment
    if known is None or known.folder == given.folder:
        return has_name
    if known.sources != given.sources:
        return False
    if not known.folder:  # a copy may have any name, but the starter's copies are new assignments
        return has_name or results.assignment != "starter"
    found = _find(known, out)
    # A folder that is gone may have been edited, so the bundled one cannot stand in for it.
    return has_name and (str(found) == given.folder if found else bool(given.folder))


def _find(known: GradedWith, out: Path) -> Path | None:
    places = (Path(os.path.realpath(out), known.from_results), Path(known.folder))
    there = (place for place in places if os.path.isfile(place / SETTINGS_NAME))
    return next((Path(os.path.realpath(place)) for place in there), None)
