"""Building the zip. It carries this package itself, so nothing has to come from an index."""

from __future__ import annotations

import io
import stat
import zipfile
from pathlib import Path

from grader.assignment.bundled import assignment_files
from grader.assignment.definition import Assignment

_SCRIPTS = ("setup.sh", "run_autograder")
_NOT_NEEDED = ("_bundled", "cli", "gradebook")


def build_bundle(assignment: Assignment) -> bytes:
    here = Path(__file__).parent
    members = {name: here / name for name in _SCRIPTS}
    for name in assignment_files(here.parent):
        if name.parts[0] not in _NOT_NEEDED:
            members[f"grader/{name.as_posix()}"] = here.parent / name
    for name in assignment_files(assignment.folder):
        if name.suffix != ".zip":  # an earlier bundle
            members[f"assignment/{name.as_posix()}"] = assignment.folder / name
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for member, path in members.items():
            entry = zipfile.ZipInfo(member)  # undated, so that equal inputs give equal zips
            entry.external_attr = (stat.S_IFREG | (0o755 if member in _SCRIPTS else 0o644)) << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return data.getvalue()
