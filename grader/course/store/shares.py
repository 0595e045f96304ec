"""Read and write shares.json, which records who marks whom."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from grader.course.store import migrations
from grader.course.store.applying import undecided
from grader.course.store.schema import read_json, strict_converter
from grader.files.writing import replace_file
from grader.model import Result

FORMAT_VERSION = migrations.newest_version(migrations.SHARES)


@dataclass(frozen=True)
class Shares:
    cohort: str
    """This random name tells the class from another term's, in a browser that has marked both."""
    markers: tuple[str, ...] = ()
    students: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """This lists each student's markers in order, so one who is named again gets theirs back."""

    def marker_of(self, student: str) -> str | None:
        return next((name for name in self.students.get(student, ()) if name in self.markers), None)

    def without(self, students: Collection[str]) -> Shares:
        kept = {each: names for each, names in self.students.items() if each not in students}
        return replace(self, students=kept)


def read_shares(out: Path) -> Shares:
    if not (path := out / "shares.json").exists():
        return Shares(os.urandom(6).hex())
    return read_json(
        path, migrations.SHARES, lambda data: strict_converter().structure(data, Shares)
    )


def write_shares(out: Path, shares: Shares) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **asdict(shares)})
    replace_file(out / "shares.json", f"{text}\n".encode(), durable=True)


def shared_out(shares: Shares, results: Sequence[Result]) -> Shares:
    """Deal out the students who have no marker, the most laborious first. A team stays together."""
    work = {result.id: len(undecided(result).open_questions) for result in results}
    loads: dict[str, Counter[int]] = {name: Counter() for name in shares.markers}
    teams: dict[tuple[str, str], str] = {}
    students = dict(shares.students)

    def lightest(effort: int) -> str:
        def load(name: str) -> tuple[int, int]:
            as_heavy = sum(count for each, count in loads[name].items() if each >= effort)
            return as_heavy, loads[name].total()

        return min(shares.markers, key=load)

    for result in sorted(results, key=lambda one: (not shares.marker_of(one.id), -work[one.id])):
        upload = (result.attempt.origin or result.id, result.source_digest)
        if not (marker := shares.marker_of(result.id)):
            marker = teams.get(upload) or lightest(work[result.id])
            students[result.id] = (*students.get(result.id, ()), marker)
        teams[upload] = marker
        loads[marker][work[result.id]] += 1
    return replace(shares, students=students)
