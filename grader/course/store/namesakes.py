"""Give each student of a run the id that their stored result has, and namesakes one each."""

from __future__ import annotations

from collections.abc import Sequence

from grader.course.lookup import Lookup
from grader.model import Student, Submission


def stored_ids(earlier: Sequence[Student], submissions: Sequence[Submission]) -> dict[str, str]:
    """Map a run's ids to those of the stored students whom they mean."""
    return _by_alias(earlier, submissions) | _by_name(earlier, submissions)


def _by_alias(earlier: Sequence[Student], submissions: Sequence[Submission]) -> dict[str, str]:
    """Map the ids of students whom an LMS knows by name.

    Such an id depends on whether a namesake is in the same download, but their aliases do not.
    """
    keys = {student.id: {*student.aliases} - {student.name} for student in earlier}
    owners = {key: student for student, own in keys.items() for key in own}
    ids = {}
    for new in (submission.student for submission in submissions):
        own = {*new.aliases} - {new.name}
        if not (new.name and own and new.id.startswith(new.name)):
            continue
        if same := sorted(owners[key] for key in own if key in owners):
            ids[new.id] = same[0]
        elif keys.get(new.id):
            ids[new.id] = f"{new.id} ({min(own)})"
    return ids


def _by_name(earlier: Sequence[Student], submissions: Sequence[Submission]) -> dict[str, str]:
    """Map the names of plain folders and files that are called after a student of a download."""
    stored, taken = {student.id for student in earlier}, {new.id for new in submissions}
    lookup, ids = Lookup(student for student in earlier if student.name), {}
    for new in submissions:
        is_plain = new.student == Student(new.id) and not new.attempt.order
        found = lookup.find(new.id) if is_plain and new.id not in stored else None
        if found and found not in taken:
            ids[new.id] = found
            taken.add(found)
    return ids
