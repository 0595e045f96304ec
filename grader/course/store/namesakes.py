"""Keep students who share a name apart, from one download to the next."""

from __future__ import annotations

from collections.abc import Sequence

from grader.model import Result, Submission


def stored_ids(earlier: Sequence[Result], submissions: Sequence[Submission]) -> dict[str, str]:
    """Map the ids of students whom an LMS knows by name to those of their stored results.

    Such an id depends on whether a namesake is in the same download, but their aliases do not.
    """
    keys = {result.id: {*result.aliases} - {result.name} for result in earlier}
    owners = {key: student for student, own in keys.items() for key in own}
    ids = {}
    for new in submissions:
        own = {*new.aliases} - {new.name}
        if not (new.name and own and new.id.startswith(new.name)):
            continue
        if same := sorted(owners[key] for key in own if key in owners):
            ids[new.id] = same[0]
        elif keys.get(new.id):
            ids[new.id] = f"{new.id} ({min(own)})"
    return ids
