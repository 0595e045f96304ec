"""Make one submission for each student: their latest attempt, under an id that nobody shares."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grader.course.intake.files import limits, names
from grader.course.intake.files.walk import walk
from grader.course.intake.hand_in import HandIn, Student
from grader.course.intake.lms import brightspace
from grader.course.intake.sources.program import choose_sources
from grader.errors import InputError
from grader.model import FileFate, Finding, Submission, Wanted


def enrol(works: Sequence[HandIn], wanted: Wanted) -> tuple[list[Submission], list[FileFate]]:
    history: dict[tuple[str, ...], list[tuple[HandIn, Student]]] = defaultdict(list)
    for work in sorted(works, key=lambda work: (work.attempt.late, work.order)):
        for student in work.attempt.students:
            history[student.identity].append((work, student))
    ids = _unique_ids([attempts[-1][1] for attempts in history.values()])

    chosen: dict[HandIn, Submission] = {}
    superseded: dict[HandIn, str] = {}
    submissions, entries, size = [], [], 0
    for key, attempts in sorted(zip(ids, history.values(), strict=True), key=lambda pair: pair[0]):
        student = attempts[-1][1]
        *earlier, work = brightspace.joined([work for work, _ in attempts])
        earlier.reverse()
        superseded.update(dict.fromkeys(earlier, key))
        if work not in chosen:
            left = [item for other in earlier for item in walk(other.items, None)]
            chosen[work], fates = choose_sources(work, wanted, left)
            entries += [replace(fate, submission=key) for fate in fates]
            size += sum(map(len, chosen[work].files.values()))
        if size > limits.CLASS_SOURCE_BYTES:
            raise InputError(
                f"the sources come to more than {limits.CLASS_SOURCE_BYTES // limits.MIB} MiB",
                "grade the class in parts, with the same --out",
            )
        problem = chosen[work].problem
        submissions.append(
            replace(
                chosen[work],
                id=key,
                name=student.name,
                aliases=student.aliases if key == student.id else (student.id, *student.aliases),
                problem=problem and _with_fallback(problem, earlier, wanted),
                late=work.attempt.late,
                attempt=work.attempt.date,
                order=work.order,
                download_time=work.attempt.time,
            )
        )

    for work, key in superseded.items():
        if work not in chosen:
            for item in walk(work.items, None):
                entries.append(FileFate(item.path, "superseded", "a later attempt counts", key))
    return submissions, entries


def _with_fallback(problem: Finding, earlier: Iterable[HandIn], wanted: Wanted) -> Finding:
    for work in earlier:
        submission, _ = choose_sources(work, wanted)
        if submission.problem is None:
            when = f" ({work.attempt.date})" if work.attempt.date else ""
            return replace(
                problem,
                message=f"{problem.message}; an earlier attempt{when} has a usable source",
                private=f"the earlier attempt's source is {submission.origin}",
            )
    return problem


def _unique_ids(students: Sequence[Student]) -> list[str]:
    """Make ids unique. Everyone in a clash gets a suffix, so no id depends on the input's order."""
    ids = [student.id for student in students]
    for suffix in (_qualifier, _fingerprint):
        uses = Counter(ids)
        ids = [
            f"{student.id} ({suffix(student)})" if uses[key] > 1 else key
            for key, student in zip(ids, students, strict=True)
        ]
    return ids


def _qualifier(student: Student) -> str:
    return names.readable(student.qualifier) or _fingerprint(student)


def _fingerprint(student: Student) -> str:
    return hashlib.sha256(ascii(student.identity).encode()).hexdigest()[:12]
