"""Make one submission for each student, under an id that nobody shares."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from grader.course.intake.attempts import Chooser
from grader.course.intake.files import names
from grader.course.intake.hand_in import HandIn, Submitter
from grader.model import FileFate, Student, Submission, Wanted


def enrol(works: Sequence[HandIn], wanted: Wanted) -> tuple[list[Submission], list[FileFate]]:
    history: dict[tuple[str, ...], list[tuple[HandIn, Submitter]]] = defaultdict(list)
    for work in sorted(works, key=lambda work: (work.upload.late, work.order)):
        for student in work.upload.students:
            history[student.identity].append((work, student))
    ids = _unique_ids([attempts[-1][1] for attempts in history.values()])

    chooser = Chooser(wanted)
    submissions = []
    for key, attempts in sorted(zip(ids, history.values(), strict=True), key=lambda pair: pair[0]):
        known = attempts[-1][1]
        aliases = known.aliases if key == known.id else (known.id, *known.aliases)
        uploads = [work for work, _ in attempts]
        submissions.append(chooser.submission(Student(key, known.name, aliases), uploads))
    return submissions, chooser.entries()


def _unique_ids(students: Sequence[Submitter]) -> list[str]:
    """Make ids unique. Everyone in a clash gets a suffix, so no id depends on the input's order."""
    ids = [student.id for student in students]
    for suffix in (_qualifier, _fingerprint):
        uses = Counter(ids)
        ids = [
            f"{student.id} ({suffix(student)})" if uses[key] > 1 else key
            for key, student in zip(ids, students, strict=True)
        ]
    return ids


def _qualifier(student: Submitter) -> str:
    return names.readable(student.qualifier) or _fingerprint(student)


def _fingerprint(student: Submitter) -> str:
    return hashlib.sha256(ascii(student.identity).encode()).hexdigest()[:12]
