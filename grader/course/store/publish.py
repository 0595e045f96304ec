"""Remake the reports in the --out folder, either whole or one student's piece of each."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from grader.course.store import backup, results_file, stamp
from grader.course.store.documents import stored_documents
from grader.course.store.schema import read_stored
from grader.course.store.sources import source_texts
from grader.errors import InputError
from grader.files.writing import replace_file, update_file
from grader.model import ClassResults, Result, Student
from grader.reports import feedback, html, junit, scores

STORED = ("results.json", "decisions.json", "overrides.toml")
_REPORTS = ("scores.csv", "junit.xml", "report.html")


@dataclass(frozen=True)
class Published:
    """These reports are up to date: they are just as `write_reports` would make them now."""

    out: Path
    files: Mapping[str, bytes]
    """`write_reports` leaves these on the disk until `read_back`, since they can be large."""
    seen: stamp.Stamp
    # What one student's piece depends on, besides that student. No decision changes these.
    students: Sequence[Student]
    criteria: Sequence[str]
    maximum: str

    def read_back(self) -> Published:
        return replace(self, files=_read_files(self.out))

    def alone(self, at: int) -> ClassResults:
        """Read the results as if the student at index `at` were the whole class."""
        return results_file.read_student(self.files["results.json"], at)

    def update(self, at: int, alone: ClassResults, decisions: Mapping[str, bytes]) -> None:
        """Update the pieces of the student at index `at`. `decisions` holds the new files."""
        (result,), files = alone.submissions, self.files
        record = results_file.with_student(files["results.json"], at, result)
        replace_file(self.out / "results.json", record, durable=True)
        table = scores.with_student(files["scores.csv"].decode(), at, result, self.criteria)
        sources, maximum = source_texts(self.out, result), Fraction(self.maximum)
        documents = stored_documents(self.out, result)
        reports = {
            "scores.csv": table.encode(),
            "junit.xml": junit.with_student(files["junit.xml"], at, result, alone.assignment),
            "report.html": html.with_student(
                files["report.html"], at, result, sources, maximum, documents
            ),
        }
        seen = self.seen | stamp.of_files({**decisions, "results.json": record})
        _write(replace(self, seen=seen), {name: [data] for name, data in reports.items()}, [result])


def write_reports(out: Path, results: ClassResults, overrides: bytes, setting: str) -> Published:
    """Write every report. `overrides` is that file as `results` saw it: editors take no lock."""
    by_id = {result.id: result for result in results.submissions}
    seen = stamp.of_surroundings(setting) | _of_students_files(out)
    seen |= stamp.of_stored(out, STORED) | stamp.of_files({"overrides.toml": overrides})
    reports = {
        "scores.csv": [scores.render(results).encode()],
        "junit.xml": [junit.render(results)],
        "report.html": html.render(
            results, lambda each: source_texts(out, by_id[each]), partial(stored_documents, out)
        ),
    }
    maximum = max(each.max_score for each in results.submissions)
    draft = Published(out, {}, seen, results.students, scores.criteria_of(results), str(maximum))
    return _write(draft, reports, results.submissions)


def published(out: Path, setting: str) -> Published | None:
    """Return the reports, or None if anything has changed since they were written."""
    files = _read_files(out)
    seen = stamp.of_files(files) | _of_all_but_files(out, setting)
    if not (facts := stamp.facts_if_stamped(out / stamp.NAME, seen)):
        return None
    listed, criteria, maximum = facts
    students = [Student(key, name, tuple(aliases)) for key, name, aliases in listed]
    return Published(out, files, seen, students, criteria, maximum)


def is_published(out: Path, setting: str) -> bool:
    """Tell whether the reports are up to date, without holding them in memory."""
    seen = stamp.of_stored(out, (*STORED, *_REPORTS)) | _of_all_but_files(out, setting)
    return bool(stamp.facts_if_stamped(out / stamp.NAME, seen))


def _write(
    draft: Published, reports: Mapping[str, Iterable[bytes]], changed: Sequence[Result]
) -> Published:
    written = {name: _write_report(draft.out / name, reports[name]) for name in _REPORTS}
    for result in changed:
        path = draft.out / "feedback" / f"{result.file_stem}.txt"
        update_file(path, feedback.result_text(result).encode())
    seen = draft.seen | written | _of_written_folders(draft.out)
    students = [(each.id, each.name, each.aliases) for each in draft.students]
    stamp.write_stamp(draft.out / stamp.NAME, seen, [students, draft.criteria, draft.maximum])
    return replace(draft, seen=seen)


def _write_report(path: Path, pieces: Iterable[bytes]) -> str:
    """Write a report as its pieces come, and return its digest for the stamp."""
    digest = hashlib.sha256()

    def digested() -> Iterator[bytes]:
        for piece in pieces:
            digest.update(piece)
            yield piece

    replace_file(path, digested())
    return digest.hexdigest()


def _of_all_but_files(out: Path, setting: str) -> stamp.Stamp:
    return stamp.of_surroundings(setting) | _of_students_files(out) | _of_written_folders(out)


def _of_students_files(out: Path) -> stamp.Stamp:
    return stamp.of_folder(out / "sources") | stamp.of_folder(out / "documents")


def _of_written_folders(out: Path) -> stamp.Stamp:
    return stamp.of_folder(out / "feedback") | stamp.of_folder(out / backup.FOLDER)


def _read_files(out: Path) -> dict[str, bytes]:
    """Read the stored files and the reports, leaving out any that cannot be read."""
    files = {}
    for name in (*STORED, *_REPORTS):
        with contextlib.suppress(InputError):
            files[name] = read_stored(out / name)
    return files
