"""Sum up a folder's results for its course, and cache that in the folder.

The cache is stamped with everything that it was worked out from, so a stale one is never read.
"""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from grader.course.lateness.slip_days import days_late
from grader.course.store import backup, stamp
from grader.course.store.enrolling import Setting
from grader.course.store.publish import STORED
from grader.course.store.records import Records
from grader.model import ClassResults, Result
from grader.reports.course.rows import Grade, grade_of

NAME = ".summary.json"


class Line(NamedTuple):
    """A line is one piece of work."""

    owner: str
    """This is its student's id on the roster, and is empty if it is nobody's."""
    problem: str
    counts: bool
    least_days: int
    most_days: int
    grade: Grade


@dataclass(frozen=True)
class Summary:
    title: str
    lines: Sequence[Line]
    is_reported: bool
    """The folder's reports give these grades."""


def summary_of(out: Path, setting: Setting) -> Summary:
    seen = _stamp(out, stamp.of_stored(out, STORED), setting)
    if facts := stamp.facts_if_stamped(out / NAME, seen):
        title, lines, is_reported = facts
        return Summary(title, [_line(*each) for each in lines], is_reported)
    records = Records(out)
    results, stored = records.read(setting), records.earlier()
    is_reported = stored and all(map(_still_holds, stored.submissions, results.submissions))
    summary = _summed_up(results, bool(is_reported))
    if seen == _stamp(out, stamp.of_stored(out, STORED), setting):  # nobody wrote meanwhile
        _write(out, seen, summary)
    return summary


def keep_summary(out: Path, results: ClassResults, files: stamp.Stamp, setting: Setting) -> None:
    """Cache the summary of `results`, which have just been published as the stamped `files`."""
    _write(out, _stamp(out, files, setting), _summed_up(results, True))


def _summed_up(results: ClassResults, is_reported: bool) -> Summary:
    lines = [
        Line(
            enrolment.member.id if enrolment.member else "",
            enrolment.problem,
            enrolment.counts,
            *days_late(result),
            grade_of(result),
        )
        for result in results.submissions
        if (enrolment := result.enrolment)
    ]
    return Summary(results.title or results.assignment, lines, is_reported)


def _line(owner: str, problem: str, counts: bool, least: int, most: int, grade: Grade) -> Line:
    return Line(owner, problem, counts, least, most, Grade(*grade))


def _still_holds(reported: Result, now: Result) -> bool:
    """Tell whether all that the reports say of a grade is true, though they may say less."""
    grade = attrgetter("score", "status", "lateness")
    return grade(reported) == grade(now) and reported.enrolment in (None, now.enrolment)


def _stamp(out: Path, files: stamp.Stamp, setting: Setting) -> stamp.Stamp:
    own = {name: files[name] for name in STORED if name in files}
    return own | stamp.of_folder(out / backup.FOLDER) | stamp.of_surroundings(setting.digest)


def _write(out: Path, seen: stamp.Stamp, summary: Summary) -> None:
    with contextlib.suppress(OSError):  # the folder may be read-only
        stamp.write_stamp(out / NAME, seen, [summary.title, summary.lines, summary.is_reported])
