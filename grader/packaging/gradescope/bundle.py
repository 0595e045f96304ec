"""Build Gradescope's zip, which carries this package and its imports, and so needs no index."""

from __future__ import annotations

from pathlib import Path

from grader.assignment.bundled import assignment_files, checker_members
from grader.assignment.definition import Assignment
from grader.assignment.executable import executable_list
from grader.files.packing import zipped
from grader.packaging.code import code_for
from grader.packaging.gradescope.time_limit import SECONDS_FILE, usable_seconds

_SCRIPTS = ("setup.sh", "run_autograder")


def build_bundle(assignment: Assignment, minutes: int) -> bytes:
    members = {name: Path(__file__).with_name(name).read_bytes() for name in _SCRIPTS}
    members[SECONDS_FILE] = f"{usable_seconds(minutes)}\n".encode()
    members |= code_for("grader.packaging.gradescope.autograder").files
    for name in assignment_files(assignment.folder):
        if name.suffix not in (".zip", ".pyz"):  # an earlier bundle, or a handout
            members[f"assignment/{name.as_posix()}"] = (assignment.folder / name).read_bytes()
    parts = (path for table in assignment.case_tables.values() for path in table.parts)
    for path in (*parts, *assignment.all_provided, *assignment.secret):  # also dot files and links
        members[f"assignment/{path}"] = (assignment.folder / path).read_bytes()
    members |= {f"assignment/{folder}.gitkeep": b"" for folder in assignment.folders}
    if assignment.checker and "checker" in assignment.table.values:
        members |= checker_members(assignment.checker.path.parent)
    for listing, data in executable_list(assignment.executable).items():
        members[f"assignment/{listing}"] = data
    return zipped(members, _SCRIPTS)
