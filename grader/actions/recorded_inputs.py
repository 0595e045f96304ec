"""Write the folders of generated inputs for `grader record`, and show an input that failed."""

from __future__ import annotations

import contextlib
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.case_files import INPUT_KEYS, OUTPUT_KEYS, CaseTable, case_files
from grader.assignment.definition import Assignment
from grader.assignment.generated import CHECKSUMS
from grader.checks.run.rerun import with_rerun
from grader.files.decoding import plain_data
from grader.files.writing import update_file
from grader.model import Finding


@dataclass(frozen=True)
class GeneratedFolder:
    path: str
    inputs: int
    new_inputs: int


def refuse_borrowing(home: Path, tables: Collection[CaseTable]) -> None:
    """Refuse a fixed case's file in a folder that recording rewrites."""
    folders = {(home / table.stem).parent.resolve() for table in tables if table.size}
    for table in (table for table in tables if not table.size):
        for file in case_files(table, (*INPUT_KEYS, *OUTPUT_KEYS)):
            if (home / file.path).parent.resolve() in folders:
                problem = f"{file.path} lies among generated files, which this would replace"
                table.refuse(file.key, problem, "copy it to another folder")


@contextlib.contextmanager
def rewriting(
    home: Path, tables: Sequence[CaseTable], files: Mapping[str, bytes]
) -> Iterator[list[GeneratedFolder]]:
    """Write `files` around the caller's outputs, and remove those of sizes that are gone.

    The checksums go first and come back last, so that half a recording is never graded by.
    """
    parts = {path for table in tables for path in table.parts}
    folders = []
    for folder in dict.fromkeys(posixpath.dirname(table.stem) for table in tables):
        inputs = [path for path in files if path.startswith(f"{folder}/") and path.endswith(".in")]
        new = sum(_stored(home / path) != files[path] for path in inputs)
        folders.append(GeneratedFolder(folder, len(inputs), new))
        (home / folder / CHECKSUMS).unlink(missing_ok=True)
        for path in (home / folder).glob("*"):
            if re.fullmatch(r"\d+\.(in|out)", path.name) and f"{folder}/{path.name}" not in parts:
                path.unlink()
    yield folders
    for name in sorted(files, key=lambda name: name.endswith(CHECKSUMS)):
        update_file(home / name, files[name])


def with_generated_input(findings: Sequence[Finding], given: Assignment) -> list[Finding]:
    """Keep only the smallest of each generator's inputs that has findings, and show that input."""
    cases = {case.name: case for case in given.cases if case.generated}
    faulty = [cases[each.case] for each in findings if each.case in cases]
    faulty.sort(key=lambda case: len(case.stdin), reverse=True)
    smallest = {case.name for case in {case.group: case for case in faulty}.values()}
    kept: list[Finding] = []
    for finding in findings:
        if finding.case in smallest:
            kept += with_rerun([finding], replace(cases[finding.case], stdin_file=""), given)
        elif finding.case not in cases:
            kept.append(finding)
    return kept


def _stored(path: Path) -> bytes | None:
    return plain_data(path.read_bytes()) if path.is_file() else None
