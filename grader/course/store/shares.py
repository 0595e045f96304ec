"""Read and write shares.json, which records who marks whom."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal

from grader.course.store import migrations
from grader.course.store.schema import read_json, strict_converter
from grader.files.writing import replace_file

FORMAT_VERSION = migrations.newest_version(migrations.SHARES)

SharedBy = Literal["student", "section"]
_Markers = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Shares:
    cohort: str
    """This random name tells the class from another term's, in a browser that has marked both."""
    markers: tuple[str, ...] = ()
    students: _Markers = field(default_factory=dict)
    """This lists each student's markers in order, so one who is named again gets theirs back."""
    by: SharedBy = "student"
    sections: _Markers = field(default_factory=dict)
    """This lists each section's markers in the same way."""

    def marker_of(self, student: str) -> str | None:
        return self._present(self.students.get(student, ()))

    def marker_of_section(self, section: str) -> str | None:
        return self._present(self.sections.get(section, ()))

    def giving(self, students: Mapping[str, str]) -> Shares:
        """Give each of these students that marker, unless they have one."""
        return replace(self, students=self._with(self.students, students))

    def giving_sections(self, sections: Mapping[str, str]) -> Shares:
        return replace(self, sections=self._with(self.sections, sections))

    def without(self, students: Collection[str]) -> Shares:
        """Forget who has these students, and who has each section."""
        kept = {each: names for each, names in self.students.items() if each not in students}
        return replace(self, students=kept, sections={})

    def _present(self, names: tuple[str, ...]) -> str | None:
        return next((name for name in names if name in self.markers), None)

    def _with(self, had: _Markers, given: Mapping[str, str]) -> _Markers:
        lacking = (each for each in given if not self._present(had.get(each, ())))
        return {**had, **{each: (*had.get(each, ()), given[each]) for each in lacking}}


def read_shares(out: Path) -> Shares:
    if not (path := out / "shares.json").exists():
        return Shares(os.urandom(6).hex())
    return read_json(
        path, migrations.SHARES, lambda data: strict_converter().structure(data, Shares)
    )


def write_shares(out: Path, shares: Shares) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **asdict(shares)})
    replace_file(out / "shares.json", f"{text}\n".encode(), durable=True)
